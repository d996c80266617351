"""The two ways in which a query is refused, and the warning that carries a note."""


class Error(Exception):
    """A refusal. Its message names the cause and the cure."""

    __module__ = "piecewalk"

    def __init__(self, message: str = "", cause: str | None = None) -> None:
        super().__init__(message)
        self.cause = cause
        """One word, such as `timeout`, `memory`, `size` or `no-method`."""


class InputError(Error, ValueError):
    """The query is wrong, or its answer is infinite."""

    __module__ = "piecewalk"


class LimitError(Error):
    """The query is valid but too large: past a limit, out of time or memory, or without an exact method."""

    __module__ = "piecewalk"


class Note(UserWarning):
    """A remark on an answer, such as on a default that is easy to miss."""

    __module__ = "piecewalk"
