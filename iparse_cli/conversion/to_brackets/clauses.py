"""Verb phrases and clauses."""

from iparse_cli.conversion.penn import FINITE_VERBS, VERBS, words
from iparse_cli.conversion.to_brackets.phrases import project_phrase
from iparse_cli.conversion.to_brackets.projection import Projection
from iparse_cli.conversion.to_brackets.traits import SUBJECTS, is_clause, opening_wh_word
from iparse_cli.conversion.to_brackets.words import Word
from iparse_cli.treebank.tree import Phrase

_PREPOSITIONS_BEFORE_GERUNDS = words(
    "of in for by on about with without from after before at into through to as like upon"
)

VERB_PHRASE, SENTENCE, SUBORDINATE = range(3)


def project_clause(projection: Projection) -> None:
    word = projection.word
    copula = next((d for d in word.left[::-1] if d.relation == "cop"), None)
    if not any(d.subtype == "outer" for d in word.left):
        copula = None
    if copula is None:
        _project_one_clause(projection)
        return
    # In "the trouble is that it leaks", one word heads both clauses.
    inside = word.left.index(copula)
    projection.left, outside = word.left[:inside], word.left[inside:]
    _project_one_clause(projection)
    projection.left += outside
    for verb in (d for d in outside if d.relation in ("cop", "aux")):
        projection.take_left(lambda d, verb=verb: d is verb)
        projection.close("VP")
    projection.take_all()
    projection.close("S")


def _project_one_clause(projection: Projection) -> None:
    word = projection.word
    subject = next((d for d in projection.left if d.relation in SUBJECTS), None)
    if word.tag not in VERBS:
        project_phrase(projection)
    is_inverted = _project_verb_phrases(projection, subject)
    if word.relation == "conj" and conjunct_level(word) == VERB_PHRASE:
        return
    if (
        word.relation == "acl"
        and projection.label == "VP"
        and not projection.left
        and word.tag in ("VBN", "VBG")
        and not word.dependent("mark")
    ):
        return  # A reduced relative.

    # The clause reaches from its subject up to the word that subordinates it.
    openers = [d for d in projection.left if _opens_clause(d, word)]
    inner = projection.left[: projection.left.index(openers[0])] if openers else projection.left
    is_conjunct = word.relation == "conj"
    projection.take_left(lambda d: d in inner and not (is_conjunct and d.relation == "cc"))
    projection.take_right_while(lambda d: not _is_sibling_clause(d))
    label = "SQ" if is_inverted else "SINV" if subject is None and _has_quoted_subject(word) else "S"
    projection.close(label)
    if openers:
        if projection.take_right_while(lambda d: d.relation == "conj" and conjunct_level(d) == SENTENCE):
            projection.close("S")
        opener = openers[-1]
        projection.take_left(lambda d: d is opener)
        is_gerund = opener.form in _PREPOSITIONS_BEFORE_GERUNDS and subject is None and _highest_verb(word).tag == "VBG"
        is_question = opener.relation != "mark" and (is_inverted or word.relation in ("root", "parataxis"))
        if is_question:
            projection.phrases[-1] = projection.phrases[-1]._replace(label="SQ")
        projection.take_left(lambda d: not (is_conjunct and d.relation == "cc"))
        projection.close("PP" if is_gerund else "SBARQ" if is_question else "SBAR")
    if projection.take_right(bool):
        projection.close(projection.label if projection.label in ("SBAR", "PP") else "S")
        _release_conjunction(projection)


def conjunct_level(conjunct: Word) -> int:
    """How much of a clause a later conjunct repeats."""
    if any(_opens_clause(d, conjunct) for d in conjunct.left):
        return SUBORDINATE
    if conjunct.dependent("nsubj", "csubj", "expl"):
        return SENTENCE
    head = conjunct.head
    return VERB_PHRASE if head and is_clause(head) else SENTENCE


