"""A loaded chart model whose words pass through incremental tags."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from iparse_cli.data.given import as_parser_input
from iparse_cli.data.prefixes import MAX_PREFIXED_WORDS
from iparse_cli.data.sentence import Sentence
from iparse_cli.errors import ErrorHandler, ModelError, stop
from iparse_cli.formats.plain_text import Inputs, as_sentences
from iparse_cli.formats.tag_files import Header, placeholder_word
from iparse_cli.neural.heads.head import Request
from iparse_cli.neural.parser import NeuralParser
from iparse_cli.neural.reanalysis import probability_lost
from iparse_cli.neural.stages import TagAssigner, TreeBuilder
from iparse_cli.neural.stream import Stream
from iparse_cli.parser import check_request
from iparse_cli.storage.capabilities import Provides

# A sentence's prefixes hold some ten times its words.
_PREFIX_WORDS_A_WORD = 10


class IncrementalParser(NeuralParser):
    """Kitaev, Lu & Klein (2022)."""

    @property
    def tag_count(self) -> int:
        return self.network.architecture.tags

    @property
    def header(self) -> Header:
        return Header(self.name, self.network.codebook.fingerprint())

    def tag(self, sentences: Inputs, on_error: ErrorHandler = stop, *, surprisal: bool = False) -> Iterator[Sentence]:
        """The sentences with one tag for each word, which depends on no later word."""
        bare = (as_parser_input(sentence, None) for sentence in as_sentences(sentences, on_error, self.segmenter))
        yield from self._by_window(self._tagger.with_surprisal if surprisal else self._tagger, bare, on_error)

    def readout(
        self,
        tagged: Iterable[Sentence | Sequence[int]],
        on_error: ErrorHandler = stop,
        *,
        only: Collection[str] | None = None,
        function_tags: bool = False,
    ) -> Iterator[Sentence]:
        """The sentences with trees, which depend on the tags alone. Bare lists of tags get placeholder words."""
        check_request(self.name, self.provides, function_tags=function_tags)
        checked = (as_parser_input(self._checked(given, on_error), None) for given in tagged)
        request = self._request(only, function_tags)
        return self._parsed(TreeBuilder(self.network, self._runner, request), checked, on_error, request)

    def with_prefixes(
        self,
        tagged: Iterable[Sentence],
        on_error: ErrorHandler = stop,
        *,
        most_words: int | None = None,
        reanalysis: bool = False,
    ) -> Iterator[Sentence]:
        """The tagged sentences with ``prefixes``, the provisional tree after each word, and perhaps ``reanalysis``.

        A sentence of over ``most_words`` passes through without them.
        """
        build = self._prefix_builder(Request(["arcs", "upos", "feats"], prefixes=True, marginals=reanalysis))
        checked = (self._checked(sentence, on_error) for sentence in tagged)
        if most_words is None:
            checked = (self._short_enough(sentence, on_error) for sentence in checked)
        for window in self._windows(checked, _PREFIX_WORDS_A_WORD):
            counts = [len(s.words) if len(s.words) <= (most_words or MAX_PREFIXED_WORDS) else 0 for s in window]
            cuts = [(s.tags or [])[: end + 1] for s, count in zip(window, counts, strict=True) for end in range(count)]
            predictions = iter(build.predict(cuts))
            for sentence, count in zip(window, counts, strict=True):
                own = list(islice(predictions, count))
                if count == len(sentence.words):
                    prefixes = [each.tree(sentence.words[: each.length]) for each in own]
                    lost = (
                        probability_lost([each.marginals for each in own if each.marginals])
                        if reanalysis and own
                        else None
                    )
                    sentence = replace(sentence, prefixes=prefixes, reanalysis=lost)
                yield sentence

    def stream(self, *, trees: bool = True) -> Stream:
        """An object that takes a sentence word by word. Without ``trees``, it gives only tags, and sooner."""
        build_prefixes = self._prefix_builder(Request(prefixes=True)) if trees else None
        stream = Stream(self._tagger, lambda tagged: self.readout([tagged]), build_prefixes)
        # The first call of each kernel is slow, which the first real word is spared.
        stream.push("a")
        stream.reset()
        return stream

    @property
    def _tagger(self) -> TagAssigner:
        return TagAssigner(self._encoding, self.network.codebook)

    def _prefix_builder(self, request: Request) -> TreeBuilder:
        if Provides.PREFIXES not in self.provides:
            raise ModelError(
                f"{self.name} was not trained on prefixes. To add them, keeping its tags: iparse train TRAIN --dev DEV"
                f" --out DIR --init {self.name} --set data.prefixes=1 --set training.encoder_rate=0"
            )
        return TreeBuilder(self.network, self._runner, request)

    def _checked(self, given: Sentence | Sequence[int], on_error: ErrorHandler) -> Sentence:
        if not isinstance(given, Sentence):
            given = Sentence([placeholder_word(index) for index in range(len(given))], tags=list(given))
        tags = given.tags or []
        if len(tags) != len(given.words) or not all(0 <= tag < self.tag_count for tag in tags):
            return given.rejected(f"each word needs one tag from 0 to {self.tag_count - 1}", on_error)
        return given

    def _short_enough(self, sentence: Sentence, on_error: ErrorHandler) -> Sentence:
        if len(sentence.words) <= MAX_PREFIXED_WORDS:
            return sentence
        cause = f"{len(sentence.words):,} words, over the limit of {MAX_PREFIXED_WORDS:,} for the trees of prefixes"
        return sentence.rejected(cause, on_error)
