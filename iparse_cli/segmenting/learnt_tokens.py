"""Finding the tokens inside chunks of any script, by classifying each character's place in its token."""

import re
from collections import Counter
from functools import cache
from itertools import accumulate, pairwise
from operator import add
from unicodedata import category, name

import numpy as np
from numpy.typing import NDArray

from iparse_cli.data.escapes import plain_spelling
from iparse_cli.data.memo import Memo
from iparse_cli.data.sentence import Offsets
from iparse_cli.segmenting.chunks import ADDRESS, Parts, as_parts, plain_chunk, token_offsets
from iparse_cli.segmenting.classifier import REACH, Features, Weights, WindowTemplates, fit, hashed, log_odds

_TEMPLATES = WindowTemplates(
    ["char", "kind", "broad", "known"],
    """char-2, char-1, char+0, char+1, char+2, char-2 char-1, char-1 char+0, char+0 char+1, char+1 char+2,
    char-1 char+1, char-2 char-1 char+0, char-1 char+0 char+1, char+0 char+1 char+2, char+1 char+2 char+3,
    char-3 char-2 char-1, broad+0, broad-1 broad+0, broad+0 broad+1, kind-1 kind+0 kind+1, kind-2 kind-1 kind+0,
    kind+0 kind+1 kind+2, kind-1 char+0 kind+1, kind-1 char+0, char+0 kind+1, char-1 kind+0, kind+0 char+1,
    kind-2 char-1 kind+0, kind+0 char+1 kind+2, kind-3 kind-2 char+0, kind-2 char-1 char+0, kind-1 char+0 char+1,
    known+0, known-1, known+1, known-2, known-1 known+0, known-2 known-1 known+0, known-1 known+0 known+1""",
)
_ADDRESS = re.compile(ADDRESS, re.ASCII)
_NOT_ASCII = re.compile(r"[^\0-\x7f]")
_GAP = "   "  # As wide as the templates look, so that no chunk sees its neighbours.
_LONGEST_REMEMBERED = 40
_MOST_REMEMBERED = 150_000
_MOST_REPEATS = 3
_FOLDS = 10
_MOST_CHARACTERS = 400_000


class LearntTokeniser:
    def __init__(self, weights: Weights, vocabulary: set[str]) -> None:
        """``vocabulary`` is empty unless cuts fall between letters, as they do in a script without spaces."""
        self._weights, self._vocabulary = weights, vocabulary
        self._known: dict[str, Parts] = {}

    def __call__(self, text: str) -> Offsets:
        """All the new chunks of a text go through the classifier together."""
        known = self._known
        chunks = text.split()
        parts_of = {chunk: known[chunk] for chunk in chunks if chunk in known}
        new = [chunk for chunk in dict.fromkeys(chunks) if chunk not in parts_of]
        hard = [chunk for chunk in new if self._vocabulary or not chunk.isalpha()]
        parts_of.update(dict.fromkeys(new))
        if hard:
            parts_of.update(zip(hard, self._split(hard), strict=True))
        known.update({chunk: parts_of[chunk] for chunk in new if len(chunk) <= _LONGEST_REMEMBERED})
        if len(known) > _MOST_REMEMBERED:
            self._known = {}  # Not cleared, since another thread may be reading it.
        return token_offsets(text, parts_of)

    def _split(self, chunks: list[str]) -> list[Parts]:
        plains = list(map(plain_chunk, chunks))
        scores = log_odds(self._weights, _features(_GAP.join(plains), self._vocabulary)).tolist()
        found, at = [], 0
        for chunk, plain in zip(chunks, plains, strict=True):
            cuts = _mended(_best_cuts(scores[at : at + len(plain)]), plain) if plain else []
            found.append(as_parts(pairwise(cuts), plain, chunk))
            at += len(plain) + len(_GAP)
        return found


def learn_tokens(chunks: Counter[tuple[str, ...]]) -> tuple[Weights, set[str]]:
    """The weights and the vocabulary, from how often each chunk was cut into which tokens."""
    between_letters = sum(count for tokens, count in chunks.items() if any(map(_are_letters, pairwise(tokens))))
    cuts_letters = between_letters > chunks.total() / 500
    folds: list[list[str]] = [[] for _ in range(_FOLDS)]
    size = 0
    for number, (tokens, count) in enumerate(chunks.items()):
        if size < _MOST_CHARACTERS and (cuts_letters or not "".join(tokens).isalpha()):
            folds[number % _FOLDS] += [*map(plain_chunk, tokens), _GAP] * min(count, _MOST_REPEATS)
            size += sum(map(len, tokens)) * min(count, _MOST_REPEATS)
    words = [{word for word in fold if cuts_letters and len(word) <= 4 and word.isalpha()} for fold in folds]
    # Each fold sees only the words of the others, so that it meets as many new words as a user's text will.
    examples = [_examples(fold, set().union(*words[:at], *words[at + 1 :])) for at, fold in enumerate(folds)]
    features, answers = zip(*examples, strict=True)
    return fit(np.hstack(features), np.vstack(answers), bits=18, epochs=6), set().union(*words)


def _are_letters(tokens: tuple[str, str]) -> bool:
    return (tokens[0][-1] + tokens[1][0]).isalpha()


def _examples(tokens: list[str], vocabulary: set[str]) -> tuple[Features, NDArray[np.bool_]]:
    text = "".join(tokens)
    is_cut = np.zeros(len(text) + 1, np.intp)
    is_cut[list(accumulate(map(len, tokens), initial=0))] = 1
    answers = np.eye(4, dtype=bool)[2 * is_cut[:-1] + is_cut[1:]]
    places = np.array([character != " " for character in text], bool)
    return _features(text, vocabulary)[:, places], answers[places]


def split_at_punctuation(text: str) -> Offsets:
    """For a treebank that does not show how it is written. Numbers, addresses and ``well-known`` stay whole."""
    return token_offsets(text, _PUNCTUATION_PARTS)


def _split_at_punctuation(chunk: str) -> Parts:
    if chunk.isalpha():
        return None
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


def _features(text: str, vocabulary: set[str]) -> Features:
    text = " " * REACH + text + " " * REACH
    table = np.zeros((4, len(text)), np.uint32)
    table[:3] = np.frombuffer(b"".join(map(_attributes, text)), np.uint32).reshape(-1, 3).T
    if vocabulary:
        # One bit for each length of known word that begins at the character.
        strings = list(text)
        for length in range(1, 5):
            table[3, : len(strings)] |= np.fromiter(map(vocabulary.__contains__, strings), np.uint32) << length
            strings = list(map(add, strings, text[length:], strict=False))
    return _TEMPLATES.features(table)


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
