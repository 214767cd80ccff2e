"""Loading a model of any kind."""

from typing import TYPE_CHECKING

from iparse_cli.errors import ModelError
from iparse_cli.storage.model_folder import ModelFolder, open_model
from iparse_cli.treebank.sources import StrPath

if TYPE_CHECKING:
    from iparse_cli.chart.parser import IncrementalParser
    from iparse_cli.transition.parser import TransitionParser

INCREMENTAL_MODEL = "en-incremental"
TRANSITION_MODEL = "en-transition"


def load(
    model: StrPath | None = None,
    *,
    device: str = "auto",
    threads: int | None = None,
    batch_size: int | None = None,
) -> "IncrementalParser | TransitionParser":
    """A bundled model by name, a model folder, or a Hugging Face Hub repository."""
    folder = open_model(str(model or INCREMENTAL_MODEL))
    if folder.parser != "transition":
        return _incremental(folder, device, threads, batch_size)
    from iparse_cli.transition.parser import TransitionParser

    return TransitionParser(folder, threads, batch_size)


def load_incremental(
    model: StrPath | None = None,
    *,
    device: str = "auto",
    threads: int | None = None,
    batch_size: int | None = None,
    download: bool = True,
) -> "IncrementalParser":
    """As ``load``, for work that needs tags."""
    return _incremental(open_model(str(model or INCREMENTAL_MODEL), download=download), device, threads, batch_size)


def _incremental(folder: ModelFolder, device: str, threads: int | None, batch_size: int | None) -> "IncrementalParser":
    if folder.parser != "chart":
        raise ModelError(f"{folder.name} is not an incremental model: its parser is {folder.parser!r}")
    from iparse_cli.chart.parser import IncrementalParser

    return IncrementalParser(folder, device, threads, batch_size)
