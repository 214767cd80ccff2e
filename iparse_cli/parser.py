"""What every kind of parser does."""

from collections.abc import Collection, Iterator
from typing import Protocol

from iparse_cli.data.sentence import Sentence
from iparse_cli.errors import ErrorHandler, UsageError, stop
from iparse_cli.formats.plain_text import Inputs
from iparse_cli.formats.prose import split_text
from iparse_cli.segmenting.segmenter import Segmenter
from iparse_cli.storage.capabilities import Provides

MAX_K_BEST = 100


class Parser(Protocol):
    """A loaded model. It is safe to share among threads, it pickles, and it changes nothing in the process."""

    name: str
    provides: frozenset[Provides]
    segmenter: Segmenter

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
        """The sentences with trees, lazily and in order. A string is one sentence of text; a list is its words.

        The word columns of unparsed CoNLL-U are kept, unless ``keep_tags`` decides. ``only`` names the kinds of
        tree that are wanted, ``brackets`` or ``dependencies``, so that a model which has both can save time.
        ``k_best`` asks for that many of the best bracketings, as each sentence's ``alternatives``.
        """

    def parse_text(self, text: str, id: str | None = None, on_error: ErrorHandler = stop) -> Iterator[Sentence]:
        """The parsed sentences of a document of running prose. Their ``doc_offsets()`` index ``text``."""
        return self.parse(split_text(text, id, self.segmenter, on_error), on_error)


def check_request(
    name: str,
    provides: Collection[Provides],
    *,
    function_tags: bool = False,
    k_best: int | None = None,
    beam: int | None = None,
    trace: bool = False,
) -> None:
    """Refuse options that the model cannot follow."""
    if (beam or trace) and Provides.TRANSITIONS not in provides:
        raise UsageError("--beam and --trace need a transition parser, and this model is not one")
    if function_tags and Provides.FUNCTION_TAGS not in provides:
        raise UsageError(f"{name} was not trained on function tags")
    if k_best is not None and Provides.BRACKETS not in provides:
        raise UsageError(f"--k-best ranks bracketings, and {name} gives only dependencies")
    if k_best is not None and not 1 <= k_best <= MAX_K_BEST:
        raise UsageError(f"--k-best takes 1 to {MAX_K_BEST} trees")
