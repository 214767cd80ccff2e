"""A dependency tree's words, as the projection rules look at them."""

from iparse_cli.conversion.penn import UPOS_OF_TAG, words
from iparse_cli.data.dependencies import dependents_of, lifted, top_down
from iparse_cli.data.escapes import plain_spelling
from iparse_cli.data.sentence import Sentence

_TAG_OF_UPOS = {
    **{"ADJ": "JJ", "ADP": "IN", "ADV": "RB", "AUX": "VBZ", "CCONJ": "CC", "DET": "DT", "INTJ": "UH", "NOUN": "NN"},
    **{
        "NUM": "CD",
        "PART": "RB",
        "PRON": "PRP",
        "PROPN": "NNP",
        "PUNCT": ".",
        "SCONJ": "IN",
        "SYM": "SYM",
        "VERB": "VB",
    },
}
_TAG_OF_WORD = {
    (upos, word): tag
    for tag, upos, listing in [
        ("TO", "PART", "to na ta"),
        ("POS", "PART", "'s ' s"),
        ("WP", "PRON", "who whom what whoever whatever"),
        ("WP$", "PRON", "whose"),
        ("WDT", "PRON", "which"),
        ("WDT", "DET", "which what whatever"),
        ("WRB", "ADV", "how when where why whenever wherever"),
        ("PRP$", "PRON", "my your its our their"),
        ("-LRB-", "PUNCT", "( [ {"),
        ("-RRB-", "PUNCT", ") ] }"),
        ("HYPH", "PUNCT", "-"),
        (",", "PUNCT", ","),
        (":", "PUNCT", ": ; — – -- ..."),
        ("$", "SYM", "$ £ €"),
        ("NN", "SYM", "%"),
        ("VBN", "AUX", "been"),
        ("VBG", "AUX", "being having"),
        ("VB", "AUX", "be"),
    ]
    for word in words(listing)
}


class Word:
    """``start`` and ``end`` bound its subtree; ``left`` and ``right`` hold its dependents, nearest first."""

    __slots__ = (
        "end",
        "form",
        "head",
        "is_bracketed",
        "is_quoted",
        "left",
        "position",
        "relation",
        "right",
        "start",
        "subtype",
        "tag",
    )

    def __init__(self, position: int, form: str, relation: str, tag: str) -> None:
        self.position = self.start = position
        self.end = position + 1
        self.form = form
        self.relation, _, self.subtype = relation.partition(":")
        self.tag = tag
        self.is_bracketed = self.is_quoted = False
        self.head: Word | None = None
        self.left: list[Word] = []
        self.right: list[Word] = []

    def dependent(self, *relations: str) -> Word | None:
        for word in (*self.left, *self.right):
            if word.relation in relations:
                return word
        return None

    @property
    def is_bare(self) -> bool:
        return self.end - self.start == 1


def linked_words(sentence: Sentence) -> list[Word]:
    """The words, each before its dependents, with crossing arcs lifted so that every subtree is a span.

    Punctuation is left out, but for brackets: a mark falls to the smallest phrase that surrounds it.
    """
    heads, relations = sentence.arcs or ([], [])
    forms = [plain_spelling(word).lower() for word in sentence.words]
    _, upos, tags, feats = sentence.columns.filled(len(forms))
    if not all(map(UPOS_OF_TAG.__contains__, tags)):
        tags = list(map(_guess_tag, forms, upos, feats, relations, strict=True))
    found = list(map(Word, range(len(forms)), forms, relations, tags, strict=True))
    heads = lifted(heads)
    dependents = dependents_of(heads)
    order = [
        found[number - 1]
        for number in top_down(dependents)[1:]
        if found[number - 1].relation != "punct" or dependents[number] or not heads[number - 1]
    ]
    for word in reversed(order):
        word.left.sort(key=lambda dependent: -dependent.position)
        word.right.sort(key=lambda dependent: dependent.position)
        word.start = word.left[-1].start if word.left else word.start
        word.end = word.right[-1].end if word.right else word.end
        if heads[word.position]:
            word.head = head = found[heads[word.position] - 1]
            (head.left if word.position < head.position else head.right).append(word)
            _take_in_brackets(word, found, heads)
    return order


def _take_in_brackets(word: Word, found: list[Word], heads: list[int]) -> None:
    before, after = word.start - 1, word.end
    word.is_quoted = before >= 0 and (found[before].tag in ("``", ",", ":") or found[before].form == '"')
    while after < len(found) and found[after].tag in (".", "''") and heads[after] == word.position + 1:
        after += 1
    is_enclosed = before >= 0 and after < len(found) and (found[before].tag, found[after].tag) == ("-LRB-", "-RRB-")
    if is_enclosed and heads[before] == heads[after] == word.position + 1:
        word.start, word.end, word.is_bracketed = before, after + 1, True


def _guess_tag(form: str, upos: str, feats: str, relation: str) -> str:
    """A Penn tag that is near enough for the rules, where XPOS is missing or from another tag set."""
    if upos == "VERB":
        is_gerund = "VerbForm=Ger" in feats or form.endswith("ing")
        return "VBG" if is_gerund else "VBZ" if "VerbForm=Fin" in feats else "VBN" if relation == "acl" else "VB"
    if upos == "PRON" and relation == "nmod:poss" and form != "whose":
        return "PRP$"
    return _TAG_OF_WORD.get((upos, form)) or _TAG_OF_UPOS.get(upos, "NN")
