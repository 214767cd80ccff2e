"""What ``--stream`` and ``--live`` do."""

from typing import TYPE_CHECKING, Any

import click

from iparse_cli.commands.skipping import error_handler
from iparse_cli.formats.registry import format_named_by

if TYPE_CHECKING:
    from iparse_cli.neural.incremental import IncrementalParser

_FOR_WHOLE_SENTENCES = {
    "output_format": "--format",
    "text_field": "--text-field",
    "id_field": "--id-field",
    "out_dir": "--out-dir",
    "ray": "--ray",
    "keep_tags": "--keep-tags",
    "function_tags": "--function-tags",
    "k_best": "--k-best",
    "ranges": "--ranges",
    "prefixes": "--prefixes",
    "no_tags": "--no-tags",
    "no_pos": "--no-pos",
    "beam": "--beam",
    "trace": "--trace",
}


def run_stream(
    files: tuple[str, ...], output: str | None, output_format: str | None, choices: dict[str, Any], *, trees: bool
) -> None:
    """``choices`` holds the command's other options."""
    from iparse_cli.api.streaming import read_tokens, stream_records, write_records

    _refuse_with("--stream")
    if not output_format:
        format_named_by(output, ["json"])  # It refuses a name that promises another format.
    parser = _load(choices)
    stream = parser.stream(trees=trees)
    with error_handler(choices["skip_errors"]) as on_error:
        reading = files, choices["input_format"], choices["encoding"], on_error
        tokens = read_tokens(*reading, stream.most_words, parser.segmenter)
        write_records(stream_records(stream, tokens, trees=trees), output)


def run_live(choices: dict[str, Any]) -> None:
    from iparse_cli.commands.live import check_terminal, redraw_while_typing

    _refuse_with("--live", files="FILE", output="-o", input_format="--input", stream="--stream")
    check_terminal()
    parser = _load(choices)
    redraw_while_typing(parser.stream(), parser.segmenter)


def _refuse_with(mode: str, **unfit: str) -> None:
    """Refuse the options that mean nothing word by word."""
    context = click.get_current_context()
    for name, flag in (_FOR_WHOLE_SENTENCES | unfit).items():
        is_given = context.get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE
        if is_given and (mode, name, context.params[name]) != ("--stream", "output_format", "json"):
            raise click.UsageError(f"{mode} does not go with {flag}")


def _load(choices: dict[str, Any]) -> IncrementalParser:
    from iparse_cli.api.models import load_incremental

    # One word is too little work to share: waking other threads, or a GPU, would only delay it.
    device = "cpu" if choices["device"] == "auto" else choices["device"]
    return load_incremental(
        choices["model"], device=device, threads=choices["threads"] or 1, float32=choices["float32"]
    )
