"""S, SBAR and the other clauses."""

from itertools import takewhile

from iparse_cli.conversion.penn import VERBS, words
from iparse_cli.conversion.to_brackets.phrases import project_phrase
from iparse_cli.conversion.to_brackets.projection import Projection, is_a
from iparse_cli.conversion.to_brackets.traits import (
    SUBJECTS,
    Level,
    conjunct_level,
    has_late_subject,
    highest_verb,
    is_auxiliary,
    is_sibling_clause,
    opens_clause,
)
from iparse_cli.conversion.to_brackets.verb_phrases import project_verb_phrases
from iparse_cli.conversion.to_brackets.words import Word

_PREPOSITIONS = words("of in for by on about with without from after before at into through to as like upon")


def project_clause(projection: Projection) -> None:
    word = projection.word
    copulas = list(filter(is_a("cop"), word.left))
    if not (copulas and any(d.subtype == "outer" for d in word.left)):
        _project_one_clause(projection)
        return
    # In "the trouble is that it leaks", one word heads both clauses.
    inside = word.left.index(copulas[-1])
    projection.left, outside = word.left[:inside], word.left[inside:]
    _project_one_clause(projection)
    projection.left += outside
    for verb in filter(is_auxiliary, outside):
        projection.take_left_through(verb)
        projection.close("VP")
    projection.take_all()
    projection.close("S")


def _project_one_clause(projection: Projection) -> None:
    word = projection.word
    subject = next(filter(is_a(*SUBJECTS), projection.left), None)
    if word.tag not in VERBS:
        project_phrase(projection)
    project_verb_phrases(projection, subject)
    is_reduced_relative = word.relation == "acl" and word.tag in ("VBN", "VBG") and not word.dependent("mark")
    if conjunct_level(word) == Level.VERB_PHRASE or (is_reduced_relative and not projection.left):
        return

    is_inverted = subject is not None and any(map(is_auxiliary, projection.left))
    inner = set(takewhile(lambda d: not opens_clause(d), projection.left))
    projection.take_left(lambda d: d in inner and projection.is_own(d))
    projection.take_right_while(lambda d: not is_sibling_clause(d))
    projection.close("SQ" if is_inverted else "SINV" if has_late_subject(word) else "S")
    if openers := list(filter(opens_clause, projection.left)):
        _subordinate(projection, openers[-1], has_subject=subject is not None)
    if projection.take_right(bool):
        _join_siblings(projection)


def _subordinate(projection: Projection, opener: Word, has_subject: bool) -> None:
    word = projection.word
    is_question = opener.relation != "mark" and (projection.label == "SQ" or word.relation in ("root", "parataxis"))
    if is_question:
        projection.phrases[-1] = projection.phrases[-1]._replace(label="SQ")
    if projection.take_right_while(lambda d: conjunct_level(d) == Level.SENTENCE):
        projection.close(projection.label)
    projection.take_left(projection.is_own)
    is_gerund = opener.form in _PREPOSITIONS and not has_subject and highest_verb(word).tag == "VBG"
    projection.close("PP" if is_gerund else "SBARQ" if is_question else "SBAR")


def _join_siblings(projection: Projection) -> None:
    word, first_clause = projection.word, projection.phrases[-1]
    # In "But A and B", the opening conjunction stands outside A.
    if len(word.left) > 1 and word.left[-1].relation == "cc" and first_clause.start == word.left[-1].start:
        projection.phrases[-1] = first_clause._replace(start=word.left[-2].start)
    projection.close(first_clause.label if first_clause.label in ("SBAR", "PP") else "S")
