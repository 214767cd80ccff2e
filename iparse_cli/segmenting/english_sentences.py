"""Finding where sentences end in running English prose, by rule: for a model with no segmenter of its own."""

import re
from collections.abc import Iterator
from itertools import takewhile

from iparse_cli.data.sentence import Offsets
from iparse_cli.segmenting.english_lexicon import TITLES

_TERMINATOR = re.compile(r"[.!?…。]+")
_CLOSERS = frozenset([*")]}\"'”’»", "''", "-RRB-"])
_OPENERS = frozenset([*"([{\"'“‘«`", "``", "-LRB-"])
_NEVER_FINAL = re.compile(rf"(?:{TITLES}|e\.g|i\.e)\.")
_TAKES_A_NUMBER = frozenset({"No", "no", "Nos", "Art", "Sec", "Ch", "Mar", "Jun", "Jul", "fig"})
# After "U.S." or "etc.", a capital alone proves nothing: it must start a word that is rarely a name.
_SENTENCE_STARTER = re.compile(
    "The|This|That|These|Those|There|Then|It|Its|I|He|She|We|They|You|His|Her|Our|Their|My|A|An|In|On|At|As"
    "|For|If|But|And|So|Yet|However|When|While|What|Why|How|Who|After|Although|Some|Many|Most|Now"
)
_REPORTING_VERB = re.compile("said|says|asked|asks|cried|shouted|called|replied|whispered|demanded|exclaimed|yelled")


def sentence_ranges(words: list[str], offsets: Offsets) -> Iterator[tuple[int, int]]:
    """The first token and the end (exclusive) of each sentence in a paragraph."""
    start = 0
    for index, word in enumerate(words):
        if index < start or word[-1] not in ".!?…。":
            continue
        end = index + 1
        while end < len(words) and offsets[end][0] == offsets[end - 1][1] and words[end] in _CLOSERS:
            end += 1
        spaced = end < len(words) and offsets[end][0] > offsets[end - 1][1]
        is_list_number = index == start + 1 and words[start].isdigit()
        if spaced and not is_list_number and _ends_sentence(words, index, end):
            yield start, end
            start = end
    if start < len(words):
        yield start, len(words)


def corrected_starts(words: list[str], starts: list[int]) -> list[int]:
    """A learnt splitter's choices, with what treebanks show too seldom or too unevenly put right."""
    chosen = {at for at in starts if not _is_inside_sentence(words, at)}
    for stop in [at for at, word in enumerate(words[:-1]) if word == "." and at > 2]:
        # "... in Table 2. The" ends a sentence, though a list's number or a caption's does not.
        is_label = stop - 1 in chosen or stop - 2 in chosen or words[stop - 2] in ":;."
        if words[stop - 1].isdecimal() and words[stop + 1].istitle() and not is_label:
            chosen.add(stop + 1)
    return sorted(chosen)


def _is_inside_sentence(words: list[str], at: int) -> bool:
    """As the name is in ``Dr. Li``, ``the (last) Ford``, and ``"Why?" Tom asked``."""
    if _NEVER_FINAL.fullmatch(words[at - 1]):
        return True
    if words[at - 1] == ")" and words[at - 2].isalnum() and not _SENTENCE_STARTER.fullmatch(words[at]):
        return words[at].istitle()
    return words[at - 1] in _CLOSERS and words[at - 2][-1] in "?!" and _says_who_spoke(words[at : at + 4])


def _ends_sentence(words: list[str], mark: int, after: int) -> bool:
    following = next((word for word in words[after : after + 3] if word not in _OPENERS), "")
    if not _TERMINATOR.fullmatch(words[mark]):
        return not _NEVER_FINAL.fullmatch(words[mark]) and bool(_SENTENCE_STARTER.fullmatch(following))
    if after > mark + 1 and words[mark][-1] in "?!" and _says_who_spoke(words[after : after + 4]):
        return False
    if following[:1].isdigit():
        return words[mark - 1] not in _TAKES_A_NUMBER
    if following[:1].islower():
        # Informal text does without capitals, but not after a quotation or an ellipsis.
        return after == mark + 1 and words[mark][-2:] not in ("..", "…")
    return following[:1] not in ",;:.)"


def _says_who_spoke(words: list[str]) -> bool:
    """As "Tom asked" does after a quotation, where a name's capital begins no sentence."""
    speaker = list(takewhile(lambda word: word[0].isupper(), words))
    has_verb = bool(speaker) and any(map(_REPORTING_VERB.fullmatch, words[len(speaker) : len(speaker) + 1]))
    return has_verb and (speaker == ["I"] or not _SENTENCE_STARTER.fullmatch(speaker[0]))
