"""Where things go from left to right, in whole terminal cells or pixels, so that no two labels meet."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from iparse_cli.data.tree_index import NO_PARENT
from iparse_cli.render.figures import DependencyFigure, Leaf, PhraseFigure


class Ruler(NamedTuple):
    """The measures of one format. ``arc_ends`` is what an arc needs besides the width of its label."""

    text_width: Callable[[str], int]
    label_width: Callable[[str], int]
    gap: int
    arc_ends: int

    def leaf_width(self, leaf: Leaf) -> int:
        return max(self.text_width(leaf.word), self.label_width(leaf.pos), self.label_width(leaf.tag), 1)


class Column(NamedTuple):
    """The room of one word; ``right`` is exclusive."""

    left: int
    right: int

    @property
    def centre(self) -> int:
        return (self.left + self.right - 1) // 2


class Fork(NamedTuple):
    """Where a phrase stands, and its children. A child is a word if it is in ``words``."""

    centre: int
    children: list[int]
    words: list[int]


def phrase_columns(figures: Sequence[PhraseFigure], ruler: Ruler) -> list[Column]:
    """Columns that suit all of ``figures``, which are trees of the same sentence or of its prefixes."""
    widths = [0] * max(len(figure.leaves) for figure in figures)
    for figure in figures:
        for word, leaf in enumerate(figure.leaves):
            widths[word] = max(widths[word], ruler.leaf_width(leaf))
        for node in figure.nodes:
            width = ruler.label_width(node.label)
            if node.end - node.start > 1:
                # The label's centre is at least three quarters of a column from either end of its phrase.
                width = width * 2 // 3
            for word in (node.start, node.end - 1):
                widths[word] = max(widths[word], width)
    columns, left = [], 0
    for width in widths:
        columns.append(Column(left, left + width))
        left += width + ruler.gap
    return columns


def forks_of(figure: PhraseFigure, columns: Sequence[Column]) -> list[Fork]:
    """One for each node."""
    forks = [Fork(0, [], []) for _ in figure.nodes]
    for parent, column in zip(figure.leaf_parents, columns, strict=False):
        if parent != NO_PARENT:
            forks[parent].children.append(column.centre)
            forks[parent].words.append(column.centre)
    for index in reversed(range(len(forks))):
        children = forks[index].children
        children.sort()
        centre = _above(children)
        forks[index] = forks[index]._replace(centre=centre)
        if (parent := figure.nodes[index].parent) != NO_PARENT:
            forks[parent].children.append(centre)
    return forks


def _above(children: list[int]) -> int:
    """Midway between the first and the last, or straight above an inner one that is nearly there."""
    middle = (children[0] + children[-1]) // 2
    nearest = min(children[1:-1], key=lambda child: abs(child - middle), default=middle)
    return nearest if abs(nearest - middle) <= (children[-1] - children[0]) // 8 else middle


def dependency_columns(figure: DependencyFigure, ruler: Ruler) -> list[Column]:
    """Words are moved apart where the label of an arc between them would not fit."""
    arriving: list[list[tuple[int, str]]] = [[] for _ in figure.leaves]
    for arc in figure.arcs:
        arriving[max(arc.head, arc.dependent)].append((min(arc.head, arc.dependent), arc.label))
    columns: list[Column] = []
    for word, leaf in enumerate(figure.leaves):
        width = max(ruler.leaf_width(leaf), ruler.label_width(figure.roots.get(word, "")))
        left = columns[-1].right + ruler.gap if columns else 0
        for origin, label in arriving[word]:
            centre = columns[origin].centre + ruler.label_width(label) + ruler.arc_ends
            left = max(left, centre - Column(0, width).centre)
        columns.append(Column(left, left + width))
    return columns


def in_rows[Piece](pieces: Iterable[Piece], size: Callable[[Piece], int], room: int) -> Iterator[list[Piece]]:
    """As many to a row as there is room for, and at least one."""
    row: list[Piece] = []
    used = 0
    for piece in pieces:
        if row and used + size(piece) > room:
            yield row
            row, used = [], 0
        row.append(piece)
        used += size(piece)
    if row:
        yield row
