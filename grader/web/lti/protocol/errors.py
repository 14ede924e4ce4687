"""Why a message was refused, or a request to a platform failed."""


class LtiError(Exception):
    """`code` is stable. The text is for whoever runs the server or the platform."""

    def __init__(self, code: str, detail: str, status: int = 403) -> None:
        super().__init__(detail)
        self.code, self.status = code, status


class PlatformError(LtiError):
    """A request to a platform failed. `response_status` is None without a response."""

    def __init__(self, detail: str, response_status: int | None = None) -> None:
        super().__init__("platform-error", detail, 502)
        self.response_status = response_status
