"""Trees in box-drawing characters."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from rich.cells import cell_len

from iparse_cli.data.sentence import Sentence
from iparse_cli.render.canvas import Canvas
from iparse_cli.render.figures import DependencyFigure, PhraseFigure, figures_of
from iparse_cli.render.layout import Column, Ruler, dependency_columns, forks_of, phrase_columns

_RULER = Ruler(cell_len, cell_len, gap=2, arc_ends=4)
_MARGIN = 3  # For the dashes and ellipsis of open phrases.
_LEAF_ROWS = 3


def terminal_drawing(sentence: Sentence, width: int | None = None) -> str:
    """The sentence's trees, with no newline at the end.

    A tree that is wider than ``width`` cells is cut between words, and goes on below.
    """
    bands: list[str] = []
    for figure in figures_of(sentence):
        canvas, columns = _phrases(figure) if isinstance(figure, PhraseFigure) else _dependencies(figure)
        bands += canvas.bands(_cuts(columns, width))
    return "\n\n".join(bands)


def terminal_document(sentences: Iterable[Sentence], width: int | None = None) -> Iterator[str]:
    return (f"{terminal_drawing(sentence, width)}\n\n" for sentence in sentences)


def _phrases(figure: PhraseFigure) -> tuple[Canvas, list[Column]]:
    columns = phrase_columns([figure], _RULER)
    pos_row = 2 * figure.levels
    canvas = Canvas(columns[-1].right + _MARGIN, pos_row + _LEAF_ROWS)
    for node, fork in zip(figure.nodes, forks_of(figure, columns), strict=True):
        row = 2 * node.depth + 1
        canvas.write(row - 1, fork.centre, node.label)
        canvas.down(fork.centre, row - 1, row)
        canvas.across(row, fork.children[0], fork.children[-1])
        for child in fork.children:
            canvas.down(child, row, row + 1)
        for word in fork.words:
            canvas.down(word, row, pos_row)
        if node.is_open:
            ellipsis = columns[node.end - 1].right + _MARGIN - 1
            canvas.dashes(row, fork.children[-1], ellipsis)
            canvas.write(row, ellipsis, "…")
    for leaf, column in zip(figure.leaves, columns, strict=True):
        for row, text in enumerate((leaf.pos, leaf.word, leaf.tag), pos_row):
            canvas.write(row, column.centre, text)
    return canvas, columns


def _dependencies(figure: DependencyFigure) -> tuple[Canvas, list[Column]]:
    columns = dependency_columns(figure, _RULER)
    arrow_row = figure.levels
    canvas = Canvas(columns[-1].right + _MARGIN, arrow_row + 1 + _LEAF_ROWS)
    for arc in figure.arcs:
        # Arcs arrive at the middle of a word, and leave from beside it.
        start = columns[arc.head].centre + (1 if arc.dependent > arc.head else -1)
        end = columns[arc.dependent].centre
        row = arrow_row - arc.level
        canvas.across(row, *sorted((start, end)))
        canvas.down(start, row, arrow_row)
        canvas.down(end, row, arrow_row)
        canvas.write(row, (start + end) // 2, arc.label)
        canvas.write(arrow_row, end, "▼")
    for word, label in figure.roots.items():
        centre = columns[word].centre
        canvas.write(0, centre, label)
        canvas.down(centre, 0, arrow_row)
        canvas.write(arrow_row, centre, "▼")
    for leaf, column in zip(figure.leaves, columns, strict=True):
        for row, text in enumerate(leaf, arrow_row + 1):
            canvas.write(row, column.centre, text)
    return canvas, columns


def _cuts(columns: Sequence[Column], width: int | None) -> list[int]:
    places = [*(column.left - 1 for column in columns[1:]), columns[-1].right + _MARGIN]
    cuts = [0]
    for place, following in pairwise(places):
        if width and following - cuts[-1] > width:
            cuts.append(place)
    return [*cuts, places[-1]]
