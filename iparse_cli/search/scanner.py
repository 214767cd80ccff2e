"""Reading a pattern's text, and pointing at what is wrong with it."""

import re
from typing import NoReturn

from iparse_cli.errors import UsageError

_SPACE = re.compile(r"\s*")
_CONTEXT = 50


class PatternError(UsageError):
    """A pattern that cannot be read, shown with a caret under the fault."""

    def __init__(self, cause: str, pattern: str, position: int) -> None:
        super().__init__(cause, pattern, position)
        self.cause, self.pattern, self.position = cause, pattern, position

    def __str__(self) -> str:
        from rich.cells import cell_len

        from iparse_cli.render.figures import visible

        line = re.sub(r"\s", " ", self.pattern)
        start, end = max(self.position - _CONTEXT, 0), self.position + _CONTEXT
        before = "…" * (start > 0) + visible(line[start : self.position])
        after = visible(line[self.position : end]) + "…" * (end < len(line))
        return f"bad pattern: {visible(self.cause)}\n  {before}{after}\n  {' ' * cell_len(before)}^"


class Scanner:
    """Whitespace may stand before any token, unless it is asked for as ``adjacent``."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0
        self.token_start = 0

    def peek(self, token: str, *, adjacent: bool = False) -> re.Match[str] | None:
        return re.compile(token).match(self.text, self.position if adjacent else self._next_start())

    def take(self, token: str, *, adjacent: bool = False) -> re.Match[str] | None:
        if found := self.peek(token, adjacent=adjacent):
            self.token_start, self.position = found.span()
        return found

    def expect(self, token: str, description: str) -> re.Match[str]:
        return self.take(token) or self.fail(f"expected {description}")

    def refuse(self, token: str, cause: str, *, adjacent: bool = False) -> None:
        if self.peek(token, adjacent=adjacent):
            self.fail(cause)

    def fail(self, cause: str, position: int | None = None) -> NoReturn:
        """By default the fault is in what comes next."""
        raise PatternError(cause, self.text, self._next_start() if position is None else position)

    def _next_start(self) -> int:
        space = _SPACE.match(self.text, self.position)
        return space.end() if space else self.position
