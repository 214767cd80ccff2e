"""Trees as a LaTeX document, one to a page. They use no macros of ours, so each can be pasted into a paper."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, pairwise

from iparse_cli.data.sentence import Sentence
from iparse_cli.render.figures import DependencyFigure, Figure, Leaf, PhraseFigure, figures_of, phrase_figure, steps_to
from iparse_cli.render.layout import Ruler, dependency_columns, in_rows, phrase_columns
from iparse_cli.render.type_widths import text_width

_PREAMBLE = r"""\documentclass[border=6pt, multi={forest,dependency}]{standalone}
\usepackage{iftex}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \usepackage{lmodern}
  % pdflatex has only the Latin alphabet. Let any other character be a box and a warning, not an error.
  \makeatletter
  \def\UTFviii@undefined@err#1{\fbox{?}\@latex@warning{A character is missing: use lualatex or xelatex}}
  \makeatother
\else
  \usepackage{fontspec} % Then \setmainfont to a font that has your script.
\fi
\usepackage[linguistics]{forest}
\usepackage{tikz-dependency}
\begin{document}
"""

_SPELLINGS = str.maketrans(
    {character: "\\" + character for character in "#$%_{}"}
    | {
        "&": r"\symbol{38}",  # tikz-dependency takes \& for the end of a column.
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "`": r"\textasciigrave{}",
        "'": r"\textquotesingle{}",
        '"': r"\textquotedbl{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)
_INSIDE_LIGATURE = re.compile(r"(?<=[-,!?‘’–])(?=[-,‘’])")

_RULER = Ruler(partial(text_width, font_size=10), partial(text_width, font_size=7), gap=4, arc_ends=18)
_ARC_LEVEL_POINTS = 14
_DEEPEST_INDENT = 30
# TeX measures up to 16,383 points, and forest takes minutes over a tree much larger than this.
_MOST_POINTS, _MOST_WORDS, _MOST_LEVELS = 15_000, 120, 40
_WIDEST_ROW_OF_TREES = 1200


def latex_document(sentences: Iterable[Sentence]) -> Iterator[str]:
    yield _PREAMBLE
    for sentence in sentences:
        for figure in figures_of(sentence):
            if isinstance(figure, PhraseFigure):
                rows = in_rows(steps_to(figure, sentence), _width, _WIDEST_ROW_OF_TREES)
                yield from ("\n" + "".join(_forest(row)) for row in rows)
            else:
                yield "\n" + "".join(_dependency(figure))
    yield "\n\\end{document}\n"


def latex_fault(sentence: Sentence) -> str | None:
    """Why TeX would give up on the sentence's trees, if it would."""
    prefixes = (phrase_figure(prefix, sentence.tags) for prefix in sentence.prefixes or ())
    if any(map(_is_too_large, chain(figures_of(sentence), prefixes))):
        return "this tree is too large for TeX; use --format svg"
    return None


def _is_too_large(figure: Figure) -> bool:
    if len(figure.leaves) > _MOST_WORDS:
        return True
    if isinstance(figure, PhraseFigure):
        return figure.levels > _MOST_LEVELS or _width(figure) > _MOST_POINTS
    return dependency_columns(figure, _RULER)[-1].right > _MOST_POINTS


def _width(figure: PhraseFigure) -> int:
    return phrase_columns([figure], _RULER)[-1].right


def _forest(row: list[PhraseFigure]) -> Iterator[str]:
    """Several trees stand side by side as the children of a root that is not drawn."""
    yield "\\begin{forest}\n"
    if len(row) > 1:
        yield "  [, phantom, s sep=2em, for children={fit=band}\n"
    yield from chain.from_iterable(map(_forest_tree, row))
    if len(row) > 1:
        yield "  ]\n"
    yield "\\end{forest}\n"


def _forest_tree(figure: PhraseFigure) -> Iterator[str]:
    leaves = [_forest_leaf(leaf) for leaf in figure.leaves]
    openings: list[list[str]] = [[] for _ in leaves]
    closings: list[list[str]] = [[] for _ in leaves]
    for node in figure.nodes:
        openings[node.start].append(f"[{_braced(node.label)} ")
        closings[node.end - 1].append(r" [\dots, edge=dashed]]" if node.is_open else "]")
    depth = 0
    for before, leaf, after in zip(openings, leaves, closings, strict=True):
        yield "".join(["  " * min(depth + 1, _DEEPEST_INDENT), *before, leaf, *reversed(after), "\n"])
        depth += len(before) - len(after)


def _forest_leaf(leaf: Leaf) -> str:
    tag = rf"\\\scriptsize {leaf.tag}" if leaf.tag else ""
    word = f"[{{{_escaped(leaf.word)}{tag}}}, tier=word]"
    return f"[{_braced(leaf.pos)} {word}]" if leaf.pos else word


def _dependency(figure: DependencyFigure) -> Iterator[str]:
    columns = dependency_columns(figure, _RULER)
    spaces = [after.left - before.right - _RULER.gap for before, after in pairwise(columns)]
    breaks = [rf" \&[{space}pt] " if space else r" \& " for space in spaces]
    words, pos, tags = zip(*figure.leaves, strict=True)
    yield f"\\begin{{dependency}}\n  \\begin{{deptext}}[column sep={_RULER.gap}pt]\n    "
    yield from (_braced(word) + end for word, end in zip(words, [*breaks, " \\\\\n"], strict=True))
    for row in filter(any, (pos, tags)):
        yield "    " + r" \& ".join(rf"\scriptsize{_braced(text)}" for text in row) + " \\\\\n"
    yield "  \\end{deptext}\n"
    for word, label in figure.roots.items():
        yield f"  \\deproot[{_height(figure.levels)}]{{{word + 1}}}{_braced(label)}\n"
    for arc in figure.arcs:
        yield f"  \\depedge[{_height(arc.level)}]{{{arc.head + 1}}}{{{arc.dependent + 1}}}{_braced(arc.label)}\n"
    yield "\\end{dependency}\n"


def _height(level: int) -> str:
    return f"edge height={level * _ARC_LEVEL_POINTS}pt"


def _braced(text: str) -> str:
    """Braces hide ``[ ] , =`` from forest and TikZ."""
    return f"{{{_escaped(text)}}}"


def _escaped(text: str) -> str:
    # pdflatex knows é, but not e followed by an accent.
    return _INSIDE_LIGATURE.sub("{}", unicodedata.normalize("NFC", text).translate(_SPELLINGS))
