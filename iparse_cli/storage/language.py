"""What a model's training words show about its language."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from iparse_cli.segmenting.english_words import is_english

if TYPE_CHECKING:
    import regex

SCRIPTS = """
    Latin Cyrillic Greek Armenian Georgian Hebrew Arabic Syriac Thaana Ethiopic Coptic Tifinagh Devanagari Bengali
    Gurmukhi Gujarati Oriya Tamil Telugu Kannada Malayalam Sinhala Thai Lao Tibetan Myanmar Khmer Mongolian Hangul
    Han Hiragana Katakana Cherokee Canadian_Aboriginal
""".split()  # noqa: SIM905

_LEAST_SCRIPT_SHARE = 0.03
_LEAST_FOREIGN_LETTERS = 4


@dataclass(frozen=True)
class Language:
    is_english: bool
    scripts: tuple[str, ...]
    """Unicode's names for them, the commonest first. There are none if they are not known."""

    @classmethod
    def of_words(cls, counts: Counter[str]) -> Language:
        any_script = _compiled("|".join(rf"(?P<{name}>\p{{Script={name}}})" for name in SCRIPTS) + r"|\p{L}")
        by_script: Counter[str | None] = Counter()
        for word, count in counts.items():
            if letter := any_script.search(word):
                by_script[letter.lastgroup] += count
        usual = [name for name, count in by_script.most_common() if count >= _LEAST_SCRIPT_SHARE * by_script.total()]
        scripts = () if None in usual else tuple(filter(None, usual))
        return cls(is_english(counts), scripts)

    @classmethod
    def of_model(cls, parser: str, config: Mapping[str, Any]) -> Language:
        """A folder of format 1 records no language, but only English tag sets have VBZ."""
        if recorded := config.get("language"):
            return cls(bool(recorded["is_english"]), tuple(name for name in recorded["scripts"] if name in SCRIPTS))
        if parser == "transition":
            tags = [xpos for _, xpos in config["inventory"]["tags"]]
        else:
            tags = config["architecture"]["pos"]
        return cls(True, ("Latin",)) if "VBZ" in tags else cls(False, ())

    def is_foreign(self, text: str) -> bool:
        """Whether most of the text's letters are in other scripts."""
        if not self.scripts or (text.isascii() and "Latin" in self.scripts):
            return False
        own = "".join(rf"\p{{Script={name}}}" for name in self.scripts)
        foreign = len(_compiled(rf"[^\P{{L}}\p{{Script=Common}}{own}]").findall(text))
        return foreign >= _LEAST_FOREIGN_LETTERS and 2 * foreign > sum(map(str.isalpha, text))


@cache
def _compiled(pattern: str) -> regex.Pattern[str]:
    import regex

    return regex.compile(pattern)
