"""Writing sentences as text, one after another."""

from collections.abc import Callable, Iterable, Iterator

from iparse_cli.data.normalise import with_functions_in_labels
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.tree import Tree
from iparse_cli.formats.brackets import format_brackets, indent_brackets
from iparse_cli.formats.conllu import format_conllu, with_columns_declared
from iparse_cli.formats.dialects import as_written
from iparse_cli.formats.registry import FORMATS


def format_sentences(sentences: Iterable[Sentence], output_format: str) -> Iterator[str]:
    if output_format == "conllu":
        sentences = with_columns_declared(sentences)
    return map(FORMATS[output_format].formatted, sentences)


def as_brackets(sentence: Sentence) -> str:
    return _bracketed(sentence, format_brackets, "\n")


def as_indented_brackets(sentence: Sentence) -> str:
    return _bracketed(sentence, indent_brackets, "\n\n")


def _bracketed(sentence: Sentence, layout: Callable[[Tree], str], ending: str) -> str:
    comments = "".join(f"{comment}\n" for comment in sentence.comments) if sentence.comments else ""
    if sentence.tree is None:
        if sentence.words:
            raise sentence.error("this sentence has no phrase-structure tree to write")
        return comments if comments and sentence.is_blank_line else comments + "\n"
    tree = with_functions_in_labels(sentence.tree)
    return comments + layout(as_written(tree, sentence.leaves) if sentence.leaves else tree) + ending


def as_conllu(sentence: Sentence) -> str:
    return format_conllu(sentence) + "\n" if sentence.words else ""


def as_text(sentence: Sentence) -> str:
    if sentence.text is not None:
        return sentence.text + "\n"
    return " ".join((sentence.frame.text() if sentence.frame else " ".join(sentence.words)).splitlines()) + "\n"


def as_trace(sentence: Sentence) -> str:
    return f"{sentence.trace}\n\n" if sentence.trace else ""
