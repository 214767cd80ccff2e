"""Which words get no phrase of their own. Penn style is flat: "the old brick wall" is one NP."""

from iparse_cli.conversion.penn import ADJECTIVES, NEGATIONS, words
from iparse_cli.conversion.to_brackets.traits import POSTMODIFIERS, is_clause
from iparse_cli.conversion.to_brackets.words import Word

_ALWAYS_LEAVES = words("det case mark aux cop flat goeswith fixed")
_DEGREE_WORDS = words("very so too more most less least as quite pretty rather how much somewhat super that way far")
_SENTENCE_ADVERBS = words("actually probably usually generally currently obviously certainly only definitely clearly")


def stays_a_leaf(word: Word) -> bool:
    head, relation = word.head, word.relation
    if head is None or word.is_bracketed or word.subtype == "prt":
        return False
    if relation in _ALWAYS_LEAVES or (relation == "cc" and not word.right):
        return True
    if relation == "conj":
        return _is_flat_conjunct(word, head)
    if relation == "compound" or word.subtype == "desc":
        return not word.dependent("nmod", "obl", "acl", "obj")
    if not word.is_bare:
        return False
    if relation == "advmod":
        return _is_bare_adverb(word, head)
    is_part_of_date = relation == "nmod" and word.subtype == "unmarked" and head.tag == "CD"
    is_prenominal = word.subtype == "poss" or (relation == "amod" and word.position < head.position)
    return relation == "nummod" or is_prenominal or is_part_of_date


def _is_flat_conjunct(word: Word, head: Word) -> bool:
    """Single words are coordinated as they are: "salt and pepper"."""
    if is_clause(word) or word.position < head.position or head.dependent("flat"):
        return False
    conjuncts = [d for d in head.right if d.relation == "conj"]
    are_single = all(d.relation == "cc" for conjunct in conjuncts for d in conjunct.left + conjunct.right)
    has_postmodifier = any(d.relation in POSTMODIFIERS and d.position < conjuncts[0].position for d in head.right)
    return are_single and not has_postmodifier and all(conjunct.tag != "PRP" for conjunct in (head, *conjuncts))


def _is_bare_adverb(word: Word, head: Word) -> bool:
    if word.form in NEGATIONS:
        return True
    if word.position > head.position:
        return not is_clause(head) and word.form in ("enough", "else", "too")
    if not is_clause(head):
        return not (word is head.left[-1] and head.dependent("case"))
    is_degree = word.form in _DEGREE_WORDS or (word.form.endswith("ly") and word.form not in _SENTENCE_ADVERBS)
    return (word.form == "so" and word is head.left[-1]) or (
        is_degree and head.tag in ADJECTIVES and word is head.left[0]
    )
