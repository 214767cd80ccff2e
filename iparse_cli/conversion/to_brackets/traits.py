"""What kind of phrase a word will head."""

from enum import Enum, auto

from iparse_cli.conversion.penn import ADJECTIVES, ADVERBS, VERBS, words
from iparse_cli.conversion.to_brackets.words import Word

SUBJECTS = ("nsubj", "csubj", "expl")
POSTMODIFIERS = words("nmod acl appos amod advmod nummod list dep")

_WH_TAGS = words("WDT WP WP$ WRB")
_ROLES_OF_LONE_VERBS = words("amod aux cop case mark fixed compound flat cc")
_NEVER_FRONTED = words("mark cc conj parataxis discourse reparandum aux cop")


class Level(Enum):
    VERB_PHRASE = auto()
    SENTENCE = auto()
    SUBORDINATE = auto()


def is_clause(word: Word) -> bool:
    if word.tag not in VERBS:
        return word.dependent("cop", "nsubj", "csubj", "aux") is not None
    first_conjunct = word.head if word.relation == "conj" and word.head else word
    return word.relation not in _ROLES_OF_LONE_VERBS and first_conjunct.relation != "amod"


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
    if is_clause(word) or word.relation in _NEVER_FRONTED:
        return None
    while word.tag not in _WH_TAGS:
        inner = [dependent for dependent in word.left if dependent.relation != "case"]
        if not inner:
            return None
        word = inner[-1]
    return None if any(dependent.subtype == "relcl" for dependent in word.right) else word


def opens_clause(dependent: Word) -> bool:
    return dependent.tag != "TO" if dependent.relation == "mark" else opening_wh_word(dependent) is not None


def conjunct_level(word: Word) -> Level | None:
    """How much of a clause a later conjunct repeats, if the word heads one."""
    if word.relation != "conj" or not is_clause(word):
        return None
    if any(map(opens_clause, word.left)):
        return Level.SUBORDINATE
    shares_subject = word.head is not None and is_clause(word.head) and not word.dependent(*SUBJECTS)
    return Level.VERB_PHRASE if shares_subject else Level.SENTENCE


def is_auxiliary(word: Word) -> bool:
    """In Penn style, the copula and "to" head a VP just as auxiliaries do."""
    return word.relation in ("aux", "cop") or (word.tag == "TO" and word.relation == "mark")


def highest_verb(word: Word) -> Word:
    return next(filter(is_auxiliary, word.left[::-1]), word)


def is_sibling_clause(word: Word) -> bool:
    stands_beside = word.relation == "parataxis" and not word.is_bracketed and not is_filler(word)
    return (stands_beside or word.relation == "conj") and is_clause(word)


def is_filler(word: Word) -> bool:
    """As in "you know" and "I mean"."""
    return word.relation == "parataxis" and word.form in ("know", "mean") and word.end - word.start == 2


def has_late_subject(verb: Word) -> bool:
    """As in "..., said Ann"."""
    subject = verb.dependent(*SUBJECTS)
    return verb.tag in VERBS and subject is not None and subject.position > verb.position
