"""Phrases on spaCy's spans and tokens, under benepar's names, and noun chunks from UD's relations."""

from collections.abc import Iterator
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from iparse_cli.data.escapes import escape
from iparse_cli.data.normalise import Chain
from iparse_cli.data.tree import TOP, Phrase, Tree
from iparse_cli.errors import UsageError
from iparse_cli.formats.brackets import format_brackets

_NOMINALS = {"NOUN", "PROPN", "PRON"}
_BEFORE_A_NOUN = {"det", "amod", "nummod", "compound", "clf", "nmod"}
_AMONG_THOSE = {"punct", "advmod", "dep"}
_AFTER_A_NOUN = {"flat", "goeswith"}


class _Node(NamedTuple):
    """A word, or the phrases over one stretch. ``start`` and ``end`` count the document's tokens."""

    start: int
    end: int
    labels: Chain

    def contains(self, other: _Node) -> bool:
        return self.start <= other.start and other.end <= self.end


def words_of(span: Span) -> list[Token]:
    """The tokens that a parser sees: all but whitespace."""
    return [token for token in span if not token.is_space]


def add_extensions() -> None:
    """The component calls this. So must a program that only reads saved documents."""
    Span.set_extension("iparse_phrases", default=None, force=True)
    for getter in (labels, parse_string, parent):
        Token.set_extension(getter.__name__, getter=getter, force=True)
    for span_getter in (labels, parse_string, parent, constituents, children):
        Span.set_extension(span_getter.__name__, getter=span_getter, force=True)


def keep_phrases(sentence: Span, tree: Tree | None) -> None:
    """As plain data, by characters from the sentence's start, so that they outlast saving, joining and merging."""
    starts = [token.idx - sentence.start_char for token in words_of(sentence)]
    ends = [start + len(token) for start, token in zip(starts, words_of(sentence), strict=True)]
    phrases = tree.phrases if tree else []
    sentence._.iparse_phrases = [(label, starts[start], ends[end - 1]) for label, start, end in phrases]


def labels(item: Span | Token) -> Chain:
    """Those of all the phrases over exactly these words, outermost first."""
    _, below = _find(item)
    return below[0].labels if below else ()


def parse_string(item: Span | Token) -> str:
    _, below = _find(item)
    if not below:
        return ""
    words = words_of(item.doc[below[0].start : below[0].end])
    position = {token.i: index for index, token in enumerate(words)}
    phrases = [
        Phrase(label, position[node.start], position[node.end - 1] + 1) for node in below for label in node.labels
    ]
    pos = [escape(token.tag_ or token.pos_ or "X") for token in words]
    root = TOP if len(words) > 1 and not below[0].labels else None
    return format_brackets(Tree([token.text for token in words], pos, phrases, root))


def constituents(span: Span) -> Iterator[Span]:
    """The span itself and everything under it, words included, parents first."""
    _, below = _find(span)
    if below:
        yield span
    yield from (span.doc[node.start : node.end] for node in below[1:])


def children(span: Span) -> Iterator[Span]:
    reached = 0
    for node in _find(span)[1][1:]:
        if node.start >= reached:
            reached = node.end
            yield span.doc[node.start : node.end]


def parent(item: Span | Token) -> Span | None:
    above, _ = _find(item)
    if len(above) > 1:
        return item.doc[above[-1].start : above[-1].end]
    return item.sent if above else None


def _find(item: Span | Token) -> tuple[list[_Node], list[_Node]]:
    """The nodes above the item, and its own with those below it. Whitespace at its edges does not count."""
    span = item if isinstance(item, Span) else item.doc[item.i : item.i + 1]
    if not (words := words_of(span)):
        return [], []
    nodes = _nodes(words[0].sent if span.doc.has_annotation("SENT_START") else span)
    for node in nodes:
        if (node.start, node.end) == (words[0].i, words[-1].i + 1):
            return [other for other in nodes if other.contains(node)][:-1], list(filter(node.contains, nodes))
    raise UsageError(f"{span.text[:80]!r} is not a constituent")


def _nodes(sentence: Span) -> list[_Node]:
    """Parents first. A phrase that now ends inside a merged token is left out."""
    if (phrases := sentence._.iparse_phrases) is None:
        raise UsageError("iparse has not parsed this sentence; for a saved one, use DocBin(store_user_data=True)")
    words = words_of(sentence)
    starts = {token.idx - sentence.start_char: token.i for token in words}
    ends = {token.idx + len(token) - sentence.start_char: token.i + 1 for token in words}
    chains: dict[tuple[int, int], Chain] = {(token.i, token.i + 1): () for token in words}
    chains[words[0].i, words[-1].i + 1] = ()
    for label, start, end in phrases:
        if start in starts and end in ends:
            place = starts[start], ends[end]
            chains[place] = (*chains.get(place, ()), label)
    return sorted((_Node(*place, chain) for place, chain in chains.items()), key=lambda node: (node.start, -node.end))


def noun_chunks(doclike: Doc | Span) -> Iterator[tuple[int, int, int]]:
    """Each noun or pronoun with the modifiers before it and the rest of its name, unless another chunk holds it."""
    if not doclike.doc.has_annotation("DEP"):
        raise UsageError("noun chunks need a parsed document")
    label = doclike.doc.vocab.strings.add("NP")
    nouns = (token for token in doclike if token.pos_ in _NOMINALS and token.dep_ not in ("expl", "fixed"))
    reached = 0
    for start, end in sorted(map(_chunk, nouns), key=lambda chunk: (chunk[0], -chunk[1])):
        if start >= reached:
            reached = end
            yield start, end, label


def _chunk(noun: Token) -> tuple[int, int]:
    start, end = noun.i, noun.i + 1
    for modifier in reversed(list(noun.lefts)):
        relation = modifier.dep_.partition(":")[0]
        if relation in _BEFORE_A_NOUN:
            start = min(token.i for token in modifier.subtree if not token.is_space)
        elif relation not in _AMONG_THOSE:
            break
    for part in noun.rights:
        if part.dep_.partition(":")[0] in _AFTER_A_NOUN:
            end = part.i + 1
    return start, end
