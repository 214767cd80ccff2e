"""Telling English from other languages by its commonest words."""

import re
from collections import Counter

_ENGLISH_WORDS = re.compile("the|and|of|to|that|this|you|it|he|she|they|with|for|is|are|was|have|not|what|from")
_ENGLISH_SHARE = 0.08


def is_english(counts: Counter[str]) -> bool:
    common = sum(count for word, count in counts.items() if _ENGLISH_WORDS.fullmatch(word.lower()))
    return common > _ENGLISH_SHARE * counts.total()
