"""The metrics of the CoNLL 2018 shared task (https://universaldependencies.org/conll18/evaluation.html)."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from iparse_cli.scoring.alignment import ROOT, UNALIGNED, Document, align
from iparse_cli.scoring.brackets import PUNCTUATION_POS
from iparse_cli.scoring.counts import Counts
from iparse_cli.treebank.sentence import Sentence
from iparse_cli.treebank.table import DEPREL, FEATS, LEMMA, UNSET, UPOS, XPOS, Row
from iparse_cli.version import VERSION

_CONTENT_RELATIONS = frozenset(
    [
        "acl",
        "advcl",
        "advmod",
        "amod",
        "appos",
        "ccomp",
        "compound",
        "conj",
        "csubj",
        "dep",
        "discourse",
        "dislocated",
        "expl",
        "fixed",
        "flat",
        "goeswith",
        "iobj",
        "list",
        "nmod",
        "nsubj",
        "nummod",
        "obj",
        "obl",
        "orphan",
        "parataxis",
        "reparandum",
        "root",
        "vocative",
        "xcomp",
    ]
)
_FUNCTION_RELATIONS = frozenset(["aux", "case", "cc", "clf", "cop", "det", "mark"])
_UNIVERSAL_FEATURES = frozenset(
    [
        "Abbr",
        "Animacy",
        "Aspect",
        "Case",
        "Definite",
        "Degree",
        "Evident",
        "Foreign",
        "Gender",
        "Mood",
        "Number",
        "NumType",
        "Person",
        "Polarity",
        "Polite",
        "Poss",
        "PronType",
        "Reflex",
        "Tense",
        "VerbForm",
        "Voice",
    ]
)


class Alignment:
    """Two parsed files, word against word."""

    def __init__(self, gold: Iterable[Sentence], predicted: Iterable[Sentence], punctuation: bool) -> None:
        self.gold, self.predicted = (Document([s for s in side if s.words]) for side in (gold, predicted))
        self.partners = align(self.gold, self.predicted)
        self.gold_relations, self.relations = (
            [row[DEPREL].partition(":")[0] for row in side.rows] for side in (self.gold, self.predicted)
        )
        self.heads = [ROOT if head == ROOT else self.partners[head] for head in self.predicted.heads]
        """The predicted heads, as gold words."""
        self.gold_counted = [punctuation or not _is_punctuation(row) for row in self.gold.rows]
        """Which words count towards UAS and LAS."""
        self.counted = [
            punctuation or not _is_punctuation(row) if partner == UNALIGNED else self.gold_counted[partner]
            for row, partner in zip(self.predicted.rows, self.partners, strict=True)
        ]
        self.pairs = [(partner, word) for word, partner in enumerate(self.partners) if partner != UNALIGNED]
        self.attached = [(g, p) for g, p in self.pairs if self.gold.heads[g] == self.heads[p]]
        self.labelled = [(g, p) for g, p in self.attached if self.gold_relations[g] == self.relations[p]]


@dataclass
class AttachmentScore:
    counts: dict[str, Counts]
    punctuation: bool
    alignment: Alignment

    def f1(self, metric: str) -> float:
        return self.counts[metric].f1

    @property
    def signature(self) -> str:
        punctuation = "scored" if self.punctuation else "excluded"
        return f"conll18|f1|subtypes:ignored|punctuation:{punctuation}|align:characters|iparse:{VERSION}"

    def as_dict(self) -> dict[str, float | str]:
        sizes = {"gold_words": self.counts["words"].gold, "predicted_words": self.counts["words"].predicted}
        return {**{name: counts.f1 for name, counts in self.counts.items()}, **sizes, "signature": self.signature}


def score_attachment(
    gold: Iterable[Sentence], predicted: Iterable[Sentence], *, punctuation: bool = True
) -> AttachmentScore:
    alignment = Alignment(gold, predicted, punctuation)
    theirs, ours = alignment.gold, alignment.predicted

    def same(column: int) -> set[int]:
        return {g for g, p in alignment.pairs if theirs.rows[g][column] == ours.rows[p][column]}

    upos, xpos = same(UPOS), same(XPOS)
    features = {g for g, p in alignment.pairs if _universal(theirs.rows[g][FEATS]) == _universal(ours.rows[p][FEATS])}
    lemmas = same(LEMMA) | {g for g, _ in alignment.pairs if theirs.rows[g][LEMMA] == UNSET}
    morphology = upos & features
    content = [(g, p) for g, p in alignment.labelled if alignment.gold_relations[g] in _CONTENT_RELATIONS]
    gold_helpers = _function_words(theirs, alignment.gold_relations)
    helpers = _function_words(ours, alignment.relations)
    sound_words = morphology.intersection(g for g, _ in alignment.labelled)
    whole = [
        g
        for g, p in content
        if g in morphology
        and gold_helpers[g] == [alignment.partners[word] for word in helpers[p]]
        and sound_words.issuperset(gold_helpers[g])
    ]

    words = (len(theirs.rows), len(ours.rows))
    counted = (sum(alignment.gold_counted), sum(alignment.counted))
    content_words = [
        sum(map(_CONTENT_RELATIONS.__contains__, r)) for r in (alignment.gold_relations, alignment.relations)
    ]
    counts = {
        "tokens": _same_spans(theirs.token_spans, ours.token_spans),
        "sentences": _same_spans(theirs.sentence_spans, ours.sentence_spans),
        "words": Counts(len(alignment.pairs), *words),
        "upos": Counts(len(upos), *words),
        "xpos": Counts(len(xpos), *words),
        "ufeats": Counts(len(features), *words),
        "alltags": Counts(len(morphology & xpos), *words),
        "lemmas": Counts(len(lemmas), *words),
        "uas": Counts(sum(alignment.counted[p] for _, p in alignment.attached), *counted),
        "las": Counts(sum(alignment.counted[p] for _, p in alignment.labelled), *counted),
        "clas": Counts(len(content), *content_words),
        "mlas": Counts(len(whole), *content_words),
        "blex": Counts(sum(g in lemmas for g, _ in content), *content_words),
    }
    return AttachmentScore(counts, punctuation, alignment)


def _is_punctuation(row: Row) -> bool:
    return row[UPOS] == "PUNCT" or row[XPOS] in PUNCTUATION_POS


@lru_cache(maxsize=1 << 14)
def _universal(features: str) -> list[str]:
    return sorted(feature for feature in features.split("|") if feature.partition("=")[0] in _UNIVERSAL_FEATURES)


def _function_words(document: Document, relations: list[str]) -> defaultdict[int, list[int]]:
    by_head = defaultdict(list)
    for word, relation in enumerate(relations):
        if relation in _FUNCTION_RELATIONS:
            by_head[document.heads[word]].append(word)
    return by_head


def _same_spans(gold: list[tuple[int, int]], predicted: list[tuple[int, int]]) -> Counts:
    matched = len(gold) if gold == predicted else (Counter(gold) & Counter(predicted)).total()
    return Counts(matched, len(gold), len(predicted))
