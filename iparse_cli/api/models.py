"""Loading a model of any kind."""

from typing import TYPE_CHECKING

from iparse_cli.errors import ModelError
from iparse_cli.storage.model_folder import open_model
from iparse_cli.treebank.sources import StrPath

if TYPE_CHECKING:
    from iparse_cli.chart.parser import IncrementalParser

DEFAULT_MODEL = "en-incremental"


def load(
    model: StrPath | None = None,
    *,
    device: str = "auto",
    threads: int | None = None,
    batch_size: int | None = None,
    download: bool = True,
) -> "IncrementalParser":
    """A bundled model by name, a model folder, or a Hugging Face Hub repository."""
    folder = open_model(str(model or DEFAULT_MODEL), download=download)
    if folder.parser != "chart":
        raise ModelError(f"{folder.name}: this version of iparse has no {folder.parser!r} parser")
    from iparse_cli.chart.parser import IncrementalParser

    return IncrementalParser(folder, device, threads, batch_size)
