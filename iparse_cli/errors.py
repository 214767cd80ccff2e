"""The errors that iparse raises on purpose. The command line prints them without a traceback."""

from collections.abc import Callable


class IparseError(Exception):
    """Something that the user can put right."""


class UsageError(IparseError):
    """Options, or a recipe, that cannot work."""


class ModelError(IparseError):
    """A model or checkpoint that is missing, damaged or unsuitable."""


class DataError(IparseError):
    """Bad input, shown as ``FILE:LINE: cause``."""

    def __init__(self, cause: str, source: str = "", line: int = 0) -> None:
        super().__init__(cause)
        self.cause = cause
        self.source = source
        self.line = line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.source, self.line) if part)
        return f"{place}: {self.cause}" if place else self.cause


ErrorHandler = Callable[[DataError], None]
"""Called for each bad sentence. If it returns, an empty sentence takes the bad one's place."""


ONCE = {"once": True}
"""The ``extra`` of a warning that a job gives only once, however many processes share it."""


def stop(error: DataError) -> None:
    """The default handler: the first bad sentence ends the job."""
    raise error
