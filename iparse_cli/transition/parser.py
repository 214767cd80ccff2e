"""A loaded transition model, as programs and commands use it."""

from collections.abc import Collection, Iterator

from threadpoolctl import threadpool_limits

from iparse_cli.data.framing import with_frames
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.windows import within_limit
from iparse_cli.errors import ErrorHandler, UsageError, stop
from iparse_cli.formats.plain_text import Inputs, as_sentences
from iparse_cli.parser import Parser, check_request
from iparse_cli.storage.model_folder import ModelFolder
from iparse_cli.transition.config import MAX_BEAM
from iparse_cli.transition.files import load_model


class TransitionParser(Parser):
    """A tagger and dependency parser. It runs on the CPU, on any machine."""

    def __init__(self, folder: ModelFolder, threads: int | None, batch_size: int | None) -> None:
        self._model, self._recipe = load_model(folder)
        self.name, self.provides, self.segmenter = folder.name, folder.provides, folder.segmenter()
        self._batch_size = batch_size
        if threads:
            threadpool_limits(threads)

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
        tabulated = with_frames(within_limit(as_sentences(sentences, on_error), on_error))
        return self._model.analyse(tabulated, keep_tags, width, batch_size=self._batch_size, trace=trace)
