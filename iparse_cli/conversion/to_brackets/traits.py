"""What kind of phrase a word will head."""

from iparse_cli.conversion.penn import ADJECTIVES, ADVERBS, NOUNS, VERBS
from iparse_cli.conversion.to_brackets.words import Word

SUBJECTS = ("nsubj", "csubj", "expl")
_WH_TAGS = ("WDT", "WP", "WP$", "WRB")


def is_clause(word: Word) -> bool:
    if word.tag in VERBS:
        return word.relation not in ("amod", "aux", "cop", "case", "mark", "fixed", "compound", "flat", "cc") and not (
            word.relation == "conj" and word.head and word.head.relation == "amod"
        )
    return word.dependent("cop", "nsubj", "csubj", "aux") is not None


def category_of(word: Word) -> str:
    """The phrase that the word heads by itself, before any preposition or copula."""
    if word.tag in ADJECTIVES or word.tag in VERBS:
        is_nominal = word.relation in ("nsubj", "obj", "nmod", "obl") and not word.dependent("cop")
        return "NP" if is_nominal or word.dependent("det") else "ADJP"
    if word.tag in ADVERBS:
        return "NP" if word.dependent("case") and word.form in ("here", "there", "now", "then") else "ADVP"
    if word.tag in ("IN", "TO", "RP"):
        return "PP" if word.relation in ("obl", "nmod") else "ADVP"
    return "INTJ" if word.tag == "UH" else "NP"


def opening_wh_word(word: Word) -> Word | None:
    """The wh-word that starts this dependent, if one does: "which", "in which", "how many", "whose car"."""
    if is_clause(word) or word.relation in ("mark", "cc", "conj", "parataxis", "discourse", "reparandum"):
        return None
    while word.tag not in _WH_TAGS:
        inner = [dependent for dependent in word.left if dependent.relation != "case"]
        if not inner:
            return None
        word = inner[-1]
    return None if any(dependent.subtype == "relcl" for dependent in word.right) else word


def is_nominal(word: Word) -> bool:
    return word.tag in NOUNS or category_of(word) == "NP"
