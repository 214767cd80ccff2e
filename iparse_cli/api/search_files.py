"""What ``iparse search`` does: from files of any kind to matches, or their counts, in any format."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain, islice
from typing import Any, TextIO

from iparse_cli.analysis.announcements import announced_document
from iparse_cli.analysis.tsv import write_tsv
from iparse_cli.api.files import write
from iparse_cli.api.job import Job, plan_job
from iparse_cli.api.models import load_folder
from iparse_cli.api.script_watch import ScriptWatch
from iparse_cli.api.search import answers, find_hits, parse_for_search, with_columns_checked, with_trees
from iparse_cli.data.document import Document, Origin
from iparse_cli.data.framing import Position
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.tally import Tally
from iparse_cli.data.windows import within_limit
from iparse_cli.errors import DataError, ErrorHandler, stop
from iparse_cli.formats.bracket_blocks import COMMENT_MARKS
from iparse_cli.formats.reading import read_source
from iparse_cli.formats.recognising import plain_opening, treebank_format
from iparse_cli.formats.registry import FORMATS, TREEBANK_FORMATS, format_by_extension
from iparse_cli.formats.settings import ReadSettings
from iparse_cli.formats.sources import Source, input_files, name_of, open_sources
from iparse_cli.parser import Parser, check_request
from iparse_cli.render.figures import visible
from iparse_cli.search import reports
from iparse_cli.search.query import Hit, Query
from iparse_cli.storage.model_folder import ModelFolder

_SENTENCES_TRIED = 10
_OPENS_TREE_OF_BARE_WORDS = re.compile(r"\s*\((ROOT|TOP|S|SBARQ?|SINV|SQ|(AD[JV]|[CDINPTV])P)(-\S+)?\s")


class FileSearch:
    """``options`` are the fields of a parsing job. A treebank is parsed afresh only if they name a model."""

    def __init__(
        self, pattern: str, files: Sequence[str], output_format: str, *, counts: bool, in_colour: bool, **options: Any
    ) -> None:
        self._query = Query(pattern)
        self._rebuild = partial(
            FileSearch, pattern, files, output_format, counts=counts, in_colour=in_colour, **options
        )
        self._files, self._format, self._counts, self._options = files, output_format, counts, options
        self._marks = reports.COLOUR_MARKS if in_colour else reports.PLAIN_MARKS
        self.parses_afresh = options["model"] is not None
        written_tree = FORMATS[output_format].tree
        self._trees = list(dict.fromkeys(filter(None, [self._query.tree, written_tree]))) or ["ptb"]

    def __reduce__(self) -> tuple[Any, ...]:
        return self._rebuild, ()

    def sources(self) -> Iterator[Source]:
        return open_sources(self._files, self._options["encoding"])

    def format_of(self, source: Source) -> str | None:
        known = self._options["input_format"] or source.format
        return known or format_by_extension(source.name) or _treebank_in(source)

    def format_to_cut(self, opening: Source) -> str | None:
        """None unless a file's opening has the columns that the pattern asks about, and so answers for the rest."""
        chosen = self.format_of(opening)
        if self._query.needs and chosen in TREEBANK_FORMATS:
            try:
                list(with_columns_checked(self._query, islice(self._read(opening, stop), _SENTENCES_TRIED)))
            except DataError:
                return None
        return chosen

    def findings(self, sources: Iterable[Source], _: Position, on_error: ErrorHandler, tally: Tally) -> Iterator[Any]:
        """Pairs of a file and a count, or the lines of a concordance. Neither needs to know of earlier sentences."""
        sentences = self._sentences(sources, on_error, tally)
        if not self._counts:
            return reports.concordance(find_hits(self._query, sentences, on_error), self._marks)
        return ((sentence.source, count) for sentence, _, count in answers(self._query.count, sentences, on_error))

    def write_report(self, stream: TextIO, on_error: ErrorHandler, tally: Tally) -> None:
        """The matches, in any format but a concordance."""
        query, sentences = self._query, self._sentences(self.sources(), on_error, tally)
        if self._format in ("tsv", "json"):
            sentences = _in_announced_documents(sentences)
        hits = find_hits(query, sentences, on_error)
        if self._format == "tsv":
            columns, rows = reports.table_columns(query), reports.table_rows(hits, query)
            write_tsv(rows, stream, columns, is_word_column=columns.__contains__, ragged=self._has_records())
        elif self._format == "json":
            _write_json(reports.json_records(hits, query), stream)
        elif self._format == "html":
            stream.writelines(reports.html_report(hits, query, on_error))
        else:
            write(self._matching_sentences(hits), stream, self._format, on_error=on_error)

    def count_report(self, findings: Iterable[tuple[str, int]]) -> str:
        counts = Counter(dict.fromkeys(map(name_of, self._paths()), 0))
        for name, count in findings:
            counts[name] += count
        rows, stream = [{"file": name, "count": count} for name, count in counts.items()], io.StringIO()
        if self._format == "tsv":
            write_tsv(rows, stream, ())
        elif self._format == "json":
            _write_json(rows, stream)
        elif len(counts) == 1:
            print(counts.total(), file=stream)
        else:
            stream.writelines(f"{visible(name)}\t{count}\n" for name, count in counts.items())
        return stream.getvalue()

    def _paths(self) -> list[str]:
        return input_files(self._files, self._options["encoding"])

    def _has_records(self) -> bool:
        """Their fields may differ from one to the next."""
        formats = {self._options["input_format"] or format_by_extension(path) for path in self._paths()}
        return bool(formats & {"jsonl", "csv", "tsv"})

    def _sentences(self, sources: Iterable[Source], on_error: ErrorHandler, tally: Tally) -> Iterator[Sentence]:
        def parse(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
            return self._model.parse(self._query, sentences, on_error, self._trees)

        def read(source: Source) -> Iterator[Sentence]:
            if source.first_line > 1:  # A file's first stretch answers for its columns.
                checked.add(source.name)
            return self._read(source, on_error)

        checked: set[str] = set()
        sentences: Iterator[Sentence] = chain.from_iterable(map(read, sources))
        sentences = with_trees(self._query, parse(sentences) if self.parses_afresh else sentences, parse, on_error)
        return tally.counting(with_columns_checked(self._query, sentences, checked))

    def _read(self, source: Source, on_error: ErrorHandler) -> Iterator[Sentence]:
        options, chosen = self._options, self.format_of(source)
        segmenter = None if chosen in TREEBANK_FORMATS else self._model.folder.segmenter()
        settings = ReadSettings(segmenter, options["text_field"], options["id_field"], bare_words=True)
        return read_source(source, chosen, on_error, settings)

    @cached_property
    def _model(self) -> _Model:
        return _Model(*plan_job(self._files, None, output_format=self._trees[0], **self._options))

    def _matching_sentences(self, hits: Iterable[Hit]) -> Iterator[Sentence]:
        previous = 0
        for sentence, number, _ in hits:
            if self._format == "conllu":  # Empty sentences are not written, but keep the sent_id of the rest true.
                yield from [Sentence([])] * (number - previous - 1)
                previous = number
                if sentence.text is not None:  # Framed afresh, so that a document's first match has its fields.
                    sentence = replace(sentence, frame=None)
            yield self._query.as_searched(sentence) if FORMATS[self._format].is_picture else sentence


class _Model:
    """The model that ``parse`` would choose, which is loaded only when there is something to parse."""

    def __init__(self, job: Job, folder: ModelFolder) -> None:
        check_request(folder.name, folder.provides, function_tags=job.function_tags, beam=job.beam)
        self.folder, self._job, self._watching_script = folder, job, ScriptWatch(folder)

    def parse(
        self, query: Query, sentences: Iterable[Sentence], on_error: ErrorHandler, trees: list[str]
    ) -> Iterator[Sentence]:
        job, sentences = self._job, self._watching_script(within_limit(sentences, on_error))
        request: dict[str, Any] = {"function_tags": job.function_tags, "keep_tags": job.keep_tags, "beam": job.beam}
        return parse_for_search(query, self._parser, sentences, on_error, trees, **request)

    @cached_property
    def _parser(self) -> Parser:
        job = self._job
        return load_folder(self.folder, job.device, job.threads, job.batch_size, job.float32)


def _treebank_in(source: Source) -> str | None:
    """The format of an input that ``parse`` would refuse for looking like a treebank, such as its own output."""
    first = source.peek(lambda line: bool(line.strip()) and not line.lstrip().startswith(COMMENT_MARKS))
    number, line = first or (0, "")
    try:
        list(plain_opening(iter([(number, line)]), source.name))
    except DataError:
        return treebank_format(source) if re.match(r"\s*\(|\d", line) else None
    return "ptb" if _OPENS_TREE_OF_BARE_WORDS.match(line) else None


def _in_announced_documents(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """A treebank's sentences, each in the document that the last ``# newdoc id`` of its file named."""
    origin, source = None, None
    for sentence in sentences:
        if sentence.source != source:
            origin, source = None, sentence.source
        if (name := announced_document(sentence)) is not None:
            origin = Origin(Document(name), 0) if name else None
        if sentence.text is None:
            sentence.origin = sentence.origin or origin
        yield sentence


def _write_json(records: Iterable[dict[str, Any]], stream: TextIO) -> None:
    from iparse_cli.formats.json_lines import json_line

    stream.writelines(json_line(record) + "\n" for record in records)
