"""How words are spelled inside files that give brackets and whitespace a meaning."""

import re
from unicodedata import normalize

_ROUND_BRACKETS = {"(": "-LRB-", ")": "-RRB-"}
_BRACKET_OR_SPACE = re.compile(r"[()\s]")
_SPACE = re.compile(r"\s")
_BANNED_IN_FORM = re.compile(r"^\s+|\s+$|\s{2,}|[\t-\r\x1c-\x1f\x85\u2028\u2029\ufffd]")
# Only whitespace, the hyphen and the replacement character are ever spelt by code point.
_ESCAPE = re.compile(r"-LRB-|-RRB-|-U\+(000[9A-D]|001[C-F]|002[0D]|0085|00A0|1680|200[0-9A]|202[89F]|205F|3000|FFFD)-")
_ESCAPED_HYPHEN = "-U+002D-"

_BRACKET_NAMES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_PLAIN_SPELLINGS = (
    _BRACKET_NAMES
    | dict.fromkeys(["``", "''", "“", "”", "„", "‟", "«", "»", "＂"], '"')
    | dict.fromkeys(["`", "‘", "’", "‚", "‛", "‹", "›"], "'")
)
# Soft hyphens, zero-width spaces and marks of direction. Joiners are not here, since they change a spelling.
_INVISIBLE = re.compile("[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff]")
_LONGEST_COMPOSED = 1000  # Composing takes quadratic time in a run of accents.
_SPELLING_VARIANT = re.compile("|".join(_PLAIN_SPELLINGS))


def escape(word: str, *, brackets: bool = True) -> str:
    """Spell ``word`` without whitespace and, if ``brackets``, without round brackets."""
    if word.isalnum():
        return word
    special = _BRACKET_OR_SPACE if brackets else _SPACE
    escaped = special.sub(_escape_character, word)
    meant = _with_round_brackets(word)
    if unescape(escaped) == meant:
        return escaped
    # The word's own hyphens would read as part of an escape.
    return special.sub(_escape_character, meant.replace("-", _ESCAPED_HYPHEN))


def conllu_form(word: str) -> str:
    """FORM allows no whitespace but a single inner space, and no replacement character."""
    if word.isalnum():
        return word
    return _BANNED_IN_FORM.sub(lambda match: "".join(map(_code_point, match[0])), _with_round_brackets(word))


def unescape(word: str) -> str:
    return _ESCAPE.sub(_unescape_character, word) if "-" in word else word


def plain_spelling(word: str) -> str:
    """The word as models and scorers see it: visible, with composed accents, real brackets and straight quotes."""
    if not word.isascii():
        word = composed(visible(word) or word)
    return word if word.isalnum() else _SPELLING_VARIANT.sub(lambda match: _PLAIN_SPELLINGS[match[0]], word)


def composed(word: str) -> str:
    return normalize("NFC", word) if len(word) <= _LONGEST_COMPOSED else word


def visible(text: str) -> str:
    return text if text.isascii() else _INVISIBLE.sub("", text)


def _with_round_brackets(word: str) -> str:
    return word.replace("-LRB-", "(").replace("-RRB-", ")")


def _escape_character(match: re.Match[str]) -> str:
    return _ROUND_BRACKETS.get(match[0]) or _code_point(match[0])


def _code_point(character: str) -> str:
    return f"-U+{ord(character):04X}-"


def _unescape_character(match: re.Match[str]) -> str:
    return chr(int(match[1], 16)) if match[1] else _BRACKET_NAMES[match[0]]
