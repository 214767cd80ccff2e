"""Learning a segmenter from a treebank."""

import re
from collections import Counter
from collections.abc import Iterable
from logging import Logger

import numpy as np

from iparse_cli.data.sentence import Sentence
from iparse_cli.data.words import UNSET
from iparse_cli.segmenting.classifier import Weights, fit
from iparse_cli.segmenting.context import learn_classes
from iparse_cli.segmenting.english_words import is_english
from iparse_cli.segmenting.files import segmenter_files
from iparse_cli.segmenting.learnt import JOINS, MULTIWORDS, SENTENCES, TOKENS, Conventions, LearntSegmenter
from iparse_cli.segmenting.learnt_tokens import learn_tokens
from iparse_cli.segmenting.multiword import Multiwords, key_of, learn_multiwords
from iparse_cli.segmenting.segmenter import Segment
from iparse_cli.segmenting.treebank_text import (
    GoldParagraph,
    WrittenToken,
    begins_paragraph,
    paragraphs,
    with_usual_spacing,
    written_tokens,
)
from iparse_cli.segmenting.typography import view_of
from iparse_cli.segmenting.variations import ends_in_stop, variations

_COMPOUND = re.compile(r"\b(?=([^\W\d_]+-[^\W\d_]+))")
_MOST_WORDS = 600_000
_LONGEST_PARAGRAPH = 50
_FEWEST_JOINS = 5
_MOST_TAGS = 70


def learn_segmenter(sentences: Iterable[Sentence], log: Logger) -> dict[str, bytes]:
    """The files of a segmenter for the treebank's language, to be stored in a model's folder."""
    sample = _sample([sentence for sentence in sentences if sentence.words])
    written = list(map(written_tokens, sample))
    has_spacing = _has_spacing(written)
    if not has_spacing:
        written = list(map(with_usual_spacing, written))
    text = list(paragraphs(zip(written, map(begins_paragraph, sample), strict=True), _LONGEST_PARAGRAPH))
    counts = Counter(word for sentence in sample for word in sentence.words)
    conventions = Conventions(
        tokens="english" if is_english(counts) else "learnt" if has_spacing else "punctuation",
        vocabulary=set(),
        has_stops=sum(map(ends_in_stop, written)) > len(written) / 20,
        classes=learn_classes(zip((sentence.words for sentence in sample), _tags(sample), strict=True)),
        compounds=_compounds(text, sample),
        multiwords=Multiwords(),
    )
    weights: dict[str, Weights] = {}
    if conventions.tokens == "learnt":
        weights[TOKENS], conventions.vocabulary = learn_tokens(_chunks(written))
    if conventions.tokens != "english":
        conventions.multiwords = learn_multiwords((token.form, token.words) for tokens in written for token in tokens)
    text += paragraphs(((tokens, False) for tokens in variations(written)), _LONGEST_PARAGRAPH)
    weights |= _learn_from_context(LearntSegmenter(conventions, weights), text)
    log.info("segmenter: %s", _report(conventions, has_spacing, len(sample)))
    return segmenter_files(conventions, weights)


def _sample(sentences: list[Sentence]) -> list[Sentence]:
    """Runs of sentences from all over a large treebank, so that training takes seconds whatever its size."""
    step = sum(len(sentence.words) for sentence in sentences) // _MOST_WORDS + 1
    return [sentence for at, sentence in enumerate(sentences) if at // _LONGEST_PARAGRAPH % step == 0]


def _has_spacing(written: list[list[WrittenToken]]) -> bool:
    return sum(not all(token.has_space_after for token in tokens) for tokens in written) > len(written) / 100


def _tags(sentences: list[Sentence]) -> list[list[str]]:
    """The treebank's own tags if they are few enough, or else UPOS. Of ``VV+EF``, the ending says most."""
    own = [[tag.rpartition("+")[2] for tag in sentence.pos or [UNSET] * len(sentence.words)] for sentence in sentences]
    if 1 < len({tag for tags in own for tag in tags}) <= _MOST_TAGS:
        return own
    return [sentence.columns.upos or [UNSET] * len(sentence.words) for sentence in sentences]


def _compounds(text: list[GoldParagraph], sentences: list[Sentence]) -> set[str]:
    """The pairs of words that are written with a hyphen, and never as one."""
    words = {word.lower() for sentence in sentences for word in sentence.words}
    pairs = {pair for paragraph in text if "-" in paragraph.text for pair in _COMPOUND.findall(paragraph.text.lower())}
    return {pair for pair in pairs if pair.replace("-", "") not in words}


def _chunks(written: list[list[WrittenToken]]) -> Counter[tuple[str, ...]]:
    """The tokens of each whitespace-delimited chunk."""
    texts = ("".join(token.form + (" " if token.has_space_after else "\0") for token in tokens) for tokens in written)
    return Counter(tuple(filter(None, chunk.split("\0"))) for text in texts for chunk in text.split())


def _learn_from_context(segmenter: LearntSegmenter, text: list[GoldParagraph]) -> dict[str, Weights]:
    """The classifiers learn from the tokens that they will be given, which are not always the treebank's."""
    ambiguous = segmenter.conventions.multiwords.ambiguous
    blocks, rows = [], []
    for paragraph in text:
        words, offsets = Segment.of(paragraph.text, segmenter.tokenise(paragraph.text))
        view = view_of(paragraph.text, words, offsets)
        blocks.append(segmenter.context.features(view.words, view.is_spaced))
        for place in view.places:
            start = offsets[place][0]
            token = paragraph.tokens.get(start)
            goes_on = token is None and paragraph.text[start - 1] == " "
            is_ambiguous = bool(ambiguous) and key_of(words[place]) in ambiguous
            is_several = token is not None and len(token.words) > 1
            rows.append((start > 0, start in paragraph.sentence_starts, goes_on, is_ambiguous, is_several))
    features = np.concatenate(blocks, axis=1)
    is_inner, begins, joins, in_doubt, several = np.array(rows, bool).T
    weights = {SENTENCES: fit(features[:, is_inner], begins[is_inner, None], bits=19, epochs=4)}
    if not segmenter.is_english and joins.sum() >= _FEWEST_JOINS:
        weights[JOINS] = fit(features, joins[:, None], bits=18, epochs=4)
    if in_doubt.any():
        weights[MULTIWORDS] = fit(features[:, in_doubt], several[in_doubt, None], bits=17, epochs=10)
    return weights


def _report(conventions: Conventions, has_spacing: bool, sentence_count: int) -> str:
    tokens = {
        "english": "it is English, so words follow the English rules",
        "learnt": "learnt where tokens end",
        "punctuation": "text will be split at whitespace and punctuation",
    }
    parts = [] if has_spacing else ["the treebank has no spacing information (SpaceAfter=No, or # text as written)"]
    parts += [tokens[conventions.tokens], f"learnt where sentences end, from {sentence_count:,}"]
    if conventions.multiwords.expansions:
        parts.append(f"learnt {len(conventions.multiwords.expansions):,} multiword tokens")
    return "; ".join(parts)
