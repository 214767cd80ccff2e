"""The metrics of the CoNLL 2018 shared task (https://universaldependencies.org/conll18/evaluation.html)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import compress, count
from typing import Any

from iparse_cli.data.sentence import Sentence
from iparse_cli.data.words import UNSET
from iparse_cli.scoring.alignment import ROOT, UNALIGNED, Passage, align, text_without_spaces
from iparse_cli.scoring.bracket_comparison import PUNCTUATION_POS
from iparse_cli.scoring.counts import Counts
from iparse_cli.scoring.details import NOTHING, Details, Difference, SentenceResult
from iparse_cli.scoring.pairing import same_text_groups
from iparse_cli.version import VERSION

_CONTENT_RELATIONS = frozenset(
    """
    acl advcl advmod amod appos ccomp compound conj csubj dep discourse dislocated expl fixed flat goeswith iobj
    list nmod nsubj nummod obj obl orphan parataxis reparandum root vocative xcomp
    """.split()  # noqa: SIM905
)
_FUNCTION_RELATIONS = frozenset(["aux", "case", "cc", "clf", "cop", "det", "mark"])
_UNIVERSAL_FEATURES = frozenset(
    """
    Abbr Animacy Aspect Case Definite Degree Evident Foreign Gender Mood Number NumType Person Polarity Polite Poss
    PronType Reflex Tense VerbForm Voice
    """.split()  # noqa: SIM905
)
_WORDS_AT_ONCE = 2000
_MOST_WORDS_AT_ONCE = 30_000


class AttachmentScore:
    """Reads both sides once, and keeps only totals unless ``details`` or ``by_sentence`` is asked for."""

    headline = "las"

    def __init__(
        self,
        gold: Iterable[Sentence],
        predicted: Iterable[Sentence],
        punctuation: bool = True,
        *,
        details: bool = False,
        by_sentence: bool = False,
    ) -> None:
        self._punctuation = punctuation
        self.counts: dict[str, Counts] = {}
        self.details = Details() if details else None
        self.by_sentence: list[Counts] = []
        """The counts of LAS for each gold sentence."""
        for theirs, ours in _passages(gold, predicted):
            comparison = _Comparison(theirs, ours, punctuation)
            self.counts = {name: new.plus(self.counts.get(name, Counts())) for name, new in comparison.counts().items()}
            if self.details:
                comparison.add_to(self.details)
            if by_sentence:
                self.by_sentence += comparison.by_sentence()

    def f1(self, metric: str) -> float:
        return self.counts[metric].f1

    @property
    def signature(self) -> str:
        punctuation = "scored" if self._punctuation else "excluded"
        return f"conll18|f1|subtypes:ignored|punctuation:{punctuation}|align:characters|iparse:{VERSION}"

    def as_dict(self) -> dict[str, Any]:
        sizes = {"gold_words": self.counts["words"].gold, "predicted_words": self.counts["words"].predicted}
        return {**{name: counts.f1 for name, counts in self.counts.items()}, **sizes, "signature": self.signature}


def _passages(gold: Iterable[Sentence], predicted: Iterable[Sentence]) -> Iterator[tuple[Passage, Passage]]:
    """The same stretch of text from each side, a few thousand words at a time."""
    theirs: list[Sentence] = []
    ours: list[Sentence] = []
    size = 0
    for golds, predictions in same_text_groups(gold, predicted, text_without_spaces):
        theirs += golds
        # A skipped prediction keeps its place in the text, and scores zero recall.
        ours += predictions or [Sentence([], text=text_without_spaces(golds[0]))]
        size += len(golds[0].words)
        # The official alignment can reach over the end of a sentence, but not past a word that both sides share.
        ends_alike = theirs[-1].words[-1:] == ours[-1].words[-1:]
        if size >= _WORDS_AT_ONCE and (ends_alike or size >= _MOST_WORDS_AT_ONCE):
            yield Passage(theirs), Passage(ours)
            theirs, ours, size = [], [], 0
    yield Passage(theirs), Passage(ours)


class _Comparison:
    """In the pairs below, ``g`` numbers a gold word and ``p`` the predicted word aligned with it."""

    def __init__(self, theirs: Passage, ours: Passage, punctuation: bool) -> None:
        self._gold, self._predicted = theirs, ours
        self._partners = partners = align(theirs, ours)
        self._gold_counted = [punctuation or not _is_punctuation(theirs, g) for g in range(len(theirs.forms))]
        self._counted = [
            (punctuation or not _is_punctuation(ours, p)) if partner == UNALIGNED else self._gold_counted[partner]
            for p, partner in enumerate(partners)
        ]
        self._pairs = [(g, p) for p, g in enumerate(partners) if g != UNALIGNED]
        heads = [ROOT if head == ROOT else partners[head] for head in ours.heads]
        self._attached = [(g, p) for g, p in self._pairs if theirs.heads[g] == heads[p]]
        self._labelled = [(g, p) for g, p in self._attached if theirs.relations[g] == ours.relations[p]]

    def by_sentence(self) -> list[Counts]:
        """The counts of LAS for each gold sentence. A predicted word belongs where its text stands."""
        theirs = self._gold

        def tally(passage: Passage, words: Iterable[int]) -> Counter[int]:
            return Counter(theirs.sentence_at(passage.spans[word][0]) for word in words)

        matched = tally(theirs, (g for g, p in self._labelled if self._counted[p]))
        gold = tally(theirs, compress(count(), self._gold_counted))
        predicted = tally(self._predicted, compress(count(), self._counted))
        return [Counts(matched[at], gold[at], predicted[at]) for at in range(len(theirs.sentences))]

    def add_to(self, details: Details) -> None:
        theirs, ours = self._gold, self._predicted
        details.matched.update(theirs.relations[g] for g, p in self._labelled if self._counted[p])
        details.gold.update(compress(theirs.relations, self._gold_counted))
        details.predicted.update(compress(ours.relations, self._counted))
        differences: list[list[Difference]] = [[] for _ in theirs.sentences]
        partner_of, right = dict(self._pairs), dict(self._labelled)
        for g in compress(count(), self._gold_counted):
            if g not in right:
                p = partner_of.get(g)
                labels = (theirs.relations[g], NOTHING if p is None else ours.relations[p])
                if labels[0] != labels[1]:
                    details.confusions[labels] += 1
                difference = Difference(theirs.forms[g], _arc(theirs, g), NOTHING if p is None else _arc(ours, p))
                differences[theirs.sentence_at(theirs.spans[g][0])].append(difference)
        for sentence, counts, own in zip(theirs.sentences, self.by_sentence(), differences, strict=True):
            details.add(SentenceResult(sentence.place, sentence.words, counts, own))

    def counts(self) -> dict[str, Counts]:
        theirs, ours, pairs = self._gold, self._predicted, self._pairs

        def same(gold: list[str], predicted: list[str]) -> set[int]:
            return {g for g, p in pairs if gold[g] == predicted[p]}

        upos, xpos = same(theirs.upos, ours.upos), same(theirs.xpos, ours.xpos)
        features = {g for g, p in pairs if _universal(theirs.feats[g]) == _universal(ours.feats[p])}
        lemmas = same(theirs.lemmas, ours.lemmas) | {g for g, _ in pairs if theirs.lemmas[g] == UNSET}
        morphology = upos & features
        content = [(g, p) for g, p in self._labelled if theirs.relations[g] in _CONTENT_RELATIONS]
        gold_helpers, helpers = _function_words(theirs), _function_words(ours)
        flawless = morphology.intersection(g for g, _ in self._labelled)
        with_helpers = sum(
            gold_helpers[g] == [self._partners[word] for word in helpers[p]] and flawless.issuperset(gold_helpers[g])
            for g, p in content
            if g in morphology
        )

        words = (len(theirs.forms), len(ours.forms))
        counted = (sum(self._gold_counted), sum(self._counted))
        content_words = [sum(map(_CONTENT_RELATIONS.__contains__, side.relations)) for side in (theirs, ours)]
        return {
            "tokens": _same_spans(theirs.token_spans, ours.token_spans),
            "sentences": _same_spans(theirs.sentence_spans, ours.sentence_spans),
            "words": Counts(len(pairs), *words),
            "upos": Counts(len(upos), *words),
            "xpos": Counts(len(xpos), *words),
            "ufeats": Counts(len(features), *words),
            "alltags": Counts(len(morphology & xpos), *words),
            "lemmas": Counts(len(lemmas), *words),
            "uas": Counts(sum(self._counted[p] for _, p in self._attached), *counted),
            "las": Counts(sum(self._counted[p] for _, p in self._labelled), *counted),
            "clas": Counts(len(content), *content_words),
            "mlas": Counts(with_helpers, *content_words),
            "blex": Counts(sum(g in lemmas for g, _ in content), *content_words),
        }


def _arc(passage: Passage, word: int) -> str:
    head = passage.heads[word]
    return passage.relations[word] + ("" if head == ROOT else f" of {passage.forms[head]} ({passage.ids[head]})")


def _is_punctuation(passage: Passage, word: int) -> bool:
    return passage.upos[word] == "PUNCT" or passage.xpos[word] in PUNCTUATION_POS


@lru_cache(maxsize=1 << 14)
def _universal(features: str) -> list[str]:
    return sorted(feature for feature in features.split("|") if feature.partition("=")[0] in _UNIVERSAL_FEATURES)


def _function_words(passage: Passage) -> defaultdict[int, list[int]]:
    by_head = defaultdict(list)
    for word, relation in enumerate(passage.relations):
        if relation in _FUNCTION_RELATIONS:
            by_head[passage.heads[word]].append(word)
    return by_head


def _same_spans(gold: list[tuple[int, int]], predicted: list[tuple[int, int]]) -> Counts:
    matched = len(gold) if gold == predicted else (Counter(gold) & Counter(predicted)).total()
    return Counts(matched, len(gold), len(predicted))
