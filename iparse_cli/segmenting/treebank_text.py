"""A treebank put back together as the running text that it was made from."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from unicodedata import category

from iparse_cli.data.escapes import unescape
from iparse_cli.data.sentence import Sentence


class WrittenToken(NamedTuple):
    form: str
    words: list[str]
    has_space_after: bool


@dataclass
class GoldParagraph:
    text: str = ""
    tokens: dict[int, WrittenToken] = field(default_factory=dict)
    """By where they begin in the text."""
    sentence_starts: set[int] = field(default_factory=set)

    def add(self, sentence: list[WrittenToken]) -> None:
        self.sentence_starts.add(at := len(self.text))
        pieces = [token.form + " " * token.has_space_after for token in sentence]
        for token, piece in zip(sentence, pieces, strict=True):
            self.tokens[at] = token
            at += len(piece)
        self.text += "".join(pieces)


def written_tokens(sentence: Sentence) -> list[WrittenToken]:
    """Spaced as ``SpaceAfter`` says or, where that says nothing, as ``# text`` does."""
    if sentence.frame is None:
        return [WrittenToken(word, [word], True) for word in map(unescape, sentence.words)]
    tokens = [
        WrittenToken(token.form, sentence.words[token.start : token.end], token.has_space_after)
        for token in sentence.frame.tokens()
    ]
    if all(token.has_space_after for token in tokens):
        for comment in sentence.frame.comments:
            name, _, text = comment.partition("=")
            if name.strip("# ") == "text":
                return _spaced_like(text.strip(), tokens)
    return tokens


def _spaced_like(text: str, tokens: list[WrittenToken]) -> list[WrittenToken]:
    spaced = []
    for token in tokens:
        if not text.startswith(token.form):
            return tokens
        rest = text[len(token.form) :]
        spaced.append(token._replace(has_space_after=not rest or rest[0].isspace()))
        text = rest.lstrip()
    return spaced


def with_usual_spacing(tokens: list[WrittenToken]) -> list[WrittenToken]:
    """A guess, for a treebank that does not say: punctuation touches the word that it belongs to."""
    spaced: list[WrittenToken] = []
    is_quoting = False
    for token in tokens:
        is_quoting ^= token.form == '"'
        opens = category(token.form[0]) in ("Ps", "Pi") or token.form == "``" or (token.form == '"' and is_quoting)
        closes = not opens and (category(token.form[0]) in ("Pe", "Pf", "Po") or token.form == "n't")
        if closes and spaced:
            spaced[-1] = spaced[-1]._replace(has_space_after=False)
        spaced.append(token._replace(has_space_after=not opens))
    return spaced


def begins_paragraph(sentence: Sentence) -> bool:
    comments = sentence.frame.comments if sentence.frame else []
    return any(line.startswith(("# newpar", "# newdoc")) for line in comments)


def paragraphs(sentences: Iterable[tuple[list[WrittenToken], bool]], most_sentences: int) -> Iterator[GoldParagraph]:
    """From each sentence's tokens, and whether it begins a paragraph."""
    paragraph = GoldParagraph()
    for tokens, begins in sentences:
        if paragraph.text and (begins or len(paragraph.sentence_starts) >= most_sentences):
            yield paragraph
            paragraph = GoldParagraph()
        paragraph.add(tokens)
    if paragraph.text:
        yield paragraph
