"""Penn-style English tokenisation that keeps the user's characters.

Each whitespace-delimited chunk is split without looking ahead, so no later word can change an earlier token.
Hyphens follow the revised Penn guidelines: ``well - known``, but ``e-mail`` and ``co-driver``.
"""

import re
from bisect import bisect_left
from functools import cache
from typing import TYPE_CHECKING

from iparse_cli.data.clitics import AFTER_APOSTROPHE, APOSTROPHE_OR_ACCENT
from iparse_cli.data.memo import Memo
from iparse_cli.data.sentence import Offsets
from iparse_cli.segmenting.chunks import ADDRESS, Parts, as_parts, plain_chunk, token_offsets
from iparse_cli.segmenting.english_lexicon import (
    ABBREVIATIONS,
    BOUND_PREFIXES,
    FILE_TYPES,
    NEVER_AFTER_POSSESSIVE,
    RUN_TOGETHER,
    UNITS,
)

if TYPE_CHECKING:
    import regex

_APOSTROPHE = "['’]"
_LETTER = r"[\w\p{No}]"  # With its combining marks and joiners.
_END = rf"(?!{_LETTER})"
_CLITIC = rf"(?i:n{APOSTROPHE_OR_ACCENT}t|(?:{_APOSTROPHE}|(?<=\w){APOSTROPHE_OR_ACCENT}){AFTER_APOSTROPHE}){_END}"
_WORD_CHARACTER = rf"(?:(?!{_CLITIC}){_LETTER})"
_INNER_MARK = rf"(?!{_CLITIC}){_APOSTROPHE}|(?<=\d)[.,:](?=\d)|(?<=[A-Z])&(?=[A-Z])|\.(?=[a-z0-9])(?<![A-Z]\.)|\*+"
_EMOJI_TAIL = r"\ufe0f\u20e3\p{Emoji_Modifier}"

_RULES = [
    r"-[LR][RSC]B-",
    rf"(?:mailto:)?(?:{ADDRESS})",
    r"(?<![\w.])[A-Za-z][\w.]{1,40}@[A-Za-z]\w+",  # An address inside a company.
    # The names of sites, and of files.
    r"(?<![\w.-])(?:\w[\w-]{0,40}\.){1,4}(?:com|Com|COM|org|net|edu|gov)(?:\.[a-z]{2})?(?:/[\w/-]*\w)?(?!\.?\w)",
    rf"(?<![\w.])(?:\w[\w~#-]{{0,60}})?\.(?:{FILE_TYPES}|{FILE_TYPES.upper()})(?!\.?\w)",
    r"(?:[A-Za-z]{1,20}\+\+\d{0,2}|[A-GJ]#|(?<![\w.])\.(?:NET|Net)|(?:ASP|VB|ADO)\.NET)(?![\w+#])",
    r"\d{1,4}[A-Za-z]?(?:\.\d{1,4})*(?:\((?:[A-Za-z]|[ivx]{2,5}|\d{1,2})\))+",  # A clause of a law: 4(b)(ii).
    r"Nos?\.(?=\d)",
    r"(?<!\w)[@#][^\W\d]\w*",
    r"(?:^(?:[:;=][-']?[()DPpO/]+|<3|\(:|\^_\^|-_-)|[:;]-[()]+)(?=[.,!]?$)",
    rf"(?:{ABBREVIATIONS})\.(?![a-z]|\.\.)",
    r"(?:[A-Za-z]\.){1,8}[A-Za-z](?:\.(?!\.\.)|(?!\w))",
    r"^[a-z]{4,}(?=\.\d{1,3}(?:[,–-]\d{1,3}){0,5}$)",  # Before a stop and a footnote's number.
    rf"^(?:[A-Za-z]{{1,4}}|(?i:{BOUND_PREFIXES}))-(?=,?$)",  # A prefix, or a word broken off in speech.
    r"[A-HJ-Z]\.(?![.\w])",
    _CLITIC,
    RUN_TOGETHER,
    rf"\d*0{_APOSTROPHE}s{_END}",
    rf"(?<!\w){_APOSTROPHE}(?:\d\ds?|em|til|cause|bout|n{_APOSTROPHE}?){_END}(?!{_APOSTROPHE})",
    r"\d{1,4}([/-])\d\d?\1\d{1,4}(?!\w)|\d\d?/\d\d?(?![\w/])",
    r"(?:^\+)?(?:(?:\d{1,3}[/-]){0,3}\d{3}|\d{5}|x\d)-\d{4}(?!\w)|^\+\d+(?![.,]?\w)",  # Telephones and ZIP codes.
    rf"\d[\d.,:]{{0,20}}(?<=\d)(?=(?:{UNITS}){_END}|[ap]\.m)",
    rf"(?<=[$£€])\d[\d.,]{{0,20}}(?<=\d)(?=[KMBbt]{_END})",
    r"(?i:w/(?:o|out)?|b/[ct]|n/a|i/o|s/he)(?!\w)|[A-Z]{1,2}\$",
    rf"(?:(?<![\w.])\.(?=\d))?(?:(?i:{BOUND_PREFIXES})-(?=\w))*{_WORD_CHARACTER}+"
    rf"(?:(?:{_INNER_MARK}){_WORD_CHARACTER}+|\(e?s\))*",
    r"\.?[!?]+(?:\.(?!\.))?|\.{2,}|[-=]+>|<[-=]+|>=|[-=]+|\*+|<+|>+|\++|\$+|`{2,}|~{3,}|#{2,}|''|’’",
    rf"\p{{Regional_Indicator}}{{2}}|.(?:[{_EMOJI_TAIL}]|\u200d.)*",
]
_ONLY_JOINERS = re.compile("[\u200c\u200d\ufe00-\ufe0f]+")
# Most chunks, which need none of the rules.
_PLAIN_WORD = re.compile(rf"(?!{RUN_TOGETHER})[A-Za-z]+(?P<mark>[,;:!?)])?")
_ASCII_CHUNK = re.compile(r"[^ \t]+")
# "No." is a whole answer as often as it is "number". Outside prose, only the word before it may decide.
_NUMBER_AFTER_WORD = re.compile(r"(?<!\bsa(?:id|ys))(?<!\bsay)(?<!\bor)(?<=\w)\s+(Nos?\.)(?!\S)")
_STOP_AND_DIGIT = re.compile(r"\.\s+\d")
_BEFORE_NUMBER = re.compile(r"\b((?:Nos?|nos?|Art|Sec|Ch|fig)\.)\s+\d")
_IT_IS = re.compile(rf"ts(?<=\b[Ii]ts)(?=\s+(?:{NEVER_AFTER_POSSESSIVE})(?![\w'’.-]))")


