"""Each word projects its own phrases; together they make the tree."""

from iparse_cli.conversion.penn import VERBS, words
from iparse_cli.conversion.to_brackets.clauses import project_clause
from iparse_cli.conversion.to_brackets.leaves import stays_a_leaf
from iparse_cli.conversion.to_brackets.phrases import project_phrase
from iparse_cli.conversion.to_brackets.projection import Projection
from iparse_cli.conversion.to_brackets.traits import is_clause, is_filler, opening_wh_word
from iparse_cli.conversion.to_brackets.words import Word, linked_words
from iparse_cli.data.escapes import escape, unescape
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.tree import Phrase, Tree, in_bracket_order
from iparse_cli.data.words import UNSET

# Verbs whose object Penn style treats as the subject of the infinitive that follows.
_RAISING_VERBS = words(
    "want wants wanted need needs expect expects expected allow allows allowed allowing enable enables enabled cause "
    "causes caused causing get gets got require requires required like help helps helped consider believe believed"
)


def to_brackets(sentence: Sentence) -> Tree:
    """The phrase structure of a sentence that has one dependency tree."""
    phrases: list[Phrase] = []
    for word in linked_words(sentence):
        own = _phrases_of(word)
        if word.head is None:
            # The outermost phrase takes in the punctuation around it.
            own[-1:] = [Phrase(own[-1].label, 0, len(sentence.words))]
        phrases += reversed(own)
    _, upos, xpos, _ = sentence.columns.filled(len(sentence.words))
    leaves = [escape(coarse if fine == UNSET else fine) or UNSET for coarse, fine in zip(upos, xpos, strict=True)]
    return Tree(list(map(unescape, sentence.words)), leaves, in_bracket_order(phrases))


def _phrases_of(word: Word) -> list[Phrase]:
    """Innermost first."""
    if stays_a_leaf(word):
        return []
    projection = Projection(word)
    if word.is_bracketed and word.relation == "dep" and word.tag == "CD":
        projection.take_all()  # A numbered citation is only its brackets.
    elif label := _flat_label(word):
        projection.take_all()
        projection.close(label)
    elif is_clause(word):
        project_clause(projection)
    else:
        project_phrase(projection)
        if projection.take_all():
            projection.close("FRAG" if word.head is None else projection.label)
    phrases = projection.phrases
    head = word.head
    if head and word.position < head.position and is_clause(head) and (wh_word := opening_wh_word(word)):
        phrases = [_as_wh(phrase) if phrase.start <= wh_word.position < phrase.end else phrase for phrase in phrases]
    if word.is_bracketed or is_filler(word):
        phrases.append(Phrase("PRN", word.start, word.end))
    if head and phrases:
        _add_outer_clause(word, head, phrases)
    return phrases


def _flat_label(word: Word) -> str | None:
    if word.subtype == "prt":
        return "PRT"
    if is_clause(word):
        return None
    if word.relation == "cc":
        return "CONJP"
    return "INTJ" if word.relation == "discourse" and word.tag != "RB" else None


def _as_wh(phrase: Phrase) -> Phrase:
    return phrase._replace(label="WH" + phrase.label) if phrase.label in ("NP", "PP", "ADVP", "ADJP") else phrase


def _add_outer_clause(word: Word, head: Word, phrases: list[Phrase]) -> None:
    """The brackets that stand for an unspoken complementiser or subject."""
    label, start, end = phrases[-1]
    if label == "S" and word.dependent("nsubj", "csubj", "expl"):
        is_reported = word.relation == "ccomp" and word.position > head.position and not word.is_quoted
        if is_reported or word.relation == "acl":
            phrases.append(Phrase("SBAR", start, end))
    if word.relation == "xcomp" and head.tag in VERBS and word in head.right[1:]:
        previous = head.right[head.right.index(word) - 1]
        if previous.relation == "obj" and label != "S":
            phrases.append(Phrase("S", previous.start, end))
        elif previous.relation == "obj" and (head.form in _RAISING_VERBS or not word.dependent("mark")):
            phrases[-1] = Phrase("S", previous.start, end)
