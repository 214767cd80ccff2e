"""Trees as SVG. Looks are plain attributes, which every editor reads; the classes let a page override them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from html import escape
from tempfile import SpooledTemporaryFile
from typing import NamedTuple

from iparse_cli.data.normalise import category
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.tree import Phrase
from iparse_cli.render.figures import DependencyFigure, Figure, Leaf, PhraseFigure, figures_of, steps_to
from iparse_cli.render.layout import Column, Ruler, dependency_columns, forks_of, in_rows, phrase_columns
from iparse_cli.render.type_widths import text_width

_WORD_SIZE, _LABEL_SIZE, _SMALL_SIZE = 16, 14, 12
_PHRASE_RULER = Ruler(partial(text_width, font_size=_WORD_SIZE), partial(text_width, font_size=_LABEL_SIZE), 14, 0)
_ARC_RULER = _PHRASE_RULER._replace(label_width=partial(text_width, font_size=_SMALL_SIZE), arc_ends=22)

_MARGIN = 14
_PHRASE_LEVEL, _ARC_LEVEL, _LEAF_ROW = 42, 24, 21
_ABOVE_TEXT, _BELOW_TEXT = 15, 6
_ELLIPSIS_ROOM = 20
_CORNER, _BESIDE_ARROW = 7, 6
_WIDEST_ROW_OF_TREES = 1800
_CHARACTERS_IN_MEMORY = 1 << 15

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
    "match": 'rx="5" fill="#f2b705" fill-opacity=".28"',
}


class Picture(NamedTuple):
    """SVG elements, and the room that they take."""

    width: int
    height: int
    elements: str


def svg_document(sentences: Iterable[Sentence]) -> Iterator[str]:
    """One image, with the trees one below another, on white so that it can be read on any page."""
    width = height = 0
    # The image begins with its size, so the trees wait in a file until the last is drawn.
    with SpooledTemporaryFile(_CHARACTERS_IN_MEMORY, "w+", encoding="utf-8") as groups:
        for sentence in sentences:
            for picture in _rows_of_trees(sentence):
                groups.write(_moved(picture, 0, height))
                width, height = max(width, picture.width), height + picture.height + 2 * _MARGIN
        yield _opening_tag(width, max(height - 2 * _MARGIN, 0)) + '<rect width="100%" height="100%" fill="#fff"/>\n'
        groups.seek(0)
        yield from iter(partial(groups.read, _CHARACTERS_IN_MEMORY), "")
    yield "</svg>\n"


def svg_element(picture: Picture) -> str:
    return f"{_opening_tag(picture.width, picture.height)}{picture.elements}</svg>\n"


def _opening_tag(inner_width: int, inner_height: int) -> str:
    width, height = inner_width + 2 * _MARGIN, inner_height + 2 * _MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
        ' font-family="Helvetica, Arial, sans-serif" text-anchor="middle">\n'
    )


def _rows_of_trees(sentence: Sentence) -> Iterator[Picture]:
    for figure in figures_of(sentence):
        if sentence.prefixes and isinstance(figure, PhraseFigure):
            steps = map(picture_of, steps_to(figure, sentence))
            yield from map(_side_by_side, in_rows(steps, lambda step: step.width + 2 * _MARGIN, _WIDEST_ROW_OF_TREES))
        else:
            yield picture_of(figure)


def _side_by_side(pictures: list[Picture]) -> Picture:
    """With their words on one line."""
    height = max(picture.height for picture in pictures)
    left, elements = 0, []
    for picture in pictures:
        elements.append(_moved(picture, left, height - picture.height))
        left += picture.width + 2 * _MARGIN
    return Picture(left - 2 * _MARGIN, height, "".join(elements))


def _moved(picture: Picture, x: int, y: int) -> str:
    return f'<g transform="translate({x} {y})">\n{picture.elements}</g>\n'


def picture_of(figure: Figure, marked: Sequence[Phrase] = ()) -> Picture:
    """What is ``marked`` is highlighted: some leaves, and above them the phrase with that label if there is one."""
    if isinstance(figure, PhraseFigure):
        return stepped_picture([figure], marked)
    return _dependency_picture(figure, marked)


def stepped_picture(steps: Sequence[PhraseFigure], marked: Sequence[Phrase] = ()) -> Picture:
    """Trees over one row of words, which are those of the last tree. All but that one are hidden."""
    columns = [Column(left + _MARGIN, right + _MARGIN) for left, right in phrase_columns(steps, _PHRASE_RULER)]
    pos_y = _label_y(max(step.levels for step in steps))
    word_y = pos_y + _LEAF_ROW * any(leaf.pos for step in steps for leaf in step.leaves)
    words, bottom = _words([Leaf(word, "", tag) for word, _, tag in steps[-1].leaves], columns, word_y)
    elements = [_highlight(mark, columns, _top_of(mark, steps[-1], pos_y), bottom) for mark in marked]
    for step in steps:
        hidden = "" if step is steps[-1] else ' display="none"'
        elements.append(f'<g class="step" data-words="{len(step.leaves)}"{hidden}>\n')
        elements += [*_branches(step, columns, pos_y, word_y), "</g>\n"]
    is_open = any(node.is_open for step in steps for node in step.nodes)
    return Picture(columns[-1].right - _MARGIN + _ELLIPSIS_ROOM * is_open, bottom - _MARGIN, "".join(elements) + words)


def _label_y(depth: int) -> int:
    return _MARGIN + _LABEL_SIZE + _PHRASE_LEVEL * depth


def _top_of(mark: Phrase, figure: PhraseFigure, pos_y: int) -> int:
    depths = (
        node.depth for node in figure.nodes if node[1:3] == mark[1:] and category(node.label) == category(mark[0])
    )
    return next(map(_label_y, depths), pos_y) - _ABOVE_TEXT


def _highlight(mark: Phrase, columns: Sequence[Column], top: int, bottom: int) -> str:
    left, right = columns[mark.start].left - _BELOW_TEXT, columns[mark.end - 1].right + _BELOW_TEXT
    place = f'x="{left}" y="{top}" width="{right - left}" height="{bottom + _BELOW_TEXT - top}"'
    return f'<rect class="match" {place} {_LOOKS["match"]}/>\n'


def _branches(figure: PhraseFigure, columns: Sequence[Column], pos_y: int, word_y: int) -> Iterator[str]:
    edges, open_edges = [], []
    # A line to a word turns straight down at the next level, and so crosses no other phrase.
    to_pos, to_word = f"V{pos_y - _ABOVE_TEXT}", f"V{word_y - _ABOVE_TEXT}"
    drop_at = {
        column.centre: to_pos if leaf.pos else to_word for leaf, column in zip(figure.leaves, columns, strict=False)
    }
    for node, fork in zip(figure.nodes, forks_of(figure, columns), strict=True):
        y = _label_y(node.depth)
        start, below = f"M{fork.centre} {y + _BELOW_TEXT}", y + _PHRASE_LEVEL - _ABOVE_TEXT
        yield _text("open" if node.is_open else "label", fork.centre, y, node.label)
        drops = {word: drop_at[word] for word in fork.words}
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


def _dependency_picture(figure: DependencyFigure, marked: Sequence[Phrase]) -> Picture:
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
    elements = [_highlight(mark, columns, foot + 1, bottom) for mark in marked]
    elements += [_path("edges", edges), _path("arrows", arrows), *labels, words]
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
