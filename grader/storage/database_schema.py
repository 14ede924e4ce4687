"""The tables of the server's database, as the migrations that create them.

`holder` is a normalized student id, or '' for the instructor. `problem` is a problem id.
"""

APPLICATION_ID = 0x45784772

_VERSION_1 = (
    """CREATE TABLE links (
        hash TEXT PRIMARY KEY,  -- SHA-256 of the token
        holder TEXT NOT NULL UNIQUE
    )""",
    """CREATE TABLE attempts (
        id INTEGER PRIMARY KEY,
        sheet TEXT NOT NULL,
        holder TEXT NOT NULL,
        student TEXT NOT NULL,
        exercise TEXT NOT NULL,
        time TEXT NOT NULL,
        outcome TEXT NOT NULL CHECK (outcome IN ('counted', 'fault', 'unreadable')),
        variant TEXT NOT NULL,
        answer TEXT NOT NULL
    )""",
    "CREATE INDEX attempts_by_holder ON attempts (sheet, holder)",
    f"PRAGMA application_id = {APPLICATION_ID}",
)
_VERSION_2 = (
    # Empty in the rows of version 1, until their sheet is opened.
    "ALTER TABLE attempts ADD COLUMN problem TEXT NOT NULL DEFAULT ''",
    """CREATE TABLE drafts (
        id INTEGER PRIMARY KEY AUTOINCREMENT,  -- the draft's version, which is never reused
        sheet TEXT NOT NULL,
        holder TEXT NOT NULL,
        student TEXT NOT NULL,
        exercise TEXT NOT NULL,
        time TEXT,                             -- in UTC; NULL in a draft of version 1
        problem TEXT NOT NULL,
        answer TEXT NOT NULL,                  -- '' if the form is blank
        form_value TEXT NOT NULL
    )""",
    "CREATE INDEX drafts_by_holder ON drafts (sheet, holder, exercise, time)",
    """CREATE TABLE served_problems (
        sheet TEXT NOT NULL,
        holder TEXT NOT NULL,
        problems TEXT NOT NULL,  -- JSON: the problem id of each exercise, when the page was last loaded
        PRIMARY KEY (sheet, holder)
    )""",
    """CREATE TABLE mark_bindings (
        sheet TEXT NOT NULL,
        holder TEXT NOT NULL,
        bindings TEXT NOT NULL,  -- JSON: the hash of the answer that each mark without a hash was applied to
        PRIMARY KEY (sheet, holder)
    )""",
    """CREATE TABLE students (
        holder TEXT PRIMARY KEY,
        student TEXT NOT NULL,
        name TEXT NOT NULL,
        email TEXT NOT NULL,
        group_names TEXT NOT NULL,  -- JSON
        is_external INTEGER NOT NULL
    )""",
    """CREATE TABLE history (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        sheet TEXT NOT NULL,
        student TEXT NOT NULL,     -- '' in an entry for a group or for the class
        group_name TEXT NOT NULL,  -- '' in an entry for a student or for the class
        author TEXT NOT NULL,
        time TEXT NOT NULL,
        change TEXT NOT NULL       -- JSON: see policy/history.py
    )""",
    "CREATE INDEX history_by_sheet ON history (sheet)",
    *(
        f"CREATE TRIGGER history_no_{name} BEFORE {event} BEGIN "
        "SELECT raise(ABORT, 'the history is append-only'); END"
        for name, event in (
            ("update", "UPDATE ON history"),
            ("delete", "DELETE ON history"),
            ("replace", "INSERT ON history WHEN NEW.id IN (SELECT id FROM history)"),
        )
    ),
    """CREATE TABLE lti_courses (
        id TEXT PRIMARY KEY,  -- a hash of the platform, the deployment and the platform's course
        group_name TEXT NOT NULL UNIQUE,
        title TEXT NOT NULL,
        issuer TEXT NOT NULL,
        client_id TEXT NOT NULL,
        members_url TEXT NOT NULL
    )""",
    """CREATE TABLE lti_users (
        student TEXT PRIMARY KEY,
        course TEXT NOT NULL,
        user_id TEXT NOT NULL,  -- the platform's
        has_launched INTEGER NOT NULL
    )""",
    """CREATE TABLE lti_activities (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        course TEXT NOT NULL,
        sheet TEXT NOT NULL,
        line_item_url TEXT NOT NULL,  -- '' if the activity is not graded
        UNIQUE (course, sheet, line_item_url)
    )""",
    """CREATE TABLE lti_deliveries (
        activity INTEGER NOT NULL,
        student TEXT NOT NULL,
        time TEXT NOT NULL,  -- the timestamp of the last request
        score NUMERIC NOT NULL,
        max_score NUMERIC NOT NULL,
        is_confirmed INTEGER NOT NULL,
        PRIMARY KEY (activity, student)
    )""",
    """CREATE TABLE lti_sessions (
        hash TEXT PRIMARY KEY,  -- SHA-256 of the token
        expires TEXT NOT NULL,
        principal BLOB NOT NULL  -- JSON
    )""",
    "CREATE INDEX lti_sessions_by_expiry ON lti_sessions (expires)",
    """CREATE TABLE lti_invitations (
        hash TEXT PRIMARY KEY,  -- SHA-256 of the token of a registration URL
        expires TEXT NOT NULL
    )""",
)

MIGRATIONS = (_VERSION_1, _VERSION_2)
"""The statements at index n migrate version n to version n + 1."""
VERSION = len(MIGRATIONS)
