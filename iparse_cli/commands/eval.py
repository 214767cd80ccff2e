"""``iparse eval``."""

import json

import click

import iparse_cli
from iparse_cli.commands import options
from iparse_cli.commands.skipping import error_handler


@click.command("eval")
@click.argument("gold", type=click.Path(allow_dash=True))
@click.argument("pred", type=click.Path(allow_dash=True))
@click.option("--json", "as_json", is_flag=True, help="Write one JSON object.")
@click.option("--params", type=click.Path(), metavar="FILE.prm", help="Write EVALB's own report, under its settings.")
@options.output
@options.encoding
@options.skip_errors
def command(
    gold: str, pred: str, as_json: bool, params: str | None, output: str | None, encoding: str, skip_errors: bool
) -> None:
    """Score predicted trees against gold trees.

    \b
    Example:
      iparse parse gold.mrg | iparse eval gold.mrg -
    """
    from iparse_cli.api.evaluation import evaluate_as_evalb
    from iparse_cli.storage.output import open_output

    if gold == pred == "-":
        raise click.UsageError("only one of GOLD and PRED can be standard input")
    if as_json and params:
        raise click.UsageError("--params writes EVALB's own report, so it cannot go with --json")
    with error_handler(skip_errors) as on_error, open_output(output) as stream:
        if params:
            lines = evaluate_as_evalb(gold, pred, params, encoding=encoding, on_error=on_error)
        else:
            figures = iparse_cli.evaluate(gold, pred, encoding=encoding, on_error=on_error).as_dict()
            lines = iter([json.dumps(figures)]) if as_json else (_line(*figure) for figure in figures.items())
        stream.writelines(f"{line}\n" for line in lines)


def _line(name: str, value: float | str) -> str:
    return f"{name:<14}{value:{'>9.2f' if isinstance(value, float) else '>9'}}"
