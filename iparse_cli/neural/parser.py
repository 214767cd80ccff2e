"""A loaded neural model, as programs and commands use it."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

import torch

from iparse_cli.data.framing import with_frames
from iparse_cli.data.given import as_parser_input, with_given_kept
from iparse_cli.data.normalise import with_functions_in_labels
from iparse_cli.data.sentence import Alternative, Sentence
from iparse_cli.data.windows import windows, within_limit
from iparse_cli.devices import parsing_precision, select_device
from iparse_cli.errors import ErrorHandler, stop
from iparse_cli.formats.plain_text import Inputs, as_sentences
from iparse_cli.morphology.model import load_morphology
from iparse_cli.neural.batch_runner import BatchRunner
from iparse_cli.neural.files import load_encoder, load_readout, read_architecture
from iparse_cli.neural.heads.head import Request
from iparse_cli.neural.heads.spans import MAX_RANKED_WORDS
from iparse_cli.neural.int8.conversion import Arithmetic
from iparse_cli.neural.overlap import Window, overlapped
from iparse_cli.neural.readout import ReadOut
from iparse_cli.neural.stages import Encoding, Stage, words_to_trees
from iparse_cli.parser import Parser, check_request
from iparse_cli.storage.capabilities import Provides
from iparse_cli.storage.model_folder import ModelFolder


class NeuralParser(Parser):
    """Brackets by the chart of Kitaev & Klein (2018), dependencies by biaffine arcs, or both."""

    def __init__(
        self, folder: ModelFolder, device: str, threads: int | None, batch_size: int | None, float32: bool
    ) -> None:
        self.name, self.provides, self.segmenter = folder.name, folder.provides, folder.segmenter()
        # The program may change its working directory before the encoder is loaded, or the parser unpickled.
        self._folder = folder = replace(folder, path=folder.path.absolute())
        self._arguments = folder, device, threads, batch_size, float32
        chosen, architecture = select_device(device), read_architecture(folder)
        in_int8 = architecture.int8 and not float32
        if in_int8 and chosen.type == "mps":
            chosen = torch.device("cpu")  # Apple's GPUs have no float64, and so would give other tags.
        self._int8 = Arithmetic(chosen) if in_int8 else None
        is_exact = float32 or in_int8
        half = None if is_exact else parsing_precision(chosen, may_overflow=architecture.runner == "transformers")
        self._runner = BatchRunner(chosen, batch_size, half, threads)
        self.network = self._runner.call(self._load_readout)
        """The read-out: everything above the word vectors."""
        with folder.loading():
            self._morphology = load_morphology(folder.path)
        self._loaded_encoding: Encoding | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments

    def parse(
        self,
        sentences: Inputs,
        on_error: ErrorHandler = stop,
        *,
        keep_tags: bool | None = None,
        only: Collection[str] | None = None,
        function_tags: bool = False,
        k_best: int | None = None,
        beam: int | None = None,
        trace: bool = False,
    ) -> Iterator[Sentence]:
        check_request(self.name, self.provides, function_tags=function_tags, k_best=k_best, beam=beam, trace=trace)
        inputs = (
            as_parser_input(sentence, keep_tags) for sentence in as_sentences(sentences, on_error, self.segmenter)
        )
        request = self._request(only, function_tags)
        if k_best:
            inputs = (_short_enough_to_rank(sentence, on_error) for sentence in inputs)
            request = self._request(only and [*only, Provides.BRACKETS], function_tags)._replace(k_best=k_best)
        yield from self._parsed(words_to_trees(self._encoding, self.network, request), inputs, on_error, request)

    def _request(self, only: Collection[str] | None, function_tags: bool) -> Request:
        """A model that has only the other kind of tree gives that, to be converted."""
        without = [] if function_tags else ["functions"]
        if only and {Provides.BRACKETS, Provides.DEPENDENCIES} <= self.provides:
            without += [] if Provides.BRACKETS in only else ["spans", "functions"]
            without += [] if Provides.DEPENDENCIES in only else ["arcs"]
        return Request(without)

    def _parsed(
        self, stage: Stage, sentences: Iterable[Sentence], on_error: ErrorHandler, request: Request
    ) -> Iterator[Sentence]:
        has_arcs = Provides.DEPENDENCIES in self.provides and "arcs" not in request.without

        def compute(window: Window) -> Window:
            parsed = list(map(_finished, stage(window)))
            return self._morphology.annotate(parsed) if has_arcs and self._morphology else parsed

        parsed = self._by_window(compute, sentences, on_error)
        return with_frames(parsed) if has_arcs else parsed

    def _load_readout(self) -> ReadOut:
        readout = load_readout(self._folder, self._runner.device)
        if self._int8:
            self._int8.convert_layers(readout)
        if self._int8 and readout.architecture.int8_heads:
            self._int8.convert_heads(readout)
        return readout

    @property
    def _encoding(self) -> Encoding:
        """Loaded on first use, since reading tags out needs no encoder."""
        return self._loaded_encoding or self._runner.call(self._load_encoding)

    def _load_encoding(self) -> Encoding:
        if self._loaded_encoding is None:  # Another caller may have been ahead in the queue.
            splitter, word_vectors = load_encoder(self._folder, self._runner.device)
            if self._int8:
                self._int8.convert_layers(word_vectors)
            self._loaded_encoding = Encoding(splitter, word_vectors, self._runner)
        return self._loaded_encoding

    def _by_window(
        self, compute: Callable[[Window], Window], sentences: Iterable[Sentence], on_error: ErrorHandler
    ) -> Iterator[Sentence]:
        cut = self._windows(within_limit(sentences, on_error))
        if self._runner.device.type != "cpu":
            return chain.from_iterable(overlapped(compute, cut, 1))
        # A second window fills the cores that the first one's last batch leaves idle.
        return chain.from_iterable(overlapped(compute, cut, 2) if self._runner.threads > 1 else map(compute, cut))

    def _windows(self, sentences: Iterable[Sentence], work_a_word: int = 1) -> Iterator[Window]:
        """Equal amounts of work, of each of which the arithmetic is told ahead."""
        for window in windows(sentences, self._runner.window_words // work_a_word):
            if self._int8:
                self._int8.expect(work_a_word * sum(len(sentence.words) for sentence in window))
            yield window


def _finished(sentence: Sentence) -> Sentence:
    if sentence.tree and sentence.tree.functions is not None:
        sentence = replace(sentence, tree=with_functions_in_labels(sentence.tree))
    sentence = with_given_kept(sentence)
    if sentence.tree and sentence.alternatives:
        # The first is the parse itself, and all have its leaves.
        trees = [sentence.tree, *(replace(tree, pos=sentence.tree.pos) for tree, _ in sentence.alternatives[1:])]
        sentence.alternatives = [
            Alternative(tree, each[1]) for tree, each in zip(trees, sentence.alternatives, strict=True)
        ]
    return sentence


def _short_enough_to_rank(sentence: Sentence, on_error: ErrorHandler) -> Sentence:
    if len(sentence.words) <= MAX_RANKED_WORDS:
        return sentence
    return sentence.rejected(
        f"{len(sentence.words):,} words, over the limit of {MAX_RANKED_WORDS} for --k-best", on_error
    )
