"""What students read when a launch fails."""

from grader.api import Message

TRY_AGAIN = Message(
    "Go back to your course and open the activity again. If that fails, tell your instructor."
)
SESSION_EXPIRED = Message("Your session has ended. Open the activity again from your course.")
TOKEN_MISSING = Message("Open this page from your course, or with the personal link that you received.")
ADVICE_BY_CODE = frozendict(
    {
        "browser": Message(
            "Your browser did not keep the cookie that signs you in. Allow cookies for this site, "
            "and open the activity again from your course."
        ),
        "role": Message("Your role in this course does not allow this."),
        "unknown-sheet": Message("This activity's sheet is not on the server. Tell your instructor."),
    }
)
