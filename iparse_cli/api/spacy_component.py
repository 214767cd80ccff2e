"""The spaCy component. Importing this module lets ``nlp.add_pipe("iparse")`` find it."""

# spaCy's type stubs lack some of its documented attributes, and mistake others.
# mypy: disable-error-code="assignment, attr-defined, arg-type"

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span, Token
from spacy.util import minibatch

from iparse_cli.api.conversion import convert
from iparse_cli.api.models import DEPENDENCY_MODEL, load
from iparse_cli.api.spacy_phrases import add_extensions, keep_phrases, noun_chunks, words_of
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.words import Word
from iparse_cli.errors import DataError
from iparse_cli.formats.prose import split_text
from iparse_cli.parser import Parser, check_request
from iparse_cli.segmenting.segmenter import Segmenter
from iparse_cli.storage.capabilities import Provides


class Component(Pipe):
    """Gives spaCy's own tokens both kinds of tree, converting the kind that the model lacks."""

    def __init__(self, parser: Parser, name: str = "iparse", function_tags: bool = False) -> None:
        check_request(parser.name, parser.provides, function_tags=function_tags)
        self.parser, self.name, self._function_tags = parser, name, function_tags
        add_extensions()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.parser, self.name, self._function_tags)

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in minibatch(stream, batch_size):
            try:
                self._annotate(docs)
            except DataError:
                # One at a time, so that spaCy's error handler is given only the document at fault.
                docs = super().pipe(docs)
            yield from docs

    def _annotate(self, docs: Sequence[Doc]) -> None:
        spans_by_doc = [_sentence_spans(doc, self.parser.segmenter) for doc in docs]
        sentences = (Sentence([token.text for token in words_of(span)]) for spans in spans_by_doc for span in spans)
        parsed = self.parser.parse(sentences, function_tags=self._function_tags)
        parsed = convert(parsed, "ptb")
        # The rules that find heads in brackets are for English.
        has_arcs = self.parser.segmenter.is_english or Provides.DEPENDENCIES in self.parser.provides
        # All are parsed before any document is changed.
        analyses = iter(list(convert(parsed, "conllu") if has_arcs else parsed))
        for doc, spans in zip(docs, spans_by_doc, strict=True):
            arcs: list[tuple[int, str]] = []
            for span, sentence in zip(spans, analyses, strict=False):
                words = dict(zip(words_of(span), sentence.annotated_words(), strict=True))
                for token in span:
                    self._set_columns(token, words.get(token))
                arcs += _arcs(span, words)
                keep_phrases(span, sentence.tree)
            if has_arcs:
                _set_arcs(doc, arcs)
                doc.noun_chunks_iterator = noun_chunks
            # spaCy also works the boundaries out from the heads, and can be misled where arcs cross.
            _set_sentence_starts(doc, spans)

    def _set_columns(self, token: Token, word: Word | None) -> None:
        """What the model does not give is left as it was."""
        if word is None:
            token.tag_, token.pos_ = "_SP", "SPACE"
        else:
            token.tag_ = word.xpos or token.tag_
            token.pos_ = word.upos if word.upos in UNIVERSAL_TAGS else token.pos_
        if Provides.LEMMAS in self.parser.provides:
            token.lemma_ = word.lemma if word and word.lemma else token.text
        if Provides.FEATURES in self.parser.provides:
            token.set_morph(word.feats if word and word.feats else "")


def _sentence_spans(doc: Doc, segmenter: Segmenter) -> list[Span]:
    """Boundaries that are set, or ruled out, stand. The model's segmenter decides the rest."""
    if doc.has_annotation("SENT_START", require_complete=True):
        return list(doc.sents)
    # A line that iparse would not read is still parsed, since spaCy has made tokens of it.
    found = split_text(doc.text, segmenter=segmenter, on_error=lambda _: None)
    ends = {offsets[-1][1] for sentence in found if (offsets := sentence.doc_offsets())}
    starts = [0]
    has_ended = False
    for token in doc:
        is_start = (has_ended and not token.is_space) if token.is_sent_start is None else token.is_sent_start
        if is_start and token.i:
            starts.append(token.i)
        if is_start or not token.is_space:
            has_ended = token.idx + len(token) in ends
    return [doc[start:end] for start, end in pairwise([*starts, len(doc)])]


def _arcs(span: Span, words: dict[Token, Word]) -> Iterator[tuple[int, str]]:
    """Each token's head in the document, and its relation. Whitespace hangs from the word before it, or the first."""
    positions = [token.i for token in words]
    nearest = positions[0] if positions else span.start
    for token in span:
        if word := words.get(token):
            nearest = token.i
            yield (positions[word.head - 1], word.deprel or "dep") if word.head else (token.i, "ROOT")
        else:
            yield nearest, "dep"


def _set_arcs(doc: Doc, arcs: Sequence[tuple[int, str]]) -> None:
    """All at once, since setting one token's head takes time in proportion to the whole document."""
    if not arcs:
        return
    # spaCy keeps a head as its distance from the token, and takes negative numbers as unsigned.
    distances = np.array([head - position for position, (head, _) in enumerate(arcs)]).astype(np.uint64)
    relations = np.array([doc.vocab.strings.add(relation) for _, relation in arcs], np.uint64)
    doc.from_array(["HEAD", "DEP"], np.column_stack([distances, relations]))


def _set_sentence_starts(doc: Doc, spans: Sequence[Span]) -> None:
    if not doc:
        return
    is_start = np.full(len(doc), -1)
    is_start[[span.start for span in spans]] = 1
    doc.from_array(["SENT_START"], is_start.astype(np.uint64))


@Language.factory(
    "iparse",
    default_config={"model": None, "device": "auto", "threads": None, "float32": False, "function_tags": False},
    assigns=["token.head", "token.dep", "token.tag", "token.pos", "token.lemma", "token.morph", "doc.sents"],
)
def make_component(
    nlp: Language, name: str, model: str | None, device: str, threads: int | None, float32: bool, function_tags: bool
) -> Component:
    parser = load(model or DEPENDENCY_MODEL, device=device, threads=threads, float32=float32)
    # spaCy's own rules for English do not know UD's relations.
    nlp.vocab.get_noun_chunks = noun_chunks
    return Component(parser, name, function_tags)
