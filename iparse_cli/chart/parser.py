"""A loaded incremental model, as programs and commands use it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import tee

from iparse_cli.chart.files import load_encoder, load_readout
from iparse_cli.chart.stages import Tagger, TreeBuilder, batch_tokens
from iparse_cli.devices import select_device
from iparse_cli.errors import ErrorHandler, stop
from iparse_cli.storage.model_folder import ModelFolder
from iparse_cli.treebank.given_tags import given_tags, with_given_tags
from iparse_cli.treebank.plain_text import Inputs, as_sentences
from iparse_cli.treebank.sentence import Sentence
from iparse_cli.treebank.tag_files import Header, placeholder_word
from iparse_cli.treebank.windows import windows, within_limit

# Enough to find sentences of like length, and few enough that output starts soon.
_BATCHES_SORTED_TOGETHER = 32


class IncrementalParser:
    """Kitaev, Lu & Klein (2022). Each method is lazy, and answers each sentence in order."""

    has_transitions = False

    def __init__(self, folder: ModelFolder, device: str, threads: int | None, batch_size: int | None) -> None:
        self._folder = folder
        self._device = select_device(device, threads)
        self._batch_size = batch_size
        self._readout = load_readout(folder, self._device)
        self._build_trees = TreeBuilder(self._readout, batch_size)
        self.tag_count = self._readout.architecture.tags
        self.header = Header(folder.name, self._readout.codebook.fingerprint())

    def parse(
        self, sentences: Inputs, on_error: ErrorHandler = stop, *, keep_tags: bool | None = None
    ) -> Iterator[Sentence]:
        """The sentences with tags and trees. A string is one sentence of text; a list is its words.

        Parts of speech in unparsed CoNLL-U, or wherever ``keep_tags`` says, replace those on the leaves.
        The model itself never reads them.
        """
        inputs, originals = tee(as_sentences(sentences, on_error))
        for parsed, original in zip(self.readout(self.tag(inputs, on_error), on_error), originals, strict=True):
            yield with_given_tags(parsed, given_tags(original, keep_tags))

    def tag(self, sentences: Inputs, on_error: ErrorHandler = stop) -> Iterator[Sentence]:
        """The sentences with one tag for each word, which depends on no later word."""
        for window in self._windows(as_sentences(sentences, on_error), on_error):
            yield from self._tagger(window)

    def readout(self, tagged: Iterable[Sentence | Sequence[int]], on_error: ErrorHandler = stop) -> Iterator[Sentence]:
        """The sentences with trees, which depend on the tags alone. Bare lists of tags get placeholder words."""
        for window in self._windows((self._checked(given, on_error) for given in tagged), on_error):
            yield from self._build_trees(window)

    @cached_property
    def _tagger(self) -> Tagger:
        return Tagger(*load_encoder(self._folder, self._device), self._readout.codebook, self._batch_size)

    def _windows(self, sentences: Iterable[Sentence], on_error: ErrorHandler) -> Iterator[list[Sentence]]:
        # Cut by word counts alone, so `tag | readout` computes the very same batches as `parse`.
        size = _BATCHES_SORTED_TOGETHER * batch_tokens(self._device)
        return windows(within_limit(sentences, on_error), size)

    def _checked(self, given: Sentence | Sequence[int], on_error: ErrorHandler) -> Sentence:
        if not isinstance(given, Sentence):
            given = Sentence([placeholder_word(index) for index in range(len(given))], tags=list(given))
        tags = given.tags or []
        if len(tags) != len(given.words) or not all(0 <= tag < self.tag_count for tag in tags):
            return given.rejected(f"each word needs one tag from 0 to {self.tag_count - 1}", on_error)
        return given
