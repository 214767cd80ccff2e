"""A loaded transition model, as programs and commands use it."""

import logging
from collections.abc import Collection, Iterator, Sequence

from iparse_cli.data.framing import with_frames
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.windows import within_limit
from iparse_cli.errors import ONCE, ErrorHandler, UsageError, stop
from iparse_cli.formats.plain_text import Inputs, as_sentences
from iparse_cli.parser import Parser, check_request
from iparse_cli.storage.model_folder import ModelFolder
from iparse_cli.transition.config import MAX_BEAM
from iparse_cli.transition.files import load_model
from iparse_cli.transition.tokens import Tag

_TAGS_NAMED = 5

log = logging.getLogger("iparse.parse")


class TransitionParser(Parser):
    """A tagger and dependency parser. Each call runs on the thread that makes it, so ``threads`` has no effect."""

    def __init__(self, folder: ModelFolder, threads: int | None, batch_size: int | None) -> None:
        self._model, self._recipe = load_model(folder)
        self.name, self.provides, self.segmenter = folder.name, folder.provides, folder.segmenter()
        self._batch_size = batch_size
        self._has_met_unknown_tags = False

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
        check_request(self.name, self.provides, function_tags=function_tags, k_best=k_best)
        width = beam or (self._recipe.beam.width if self._recipe.beam else 1)
        if width > 1 and self._recipe.linear:
            raise UsageError(f"{self.name} is a greedy linear model; --beam needs a neural one")
        if not 1 <= width <= MAX_BEAM:
            raise UsageError(f"a beam holds 1 to {MAX_BEAM} derivations")
        tabulated = with_frames(within_limit(as_sentences(sentences, on_error, self.segmenter), on_error))
        return self._model.analyse(
            tabulated, keep_tags, width, batch_size=self._batch_size, trace=trace, on_given_tags=self._report_unknown
        )

    def _report_unknown(self, given: Sequence[Tag]) -> None:
        if self._has_met_unknown_tags:
            return
        known = map(self._model.tagger.known_part, given)
        pairs = (pair for tags in zip(given, known, strict=True) for pair in zip(*tags, strict=True))
        if unknown := list(dict.fromkeys(value for value, kept in pairs if value != kept)):
            self._has_met_unknown_tags = True
            named = ", ".join(map(repr, unknown[:_TAGS_NAMED])) + (", …" if len(unknown) > _TAGS_NAMED else "")
            log.warning(
                f"{self.name} does not know some given tags ({named}): it keeps them, and parses from its own",
                extra=ONCE,
            )
