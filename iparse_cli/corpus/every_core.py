"""Sharing the work on treebanks among this machine's cores."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import TYPE_CHECKING, Any

from iparse_cli.corpus.parts import Part, sentence_parts, source_parts
from iparse_cli.corpus.processes import Processes, process_count
from iparse_cli.corpus.sharing import Work, shared_out
from iparse_cli.data.framing import START
from iparse_cli.data.tally import Tally
from iparse_cli.errors import ErrorHandler
from iparse_cli.formats.registry import format_by_extension
from iparse_cli.formats.sources import Source

if TYPE_CHECKING:
    from iparse_cli.api.conversion_job import ConversionJob
    from iparse_cli.api.search_files import FileSearch


def converted(
    job: ConversionJob, sources: Iterable[Source], threads: int | None, on_error: ErrorHandler, tally: Tally
) -> Iterator[str]:
    """Brackets are read here if they become CoNLL-U, which numbers its sentences through all the files."""
    sources = list(sources)
    if (size := process_count(threads)) == 1:
        return job.texts_of_sources(sources, START, on_error, tally)
    if (
        job.to == "conllu"
        and len(sources) == 1
        and (job.input_format or format_by_extension(sources[0].name)) == "conllu"
    ):
        parts = source_parts(sources, lambda source: "conllu" if job.format_of(source) == "conllu" else None)
        return _results(job.texts_of_sources, parts, size, on_error, tally)
    if job.to == "conllu":
        parts = sentence_parts(job.read(sources, on_error), Processes.part_words, conllu_stays=True)
        return _results(job.texts, parts, size, on_error, tally)
    return _results(job.texts_of_sources, source_parts(sources, job.format_of), size, on_error, tally)


def searched(search: FileSearch, threads: int | None, on_error: ErrorHandler, tally: Tally) -> Iterator[Any]:
    """The search's ``findings`` in all its input."""
    if (size := process_count(threads)) == 1 or search.parses_afresh:
        return search.findings(search.sources(), START, on_error, tally)
    return _results(search.findings, source_parts(search.sources(), search.format_to_cut), size, on_error, tally)


def _results(work: Work, parts: Iterable[Part], size: int, on_error: ErrorHandler, tally: Tally) -> Iterator[Any]:
    with closing(Processes(work, size)) as crew:
        yield from shared_out(crew, parts, on_error, tally)
