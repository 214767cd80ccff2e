"""The metrics of the CoNLL 2018 shared task (https://universaldependencies.org/conll18/evaluation.html)."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import compress, count

from iparse_cli.data.sentence import Sentence
from iparse_cli.data.words import UNSET
from iparse_cli.scoring.alignment import ROOT, UNALIGNED, Document, align
from iparse_cli.scoring.brackets import PUNCTUATION_POS
from iparse_cli.scoring.counts import Counts
from iparse_cli.scoring.details import NOTHING, Details, Difference, SentenceResult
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


class AttachmentScore:
    """In the pairs below, ``g`` numbers a gold word and ``p`` the predicted word aligned with it."""

    headline = "las"

    def __init__(self, gold: Iterable[Sentence], predicted: Iterable[Sentence], punctuation: bool = True) -> None:
        self._punctuation = punctuation
        self._gold, self._predicted = theirs, ours = _documents(list(gold), list(predicted))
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
        self.counts = self._count()

    def f1(self, metric: str) -> float:
        return self.counts[metric].f1

    @property
    def signature(self) -> str:
        punctuation = "scored" if self._punctuation else "excluded"
        return f"conll18|f1|subtypes:ignored|punctuation:{punctuation}|align:characters|iparse:{VERSION}"

    def as_dict(self) -> dict[str, float | str]:
        sizes = {"gold_words": self.counts["words"].gold, "predicted_words": self.counts["words"].predicted}
        return {**{name: counts.f1 for name, counts in self.counts.items()}, **sizes, "signature": self.signature}

    @cached_property
    def by_sentence(self) -> list[Counts]:
        """The counts of LAS for each gold sentence. A predicted word belongs where its text stands."""
        theirs = self._gold

        def tally(document: Document, words: Iterable[int]) -> Counter[int]:
            return Counter(theirs.sentence_at(document.spans[word][0]) for word in words)

        matched = tally(theirs, (g for g, p in self._labelled if self._counted[p]))
        gold = tally(theirs, compress(count(), self._gold_counted))
        predicted = tally(self._predicted, compress(count(), self._counted))
        return [Counts(matched[at], gold[at], predicted[at]) for at in range(len(theirs.sentences))]

    def details(self) -> Details:
        theirs, ours = self._gold, self._predicted
        details = Details(
            [
                SentenceResult(s.place, s.words, counts, [])
                for s, counts in zip(theirs.sentences, self.by_sentence, strict=True)
            ],
            Counter(theirs.relations[g] for g, p in self._labelled if self._counted[p]),
            Counter(compress(theirs.relations, self._gold_counted)),
            Counter(compress(ours.relations, self._counted)),
        )
        partner_of, right = dict(self._pairs), dict(self._labelled)
        for g in compress(count(), self._gold_counted):
            if g not in right:
                p = partner_of.get(g)
                labels = (theirs.relations[g], NOTHING if p is None else ours.relations[p])
                details.confusions.update([labels] * (labels[0] != labels[1]))
                difference = Difference(theirs.forms[g], _arc(theirs, g), NOTHING if p is None else _arc(ours, p))
                details.sentences[theirs.sentence_at(theirs.spans[g][0])].differences.append(difference)
        return details

    def _count(self) -> dict[str, Counts]:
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


def _documents(gold: list[Sentence], predicted: list[Sentence]) -> tuple[Document, Document]:
    """If the files agree in number, a skipped prediction scores zero recall, and a skipped gold sentence nothing."""
    if len(gold) != len(predicted):
        return Document([s for s in gold if s.words]), Document([s for s in predicted if s.words])
    pairs = [(theirs, ours) for theirs, ours in zip(gold, predicted, strict=True) if theirs.words]
    stand_ins = [ours if ours.words else replace(ours, text=theirs.written) for theirs, ours in pairs]
    return Document([theirs for theirs, _ in pairs]), Document(stand_ins)


def _arc(document: Document, word: int) -> str:
    head = document.heads[word]
    return document.relations[word] + ("" if head == ROOT else f" of {document.forms[head]} ({document.ids[head]})")


def _is_punctuation(document: Document, word: int) -> bool:
    return document.upos[word] == "PUNCT" or document.xpos[word] in PUNCTUATION_POS


@lru_cache(maxsize=1 << 14)
def _universal(features: str) -> list[str]:
    return sorted(feature for feature in features.split("|") if feature.partition("=")[0] in _UNIVERSAL_FEATURES)


def _function_words(document: Document) -> defaultdict[int, list[int]]:
    by_head = defaultdict(list)
    for word, relation in enumerate(document.relations):
        if relation in _FUNCTION_RELATIONS:
            by_head[document.heads[word]].append(word)
    return by_head


def _same_spans(gold: list[tuple[int, int]], predicted: list[tuple[int, int]]) -> Counts:
    matched = len(gold) if gold == predicted else (Counter(gold) & Counter(predicted)).total()
    return Counts(matched, len(gold), len(predicted))
