"""Trees as SVG. Looks are plain attributes, which every editor reads; the classes let a page override them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from html import escape
from typing import NamedTuple

from iparse_cli.data.sentence import Sentence
from iparse_cli.render.figures import DependencyFigure, Figure, Leaf, PhraseFigure, figures_of
from iparse_cli.render.layout import Column, Ruler, dependency_columns, forks_of, phrase_columns
from iparse_cli.render.type_widths import text_width

_WORD_SIZE, _LABEL_SIZE, _SMALL_SIZE = 16, 14, 12
_PHRASE_RULER = Ruler(partial(text_width, font_size=_WORD_SIZE), partial(text_width, font_size=_LABEL_SIZE), 14, 0)
_ARC_RULER = _PHRASE_RULER._replace(label_width=partial(text_width, font_size=_SMALL_SIZE), arc_ends=22)

_MARGIN = 14
_PHRASE_LEVEL, _ARC_LEVEL, _LEAF_ROW = 42, 24, 21
_ABOVE_TEXT, _BELOW_TEXT = 15, 6
_ELLIPSIS_ROOM = 20
_CORNER, _BESIDE_ARROW = 7, 6

_LINE, _ACCENT = "#59636e", "#b3470b"
_LOOKS = {
    "word": f'font-size="{_WORD_SIZE}" fill="#111418"',
    "label": f'font-size="{_LABEL_SIZE}" font-weight="bold" fill="#1c4f8f"',
    "relation": f'font-size="{_SMALL_SIZE}" fill="#1c4f8f"',
    "pos": f'font-size="{_SMALL_SIZE}" fill="{_LINE}"',
    "tag": f'font-size="{_SMALL_SIZE}" fill="{_ACCENT}"',
    "open": f'font-size="{_LABEL_SIZE}" font-weight="bold" fill="{_ACCENT}"',
    "edges": f'fill="none" stroke="{_LINE}" stroke-linejoin="round"',
    "open-edges": f'fill="none" stroke="{_ACCENT}" stroke-dasharray="4 3"',
    "arrows": f'fill="{_LINE}"',
}


class Picture(NamedTuple):
    """SVG elements, and the room that they take."""

    width: int
    height: int
    elements: str


def svg_document(sentences: Iterable[Sentence]) -> Iterator[str]:
    """One image, with the trees one below another, on white so that it can be read on any page."""
    width = height = 0
    groups = ['<rect width="100%" height="100%" fill="#fff"/>\n']
    for sentence in sentences:
        for picture in map(picture_of, figures_of(sentence)):
            groups.append(f'<g transform="translate(0 {height})">\n{picture.elements}</g>\n')
            width, height = max(width, picture.width), height + picture.height + 2 * _MARGIN
    yield svg_element(Picture(width, max(height - 2 * _MARGIN, 0), "".join(groups)))


def svg_element(picture: Picture) -> str:
    width, height = picture.width + 2 * _MARGIN, picture.height + 2 * _MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
        f' font-family="Helvetica, Arial, sans-serif" text-anchor="middle">\n{picture.elements}</svg>\n'
    )


def picture_of(figure: Figure) -> Picture:
    return stepped_picture([figure]) if isinstance(figure, PhraseFigure) else _dependency_picture(figure)


def stepped_picture(steps: Sequence[PhraseFigure]) -> Picture:
    """Trees over one row of words, which are those of the last tree. All but that one are hidden."""
    columns = [Column(left + _MARGIN, right + _MARGIN) for left, right in phrase_columns(steps, _PHRASE_RULER)]
    pos_y = _MARGIN + _LABEL_SIZE + _PHRASE_LEVEL * max(step.levels for step in steps)
    elements = []
    for step in steps:
        hidden = "" if step is steps[-1] else ' display="none"'
        elements += [f'<g class="step" data-words="{len(step.leaves)}"{hidden}>\n', *_branches(step, columns, pos_y)]
        elements.append("</g>\n")
    leaves = [leaf._replace(pos="") for leaf in steps[-1].leaves]
    words, bottom = _words(leaves, columns, pos_y + _LEAF_ROW)
    is_open = any(node.is_open for step in steps for node in step.nodes)
    return Picture(columns[-1].right - _MARGIN + _ELLIPSIS_ROOM * is_open, bottom - _MARGIN, "".join(elements) + words)


def _branches(figure: PhraseFigure, columns: Sequence[Column], pos_y: int) -> Iterator[str]:
    edges, open_edges = [], []
    for node, fork in zip(figure.nodes, forks_of(figure, columns), strict=True):
        y = _MARGIN + _LABEL_SIZE + _PHRASE_LEVEL * node.depth
        start, below = f"M{fork.centre} {y + _BELOW_TEXT}", y + _PHRASE_LEVEL - _ABOVE_TEXT
        yield _text("open" if node.is_open else "label", fork.centre, y, node.label)
        # A line to a word turns straight down at the next level, and so crosses no other phrase.
        drops = dict.fromkeys(fork.words, f"V{pos_y - _ABOVE_TEXT}")
        edges += [f"{start}L{child} {below}{drops.get(child, '')}" for child in fork.children]
        if not node.label:
            edges.append(f"{start}V{y - _ABOVE_TEXT}")
        if node.is_open:
            ellipsis = columns[node.end - 1].right + _ELLIPSIS_ROOM - _BELOW_TEXT
            open_edges.append(f"{start}L{ellipsis} {below}")
            yield _text("open", ellipsis, below + _BELOW_TEXT + 3, "…")
    yield _path("edges", edges) + _path("open-edges", open_edges)
    for leaf, column in zip(figure.leaves, columns, strict=False):
        yield _text("pos", column.centre, pos_y, leaf.pos)


def _dependency_picture(figure: DependencyFigure) -> Picture:
    columns = [Column(left + _MARGIN, right + _MARGIN) for left, right in dependency_columns(figure, _ARC_RULER)]
    foot = _MARGIN + _ARC_LEVEL * figure.levels + _BELOW_TEXT
    edges, labels = [], []
    for arc in figure.arcs:
        direction = 1 if arc.dependent > arc.head else -1
        start, end = columns[arc.head].centre + direction * _BESIDE_ARROW, columns[arc.dependent].centre
        y, turn = foot - _ARC_LEVEL * arc.level + 4, direction * _CORNER
        edges.append(f"M{start} {foot}V{y + _CORNER}q0 -{_CORNER} {turn} -{_CORNER}")
        edges.append(f"H{end - turn}q{turn} 0 {turn} {_CORNER}V{foot - 2}")
        labels.append(_text("relation", (start + end) // 2, y - 4, arc.label))
    for word, label in figure.roots.items():
        edges.append(f"M{columns[word].centre} {_MARGIN + _ABOVE_TEXT}V{foot - 2}")
        labels.append(_text("relation", columns[word].centre, _MARGIN + _ABOVE_TEXT - 5, label))
    dependents = [*figure.roots, *(arc.dependent for arc in figure.arcs)]
    arrows = [f"M{columns[word].centre} {foot}l-3 -8h6z" for word in dependents]
    words, bottom = _words(figure.leaves, columns, foot + _WORD_SIZE + 2)
    elements = [_path("edges", edges), _path("arrows", arrows), *labels, words]
    return Picture(columns[-1].right - _MARGIN, bottom - _MARGIN, "".join(elements))


def _words(leaves: Sequence[Leaf], columns: Sequence[Column], y: int) -> tuple[str, int]:
    """The words with what goes under them, and where that ends."""
    pos_y = y + (_LEAF_ROW - 2) * any(leaf.pos for leaf in leaves)
    tag_y = pos_y + (_LEAF_ROW - 2) * any(leaf.tag for leaf in leaves)
    groups = []
    for leaf, column in zip(leaves, columns, strict=True):
        x = column.centre
        texts = _text("word", x, y, leaf.word) + _text("pos", x, pos_y, leaf.pos) + _text("tag", x, tag_y, leaf.tag)
        groups.append(f'<g class="leaf">{texts}</g>\n')
    return "".join(groups), tag_y + 4


def _text(kind: str, x: int, y: int, text: str) -> str:
    return f'<text class="{kind}" x="{x}" y="{y}" {_LOOKS[kind]}>{escape(text, quote=False)}</text>' if text else ""


def _path(kind: str, strokes: list[str]) -> str:
    return f'<path class="{kind}" d="{"".join(strokes)}" {_LOOKS[kind]}/>\n' if strokes else ""