def tokenise(text: str) -> Offsets:
    """The start and end of each token. Together they cover every visible character."""
    offsets = token_offsets(text, _CHUNK_PARTS)
    return _with_stops(_NUMBER_AFTER_WORD, text, offsets) if "No." in text or "Nos." in text else offsets


def tokenise_prose(text: str) -> Offsets:
    """Prose is never streamed, so the next word may show that ``No.`` is an abbreviation, or ``its`` two words."""
    offsets = tokenise(text)
    for match in _IT_IS.finditer(text):
        start, end = match.start() - 1, match.end()
        _replace_tokens(offsets, [(start, end)], [(start, end - 1), (end - 1, end)])
    return _with_stops(_BEFORE_NUMBER, text, offsets) if _STOP_AND_DIGIT.search(text) else offsets


def split_at_spaces(text: str) -> Offsets:
    """The offsets of tokens that the user has already separated, with ASCII spaces or tabs."""
    return [token.span() for token in _ASCII_CHUNK.finditer(text)]


def _with_stops(abbreviation: re.Pattern[str], text: str, offsets: Offsets) -> Offsets:
    for match in abbreviation.finditer(text):
        start, end = match.span(1)
        _replace_tokens(offsets, [(start, end - 1), (end - 1, end)], [(start, end)])
    return offsets


def _replace_tokens(offsets: Offsets, old: Offsets, new: Offsets) -> None:
    """In place, and only if the rules cut the text just as ``old`` does."""
    at = bisect_left(offsets, old[0])
    if offsets[at : at + len(old)] == old:
        offsets[at : at + len(old)] = new


@cache
def _token() -> regex.Pattern[str]:
    """Compiled at first use, since most commands read no raw text."""
    import regex

    return regex.compile("|".join(_RULES), regex.DOTALL)


def _split_chunk(chunk: str) -> Parts:
    if word := _PLAIN_WORD.fullmatch(chunk):
        return ((0, len(chunk) - 1), (len(chunk) - 1, len(chunk))) if word["mark"] else None
    plain = plain_chunk(chunk)
    spans = (token.span() for token in _token().finditer(plain) if not _ONLY_JOINERS.fullmatch(token[0]))
    return as_parts(spans, plain, chunk)


_CHUNK_PARTS = Memo(_split_chunk)
