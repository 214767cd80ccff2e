"""Writing sentences as pictures."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from typing import TextIO

from iparse_cli.data.sentence import Sentence
from iparse_cli.errors import ErrorHandler
from iparse_cli.render.figures import drawing_fault
from iparse_cli.render.html import html_document
from iparse_cli.render.latex import latex_document, latex_fault
from iparse_cli.render.svg import svg_document
from iparse_cli.render.terminal import terminal_document

PICTURE_FORMATS: dict[str, Callable[[Iterable[Sentence]], Iterator[str]]] = {
    "tree": terminal_document,
    "svg": svg_document,
    "html": html_document,
    "latex": latex_document,
}


def write_pictures(sentences: Iterable[Sentence], stream: TextIO, picture_format: str, on_error: ErrorHandler) -> None:
    """One document for all the sentences. Empty and skipped ones leave no mark."""
    drawable = _drawable(sentences, picture_format, on_error)
    if picture_format == "tree" and stream.isatty():
        stream.writelines(terminal_document(drawable, shutil.get_terminal_size().columns))
    else:
        stream.writelines(PICTURE_FORMATS[picture_format](drawable))


def _drawable(sentences: Iterable[Sentence], picture_format: str, on_error: ErrorHandler) -> Iterator[Sentence]:
    for sentence in sentences:
        if fault := drawing_fault(sentence) or (picture_format == "latex" and latex_fault(sentence)):
            on_error(sentence.error(fault))
        elif sentence.words or sentence.tree:
            yield sentence
