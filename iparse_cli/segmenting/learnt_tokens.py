"""Finding the tokens inside chunks of any script, by classifying each character's place in its token."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, pairwise
from unicodedata import category, name

import numpy as np

from iparse_cli.data.escapes import plain_spelling
from iparse_cli.data.memo import Memo
from iparse_cli.data.sentence import Offsets
from iparse_cli.segmenting.chunks import ADDRESS, Parts, as_parts, plain_chunk, token_offsets
from iparse_cli.segmenting.classifier import REACH, Features, Templates, Weights, fit, hashed, log_odds

_TEMPLATES = Templates(
    ["char", "kind", "broad"],
    """char-2, char-1, char+0, char+1, char+2, char-2 char-1, char-1 char+0, char+0 char+1, char+1 char+2,
    char-1 char+1, char-2 char-1 char+0, char-1 char+0 char+1, char+0 char+1 char+2, char+1 char+2 char+3,
    char-3 char-2 char-1, broad+0, broad-1 broad+0, broad+0 broad+1, kind-1 kind+0 kind+1, kind-2 kind-1 kind+0,
    kind+0 kind+1 kind+2, kind-1 char+0 kind+1, kind-1 char+0, char+0 kind+1, char-1 kind+0, kind+0 char+1,
    kind-2 char-1 kind+0, kind+0 char+1 kind+2, kind-3 kind-2 char+0, kind-2 char-1 char+0, kind-1 char+0 char+1""",
)
_ADDRESS = re.compile(ADDRESS, re.ASCII)
_NOT_ASCII = re.compile(r"[^\0-\x7f]")
_GAP = "   "  # As wide as the templates look, so that no chunk sees its neighbours.
_LONGEST_REMEMBERED = 40
_MOST_REMEMBERED = 150_000
_MOST_REPEATS = 3
_MOST_CHARACTERS = 400_000


class LearntTokeniser:
    def __init__(self, weights: Weights, cuts_letters: bool) -> None:
        self._weights, self._cuts_letters = weights, cuts_letters
        self._known: dict[str, Parts] = {}

    def __call__(self, text: str) -> Offsets:
        """All the new chunks of a text go through the classifier together."""
        known = self._known
        chunks = text.split()
        parts_of = {chunk: known[chunk] for chunk in chunks if chunk in known}
        new = [chunk for chunk in dict.fromkeys(chunks) if chunk not in parts_of]
        hard = [chunk for chunk in new if self._cuts_letters or not chunk.isalpha()]
        parts_of.update(dict.fromkeys(new))
        if hard:
            parts_of.update(zip(hard, self._split(hard), strict=True))
        known.update({chunk: parts_of[chunk] for chunk in new if len(chunk) <= _LONGEST_REMEMBERED})
        if len(known) > _MOST_REMEMBERED:
            self._known = {}  # Not cleared, since another thread may be reading it.
        return token_offsets(text, parts_of)

    def _split(self, chunks: list[str]) -> list[Parts]:
        plains = list(map(plain_chunk, chunks))
        scores = log_odds(self._weights, _features(_GAP.join(plains))).tolist()
        found, at = [], 0
        for chunk, plain in zip(chunks, plains, strict=True):
            cuts = _mended(_best_cuts(scores[at : at + len(plain)]), plain) if plain else []
            found.append(as_parts(pairwise(cuts), plain, chunk))
            at += len(plain) + len(_GAP)
        return found


def learn_tokens(chunks: Counter[tuple[str, ...]]) -> tuple[Weights, bool]:
    """From how often each chunk was cut into which tokens: the weights, and whether a cut may fall between letters."""
    between_letters = sum(count for tokens, count in chunks.items() if len(tokens) > 1 and "".join(tokens).isalpha())
    cuts_letters = between_letters > chunks.total() / 500
    examples: list[Sequence[str]] = []
    size = 0
    for tokens, count in chunks.items():
        if size < _MOST_CHARACTERS and (cuts_letters or not "".join(tokens).isalpha()):
            examples += [[*map(plain_chunk, tokens), _GAP]] * min(count, _MOST_REPEATS)
            size += sum(map(len, tokens)) * min(count, _MOST_REPEATS)
    pieces = [piece for example in examples for piece in example]
    text = "".join(pieces)
    is_cut = np.zeros(len(text) + 1, np.intp)
    is_cut[list(accumulate(map(len, pieces), initial=0))] = 1
    places = np.array([character != " " for character in text], bool)
    answers = np.eye(4, dtype=bool)[2 * is_cut[:-1] + is_cut[1:]]
    return fit(_features(text)[:, places], answers[places], bits=18, epochs=6), cuts_letters


def split_at_punctuation(text: str) -> Offsets:
    """For a treebank that does not show how it is written. Numbers, addresses and ``well-known`` stay whole."""
    return token_offsets(text, _PUNCTUATION_PARTS)


def _split_at_punctuation(chunk: str) -> Parts:
    import regex

    plain = plain_chunk(chunk)
    tokens = regex.finditer(rf"{ADDRESS}|\w+(?:(?:[-'’]|(?<=\d)[.,:](?=\d))\w+)*|\.+|\X", plain)
    return as_parts((token.span() for token in tokens), plain, chunk)


_PUNCTUATION_PARTS = Memo(_split_at_punctuation)


def _best_cuts(scores: list[list[float]]) -> list[int]:
    """Viterbi. Each character has a score for being inside a token, last, first and alone."""
    after_cut, within = 0.0, float("-inf")
    start = 0  # Of the best token that is still open.
    starts = []  # Of the best token that ends with each character.
    for at, (inside, last, first, alone) in enumerate(scores):
        inside += within
        last += within
        first += after_cut
        alone += after_cut
        if last > alone:
            after_cut = last
            starts.append(start)
        else:
            after_cut = alone
            starts.append(at)
        if inside > first:
            within = inside
        else:
            within, start = first, at
    cuts = [len(scores)]
    while cuts[-1]:
        cuts.append(starts[cuts[-1] - 1])
    return cuts[::-1]


def _mended(cuts: list[int], chunk: str) -> list[int]:
    """Whatever a treebank happens to hold, an address is one token and a mark stays with its letter."""
    if "@" in chunk or "://" in chunk or "www." in chunk:
        # Where words have no spaces between them, the next script ends an address.
        for address in _ADDRESS.finditer(_NOT_ASCII.sub("<", chunk)):
            start, end = address.span()
            cuts = sorted({start, end, *(cut for cut in cuts if not start < cut < end)})
    if chunk.isascii():
        return cuts
    inner = (cut for cut in cuts[1:-1] if not _IS_BOUND[chunk[cut]] and chunk[cut - 1] != "\u200d")
    return [0, *inner, len(chunk)]


_IS_BOUND: Memo[str, bool] = Memo(
    lambda character: category(character) in ("Mn", "Mc", "Me", "Cf") or "\U0001f3fb" <= character <= "\U0001f3ff"
)


def _features(text: str) -> Features:
    padding = " " * REACH
    packed = b"".join(map(_attributes, padding + text + padding))
    return _TEMPLATES.features(np.frombuffer(packed, "<u4").reshape(-1, 3).T.copy())


@cache
def _attributes(character: str) -> bytes:
    """The character, its Unicode category and script, and whether it is a letter, a digit or something else."""
    plain = plain_spelling(character).lower()[0]
    kind = category(character if character.isalpha() else plain)
    broad = {"L": "letter", "M": "letter", "N": "digit", "Z": "space"}.get(kind[0], "sign")
    if broad == "letter":
        kind += name(character, "").partition(" ")[0]
    if plain in "〇一二三四五六七八九十百千万萬亿億两兩":
        kind = "numeral"
    return hashed("0" if plain.isdecimal() else plain, kind, broad)
