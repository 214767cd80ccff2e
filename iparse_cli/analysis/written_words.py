"""The user's own words, as whitespace separates them, and the tokens that make up each."""

from itertools import pairwise
from typing import NamedTuple

from iparse_cli.data.sentence import Offsets


class WrittenWords(NamedTuple):
    texts: list[str]
    tokens: list[slice]


def written_words(text: str, offsets: Offsets) -> WrittenWords:
    """From a sentence's ``text_and_offsets``."""
    if not offsets:
        return WrittenWords([], [])
    gaps = [text[end:start] for (_, end), (start, _) in pairwise(offsets)]
    cuts = [at for at, gap in enumerate(gaps, 1) if gap == " " or any(map(str.isspace, gap))]
    tokens = list(map(slice, [0, *cuts], [*cuts, len(offsets)], strict=True))
    return WrittenWords([text[offsets[own.start][0] : offsets[own.stop - 1][1]] for own in tokens], tokens)
