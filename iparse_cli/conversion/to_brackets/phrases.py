"""Noun, adjective, adverb and prepositional phrases."""

from iparse_cli.conversion.penn import ADJECTIVES, NOUNS, words
from iparse_cli.conversion.to_brackets.projection import Projection, Test
from iparse_cli.conversion.to_brackets.traits import category_of, is_clause
from iparse_cli.conversion.to_brackets.words import Word
from iparse_cli.treebank.tree import Phrase

_PREMODIFIERS = words("det amod compound nummod nmod flat goeswith fixed")
_POSTMODIFIERS = words("nmod acl appos amod advmod nummod list dep")
_NAME_PARTS = words("flat goeswith fixed compound")
_DEGREE_WORDS = words("very so too more most less least as quite pretty rather how much somewhat super that way far")
_SENTENCE_ADVERBS = words("actually probably usually generally currently obviously certainly only definitely clearly")
_LEAVES = words("det case mark aux cop flat goeswith fixed cc")


def project_phrase(projection: Projection) -> None:
    """Up to, but not into, any clause that the word is the predicate of."""
    word = projection.word
    category = category_of(word)
    is_predicate = is_clause(word)
    if category == "NP":
        _project_noun(projection, is_predicate)
    else:
        _project_modifier(projection, category, is_predicate)
    if not is_predicate:
        projection.take_right_while(
            lambda dependent: dependent.relation in ("parataxis", "dep") and dependent.is_bracketed
        )
        _stretch(projection)
    has_own_case = any(dependent.relation == "case" for dependent in projection.left)
    _coordinate(projection, lambda conjunct: not (has_own_case and conjunct.dependent("case")), category)
    while preposition := next((dependent for dependent in projection.left if dependent.relation == "case"), None):
        projection.take_left(lambda dependent: dependent is preposition)
        if _is_split(preposition):
            projection.phrases.append(Phrase("PP", preposition.end - 1, projection.end))
        if not is_predicate:
            projection.take_left_while(lambda dependent: dependent.relation == "advmod")
        projection.close("ADJP" if preposition.form == "due" else "PP")
    _coordinate(projection, bool, "PP")


def stays_a_leaf(word: Word) -> bool:
    """Whether Penn style gives this word no phrase of its own."""
    head = word.head
    if head is None or word.is_bracketed:
        return False
    if word.relation in _LEAVES:
        return not (word.relation == "cc" and word.right)
    if word.relation == "conj":
        return is_flat_conjunct(word)
    if word.subtype == "prt":
        return False
    precedes = word.position < head.position
    if word.relation == "compound" or word.subtype == "desc":
        return not word.dependent("nmod", "obl", "acl", "obj")
    if word.relation == "amod" and precedes:
        return word.is_bare
    if word.relation == "nummod":
        return word.is_bare
    if word.subtype == "poss":
        return word.is_bare
    if word.relation == "advmod" and word.is_bare:
        return _is_bare_adverb(word, head, precedes)
    return word.subtype == "unmarked" and word.is_bare and head.tag == "CD" and word.relation == "nmod"


def is_flat_conjunct(word: Word) -> bool:
    """Single words are coordinated without phrases of their own: "salt and pepper"."""
    head = word.head
    if head is None or is_clause(word) or word.position < head.position:
        return False
    conjuncts = [dependent for dependent in head.right if dependent.relation == "conj"]
    are_single = all(
        dependent.relation == "cc" for conjunct in conjuncts for dependent in conjunct.left + conjunct.right
    )
    has_postmodifier = any(d.relation in _POSTMODIFIERS and d.position < conjuncts[0].position for d in head.right)
    is_pronoun = any(conjunct.tag == "PRP" for conjunct in (head, *conjuncts))
    return are_single and not has_postmodifier and not is_pronoun and not head.dependent("flat")


def _is_bare_adverb(word: Word, head: Word, precedes: bool) -> bool:
    if word.form in ("not", "n't", "nt") or (word.form == "so" and is_clause(head) and word is head.left[-1]):
        return True
    if not precedes:
        return not is_clause(head) and word.form in ("enough", "else", "too")
    if word.tag == "WRB" and is_clause(head) and head.tag not in ADJECTIVES:
        return False
    if is_clause(head):
        return head.tag in ADJECTIVES and word is head.left[0] and _is_degree(word.form)
    return not (word is head.left[-1] and head.dependent("case"))


def _is_degree(form: str) -> bool:
    return form in _DEGREE_WORDS or (form.endswith("ly") and form not in _SENTENCE_ADVERBS)


