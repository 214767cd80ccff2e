"""``iparse analyze attention``."""

import sys
from pathlib import Path
from typing import Any, cast

import click

import iparse_cli
from iparse_cli.commands import options
from iparse_cli.commands.analyze.reporting import plot_option, report
from iparse_cli.commands.skipping import error_handler
from iparse_cli.errors import ModelError


@click.command("attention")
@click.argument("gold", type=click.Path(allow_dash=True))
@click.option(
    "--window",
    "window_sizes",
    type=click.IntRange(1, 10_000),
    multiple=True,
    default=(5, 10, 15, 20, 30, 40),
    show_default=True,
    metavar="N",
    help="A window to try, in words to each side. May be repeated.",
)
@options.as_json
@plot_option
@options.output
@options.loading
@options.encoding
@options.skip_errors
def command(
    gold: str,
    window_sizes: tuple[int, ...],
    as_json: bool,
    plot: Path | None,
    output: str | None,
    encoding: str,
    skip_errors: bool,
    **loading: Any,
) -> None:
    """Score a model with some of its attention switched off.

    Any chart model is scored under windows. One with factored attention, as from the recipes chart and chart-small,
    is also scored without attention by content or by position, layer by layer (Kitaev & Klein 2018).

    \b
    Example:
      iparse analyze attention dev.mrg --model my-chart --plot attention.png
    """
    from iparse_cli.analysis.attention import plan_conditions, score_conditions
    from iparse_cli.api.evaluation import gold_sentences
    from iparse_cli.formats.reading import read_treebanks
    from iparse_cli.neural.parser import NeuralParser
    from iparse_cli.storage.capabilities import Provides
    from iparse_cli.storage.output import open_output

    parser = cast(NeuralParser, iparse_cli.load(**loading))
    if Provides.TRANSITIONS in parser.provides:
        raise ModelError(f"{loading['model']} has no attention: it is not a chart model")
    if parser.network.architecture.readout.attention != "factored":
        click.echo(f"{parser.name} does not factor its attention, so only windows are tried", err=True)
    with error_handler(skip_errors) as on_error, open_output(output) as stream:
        read = iparse_cli.convert(
            read_treebanks([gold], encoding=encoding, on_error=on_error), "ptb", on_error=on_error
        )
        trees = list(gold_sentences((sentence for sentence in read if sentence.words), encoding, on_error))
        plan = plan_conditions(parser, window_sizes)
        with click.progressbar(plan, file=sys.stderr, hidden=not sys.stderr.isatty()) as conditions:
            scores = score_conditions(parser, trees, conditions)
        report(scores, as_json, stream)
    if plot:
        from iparse_cli.analysis import plots

        plots.save_plot(plots.draw_attention, scores, plot)
