"""Noun, adjective, adverb and prepositional phrases."""

from itertools import takewhile

from iparse_cli.conversion.penn import NEGATIONS, NOUNS, words
from iparse_cli.conversion.to_brackets.leaves import stays_a_leaf
from iparse_cli.conversion.to_brackets.projection import Projection, Test, is_a, is_not_a
from iparse_cli.conversion.to_brackets.traits import POSTMODIFIERS, category_of, is_clause
from iparse_cli.conversion.to_brackets.words import Word
from iparse_cli.data.tree import Phrase

_PREMODIFIERS = words("det amod compound nummod nmod flat goeswith fixed")
_NAME_PARTS = words("flat goeswith fixed compound")
_PREPOSITIONS_OF_ADJUNCTS = words("in at on during after because since")
# "According to" is two phrases in Penn style, one inside the other.
_SPLIT_PREPOSITIONS = words("according due prior out")


def project_phrase(projection: Projection) -> None:
    """Up to, but not into, any clause that the word is the predicate of."""
    category, is_predicate = category_of(projection.word), is_clause(projection.word)
    if category == "NP":
        _project_noun(projection, is_predicate)
    else:
        _project_modifier(projection, category, is_predicate)
    if not is_predicate and projection.take_right_while(
        lambda d: d.is_bracketed and d.relation in ("parataxis", "dep")
    ):
        if len(projection.phrases) > 1 or projection.label != "NP":
            projection.close(projection.phrases.pop().label)
        else:
            projection.close("NP")

    prepositions = list(filter(is_a("case"), projection.left))
    is_coordinated = _coordinate(projection, lambda conjunct: not (prepositions and conjunct.dependent("case")))
    if is_coordinated and category == "NP" and projection.take_right_while(is_a("nmod", "acl", "appos")):
        projection.close("NP")
    for preposition in prepositions:
        projection.take_left_through(preposition)
        if preposition.form in _SPLIT_PREPOSITIONS and len(preposition.right) == 1:
            projection.phrases.append(Phrase("PP", preposition.right[0].start, projection.end))
        if not is_predicate:
            projection.take_left_while(is_a("advmod"))
        projection.close("ADJP" if preposition.form == "due" else "PP")
    _coordinate(projection, bool)


def _project_noun(projection: Projection, is_predicate: bool) -> None:
    word = projection.word
    if word.relation == "nummod" or _is_modified_number(word):
        projection.take_left_while(is_a("advmod", "compound", "nummod", "det"))
        projection.take_right_while(lambda d: d.relation in ("conj", "nmod", "compound") and d.tag == "CD")
        projection.close("QP")
        if word.relation == "nummod":
            return
    # Beside a predicate, an adverb belongs to the clause.
    adverbs = set() if is_predicate else {"advmod"}
    inner = set(takewhile(is_not_a("case", "cop", "nsubj", "cc", "mark"), projection.left))
    projection.take_left(lambda d: d in inner and (d.relation in _PREMODIFIERS or d.relation in adverbs))
    projection.take_right_while(lambda d: d.relation in _NAME_PARTS or (stays_a_leaf(d) and d.relation != "cc"))
    projection.close("NP")

    if following := projection.take_right_while(lambda d: _follows_noun(d, is_predicate)):
        if len(following) == 1 and _is_complement(following[0]):
            projection.phrases.pop()
        projection.close("NP")
    if projection.take_right(lambda d: d.tag == "POS"):
        projection.close("NP")


def _is_modified_number(word: Word) -> bool:
    return word.tag == "CD" and any(d.relation in ("advmod", "compound") and d.tag not in NOUNS for d in word.left[:1])


def _follows_noun(word: Word, is_predicate: bool) -> bool:
    if word.relation == "advmod" or (word.relation == "advcl" and word.subtype == "relcl"):
        return not is_predicate
    return word.relation in POSTMODIFIERS


def _is_complement(word: Word) -> bool:
    """As in "the decision to leave" and "the fact that ...", which Penn style keeps inside the one NP."""
    is_marked = any(d.relation == "mark" and d.form in ("to", "that") for d in word.left[-1:])
    return word.relation == "acl" and word.subtype != "relcl" and is_marked


def _project_modifier(projection: Projection, category: str, is_predicate: bool) -> None:
    if is_predicate:
        projection.take_left_while(lambda d: _opens_adjective(d, projection.word))
        projection.take_right_while(_completes_adjective)
    else:
        projection.take_left_while(is_not_a("case", "cc", "mark"))
        projection.take_right_while(lambda d: d.relation not in ("conj", "parataxis") or stays_a_leaf(d))
    projection.close(category)


def _opens_adjective(word: Word, adjective: Word) -> bool:
    if word.relation != "advmod":
        return word.relation in ("compound", "obl", "det", "amod", "nummod")
    return stays_a_leaf(word) and word.form not in NEGATIONS if word.is_bare else word is adjective.left[0]


def _completes_adjective(word: Word) -> bool:
    if word.relation == "obl":
        preposition = word.dependent("case")
        return preposition is not None and preposition.form not in _PREPOSITIONS_OF_ADJUNCTS
    if word.relation == "advcl":
        marker = word.dependent("mark")
        return marker is not None and marker.form in ("than", "as", "of", "to", "about", "that")
    if word.relation == "conj":
        return stays_a_leaf(word)
    return word.relation in ("xcomp", "ccomp", "fixed", "flat", "obj") or word.form == "enough"


def _coordinate(projection: Projection, belongs: Test) -> bool:
    conjuncts = projection.take_right_while(lambda d: d.relation == "conj" and not is_clause(d) and belongs(d))
    if conjuncts:
        projection.take_left_while(lambda d: d.subtype == "preconj")
        kinds = {"PP" if conjunct.dependent("case") else category_of(conjunct) for conjunct in conjuncts}
        projection.close(projection.label if kinds == {projection.label} else "UCP")
    return bool(conjuncts)
