"""Loading a model of any kind."""

from typing import TYPE_CHECKING, Any, cast

from iparse_cli.errors import ModelError
from iparse_cli.formats.sources import StrPath
from iparse_cli.parser import Parser
from iparse_cli.storage.capabilities import Provides
from iparse_cli.storage.model_folder import ModelFolder, open_model

if TYPE_CHECKING:
    from iparse_cli.neural.incremental import IncrementalParser

INCREMENTAL_MODEL = "en-incremental"
"""The default, but for the two cases below."""
DEPENDENCY_MODEL = "en-accurate"
"""The default for CoNLL-U output, and in spaCy."""
TRANSITION_MODEL = "en-transition"
"""The default with ``--beam`` or ``--trace``."""


def load(
    model: StrPath | None = None,
    *,
    device: str = "auto",
    threads: int | None = None,
    batch_size: int | None = None,
    float32: bool = False,
) -> Parser:
    """A bundled model by name, a model folder, or a Hugging Face Hub repository.

    ``float32`` forgoes the faster arithmetic: a model's 8-bit products, or else half precision on a GPU.
    """
    return load_folder(open_model(str(model or INCREMENTAL_MODEL)), device, threads, batch_size, float32)


def load_incremental(model: StrPath | None = None, *, download: bool = True, **options: Any) -> IncrementalParser:
    """As ``load``, for work that needs tags."""
    return cast("IncrementalParser", load_folder(open_incremental(model, download=download), **options))


def open_incremental(model: StrPath | None = None, *, download: bool = True) -> ModelFolder:
    folder = open_model(str(model or INCREMENTAL_MODEL), download=download)
    if Provides.INCREMENTAL not in folder.provides:
        raise ModelError(f"{folder.name} is not an incremental model: it gives no tags from the words so far")
    return folder


def load_folder(
    folder: ModelFolder,
    device: str = "auto",
    threads: int | None = None,
    batch_size: int | None = None,
    float32: bool = False,
) -> Parser:
    folder.verify()
    # Each family is imported only now, so that a transition parser needs no torch, and a neural one no numba.
    if Provides.TRANSITIONS in folder.provides:
        from iparse_cli.transition.parser import TransitionParser

        return TransitionParser(folder, threads, batch_size)
    from iparse_cli.neural.incremental import IncrementalParser
    from iparse_cli.neural.parser import NeuralParser

    kind = IncrementalParser if Provides.INCREMENTAL in folder.provides else NeuralParser
    return kind(folder, device, threads, batch_size, float32)