def _project_noun(projection: Projection, is_predicate: bool) -> None:
    word = projection.word
    if word.relation == "nummod" or (
        word.tag == "CD"
        and any(d.relation in ("advmod", "compound") for d in word.left[:1])
        and word.left[0].tag not in NOUNS
    ):
        projection.take_left_while(lambda d: d.relation in ("advmod", "compound", "nummod", "det"))
        projection.take_right_while(lambda d: d.relation in ("conj", "nmod", "compound") and d.tag == "CD")
        projection.close("QP")
        if word.relation == "nummod":
            return
    outer = next(
        (at for at, d in enumerate(projection.left) if d.relation in ("case", "cop", "nsubj", "cc", "mark")), None
    )
    inner = projection.left[:outer]
    projection.take_left(
        lambda d: d in inner and (d.relation in _PREMODIFIERS or (d.relation == "advmod" and not is_predicate))
    )
    projection.take_right_while(lambda d: d.relation in _NAME_PARTS or (stays_a_leaf(d) and d.relation != "cc"))
    possessive = projection.take_right(lambda d: d.tag == "POS" and d is projection.right[0])
    projection.close("NP")
    if not possessive and projection.take_right_while(lambda d: _follows_noun(d, is_predicate)):
        complements = [d for d in word.right if d.end <= projection.end and d.relation in _POSTMODIFIERS]
        if len(complements) == 1 and complements[0].relation == "acl" and _is_complement(complements[0]):
            projection.phrases.pop()
        projection.close("NP")
    if projection.take_right(lambda d: d.tag == "POS"):
        projection.close("NP")


def _follows_noun(word: Word, is_predicate: bool) -> bool:
    if word.relation == "advmod":
        return not is_predicate
    return word.relation in _POSTMODIFIERS or (
        word.relation == "advcl" and word.subtype == "relcl" and not is_predicate
    )


def _is_complement(clause: Word) -> bool:
    """ "The decision to leave" and "the fact that ...", which Penn style keeps inside the one NP."""
    marker = clause.left[-1] if clause.left else None
    return (
        clause.subtype != "relcl" and marker is not None and marker.relation == "mark" and marker.form in ("to", "that")
    )


def _project_modifier(projection: Projection, category: str, is_predicate: bool) -> None:
    word = projection.word
    if is_predicate:
        projection.take_left_while(
            lambda d: (
                d.relation in ("compound", "obl", "det", "amod", "nummod")
                or (
                    d.relation == "advmod"
                    and ((stays_a_leaf(d) and d.form not in ("not", "n't")) or (not d.is_bare and d is word.left[0]))
                )
            )
        )
        projection.take_right_while(lambda d: _completes_adjective(d) or (d.relation == "conj" and is_flat_conjunct(d)))
    else:
        projection.take_left_while(lambda d: d.relation not in ("case", "cc", "mark"))
        projection.take_right_while(lambda d: d.relation not in ("conj", "parataxis") or stays_a_leaf(d))
    projection.close(category)


def _completes_adjective(word: Word) -> bool:
    if word.relation == "obl":
        preposition = word.dependent("case")
        return preposition is not None and preposition.form not in (
            "in",
            "at",
            "on",
            "during",
            "after",
            "because",
            "since",
        )
    if word.relation == "advcl":
        marker = word.dependent("mark")
        return marker is not None and marker.form in ("than", "as", "of", "to", "about", "that")
    return word.relation in ("xcomp", "ccomp", "fixed", "flat", "obj") or word.form == "enough"


def _coordinate(projection: Projection, belongs: Test, category: str) -> None:
    conjuncts = projection.take_right_while(lambda d: d.relation == "conj" and not is_clause(d) and belongs(d))
    if conjuncts:
        projection.take_left_while(lambda d: d.subtype == "preconj")
        kinds = {"PP" if conjunct.dependent("case") else category_of(conjunct) for conjunct in conjuncts}
        projection.close(projection.label if kinds == {projection.label} else "UCP")
        if category == "NP" and projection.take_right_while(lambda d: d.relation in ("nmod", "acl", "appos")):
            projection.close("NP")


def _stretch(projection: Projection) -> None:
    """Let the last phrase reach as far as the projection now does."""
    label, start, end = projection.phrases[-1]
    if (start, end) != (projection.start, projection.end):
        if len(projection.phrases) > 1 or label != "NP":
            projection.phrases.pop()
        projection.close(label)


def _is_split(preposition: Word) -> bool:
    """ "According to", "due to": two prepositional phrases in Penn style, one inside the other."""
    return preposition.form in ("according", "due", "prior", "out") and len(preposition.right) == 1
