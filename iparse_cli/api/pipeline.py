"""Carrying a job out: reading with the model's segmenter, parsing or tagging, and writing."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from iparse_cli.api.drawing import Drawing
from iparse_cli.api.files import as_texts, read_for_parser, write
from iparse_cli.api.job import Job
from iparse_cli.api.models import load_folder
from iparse_cli.api.script_watch import ScriptWatch
from iparse_cli.data.framing import Position, with_frames
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.tally import Tally
from iparse_cli.data.windows import within_limit
from iparse_cli.errors import ErrorHandler
from iparse_cli.formats.lines import read_pieces
from iparse_cli.formats.reading import read_source
from iparse_cli.formats.registry import FORMATS
from iparse_cli.formats.settings import ReadSettings
from iparse_cli.formats.sources import Source, StrPath, name_of
from iparse_cli.formats.tag_files import write_tags
from iparse_cli.parser import Parser, check_request
from iparse_cli.storage.capabilities import Provides
from iparse_cli.storage.model_folder import ModelFolder
from iparse_cli.storage.output import open_output

if TYPE_CHECKING:
    from iparse_cli.neural.incremental import IncrementalParser

_TREES: dict[str | None, list[Provides]] = {"ptb": [Provides.BRACKETS], "conllu": [Provides.DEPENDENCIES]}


class Pipeline:
    """A job with its model, which is loaded only when there is something to parse."""

    def __init__(self, job: Job, folder: ModelFolder) -> None:
        self.job, self.folder = job, folder
        self._request: dict[str, Any] = {
            "function_tags": job.function_tags,
            "k_best": job.k_best,
            "beam": job.beam,
            "trace": job.output_format == "trace",
        }
        check_request(folder.name, folder.provides, **self._request)
        self._drawing = Drawing(job.output_format, job.prefixes, job.no_tags, job.no_pos)
        self._watching_script = ScriptWatch(folder)

    def __reduce__(self) -> tuple[Any, ...]:
        """Without the model, which another process loads when it is ready to."""
        return type(self), (self.job, self.folder)

    def read(self, files: Sequence[str], on_error: ErrorHandler) -> Iterator[Sentence]:
        job = self.job
        fields = {"text_field": job.text_field, "id_field": job.id_field}
        segmenter = self.folder.segmenter()
        return self._watching_script(
            read_for_parser(files, job.input_format, job.encoding, on_error, segmenter=segmenter, **fields)
        )

    def read_as(self, name: str, path: Path, on_error: ErrorHandler) -> Iterator[Sentence]:
        """The file at ``path``, whose documents and errors carry the name that the user gave for it."""
        job, name = self.job, name_of(name)
        settings = ReadSettings(self.folder.segmenter(), job.text_field, job.id_field)
        source = Source(name, read_pieces(str(path), name, job.encoding))
        return self._watching_script(within_limit(read_source(source, job.input_format, on_error, settings), on_error))

    def parse(
        self, sentences: Iterable[Sentence], output: StrPath | None, on_error: ErrorHandler, tally: Tally
    ) -> None:
        parsed = self._drawing.of_parsed(self._parsed(sentences, on_error), self._parser, on_error)
        write(tally.counting(parsed), output, self.job.output_format, on_error=on_error, ranges=self.job.ranges)

    def texts(
        self, sentences: Iterable[Sentence], position: Position, on_error: ErrorHandler, tally: Tally
    ) -> Iterator[str]:
        """What ``parse`` would write for these sentences, were they at that position in its input."""
        job = self.job
        gives_arcs = Provides.DEPENDENCIES in self.folder.provides
        if job.output_format == "conllu" or (job.output_format == "json" and gives_arcs):
            sentences = with_frames(sentences, position)
        parsed = tally.counting(self._parsed(sentences, on_error))
        return as_texts(parsed, job.output_format, on_error, ranges=job.ranges)

    def _parsed(self, sentences: Iterable[Sentence], on_error: ErrorHandler) -> Iterator[Sentence]:
        only = trees_needed_by(self.job.output_format)
        return self._parser.parse(sentences, on_error, keep_tags=self.job.keep_tags, only=only, **self._request)

    def tag(self, sentences: Iterable[Sentence], output: StrPath | None, on_error: ErrorHandler, tally: Tally) -> None:
        """The model must be incremental."""
        parser = cast("IncrementalParser", self._parser)
        tagged = tally.counting(parser.tag(sentences, on_error))
        if self.job.output_format == "json":
            write(tagged, output, "json")
        else:
            with open_output(output) as written:
                write_tags(tagged, written, parser.header, with_words=self.job.output_format == "tagged")

    @cached_property
    def _parser(self) -> Parser:
        job = self.job
        return load_folder(self.folder, job.device, job.threads, job.batch_size, job.float32)


def trees_needed_by(output_format: str) -> list[Provides] | None:
    """The kinds of tree to ask a model for, or None for all that it has. Of two kinds, a picture shows brackets."""
    record = FORMATS[output_format]
    return _TREES.get("ptb" if record.is_picture else record.tree)
