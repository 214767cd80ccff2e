"""Writing sentences in the formats that hold trees."""

from collections.abc import Callable, Iterable
from typing import TextIO

from iparse_cli.treebank.brackets import format_brackets, indent_brackets
from iparse_cli.treebank.conllu import format_conllu
from iparse_cli.treebank.json_lines import format_json
from iparse_cli.treebank.sentence import Sentence


def _ptb(sentence: Sentence) -> str:
    if sentence.words and sentence.tree is None:
        raise sentence.error("this sentence has no phrase-structure tree to write")
    return format_brackets(sentence.tree) + "\n" if sentence.tree else "\n"


def _conllu(sentence: Sentence) -> str:
    if sentence.words and sentence.table is None:
        raise sentence.error("this sentence has no CoNLL-U columns to write")
    return format_conllu(sentence.table) + "\n" if sentence.table else ""


def _text(sentence: Sentence) -> str:
    if sentence.text is not None:
        return sentence.text + "\n"
    return " ".join((sentence.table.text() if sentence.table else " ".join(sentence.words)).splitlines()) + "\n"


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
