"""A segmenter's files in a model's folder."""

from pathlib import Path
from typing import TYPE_CHECKING

from iparse_cli.errors import ModelError
from iparse_cli.segmenting.segmenter import EnglishRules, Segmenter

if TYPE_CHECKING:
    from iparse_cli.segmenting.classifier import Weights
    from iparse_cli.segmenting.learnt import Conventions

CONVENTIONS_FILE = "segmenter.json"
WEIGHTS_FILE = "segmenter.safetensors"
_VERSION = "1"


def segmenter_files(conventions: Conventions, weights: dict[str, Weights]) -> dict[str, bytes]:
    import msgspec
    from safetensors.numpy import save

    described = msgspec.json.encode(conventions, order="deterministic") + b"\n"
    return {CONVENTIONS_FILE: described, WEIGHTS_FILE: save(weights, metadata={"version": _VERSION})}


def load_segmenter(folder: Path) -> Segmenter:
    """The folder's own segmenter, or the English rules if it has none."""
    if not ((folder / CONVENTIONS_FILE).exists() or (folder / WEIGHTS_FILE).exists()):
        return EnglishRules()
    import msgspec
    from safetensors import safe_open

    from iparse_cli.segmenting.learnt import Conventions, LearntSegmenter

    with safe_open(folder / WEIGHTS_FILE, "numpy") as stored:
        if stored.metadata()["version"] != _VERSION:
            raise ModelError(f"{folder}: its segmenter needs a newer iparse")
        weights = {name: stored.get_tensor(name) for name in stored.keys()}  # noqa: SIM118
    return LearntSegmenter(msgspec.json.decode((folder / CONVENTIONS_FILE).read_bytes(), type=Conventions), weights)
