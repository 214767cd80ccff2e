"""``iparse search``."""

import os
import re
from typing import Any

import click

from iparse_cli.commands import options
from iparse_cli.commands.skipping import error_handler
from iparse_cli.formats.registry import PICTURE_FORMATS, format_named_by

_REPORTS = ["lines", "tsv", "json"]
_FORMATS = [*_REPORTS, "ptb", "conllu", *PICTURE_FORMATS]


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # A pattern that begins with -NONE- or -LRB- is not a cluster of options.
        return super().parse_args(ctx, [f" {arg}" if re.match(r"-(NONE|[LR][RSC]B)-", arg) else arg for arg in args])


def _list_patterns(ctx: click.Context, _: click.Parameter, is_asked: bool) -> None:
    if is_asked and not ctx.resilient_parsing:
        from iparse_cli.search.named import named_patterns

        for name, pattern in named_patterns().items():
            tregex, semgrex = (" ".join(text.split()) for text in (pattern.brackets, pattern.dependencies))
            click.echo(f":{name}\n  {pattern.finds}\n  Tregex:  {tregex}\n  Semgrex: {semgrex}")
        ctx.exit()


@click.command("search", cls=_Command)
@click.argument("pattern")
@options.files
@click.option("--count", is_flag=True, help="Write only the number of matches, in each file if there are several.")
@click.option(
    "--format",
    "output_format",
    type=click.Choice(_FORMATS),
    help="A concordance, a table or JSON of the matches, or the matching trees.  [default: as -o ends, or lines]",
)
@click.option(
    "--list", is_flag=True, is_eager=True, expose_value=False, callback=_list_patterns, help="Show the named patterns."
)
@options.input_format
@options.document_fields
@options.output
@options.keep_tags
@options.function_tags
@click.option("--beam", type=click.IntRange(1), metavar="N", help="The beam of a neural transition parser.")
@options.loading
@options.encoding
@options.skip_errors
def command(
    pattern: str, files: tuple[str, ...], count: bool, output_format: str | None, output: str | None, **choices: Any
) -> None:
    """Find constructions in text or in a treebank.

    PATTERN is Tregex, over brackets; or Semgrex, over dependencies, if it begins with a {...} node; or a name such as
    :passive. Text is parsed on the way in. A treebank is searched as it stands, unless --model is given.

    \b
    Examples:
      iparse search 'NP < (NP $+ SBAR)' gold.mrg
      iparse search '{upos:VERB} >iobj {}=recipient' essays.jsonl -o datives.tsv
      iparse search :passive --count --input text chapters/*.txt
    """
    from iparse_cli.api.search_files import FileSearch
    from iparse_cli.corpus.every_core import searched
    from iparse_cli.corpus.progress import progress
    from iparse_cli.storage.output import open_output

    output_format = output_format or format_named_by(output, _REPORTS if count else _FORMATS) or "lines"
    if count and output_format not in _REPORTS:
        raise click.UsageError(f"--count writes numbers, so its --format is one of {', '.join(_REPORTS)}")
    is_concordance = output_format == "lines" and not count
    with error_handler(choices["skip_errors"]) as on_error, open_output(output, is_styled=is_concordance) as stream:
        in_colour = stream.isatty() and not os.environ.get("NO_COLOR")
        search = FileSearch(pattern, files, output_format, counts=count, in_colour=in_colour, **choices)
        with progress(files, output, choices["encoding"], writes_last=count) as tally:
            if count:
                counts = search.count_report(searched(search, choices["threads"], on_error, tally))
            elif is_concordance:
                stream.writelines(searched(search, choices["threads"], on_error, tally))
            else:
                search.write_report(stream, on_error, tally)
        if count:
            stream.write(counts)
