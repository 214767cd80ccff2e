"""``iparse eval``."""

import json
from functools import partial

import click

from iparse_cli.commands import options
from iparse_cli.commands.skipping import error_handler
from iparse_cli.errors import DataError, ErrorHandler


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
    from iparse_cli.api.evaluation import evaluate, evaluate_as_evalb, gold_sentences, is_stored
    from iparse_cli.corpus.progress import progress
    from iparse_cli.scoring.report import Report
    from iparse_cli.storage.output import open_output

    if [gold, pred, pred2].count("-") > 1:
        raise click.UsageError("only one file can be standard input")
    if params and (as_json or details or no_punctuation or pred2):
        raise click.UsageError("--params writes EVALB's own report, so it takes no PRED2, JSON or scoring options")
    with error_handler(skip_errors) as on_error, open_output(output) as stream:
        if params:
            lines = evaluate_as_evalb(gold, pred, params, encoding=encoding, on_error=on_error)
            stream.writelines(f"{line}\n" for line in lines)
            return
        score = partial(
            evaluate, punctuation=not no_punctuation, details=details, by_sentence=bool(pred2), encoding=encoding
        )
        # Each system needs the gold trees, whose errors are reported only once.
        on_new_error = _without_repeats(on_error) if pred2 else on_error
        with progress([gold], output, encoding, writes_last=True) as tally:
            held = list(gold_sentences(gold, encoding, on_error)) if pred2 and not is_stored(gold) else None
            scores = []
            for path in [pred, pred2] if pred2 else [pred]:
                golds = held or gold_sentences(gold, encoding, on_new_error)
                scores.append(score(tally.counting(golds), path, on_error=on_new_error))
        report = Report(scores, seed)
        print(json.dumps(report.as_dict()) if as_json else report, file=stream)


def _without_repeats(on_error: ErrorHandler) -> ErrorHandler:
    seen: set[str] = set()

    def report(error: DataError) -> None:
        if str(error) not in seen:
            seen.add(str(error))
            on_error(error)

    return report
