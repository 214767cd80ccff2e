"""What Universal Dependencies rules out in a tree. A model keeps only the rules that its treebank follows."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from enum import Enum, auto
from functools import cache

from iparse_cli.data.relations import HEAD_FIRST, NEEDS_UPOS, SUBJECTS
from iparse_cli.data.sentence import Sentence
from iparse_cli.transition.pseudo_projective import LIFT_MARK

PUNCTUATION = "PUNCT"
PUNCTUATION_RULE = "punctuation"

_WORDS_FOR_EACH_BREACH = 2000

_UNDER_ANY_FUNCTION_WORD = {"goeswith", "fixed", "reparandum", "conj", "punct"}
_UNDER_AN_AUXILIARY = {*_UNDER_ANY_FUNCTION_WORD, "cc"}
_UNDER_A_MARKER = {*_UNDER_AN_AUXILIARY, "advmod", "obl"}
_MAY_GOVERN = {
    "case": _UNDER_A_MARKER,
    "mark": _UNDER_A_MARKER,
    "clf": _UNDER_A_MARKER,
    "det": {*_UNDER_A_MARKER, "det", "case", "clf", "flat", "compound", "discourse", "parataxis"},
    "aux": _UNDER_AN_AUXILIARY,
    "cop": _UNDER_AN_AUXILIARY,
    "cc": _UNDER_ANY_FUNCTION_WORD,
    "fixed": _UNDER_ANY_FUNCTION_WORD - {"fixed"},
    "goeswith": set(),
}
_NEVER_MARKS = {"PROPN", "ADJ", "PRON", "DET", "NUM", "AUX", PUNCTUATION}
_REFUSES_UPOS = {
    "case": _NEVER_MARKS,
    "mark": {*_NEVER_MARKS, "NOUN", "INTJ"},
    "cc": {*_NEVER_MARKS, "NOUN", "INTJ", "VERB"},
    "fixed": {"PROPN", PUNCTUATION},
}
# Where one of these clashes with a word's tag, the tagger is usually right. For the rest, the parser is.
_BOUND_BY_THE_TAG = {"aux", "cop", "det"}

OTHER = "dep"
KINDS = sorted({OTHER, "obj", *SUBJECTS, *HEAD_FIRST, *_MAY_GOVERN["det"], *_MAY_GOVERN, *NEEDS_UPOS})
"""The relations that some rule tells apart."""


class Fact(Enum):
    """Something about a dependent that may rule out a relation for it."""

    UPOS = auto()
    PREDICTED_UPOS = auto()
    """As UPOS, but the tag gives way to the relation."""
    HEAD_UPOS = auto()
    HEAD_RELATION = auto()
    SIBLING_RELATION = auto()
    SIDE = auto()


def _misfits(upos: str, kind: str) -> bool:
    return (kind in NEEDS_UPOS and upos not in NEEDS_UPOS[kind]) or upos in _REFUSES_UPOS.get(kind, ())


RULES: dict[str, dict[Fact, Callable[[str, str], bool]]] = {
    PUNCTUATION_RULE: {
        Fact.UPOS: lambda upos, kind: upos == PUNCTUATION and kind != "punct",
        Fact.HEAD_UPOS: lambda upos, _: upos == PUNCTUATION,
        Fact.HEAD_RELATION: lambda above, _: above == "punct",
    },
    "one-subject": {Fact.SIBLING_RELATION: lambda sibling, kind: sibling in SUBJECTS and kind in SUBJECTS},
    "one-object": {Fact.SIBLING_RELATION: lambda sibling, kind: sibling == kind == "obj"},
    "direction": {Fact.SIDE: lambda side, kind: side == "left" and kind in HEAD_FIRST},
    "function-words": {Fact.HEAD_RELATION: lambda above, kind: kind not in _MAY_GOVERN.get(above, KINDS)},
    "parts-of-speech": {
        Fact.UPOS: lambda upos, kind: kind in _BOUND_BY_THE_TAG and _misfits(upos, kind),
        Fact.PREDICTED_UPOS: lambda upos, kind: kind not in _BOUND_BY_THE_TAG and _misfits(upos, kind),
    },
}
"""For each rule and fact, whether that fact's value rules out a kind of relation."""


def rules_out(rules: Collection[str], fact: Fact, value: str, kind: str) -> bool:
    return any(fact in RULES[name] and RULES[name][fact](value, kind) for name in rules)


@cache
def kind_of(label: str) -> str:
    """An outer subject is no plain one, and a lifted arc is not yet under its true head."""
    universal = label.partition(":")[0]
    return universal if universal in KINDS and LIFT_MARK not in label and not label.endswith(":outer") else OTHER


def rules_followed(sentences: Iterable[Sentence]) -> list[str]:
    """Those that the treebank breaks so seldom that it must be by mistake."""
    facts = Counter(fact for sentence in sentences for fact in _facts(sentence))
    arcs = sum(count for (fact, _, _), count in facts.items() if fact is Fact.SIDE)
    return [
        name
        for name in RULES
        if sum(count for fact, count in facts.items() if rules_out([name], *fact)) <= arcs / _WORDS_FOR_EACH_BREACH
    ]


def _facts(sentence: Sentence) -> Iterator[tuple[Fact, str, str]]:
    if not sentence.arcs:
        return
    heads, kinds = sentence.arcs.heads, list(map(kind_of, sentence.arcs.relations))
    upos = sentence.columns.filled(len(heads))[1]
    # A fixed expression may act as any part of speech.
    begin_expressions = {head for head, kind in zip(heads, kinds, strict=True) if kind == "fixed"}
    kinds_under: dict[int, set[str]] = {}
    for word, (head, kind, tag) in enumerate(zip(heads, kinds, upos, strict=True), 1):
        if not head:
            continue
        yield Fact.SIDE, "left" if word < head else "right", kind
        if not tag == upos[head - 1] == PUNCTUATION:  # UD lets one mark depend on another.
            yield Fact.HEAD_UPOS, upos[head - 1], kind
            yield Fact.HEAD_RELATION, kinds[head - 1], kind
        if word not in begin_expressions:
            yield Fact.UPOS, tag, kind
            yield Fact.PREDICTED_UPOS, tag, kind
        for sibling in kinds_under.setdefault(head, set()):
            yield Fact.SIBLING_RELATION, sibling, kind
        kinds_under[head].add(kind)
