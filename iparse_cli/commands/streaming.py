"""What ``--stream`` and ``--live`` do."""

from typing import TYPE_CHECKING, Any

import click

from iparse_cli.commands.skipping import error_handler

if TYPE_CHECKING:
    from iparse_cli.neural.incremental import IncrementalParser

_FOR_WHOLE_SENTENCES = {
    "output_format": "--format",
    "out_dir": "--out-dir",
    "ray": "--ray",
    "keep_tags": "--keep-tags",
    "beam": "--beam",
    "trace": "--trace",
}


def _refuse_with(mode: str, **unfit: str) -> None:
    """Refuse the options that mean nothing word by word."""
    context = click.get_current_context()
    for name, flag in (_FOR_WHOLE_SENTENCES | unfit).items():
        is_given = context.get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE
        if is_given and (mode, context.params[name]) != ("--stream", "json"):
            raise click.UsageError(f"{mode} does not go with {flag}")


def run_stream(
    files: tuple[str, ...],
    input_format: str | None,
    output: str | None,
    encoding: str,
    skip_errors: bool,
    *,
    trees: bool,
    **loading: Any,
) -> None:
    from iparse_cli.api.streaming import stream_records, write_records
    from iparse_cli.formats.token_stream import stream_tokens

    _refuse_with("--stream")
    stream = _load(loading).stream(trees=trees)
    with error_handler(skip_errors) as on_error:
        tokens = stream_tokens(files, input_format, encoding, on_error, stream.most_words)
        write_records(stream_records(stream, tokens, trees=trees), output)


def run_live(**loading: Any) -> None:
    from iparse_cli.commands.live import check_terminal, redraw_while_typing

    _refuse_with("--live", files="FILE", output="-o", input_format="--input", stream="--stream")
    check_terminal()
    redraw_while_typing(_load(loading).stream())


def _load(loading: dict[str, Any]) -> "IncrementalParser":
    from iparse_cli.api.models import load_incremental

    # One word is too little work to share: waking other threads, or a GPU, would only delay it.
    loading["threads"] = loading["threads"] or 1
    loading["device"] = "cpu" if loading["device"] == "auto" else loading["device"]
    return load_incremental(**loading)
