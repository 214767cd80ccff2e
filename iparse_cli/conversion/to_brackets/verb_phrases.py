"""One VP for the verb or copula, and one more for each auxiliary."""

from functools import partial

from iparse_cli.conversion.penn import FINITE_VERBS, VERBS
from iparse_cli.conversion.to_brackets.projection import Projection, is_a
from iparse_cli.conversion.to_brackets.traits import (
    SUBJECTS,
    Level,
    conjunct_level,
    has_late_subject,
    highest_verb,
    is_auxiliary,
    is_sibling_clause,
)
from iparse_cli.conversion.to_brackets.words import Word


def project_verb_phrases(projection: Projection, subject: Word | None) -> None:
    """An auxiliary before the subject, as in a question, gets none."""
    word = projection.word
    verbs = [d for d in projection.left if is_auxiliary(d) and (subject is None or d.position > subject.position)]
    if word.tag in VERBS:
        if verbs and word.tag == "VBN" and word.left[0].relation == "advmod" and word.left[0].form.endswith("ly"):
            projection.take_left_through(word.left[0])
        verbs.insert(0, word)
    elif not verbs:
        projection.take_right_while(is_a("cop", "nsubj", "aux"))
    for verb in verbs:
        projection.take_left_through(verb)
        projection.take_right_while(_is_inside)
        projection.close("VP")
        if projection.take_right_while(partial(_is_conjoined_with, verb, verb is verbs[-1])):
            if verb is word and _are_bare_verbs(word):
                projection.phrases.pop()
            projection.take_right_while(_is_inside)
            projection.close("VP")
    if verbs and conjunct_level(word) == Level.VERB_PHRASE and word.head and _are_bare_verbs(word.head):
        projection.phrases.pop()


def _is_inside(word: Word) -> bool:
    is_late_subject = word.relation in SUBJECTS and word.head is not None and has_late_subject(word.head)
    return not (is_sibling_clause(word) or word.relation == "dep" or is_late_subject)


def _is_conjoined_with(verb: Word, is_highest: bool, conjunct: Word) -> bool:
    """In "will eat and sleep" the conjunct is beside "eat"; in "will eat and has slept", beside "will"."""
    if conjunct_level(conjunct) != Level.VERB_PHRASE:
        return False
    tag = highest_verb(conjunct).tag
    return is_highest or (tag == verb.tag and tag not in FINITE_VERBS) or (tag, verb.tag) == ("VB", "VBP")


def _are_bare_verbs(first: Word) -> bool:
    """As in "read and wrote letters", where no verb has anything of its own."""
    if first.tag not in VERBS or not first.right or first.right[0].relation != "conj":
        return False
    conjuncts = filter(is_a("conj"), first.right)
    return all(other.tag == first.tag and all(map(is_a("cc"), other.left + other.right)) for other in conjuncts)
