"""The ``iparse`` command: finds the subcommand, and turns errors into messages and exit statuses."""

import atexit
import gc
import logging
import sys
from importlib import import_module
from typing import Any

import click

from iparse_cli.commands.exiting import skip_last_collection, tidy_exit
from iparse_cli.errors import IparseError, UsageError
from iparse_cli.version import VERSION

SUBCOMMANDS = ["parse", "tag", "readout", "eval", "convert", "show", "search", "measure", "train", "analyze", "info"]


class _Subcommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return SUBCOMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"iparse_cli.commands.{cmd_name}").command if cmd_name in SUBCOMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        # Sentences are many small lists, which the collector would scan over and over, and again at exit.
        gc.set_threshold(200_000, 100, 100)
        atexit.register(skip_last_collection)
        # The thread that feeds a GPU needs the interpreter often, and briefly.
        sys.setswitchinterval(1e-4)
        messages = logging.StreamHandler(sys.stderr)
        logging.getLogger("iparse").addHandler(messages)
        try:
            with tidy_exit():
                return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click ends quietly when the reader has gone.
        except IparseError as error:
            click.echo(error, err=True)
            ctx.exit(2 if isinstance(error, UsageError) else 1)
        except OSError as error:
            click.echo(f"{error.filename or 'iparse'}: {error.strerror or error}", err=True)
            ctx.exit(1)
        except MemoryError:
            click.echo("iparse: out of memory", err=True)
            ctx.exit(1)
        finally:
            logging.getLogger("iparse").removeHandler(messages)


@click.group(cls=_Subcommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="iparse")
def main() -> None:
    """Syntactic parsing on standard files and pipes.

    \b
    Example:
      echo "The otter cracked a shell." | iparse parse
    """
