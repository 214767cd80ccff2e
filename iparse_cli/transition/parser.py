"""A loaded transition model, as programs and commands use it."""

from collections.abc import Iterator

from threadpoolctl import threadpool_limits

from iparse_cli.errors import ErrorHandler, UsageError, stop
from iparse_cli.storage.model_folder import ModelFolder
from iparse_cli.transition.config import MAX_BEAM
from iparse_cli.transition.files import load_model
from iparse_cli.treebank.plain_text import Inputs, as_sentences
from iparse_cli.treebank.sentence import Sentence
from iparse_cli.treebank.tabulate import with_tables
from iparse_cli.treebank.windows import within_limit


class TransitionParser:
    """A tagger and dependency parser. It runs on the CPU, on any machine."""

    has_transitions = True

    def __init__(self, folder: ModelFolder, threads: int | None, batch_size: int | None) -> None:
        self._model, self._recipe = load_model(folder)
        self._name = folder.name
        self._batch_size = batch_size
        if threads:
            threadpool_limits(threads)

    def parse(
        self,
        sentences: Inputs,
        on_error: ErrorHandler = stop,
        *,
        keep_tags: bool | None = None,
        beam: int | None = None,
        trace: bool = False,
    ) -> Iterator[Sentence]:
        """The sentences with CoNLL-U tables, lazily and in order.

        Parts of speech in the input are used if it is unparsed CoNLL-U, unless ``keep_tags`` decides.
        """
        width = beam or (self._recipe.beam.width if self._recipe.beam else 1)
        if width > 1 and self._recipe.linear:
            raise UsageError(f"{self._name} is a greedy linear model; --beam needs a neural one")
        if not 1 <= width <= MAX_BEAM:
            raise UsageError(f"a beam holds 1 to {MAX_BEAM} derivations")
        tabulated = with_tables(within_limit(as_sentences(sentences, on_error), on_error))
        return self._model.analyse(tabulated, keep_tags, width, batch_size=self._batch_size, trace=trace)
