"""A model's lemmas and features: learning them, their file, and adding them to parsed sentences."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from iparse_cli.data.memo import Memo
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.words import UNSET, Arcs, Columns
from iparse_cli.morphology import expressions
from iparse_cli.morphology.features import FeatureTables, FeatureTagger, learn_features
from iparse_cli.morphology.lemmas import LemmaTables, Lemmatiser, TaggedWord, learn_lemmas
from iparse_cli.storage.capabilities import FEATURES_FILE, LEMMAS_FILE


class Morphology:
    """It remembers its answers for each tagged word, which is safe among threads since they never differ."""

    def __init__(self, lemmas: LemmaTables | None, features: FeatureTables | None) -> None:
        self.lemma_tables, self.feature_tables = lemmas, features
        self._lemmas = Memo(Lemmatiser(lemmas).lemma) if lemmas else None
        self._tagger = FeatureTagger(features) if features else None

    def __reduce__(self) -> tuple[type, tuple[LemmaTables | None, FeatureTables | None]]:
        # Without the remembered answers, to which another thread may be adding.
        return Morphology, (self.lemma_tables, self.feature_tables)

    def annotate(self, sentences: Iterable[Sentence]) -> list[Sentence]:
        """Tagged sentences with the lemmas and features that they lack. Any others pass through."""
        return [
            replace(
                sentence, columns=self.completed(sentence.words, sentence.given.over(sentence.columns), sentence.arcs)
            )
            if sentence.words and (sentence.arcs or sentence.columns.upos)
            else sentence
            for sentence in sentences
        ]

    def completed(self, words: list[str], columns: Columns, arcs: Arcs | None) -> Columns:
        """Any missing lemma is filled in. Features need arcs, and a column with none, since ``_`` is a value."""
        _, upos, xpos, _ = columns.filled(len(words))
        tagged = list(zip(words, upos, xpos, strict=True))
        lemmas, feats = columns.lemmas, columns.feats
        if self._lemmas is not None and (not lemmas or UNSET in lemmas):
            found = list(map(self._lemmas.__getitem__, tagged))
            if arcs:
                expressions.blank_later_pieces(found, arcs)
            lemmas = Columns(lemmas).over(Columns(found)).lemmas if lemmas else found
        if self._tagger and arcs and not feats:
            feats = self._tagger.features(words, tagged, arcs)
        return Columns(lemmas, columns.upos, columns.xpos, feats)


def learn_morphology(
    sentences: Sequence[Sentence], features: bool, start: Morphology | None = None
) -> dict[str, bytes]:
    """The files for lemmas and, if asked, for features, where the sentences or the model to ``start`` from have any."""
    lemma_tables, feature_tables = (start.lemma_tables, start.feature_tables) if start else (None, None)
    tagged = [sentence for sentence in sentences if sentence.arcs or sentence.columns.upos]
    if seen := _lemma_counts(map(expressions.without_expression_marks, tagged)):
        lemma_tables = learn_lemmas(seen, lemma_tables)
    if features and (with_features := _from_sources_with_features(tagged)):
        feature_tables = learn_features(with_features, feature_tables)
    files = {LEMMAS_FILE: lemma_tables, FEATURES_FILE: feature_tables if features else None}
    return {name: msgspec.json.encode(tables) for name, tables in files.items() if tables}


def load_morphology(folder: Path) -> Morphology | None:
    lemmas, features = _read(folder / LEMMAS_FILE, LemmaTables), _read(folder / FEATURES_FILE, FeatureTables)
    return Morphology(lemmas, features) if lemmas or features else None


def _read[Tables: (LemmaTables, FeatureTables)](path: Path, kind: type[Tables]) -> Tables | None:
    return msgspec.json.decode(path.read_bytes(), type=kind) if path.is_file() else None


def _lemma_counts(sentences: Iterable[Sentence]) -> dict[TaggedWord, Counter[str]]:
    counts: Counter[tuple[str, str, str, str]] = Counter()
    for sentence in sentences:
        counts.update(zip(sentence.words, *sentence.columns.filled(len(sentence.words))[:3], strict=True))
    seen: dict[TaggedWord, Counter[str]] = defaultdict(Counter)
    for (form, lemma, upos, xpos), count in counts.items():
        if lemma != UNSET:
            seen[form, upos, xpos][lemma] = count
    return seen


def _from_sources_with_features(sentences: Sequence[Sentence]) -> list[Sentence]:
    """A sentence may well have no features, in a treebank that marks them. A treebank with none says nothing.

    Nor does one that has only the marks of expressions, as converted brackets do.
    """
    unmarked = map(expressions.without_expression_marks, sentences)
    sources = {each.source for each in unmarked if any(bundle != UNSET for bundle in each.columns.feats or ())}
    return [sentence for sentence in sentences if sentence.source in sources]
