"""Plain tables for the terminal."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len

Cell = str | int | float


def format_table(rows: Iterable[Sequence[Cell]]) -> str:
    """Aligned columns. One that holds any number is set flush right."""
    rows = list(rows)
    texts = [[_text(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*texts, strict=True)]
    is_numeric = [any(not isinstance(cell, str) for cell in column) for column in zip(*rows, strict=True)]

    def padded(text: str, width: int, flush_right: bool) -> str:
        padding = " " * (width - cell_len(text))
        return padding + text if flush_right else text + padding

    return "\n".join("  ".join(map(padded, row, widths, is_numeric, strict=True)).rstrip() for row in texts)


def printable(text: str) -> str:
    """Users' words must not be able to give the terminal orders."""
    return text if text.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def _text(cell: Cell) -> str:
    return printable(cell) if isinstance(cell, str) else f"{cell:.2f}" if isinstance(cell, float) else f"{cell:,}"