def _project_verb_phrases(projection: Projection, subject: Word | None) -> bool:
    """One VP for the verb or copula, and one for each auxiliary. Says whether one precedes the subject."""
    word = projection.word
    verbs = [d for d in projection.left if d.relation in ("aux", "cop") or (d.tag == "TO" and d.relation == "mark")]
    fronted = [verb for verb in verbs if subject and verb.position < subject.position]
    verbs = verbs[: len(verbs) - len(fronted)]
    if word.tag in VERBS:
        if verbs:
            projection.take_left_while(
                lambda d: (
                    d.relation in ("compound", "advmod")
                    and d.form.endswith("ly")
                    and word.tag == "VBN"
                    and d is word.left[0]
                )
            )
        verbs.insert(0, word)
    elif not verbs:
        projection.take_right_while(lambda d: d.relation in ("cop", "nsubj", "aux"))
        return bool(fronted)
    for level, verb in enumerate(verbs):
        projection.take_left(lambda d, verb=verb: d is verb)
        if level == 0:
            projection.take_right_while(lambda d: not _is_sibling_clause(d) and not _closes_sentence(d))
        projection.close("VP")
        is_top = level == len(verbs) - 1
        if projection.take_right_while(lambda d, verb=verb, is_top=is_top: _joins_at(d, verb, is_top)):
            if _are_bare_verbs(word) and level == 0:
                projection.phrases.pop()
            projection.take_right_while(lambda d: not _is_sibling_clause(d) and not _closes_sentence(d))
            projection.close("VP")
    if word.relation == "conj" and conjunct_level(word) == VERB_PHRASE and _are_bare_verbs(word.head):
        projection.phrases.pop()
    return bool(fronted)


def _joins_at(conjunct: Word, verb: Word, is_top: bool) -> bool:
    """Whether a conjunct is a verb phrase beside the one that ``verb`` heads."""
    if conjunct.relation != "conj" or not is_clause(conjunct) or conjunct_level(conjunct) != VERB_PHRASE:
        return False
    own = _highest_verb(conjunct)
    return is_top or (own.tag == verb.tag and own.tag not in FINITE_VERBS) or (own.tag == "VB" and verb.tag == "VBP")


def _are_bare_verbs(first: Word | None) -> bool:
    """ "Read and wrote letters", where the first verb has nothing of its own."""
    if first is None or first.tag not in VERBS or not first.right or first.right[0].relation != "conj":
        return False
    conjuncts = [d for d in first.right if d.relation == "conj"]
    return all(c.tag == first.tag and all(d.relation == "cc" for d in c.left + c.right) for c in conjuncts)


def _highest_verb(word: Word) -> Word:
    return next(
        (d for d in word.left[::-1] if d.relation in ("aux", "cop") or (d.tag == "TO" and d.relation == "mark")), word
    )


def _opens_clause(dependent: Word, head: Word) -> bool:
    if dependent.relation == "mark":
        return dependent.tag != "TO"
    return dependent.relation not in ("aux", "cop") and opening_wh_word(dependent) is not None


def _is_sibling_clause(word: Word) -> bool:
    if word.relation == "parataxis":
        return is_clause(word) and not word.is_bracketed and not is_filler(word)
    return word.relation == "conj" and is_clause(word)


def is_filler(word: Word) -> bool:
    return word.form in ("know", "mean") and word.end - word.start == 2


def _closes_sentence(word: Word) -> bool:
    return word.relation == "dep" or (
        word.relation in SUBJECTS and word.head is not None and _has_quoted_subject(word.head)
    )


def _has_quoted_subject(word: Word) -> bool:
    """ "..., said Ann"."""
    return (
        any(d.relation == "nsubj" for d in word.right)
        and not any(d.relation in SUBJECTS for d in word.left)
        and word.tag in VERBS
    )


def _release_conjunction(projection: Projection) -> None:
    """In "But A and B", the opening conjunction stands outside A."""
    word = projection.word
    first = word.left[-1] if word.left else None
    if first and first.relation == "cc" and word.relation != "conj" and len(word.left) > 1:
        label, start, end = projection.phrases[-2]
        if start == first.start:
            projection.phrases[-2] = Phrase(label, word.left[-2].start, end)
