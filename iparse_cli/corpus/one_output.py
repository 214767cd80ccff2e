"""Parsing into one file or pipe, which workers share part by part."""

from collections.abc import Sequence
from contextlib import closing
from io import TextIOWrapper

from iparse_cli.api.job import Job
from iparse_cli.api.pipeline import Pipeline
from iparse_cli.corpus.crews import check_ray, labour_for
from iparse_cli.corpus.parts import sentence_parts
from iparse_cli.corpus.sharing import Work, shared_out
from iparse_cli.data.framing import START
from iparse_cli.data.tally import Tally
from iparse_cli.errors import ErrorHandler, UsageError
from iparse_cli.formats.registry import PICTURE_FORMATS
from iparse_cli.storage.output import open_output


def parse_together(
    files: Sequence[str], output: str | None, pipeline: Pipeline, on_error: ErrorHandler, tally: Tally, ray: str | None
) -> None:
    is_picture = pipeline.job.output_format in PICTURE_FORMATS
    if ray and is_picture:
        raise UsageError("a picture is drawn by one process, so --ray needs --out-dir or another --format")
    check_ray(ray)
    sentences = pipeline.read(files, on_error)
    if is_picture:
        pipeline.parse(sentences, output, on_error, tally)
        return
    # The output is opened first, since Ray's own printing is then sent to standard error.
    with open_output(output) as stream, labour_for(pipeline, ray) as labour:
        if labour.crew is None:
            stream.writelines(pipeline.texts(sentences, START, on_error, tally))
            return
        if ray and isinstance(stream, TextIOWrapper) and not stream.seekable():
            stream.reconfigure(line_buffering=True)
        with closing(labour.crew(_work_on_a_cluster(labour.job, pipeline) if ray else pipeline.texts)) as crew:
            stream.writelines(shared_out(crew, sentence_parts(sentences, crew.part_words), on_error, tally))


def _work_on_a_cluster(job: Job, pipeline: Pipeline) -> Work:
    """Each worker checks that it has the same model."""
    from iparse_cli.corpus.receipts import signature_of
    from iparse_cli.corpus.worker import Worker

    return Worker(job, signature_of(job, pipeline.folder)).texts
