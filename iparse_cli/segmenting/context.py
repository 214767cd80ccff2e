"""The features of a token among its neighbours, from which sentences and multiword tokens are found."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from sys import byteorder
from unicodedata import category, normalize

import numpy as np

from iparse_cli.data.escapes import plain_spelling
from iparse_cli.data.memo import Memo
from iparse_cli.segmenting.classifier import REACH, Features, WindowTemplates, hashed

STOPS = ".!?…。！？｡．؟۔।॥։።፧။។"

_OF_WORD = ["word", "shape", "class", "case", "head", "ending", "tail", "last", "sound", "role"]
_OF_PLACE = ["space", "since", "until", "open"]
_TEMPLATES = WindowTemplates(
    _OF_WORD + _OF_PLACE,
    """space+0, word-1, word+0, word-2, word+1, word-1 word+0, word-2 word-1, word+0 word+1, word-1 space+0 shape+0,
    shape-1 space+0 word+0, word-1 case+0, word-2 word-1 shape+0, word-1 word+0 shape+0, shape-1 space+0 shape+0,
    shape-2 shape-1 shape+0, shape-1 shape+0 shape+1, shape-3 shape-2 shape-1, shape+0 shape+1 shape+2,
    class-1 case+0, class-1 class+0 shape+0, class-2 class-1 case+0, class-1 case+0 class+1, case-1 case+0 case+1,
    case-2 case-1 case+0, class+0 class+1 class+2, class-3 class-2 class-1, class-1 word+0 shape+0, word-1 class+0,
    word+0 class+1, class-2 word-1, class-2 word+0, ending-1, ending-1 shape+0, last-1, last-1 class+0,
    ending-2 word-1, ending+0, last-2 last-1, role-1 space+0, role-2 role-1 space+0, role-1 space+0 role+0,
    space-1 word-1 space+0, space+0 word+0 space+1, since+0 role-1 case+0, until+0 role-1 shape+0,
    since+0 until+0 role-1, open+0 role-1 space+0, open+0 role-1 role+0, tail-1, tail-1 shape+0, sound-1,
    sound-1 role+0, last-1 role+0, tail-2, last-2 class-1, last-2 tail-1, head-1, head+0, last+0, tail+0,
    last-1 last+0, last+0 last+1""",
)
_OTHER, _STOP, _OPENER, _CLOSER, _QUOTE, _SIGN, _EDGE = range(7)
_BUCKETS = np.array([0, 1, 2, 3, 4, 5, 5, 6, 6, 6, 7, 7, 7, 7, 7, 7, 8], np.uint32)
_PADDING = (hashed(*[""] * (len(_OF_WORD) - 1)) + _EDGE.to_bytes(4, byteorder)) * REACH


class TokenContext:
    def __init__(self, classes: Mapping[str, str]) -> None:
        self._classes = classes
        self._attributes = Memo(self._word_attributes)

    def features(self, words: Sequence[str], is_spaced: Sequence[bool]) -> Features:
        """``is_spaced`` says of each word whether whitespace comes before it."""
        packed = b"".join([_PADDING, *map(self._attributes.__getitem__, words), _PADDING])
        table = np.zeros((len(_OF_WORD) + len(_OF_PLACE), len(words) + 2 * REACH), np.uint32)
        table[: len(_OF_WORD)] = np.frombuffer(packed, np.uint32).reshape(-1, len(_OF_WORD)).T
        roles, space, since, until, is_open = table[len(_OF_WORD) - 1 :]
        space[REACH:-REACH] = is_spaced
        places = np.arange(len(roles))
        is_limit = (roles == _STOP) | (roles == _EDGE)
        # How long the sentences on either side would be, going by the stops alone.
        since[2:] = _BUCKETS.take(places[:-2] - np.maximum.accumulate(places * is_limit)[:-2], mode="clip")
        until[::-1] = _BUCKETS.take(places - np.maximum.accumulate(places * is_limit[::-1]), mode="clip")
        opened = np.maximum.accumulate(places * (roles == _OPENER))
        closed = np.maximum.accumulate(places * (roles == _CLOSER))
        is_open[1:] = ((opened > closed) & (places - opened < 30))[:-1]
        return _TEMPLATES.features(table)

    def _word_attributes(self, word: str) -> bytes:
        word = plain_spelling(word)
        key, shape, role = word.lower(), _shape(word), _role(word)
        word_class = self._class_of(key)
        sound = normalize("NFD", key[-1])[1:] or key[-1]  # The rhyme of a Korean syllable.
        affixes = key[:2], key[-3:], key[-2:], key[-1], sound
        attributes = hashed(key, shape, word_class.rstrip("^"), shape[:2] + word_class, *affixes)
        return attributes + role.to_bytes(4, byteorder)

    def _class_of(self, key: str) -> str:
        if not key[0].isalnum():
            return key[:2]
        return self._classes.get(key) or "?" + self._classes.get("-" + key[-2:], "")


def learn_classes(sentences: Iterable[tuple[Sequence[str], Sequence[str]]]) -> dict[str, str]:
    """From words and their tags: each repeated word's usual tag, with ``^`` if it mostly has a capital of its own.

    The words that occur once stand for new words, under their last two letters.
    """
    tags: defaultdict[str, Counter[str]] = defaultdict(Counter)
    capitals: Counter[str] = Counter()
    for words, word_tags in sentences:
        for at, (word, tag) in enumerate(zip(words, word_tags, strict=True)):
            if word[:1].isalpha():
                key = plain_spelling(word).lower()
                tags[key][tag] += 1
                if at:
                    capitals[key] += 1 if word[0].isupper() else -1
    for key, counts in list(tags.items()):
        if counts.total() == 1:
            tags["-" + key[-2:]].update(counts)
    return {
        key: counts.most_common(1)[0][0] + "^" * (capitals[key] > 0)
        for key, counts in tags.items()
        if counts.total() > 1
    }


def _shape(word: str) -> str:
    if word.isalpha():
        case = "A" if word.isupper() else "Aa" if word[0].isupper() else "a" if word[0].islower() else "x"
        return case + "1" * (len(word) == 1)
    if word.isdecimal():
        return "0" * min(len(word), 5)
    return "".join(
        "A" if c.isupper() else "a" if c.isalpha() else "0" if c.isdigit() else c for c in word[0] + word[-1]
    )


def _role(word: str) -> int:
    if word[0].isalnum():
        return _OTHER
    if not word.strip(STOPS):
        return _STOP
    return _QUOTE if word in "\"'" else {"Ps": _OPENER, "Pe": _CLOSER}.get(category(word[0]), _SIGN)
