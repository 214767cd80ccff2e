"""The unit that flows from readers, through parsers, to writers."""

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from iparse_cli.data.document import Origin
from iparse_cli.data.frame import Frame
from iparse_cli.data.table import Table, table_rows
from iparse_cli.data.tree import TRACE_POS, Phrase, Tree
from iparse_cli.data.words import NO_COLUMNS, UNATTACHED, UNSET, Arcs, Columns, Word
from iparse_cli.errors import DataError, ErrorHandler

if TYPE_CHECKING:
    import conllu
    import nltk

MAX_WORDS = 2000
"""The longest sentence that any parser takes."""

Offsets = list[tuple[int, int]]

_SENT_ID = re.compile(r"#\s*sent_id\s*=\s*(.*\S)")


class Leaves(NamedTuple):
    """What a file of brackets wrote on its leaves besides words and tags, so that it can be written back."""

    spellings: dict[str, str]
    """Such as ``1\\/2`` for the word ``1/2``."""
    features: list[str] | None = None
    """For each word, SPMRL's ``##...##``."""


class Alternative(NamedTuple):
    """One of a sentence's k best trees."""

    tree: Tree
    log_probability: float


@dataclass(slots=True)
class Sentence:
    """Words, where they came from, and whichever analyses they have so far.

    A sentence with no words stands for a blank or skipped line, so that output line N can answer
    input line N.
    """

    words: list[str]
    source: str = ""
    line: int = 0
    text: str | None = None
    """The plain text that was tokenised, on one line. ``offsets`` index it."""
    is_awaited: bool = field(default=False, kw_only=True, compare=False, repr=False)
    """The input paused after this sentence, so its answer must not wait for more."""
    is_english: bool = field(default=False, kw_only=True, compare=False, repr=False)
    """English rules cut the words out of the text, so CoNLL-U joins clitics such as ``n't`` to their hosts."""
    offsets: Offsets | None = None
    tags: list[int] | None = None
    """The incremental parser's tag for each word."""
    tree: Tree | None = None
    """The brackets."""
    arcs: Arcs | None = None
    """The dependencies."""
    columns: Columns = NO_COLUMNS
    given: Columns = NO_COLUMNS
    """Those of the columns' values that the user gave to a parser, which it keeps."""
    frame: Frame | None = None
    origin: Origin | None = field(default=None, compare=False, repr=False)
    comments: list[str] | None = field(default=None, kw_only=True, repr=False)
    """The comment lines above a bracketed tree, with their marks. Those of CoNLL-U are in ``frame``."""
    leaves: Leaves | None = field(default=None, kw_only=True, compare=False, repr=False)
    trace: str | None = None
    """A transition parser's steps as a table, if they were asked for."""
    prefixes: list[Tree] | None = None
    """The provisional tree after each word."""
    surprisal: list[float] | None = None
    """How unexpected each tag was after the words before it, in bits."""
    entropy: list[float] | None = None
    """How uncertain the next tag was after each word, in bits."""
    reanalysis: list[float] | None = None
    """How much probability the phrases of the earlier words lost at each word."""
    alternatives: list[Alternative] | None = None
    """The k best trees, best first, if they were asked for."""

    @property
    def is_blank_line(self) -> bool:
        """True of a line that was empty, and false of a sentence that was skipped."""
        return not self.words and self.text is not None

    @property
    def is_parsed(self) -> bool:
        return self.tree is not None or self.arcs is not None

    @property
    def pos(self) -> list[str] | None:
        """The treebank's own parts of speech: XPOS, or else what is on the leaves."""
        if self.columns.xpos or not self.tree:
            return self.columns.xpos
        return [pos or UNSET for pos in self.tree.pos if pos != TRACE_POS]

    @property
    def table(self) -> Table | None:
        """A copy of the sentence as the rows of CoNLL-U."""
        if self.frame is None:
            return None
        return Table(self.frame.comments, list(map(list, table_rows(self.frame, self.columns, self.arcs))))

    def annotated_words(self) -> list[Word]:
        """Each word with its fields by name."""
        count = len(self.words)
        heads, relations = self.arcs or ([UNATTACHED] * count, [UNSET] * count)
        columns = (*self.columns._replace(xpos=self.pos).filled(count), relations)
        lemmas, upos, xpos, feats, deprels = ([None if value == UNSET else value for value in c] for c in columns)
        unknown = [(None, None)] * count
        offsets, doc_offsets = self.offsets or unknown, self.doc_offsets() or unknown
        words = []
        for at, form in enumerate(self.words):
            head = None if heads[at] == UNATTACHED else heads[at]
            tags = lemmas[at], upos[at], xpos[at], feats[at]
            words.append(Word(at + 1, form, *tags, head, deprels[at], *offsets[at], *doc_offsets[at]))
        return words

    def text_and_offsets(self) -> tuple[str, Offsets]:
        """The text, and where each word is in it. A treebank's text is made from its words and any known spacing."""
        if self.text is not None and self.offsets is not None:
            return self.text, self.offsets
        frame = self.frame or Frame([], self.words, [UNSET] * len(self.words))
        return frame.text(), frame.offsets()

    def doc_offsets(self) -> Offsets | None:
        """Where each word is in the text of the sentence's document, if it has one."""
        if self.origin is None:
            return None
        shift = self.origin.start
        return [(shift + start, shift + end) for start, end in self.origin.offsets or self.offsets or ()]

    @property
    def id(self) -> str | None:
        """The ``sent_id`` among its comments."""
        comments = self.frame.comments if self.frame else self.comments or ()
        return next((found[1] for found in map(_SENT_ID.match, comments) if found), None)

    @property
    def place(self) -> str:
        return f"{self.source}:{self.line}"

    @property
    def written(self) -> str:
        """The whole sentence, with the user's own spacing as far as that is known."""
        return self.text_between(0, len(self.words))

    def text_of(self, phrase: Phrase) -> str:
        """A phrase of ``tree`` as the user wrote it, without traces."""
        _, start, end = phrase
        if self.tree and len(self.tree.words) > len(self.words):
            start, end = (position - self.tree.pos[:position].count(TRACE_POS) for position in (start, end))
        return self.text_between(start, end)

    def text_between(self, start: int, end: int) -> str:
        if self.text is not None and self.offsets and start < end:
            return self.text[self.offsets[start][0] : self.offsets[end - 1][1]]
        return self.frame.text(start, end) if self.frame else " ".join(self.words[start:end])

    # These three need the converter or the renderer, and are the only imports that run up the layers.

    def to_nltk(self) -> "nltk.Tree":  # noqa: UP037 (inspect.signature would fail on the bare name.)
        """The phrase-structure tree, converted from dependencies if there is none."""
        from iparse_cli.api.results import to_nltk

        return to_nltk(self)

    def to_conllu(self) -> "conllu.TokenList":  # noqa: UP037
        """The dependency tree, converted from phrases if there is none."""
        from iparse_cli.api.results import to_conllu

        return to_conllu(self)

    def _repr_svg_(self) -> str | None:
        from iparse_cli.api.results import notebook_svg

        return notebook_svg(self)

    def error(self, cause: str) -> DataError:
        return DataError(cause, self.source, self.line)

    def rejected(self, cause: str, on_error: ErrorHandler) -> Sentence:
        """Report this sentence and, if the handler lets the job go on, give the empty one that takes its place."""
        on_error(self.error(cause))
        return Sentence([], self.source, self.line, is_awaited=self.is_awaited)
