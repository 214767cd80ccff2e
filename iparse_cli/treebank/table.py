"""One sentence of CoNLL-U, with its columns left as the strings that were read."""

from dataclasses import dataclass, field

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
COLUMN_COUNT = 10
UNSET = "_"

Row = list[str]


@dataclass(slots=True)
class Table:
    """Comment lines (with their ``#``) and rows, multiword-token ranges and empty nodes included.

    ``word_rows`` holds the same list objects as ``rows``, for the syntactic words only.
    """

    comments: list[str]
    rows: list[Row]
    word_rows: list[Row] = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        self.word_rows = [row for row in self.rows if row[ID].isdigit()]

    def column(self, index: int) -> list[str]:
        return [row[index] for row in self.word_rows]

    @property
    def is_parsed(self) -> bool:
        return any(row[HEAD] != UNSET for row in self.word_rows)
