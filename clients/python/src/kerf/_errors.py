"""What can go wrong."""

from .messages import ErrorMessage


class KerfError(Exception):
    """The base of all this package's own exceptions."""


class Refused(KerfError):
    """The server answered a request with an error, and changed nothing."""

    def __init__(self, error: ErrorMessage, request: str) -> None:
        super().__init__(error, request)
        self.request = request
        """The `type` of what was refused."""
        self.code = error["code"]
        """Such as `invalid`, `not_found` or `forbidden`."""
        self.place = error.get("place")
        """Such as `body.shape.radius`."""
        self.tick = error["tick"]
        self.message = error["message"]

    def __str__(self) -> str:
        return f"{self.request} was refused ({self.code}): {self.message}"


class Disconnected(KerfError, ConnectionError):
    """The client has ended; or it has joined anew, and a request of the old one's will get no reply."""


class Timeout(KerfError, TimeoutError):
    """What was waited for has not come yet. The client is still good."""


class NotStepped(KerfError):
    """A command's reply was asked for, but the paused room has not taken the step that applies it."""


class DamagedData(KerfError, ValueError):
    """What was received breaks the protocol."""


class ProgramFailed(KerfError):
    """The `kerf` program is missing, or ended with an error. The text is the program's own."""
