"""Writing sentences as text, one after another."""

from collections.abc import Iterable
from typing import TextIO

from iparse_cli.data.sentence import Sentence
from iparse_cli.formats.brackets import format_brackets, indent_brackets
from iparse_cli.formats.conllu import format_conllu
from iparse_cli.formats.registry import FORMATS


def write_sentences(sentences: Iterable[Sentence], stream: TextIO, output_format: str) -> None:
    stream.writelines(map(FORMATS[output_format].formatted, sentences))


def as_brackets(sentence: Sentence) -> str:
    if sentence.words and sentence.tree is None:
        raise sentence.error("this sentence has no phrase-structure tree to write")
    return format_brackets(sentence.tree) + "\n" if sentence.tree else "\n"


def as_indented_brackets(sentence: Sentence) -> str:
    return indent_brackets(sentence.tree) + "\n\n" if sentence.tree else as_brackets(sentence)


def as_conllu(sentence: Sentence) -> str:
    return format_conllu(sentence) + "\n" if sentence.words else ""


def as_text(sentence: Sentence) -> str:
    if sentence.text is not None:
        return sentence.text + "\n"
    return " ".join((sentence.frame.text() if sentence.frame else " ".join(sentence.words)).splitlines()) + "\n"


def as_trace(sentence: Sentence) -> str:
    return f"{sentence.trace}\n\n" if sentence.trace else ""


FORMATTERS = {"ptb": as_brackets}
