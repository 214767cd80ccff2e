"""One record for each format. Readers and writers are named and not imported, so that ``--help`` stays quick."""

import os
from collections.abc import Callable, Collection
from importlib import import_module
from pathlib import PurePath
from typing import Any, NamedTuple

from iparse_cli.errors import UsageError

COMPRESSIONS = (".gz", ".xz", ".bz2")


class Format(NamedTuple):
    name: str
    extensions: tuple[str, ...] = ()
    """Those that choose it. The first is what an output is given."""
    reader: str | None = None
    """``module.function`` in this package, from a source, an error handler and the settings to sentences."""
    writer: str | None = None
    """Likewise, from a sentence to its text. A picture has none here, since ``render`` draws it."""
    tree: str | None = None
    """The kind of tree that it cannot do without: ``ptb`` or ``conllu``."""
    is_picture: bool = False

    @property
    def read(self) -> Callable[..., Any]:
        return _function(self.reader)

    @property
    def formatted(self) -> Callable[..., str]:
        return _function(self.writer)

    @property
    def output_extension(self) -> str:
        return self.extensions[0] if self.extensions else ".trace" if self.name == "trace" else ".txt"


FORMATS = {
    record.name: record
    for record in (
        Format("lines", reader="plain_text.read_lines"),
        Format("tokens", reader="plain_text.read_tokens"),
        Format("text", reader="prose.read_prose", writer="writing.as_text"),
        Format("paragraphs", reader="prose.read_paragraphs"),
        Format("jsonl", (".jsonl", ".ndjson", ".json"), reader="records.read_json_lines"),
        Format("csv", (".csv",), reader="records.read_csv"),
        Format("tsv", (".tsv",), reader="records.read_tsv"),
        Format("ptb", (".mrg", ".ptb", ".tree", ".psd"), "brackets.read_brackets", "writing.as_brackets", "ptb"),
        Format("ptb-indented", (".mrg",), writer="writing.as_indented_brackets", tree="ptb"),
        Format(
            "conllu",
            (".conllu", ".conll", ".conllx", ".conllup", ".cupt"),
            "conllu.read_conllu",
            "writing.as_conllu",
            "conllu",
        ),
        Format("json", (".jsonl", ".ndjson", ".json"), writer="json_lines.as_json"),
        Format("trace", writer="writing.as_trace"),
        Format("tree", is_picture=True),
        Format("svg", (".svg",), is_picture=True),
        Format("html", (".html", ".htm"), is_picture=True),
        Format("latex", (".tex",), is_picture=True),
    )
}
INPUT_FORMATS = [name for name, record in FORMATS.items() if record.reader]
OUTPUT_FORMATS = [name for name, record in FORMATS.items() if record.writer or record.is_picture]
TREEBANK_FORMATS = [name for name in INPUT_FORMATS if FORMATS[name].tree]
PICTURE_FORMATS = [name for name, record in FORMATS.items() if record.is_picture]

_FOREIGN_EXTENSIONS = (
    *(".pdf", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".tif", ".tiff", ".bmp", ".eps", ".ps", ".dot"),
    *(".xml", ".yaml", ".yml", ".doc", ".docx", ".odt", ".rtf", ".pptx", ".xls", ".xlsx", ".ods"),
    *(".parquet", ".feather", ".pkl", ".spacy", ".zip", ".7z", ".rar", ".tar", ".tgz", ".zst", ".lz4"),
)


def format_by_extension(path: str | os.PathLike[str]) -> str | None:
    """The format to read a file in, if its name says so."""
    return _claiming(extension_of(path), INPUT_FORMATS)


def format_named_by(output: str | os.PathLike[str] | None, among: Collection[str] = OUTPUT_FORMATS) -> str | None:
    """The format to write a file in, if its name says so. One that promises what is not ``among`` these is refused."""
    extension = extension_of(output or "")
    if name := _claiming(extension, among):
        return name
    if is_foreign(output or "") or _claiming(extension, FORMATS):
        usual = dict.fromkeys(FORMATS[name].output_extension for name in among if name in FORMATS and name != "trace")
        advice = f"end the name in {', '.join(usual) or '.txt'}, or name the format"
        raise UsageError(f"{output}: this command cannot write {extension} files; {advice}")
    return None


def is_foreign(path: str | os.PathLike[str]) -> bool:
    """Whether the name promises what iparse neither reads nor writes, such as a PDF."""
    return extension_of(path) in _FOREIGN_EXTENSIONS


def extension_of(path: str | os.PathLike[str]) -> str:
    """In lower case, and under any compression: ``.mrg`` for ``WSJ.MRG.gz``."""
    file = PurePath(os.fspath(path).lower())
    return PurePath(file.stem).suffix if file.suffix in COMPRESSIONS else file.suffix


def _claiming(extension: str, names: Collection[str]) -> str | None:
    return next((name for name, record in FORMATS.items() if name in names and extension in record.extensions), None)


def _function(name: str | None) -> Callable[..., Any]:
    module, _, function = str(name).partition(".")
    return getattr(import_module(f"{__package__}.{module}"), function)
