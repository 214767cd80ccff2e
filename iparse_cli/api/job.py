"""The one description of a parsing job, and the choices that are made for a user who leaves them open."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from iparse_cli.api.models import DEPENDENCY_MODEL, INCREMENTAL_MODEL, TRANSITION_MODEL
from iparse_cli.errors import UsageError
from iparse_cli.formats.reading import is_conllu
from iparse_cli.formats.registry import PICTURE_FORMATS, format_named_by
from iparse_cli.storage.capabilities import Provides
from iparse_cli.storage.model_folder import ModelFolder, open_model

TREE_FORMATS = ["ptb", "conllu", "json", *PICTURE_FORMATS]


@dataclass(frozen=True)
class Job:
    """The options of ``parse`` and ``tag``. Two jobs are equal if they write the same for every good sentence."""

    model: str
    output_format: str
    input_format: str | None = None
    encoding: str = "utf-8"
    text_field: str = "text"
    id_field: str = "id"
    keep_tags: bool | None = None
    function_tags: bool = False
    k_best: int | None = None
    beam: int | None = None
    ranges: bool = False
    prefixes: bool = False
    no_tags: bool = False
    no_pos: bool = False
    float32: bool = False
    skip_errors: bool = field(default=False, compare=False)
    device: str = field(default="auto", compare=False)
    threads: int | None = field(default=None, compare=False)
    batch_size: int | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if self.k_best and self.output_format != "json":
            raise UsageError(
                f"--k-best gives several trees a sentence, which json holds and {self.output_format} cannot"
            )
        if self.ranges and self.output_format not in ("conllu", "json"):
            raise UsageError(f"--ranges gives each word's offsets, which conllu holds and {self.output_format} cannot")

    def deciding_fields(self) -> dict[str, Any]:
        return {each.name: vars(self)[each.name] for each in fields(self) if each.compare}


def plan_job(
    files: Sequence[str], output: str | None, model: str | None, output_format: str | None, **options: Any
) -> tuple[Job, ModelFolder]:
    """The job of ``parse``, with a format and a model chosen if they are None. ``options`` are its other fields."""
    output_format = output_format or format_named_by(output, TREE_FORMATS) or _format_needed_by(options)
    usual = "conllu" if is_conllu(files, options.get("input_format")) else "ptb"
    folder = open_model(model or _default_model(output_format or usual, options.get("beam")))
    output_format = output_format or (usual if folder.language.is_english else own_format(folder.provides, usual))
    return Job(folder.name, output_format, **options), folder


def own_format(provides: Collection[Provides], usual: str) -> str:
    """The format that needs no conversion, whose rules are for English. ``usual`` decides for a model with both."""
    if Provides.BRACKETS not in provides:
        return "conllu"
    return usual if Provides.DEPENDENCIES in provides else "ptb"


def _format_needed_by(options: dict[str, Any]) -> str | None:
    if options.get("k_best"):
        return "json"
    return "conllu" if options.get("ranges") else None


def _default_model(output_format: str, beam: int | None) -> str:
    if beam or output_format == "trace":
        return TRANSITION_MODEL
    return DEPENDENCY_MODEL if output_format == "conllu" else INCREMENTAL_MODEL
