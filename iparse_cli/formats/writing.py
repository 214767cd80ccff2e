"""Writing sentences in the formats that hold trees."""

from collections.abc import Callable, Iterable
from typing import TextIO

from iparse_cli.data.sentence import Sentence
from iparse_cli.formats.brackets import format_brackets, indent_brackets
from iparse_cli.formats.conllu import format_conllu
from iparse_cli.formats.json_lines import format_json


def _ptb(sentence: Sentence) -> str:
    if sentence.words and sentence.tree is None:
        raise sentence.error("this sentence has no phrase-structure tree to write")
    return format_brackets(sentence.tree) + "\n" if sentence.tree else "\n"


def _conllu(sentence: Sentence) -> str:
    return format_conllu(sentence) + "\n" if sentence.words else ""


def _text(sentence: Sentence) -> str:
    if sentence.text is not None:
        return sentence.text + "\n"
    return " ".join((sentence.frame.text() if sentence.frame else " ".join(sentence.words)).splitlines()) + "\n"


FORMATTERS: dict[str, Callable[[Sentence], str]] = {
    "ptb": _ptb,
    "ptb-indented": lambda sentence: indent_brackets(sentence.tree) + "\n\n" if sentence.tree else _ptb(sentence),
    "conllu": _conllu,
    "json": lambda sentence: format_json(sentence) + "\n",
    "text": _text,
    "trace": lambda sentence: f"{sentence.trace}\n\n" if sentence.trace else "",
}


def write_sentences(sentences: Iterable[Sentence], stream: TextIO, output_format: str) -> None:
    stream.writelines(map(FORMATTERS[output_format], sentences))
