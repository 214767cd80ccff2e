"""What a picture shows, whatever its format. All text here is safe to print."""

import unicodedata
from typing import NamedTuple

from iparse_cli.data.normalise import with_functions_in_labels
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.tree import TRACE_POS, Phrase, Tree
from iparse_cli.data.tree_index import NO_PARENT, find_parents
from iparse_cli.data.words import UNATTACHED, UNSET, Arcs

MOST_WORDS_AND_PHRASES = 20_000
"""One picture is held in memory whole."""

_JOINERS = "\u200c\u200d"  # Persian, Indic scripts and emoji are spelled with these.
_DOTTED_CIRCLE = "◌"


class Leaf(NamedTuple):
    """A word, with ``""`` for a part of speech or tag that it lacks."""

    word: str
    pos: str
    tag: str


class Node(NamedTuple):
    """A phrase. ``parent`` indexes the figure's nodes, and is ``NO_PARENT`` at the top."""

    label: str
    start: int
    end: int
    is_open: bool
    depth: int
    parent: int


class PhraseFigure(NamedTuple):
    """``nodes`` are in the order of their opening brackets. Only a lone word has no parent."""

    leaves: list[Leaf]
    nodes: list[Node]
    leaf_parents: list[int]

    @property
    def levels(self) -> int:
        return max((node.depth + 1 for node in self.nodes), default=0)


class Arc(NamedTuple):
    """Words count from 0. An arc's ``level`` counts from 1, and is above that of every arc that it covers."""

    head: int
    dependent: int
    label: str
    level: int


class DependencyFigure(NamedTuple):
    """``roots`` has the label of each word that hangs from the root, which is drawn at the last of the ``levels``."""

    leaves: list[Leaf]
    arcs: list[Arc]
    roots: dict[int, str]
    levels: int


Figure = PhraseFigure | DependencyFigure


def figures_of(sentence: Sentence) -> list[Figure]:
    """One for each kind of tree that the sentence has."""
    figures: list[Figure] = []
    if sentence.tree:
        figures.append(phrase_figure(sentence.tree, sentence.tags))
    if sentence.arcs and set(sentence.arcs.heads) != {UNATTACHED}:
        figures.append(_dependency_figure(sentence, sentence.arcs))
    return figures


def steps_to(figure: PhraseFigure, sentence: Sentence) -> list[PhraseFigure]:
    """The trees of the sentence's prefixes, if it has any, and then ``figure``, which is its finished tree."""
    return [*(phrase_figure(prefix, sentence.tags) for prefix in sentence.prefixes or ()), figure]


def drawing_fault(sentence: Sentence) -> str | None:
    """Why the sentence cannot be drawn, if it cannot. Cycles and several roots can."""
    if sentence.tree and len(sentence.tree.words) + len(sentence.tree.phrases) > MOST_WORDS_AND_PHRASES:
        return f"this tree has over {MOST_WORDS_AND_PHRASES:,} words and phrases, which is too many to draw"
    if not sentence.arcs or set(sentence.arcs.heads) == {UNATTACHED}:
        return "this sentence has no tree to draw" if sentence.words and not sentence.tree else None
    own_heads = (word for word, head in enumerate(sentence.arcs.heads, 1) if head == word)
    return next((f"word {word} is its own head" for word in own_heads), None)


def phrase_figure(tree: Tree, tags: list[int] | None) -> PhraseFigure:
    """The wrapper around the tree is shown only where it holds several parts together."""
    tree = with_functions_in_labels(tree)
    spoken_tags = map(str, tags or ())
    leaves = [
        Leaf(visible(word), visible(pos), "" if pos == TRACE_POS else next(spoken_tags, ""))
        for word, pos in zip(tree.words, tree.pos, strict=True)
    ]
    phrases, is_open = tree.phrases, tree.is_open or [False] * len(tree.phrases)
    if len(leaves) > 1 and not (phrases and phrases[0][1:] == (0, len(leaves))):
        phrases, is_open = [Phrase(tree.root or "", 0, len(leaves)), *phrases], [False, *is_open]
    parents = find_parents(Tree(tree.words, tree.pos, phrases))
    nodes: list[Node] = []
    for (label, start, end), goes_on, parent in zip(phrases, is_open, parents.of_phrases, strict=True):
        depth = 0 if parent == NO_PARENT else nodes[parent].depth + 1
        nodes.append(Node(visible(label), start, end, goes_on, depth, parent))
    return PhraseFigure(leaves, nodes, parents.of_words)


def visible(text: str) -> str:
    """The text with ``<U+001B>`` and the like for whatever would control a terminal, break XML or not be seen."""
    if not text.isprintable():
        text = "".join(map(_visible_character, text))
    # A leading accent would settle on whatever is drawn before it.
    return _DOTTED_CIRCLE + text if text and unicodedata.category(text[0]) in ("Mn", "Me", "Cf") else text


def _visible_character(character: str) -> str:
    if character.isprintable() or character in _JOINERS:
        return character
    return " " if unicodedata.category(character) == "Zs" else f"<U+{ord(character):04X}>"


def _dependency_figure(sentence: Sentence, tree: Arcs) -> DependencyFigure:
    leaves, links, roots = [], [], {}
    _, upos, xpos, _ = sentence.columns._replace(xpos=sentence.pos).filled(len(sentence.words))
    for word, (form, head, relation) in enumerate(zip(sentence.words, *tree, strict=True)):
        pos = xpos[word] if upos[word] == UNSET else upos[word]
        tag = str(sentence.tags[word]) if sentence.tags else ""
        leaves.append(Leaf(visible(form), "" if pos == UNSET else visible(pos), tag))
        if head == 0:
            roots[word] = visible(relation)
        elif head != UNATTACHED:
            links.append((head - 1, word, visible(relation)))
    arcs = _stacked(links)
    return DependencyFigure(leaves, arcs, roots, max((arc.level for arc in arcs), default=0) + bool(roots))


def _stacked(links: list[tuple[int, int, str]]) -> list[Arc]:
    """Arcs in the order of their right ends, each one level above the earlier ones that it overlaps."""
    arcs = []
    uncovered: list[tuple[int, int]] = []
    for head, dependent, label in sorted(links, key=lambda link: (max(link[:2]), -min(link[:2]))):
        left, right = sorted((head, dependent))
        level = 1
        while uncovered and uncovered[-1][0] > left:
            level = max(level, uncovered.pop()[1] + 1)
        uncovered.append((right, level))
        arcs.append(Arc(head, dependent, label, level))
    return arcs
