"""Penn-style English tokenisation that keeps the user's characters.

Each whitespace-delimited chunk is split by itself, so no later word can change an earlier token.
Hyphens follow the revised Penn guidelines: ``well - known``, but ``e-mail`` and ``co-driver``.
"""

import re
from bisect import bisect_right
from itertools import accumulate
from unicodedata import normalize

from iparse_cli.data.escapes import composed, visible
from iparse_cli.data.memo import Memo
from iparse_cli.data.sentence import Offsets

TITLES = (
    "Mr|Mrs|Ms|Messrs|Dr|Drs|Prof|Rev|Fr|St|Sts|Mt|Ft|Gen|Col|Maj|Capt|Lt|Sgt|Cpl|Adm|Gov|Sen|Rep|Pres|Hon"
    "|Figs?|Eq|Vol|vol|pp|vs|v|cf|ca|approx|viz"
)
_ABBREVIATIONS = (
    f"{TITLES}|Jr|Sr|Esq|Inc|Corp|Co|Ltd|Bros|Dept|Univ|Ave|Blvd|Rd|etc|al|eds?|op|ibid|ft|lbs?|oz|Ph\\.D"
    "|Jan|Feb|Apr|Aug|Sept?|Oct|Nov|Dec|Calif|Fla|Conn|Colo|Mich|Minn|Tenn|Ariz|[bcdp]"
)
_BOUND_PREFIXES = (
    "a|agro|ante|anti|arch|be|bi|bio|co|counter|cross|cyber|de|e|eco|ex|extra|inter|intra|macro|mega|micro"
    "|mid|mini|multi|neo|non|over|pan|para|peri|post|pre|pro|pseudo|quasi|re|semi|sub|super|tri|ultra|un|uni"
    "|vice|x|mm|uh"
)
_UNITS = r"[ap]m|[kcm]?m|[km]?g|ml|lbs?|oz|ft|mph|[kmgt]b|[kmg]?hz|bn|min|hrs?"

_APOSTROPHE = "['’]"
# Combining marks and joiners are not \w, but belong to the letter before them.
_MARKS = (
    "\u0300-\u036f\u0483-\u0489\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0610-\u061a\u064b-\u065f\u0670\u06d6-\u06ed"
    "\u0900-\u0963\u0980-\u0dff\u0e31-\u0e4e\u0eb1-\u0ecd\u0f71-\u0fbc\u102b-\u103e\u17b4-\u17d3\u1ab0-\u1aff"
    "\u1dc0-\u1dff\u3099\u309a\ufe20-\ufe2f"
)
_JOINERS = "\u200c\u200d\ufe00-\ufe0f"
_LETTER = rf"[\w{_MARKS}{_JOINERS}]"
_END = rf"(?!{_LETTER})"
_CLITIC = rf"(?i:n{_APOSTROPHE}t|{_APOSTROPHE}(?:s|m|d|re|ve|ll)){_END}"
_WORD_CHARACTER = rf"(?:(?!{_CLITIC}){_LETTER})"
_INNER_MARK = rf"(?!{_CLITIC}){_APOSTROPHE}|(?<=\d)[.,:](?=\d)|(?<=[A-Z])&(?=[A-Z])|\.(?=[a-z0-9])(?<![A-Z]\.)|\*+"
_EMOJI_TAIL = "\ufe0f\u20e3\U0001f3fb-\U0001f3ff"

_TOKEN = re.compile(
    "|".join(
        [
            r"-[LR][RSC]B-",
            r"""(?i:https?://|ftp://|www\.)(?:[^<>"“”(]*\(\w+\)(?![\w/])|[^<>"“”]*[^<>"“”.,;:!?'’)\]])""",
            r"\w[\w.+-]{0,63}@\w[\w-]*(?:\.\w[\w-]*)+",
            r"(?<!\w)[@#][^\W\d]\w*",
            r"^(?:[:;=][-']?[()DPp]+|<3)(?=[.,!]?$)",
            rf"(?:{_ABBREVIATIONS})\.(?![.a-z])",
            r"(?:[A-Za-z]\.){1,8}[A-Za-z](?:\.(?!\.)|(?!\w))",
            r"^[A-Za-z]+-(?=,?$)",  # A word broken off in speech.
            r"[A-HJ-Z]\.(?![.\w])",
            _CLITIC,
            rf"(?i:can(?=not{_END})|(?:gon|wan)(?=na{_END})|got(?=ta{_END}))",
            rf"(?i:(?:do|does|did|is|are|was|were|has|have|had|could|would|should|ca|ai)(?=nt{_END}))",
            rf"(?<!\w){_APOSTROPHE}(?:\d\ds?|em|til|cause|bout|n{_APOSTROPHE}?){_END}(?!{_APOSTROPHE})",
            r"\d{1,4}([/-])\d\d?\1\d{1,4}(?!\w)|(?:\d{1,3}-){0,3}\d{3}-\d{4}(?!\w)|\d\d?/\d\d?(?![\w/])",
            rf"\d[\d.,:]{{0,20}}(?<=\d)(?=(?i:{_UNITS}){_END}|[ap]\.m)",
            r"(?i:and/or|w/o?|b/c)(?!\w)|[A-Z]{1,2}\$",
            rf"(?:(?<![\w.])\.(?=\d))?(?:(?i:{_BOUND_PREFIXES})-(?=\w))*{_WORD_CHARACTER}+"
            rf"(?:(?:{_INNER_MARK}){_WORD_CHARACTER}+|\(e?s\))*",
            r"\.{2,}|[!?]+|-+|\*+|=+|<+|>+|``|''|’’",
            rf"[\U0001f1e6-\U0001f1ff]{{2}}|.(?:[{_EMOJI_TAIL}]|\u200d.)*",
        ]
    ),
    re.DOTALL,
)
_ONLY_JOINERS = re.compile(f"[{_JOINERS}]+")
_CHUNK = re.compile(r"\S+")
_ASCII_CHUNK = re.compile(r"[^ \t]+")


def tokenise(text: str) -> Offsets:
    """The start and end of each token. Together they cover every visible character."""
    offsets = []
    for chunk in _CHUNK.finditer(text):
        if (parts := _CHUNK_PARTS[chunk[0]]) is None:
            offsets.append(chunk.span())
        else:
            at = chunk.start()
            offsets += [(at + start, at + end) for start, end in parts]
    return offsets


def split_at_spaces(text: str) -> Offsets:
    """The offsets of tokens that the user has already separated, with ASCII spaces or tabs."""
    return [token.span() for token in _ASCII_CHUNK.finditer(text)]


def _split_chunk(chunk: str) -> tuple[tuple[int, int], ...] | None:
    """Its tokens' spans, or None in the usual case that it is one token."""
    plain = composed(visible(chunk))
    spans = tuple(token.span() for token in _TOKEN.finditer(plain) if not _ONLY_JOINERS.fullmatch(token[0]))
    spans = spans if plain == chunk else _respelt(spans, plain, chunk)
    return None if spans == ((0, len(chunk)),) else spans


_CHUNK_PARTS = Memo(_split_chunk)


def _respelt(spans: tuple[tuple[int, int], ...], plain: str, chunk: str) -> tuple[tuple[int, int], ...]:
    """The spans of ``plain``, moved to the user's own spelling. Decomposed, the two are equally long at each cut."""
    in_plain, in_chunk = ([0, *accumulate(len(normalize("NFD", visible(c))) for c in text)] for text in (plain, chunk))
    moved = ([at and bisect_right(in_chunk, in_plain[at]) - 1 for at in span] for span in spans)
    return tuple((start, end) for start, end in moved if visible(chunk[start:end]))
