"""``iparse eval``."""

import gc
import json

import click

from iparse_cli.commands import options
from iparse_cli.commands.skipping import error_handler


@click.command("eval")
@click.argument("gold", type=click.Path(allow_dash=True))
@click.argument("pred", type=click.Path(allow_dash=True))
@click.argument("pred2", type=click.Path(allow_dash=True), required=False)
@options.as_json
@click.option("--details", is_flag=True, help="Add scores by label and length, confusions and the worst sentences.")
@click.option("--no-punctuation", is_flag=True, help="Leave punctuation out of UAS and LAS.")
@click.option("--seed", type=click.IntRange(0), default=1, show_default=True, help="For the bootstrap with PRED2.")
@click.option("--params", type=click.Path(), metavar="FILE.prm", help="Write EVALB's own report, under its settings.")
@options.output
@options.encoding
@options.skip_errors
def command(
    gold: str,
    pred: str,
    pred2: str | None,
    as_json: bool,
    details: bool,
    no_punctuation: bool,
    seed: int,
    params: str | None,
    output: str | None,
    encoding: str,
    skip_errors: bool,
) -> None:
    """Score brackets or CoNLL-U against gold trees.

    With PRED2, also test whether the two systems differ.

    \b
    Example:
      iparse parse gold.mrg | iparse eval gold.mrg -
    """
    from iparse_cli.api.evaluation import evaluate, evaluate_as_evalb, gold_sentences
    from iparse_cli.scoring.report import Report
    from iparse_cli.storage.output import open_output

    if [gold, pred, pred2].count("-") > 1:
        raise click.UsageError("only one file can be standard input")
    if params and (as_json or details or no_punctuation or pred2):
        raise click.UsageError("--params writes EVALB's own report, so it takes no PRED2 or other scoring options")
    # Scoring keeps both files in memory and makes no cycles, so collecting would only cost time.
    gc.disable()
    click.get_current_context().call_on_close(gc.enable)
    with error_handler(skip_errors) as on_error, open_output(output) as stream:
        golds = gold_sentences(gold, encoding, on_error)
        if params:
            lines = evaluate_as_evalb(golds, pred, params, encoding=encoding, on_error=on_error)
            stream.writelines(f"{line}\n" for line in lines)
            return
        scores = [
            evaluate(golds, path, punctuation=not no_punctuation, encoding=encoding, on_error=on_error)
            for path in filter(None, (pred, pred2))
        ]
        report = Report(scores, details, seed)
        print(json.dumps(report.as_dict()) if as_json else report, file=stream)
