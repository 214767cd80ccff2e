"""Markdown's fences around code."""

import re

# A longer row of tildes underlines a heading.
_OPENING = re.compile(r"\s*+(`{3,}+|~{3,4}+)[ \t]*+(\w[^`\s]*+[^`]*+|\{[^`]*+)?\s*+")


def opened_by(line: str) -> str:
    """The marks of the fence that this line would open, if any."""
    opening = _OPENING.fullmatch(line)
    return opening[1] if opening else ""


def closes(line: str, fence: str) -> bool:
    """A fence is closed by as many of its own marks, or more."""
    marks = line.strip()
    return marks.startswith(fence) and not marks.strip(fence[0])
