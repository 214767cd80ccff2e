"""Finding, opening and writing model folders: JSON, safetensors and a card, and never a pickle."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

from iparse_cli.errors import IparseError, ModelError
from iparse_cli.segmenting.segmenter import EnglishRules, Segmenter
from iparse_cli.storage.atomic import replacing
from iparse_cli.storage.capabilities import Provides, capabilities

FORMAT_VERSION = 1
CONFIG_FILE = "config.json"
CARD_FILE = "README.md"
BUNDLED_MODELS = Path(str(files("iparse_cli.models")))
RETIRED_MODELS = BUNDLED_MODELS / "retired"
"""The read-outs of earlier bundled models, as ``NAME@INVENTORY``, so that their tag files can still be read."""

PARSER_PACKAGES = {"chart": "neural", "transition": "transition"}
"""The package for each value of ``parser`` in a recipe or a model's configuration."""

_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")


@dataclass(frozen=True)
class ModelFolder:
    """A model on disk, under the name that the user gave."""

    name: str
    path: Path
    parser: str
    """The family of parser that can load it."""
    config: dict[str, Any]

    @property
    def provides(self) -> frozenset[Provides]:
        if self.parser not in PARSER_PACKAGES:
            raise ModelError(f"{self.name}: its parser, {self.parser!r}, needs a newer iparse")
        with self.loading():
            return capabilities(self.parser, self.config)

    def segmenter(self) -> Segmenter:
        return EnglishRules()

    @property
    def card(self) -> str:
        path = self.path / CARD_FILE
        return path.read_text("utf-8", "replace") if path.is_file() else ""

    @property
    def summary(self) -> str:
        """The first sentence of the card, below its title."""
        return " ".join(self.card.partition("\n\n")[2].split()).partition(". ")[0] + "."

    @property
    def megabytes(self) -> float:
        return sum(file.stat().st_size for file in self.path.iterdir()) / 1e6

    @contextmanager
    def loading(self) -> Iterator[None]:
        """Report any failure to read the folder's files as a damaged model."""
        try:
            yield
        except (IparseError, MemoryError):
            raise
        except Exception as error:  # tokenizers and safetensors raise bare exceptions.
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise ModelError(f"{self.name}: this model is damaged or incomplete: {cause}") from error


def bundled_names() -> list[str]:
    return sorted(path.parent.name for path in BUNDLED_MODELS.glob(f"*/{CONFIG_FILE}"))


def reader_of(name: str, inventory: str) -> str:
    """The model that reads tags which ``name`` once wrote: itself, unless it has been retrained since."""
    return retired if (retired := f"{name}@{inventory}") in _retired_names() else name


def _retired_names() -> list[str]:
    return [path.name for path in RETIRED_MODELS.glob("*@*")]


def is_model(path: Path) -> bool:
    return (path / CONFIG_FILE).is_file() and b'"iparse_format"' in (path / CONFIG_FILE).read_bytes()


def open_model(name: str, *, download: bool = True) -> ModelFolder:
    """Find a bundled model by name, a folder, or a Hugging Face Hub repository, in that order."""
    path = _locate(name, download)
    try:
        config = json.loads((path / CONFIG_FILE).read_bytes())
        version, parser = int(config.pop("iparse_format")), str(config.pop("parser"))
    except FileNotFoundError:
        raise ModelError(f"{name}: not an iparse model: it has no {CONFIG_FILE}") from None
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError):
        raise ModelError(f"{name}: not an iparse model: its {CONFIG_FILE} is damaged or foreign") from None
    if version != FORMAT_VERSION:
        raise ModelError(f"{name}: model format {version!r} needs a newer iparse; this reads {FORMAT_VERSION}")
    return ModelFolder(name, path, parser, config)


def write_model(path: Path, parser: str, config: Mapping[str, Any], card: str, data: Mapping[str, bytes]) -> None:
    """Write a model's files. None replaces an old one until all are written, so a full disk loses nothing."""
    marked = {"iparse_format": FORMAT_VERSION, "parser": parser, **config}
    described = json.dumps(marked, indent=1, ensure_ascii=False).encode() + b"\n"
    # The configuration marks a folder as a model, so it is the first to go and the last to take its place.
    with ExitStack() as stack:
        for name, content in {CONFIG_FILE: described, CARD_FILE: card.encode(), **data}.items():
            stack.enter_context(replacing(path / name)).write_bytes(content)
        (path / CONFIG_FILE).unlink(missing_ok=True)


def _locate(name: str, download: bool) -> Path:
    if name in bundled_names():
        return BUNDLED_MODELS / name
    if name in _retired_names():
        return RETIRED_MODELS / name
    if Path(name).is_dir():
        return Path(name)
    missing = f"{name}: no such model: give a folder, a Hugging Face Hub id, or {' or '.join(bundled_names())}"
    # A mistyped path inside a local folder is not sent to the Hub.
    if not _HUB_ID.fullmatch(name) or Path(name).parent.is_dir():
        raise ModelError(missing)
    from huggingface_hub import snapshot_download

    try:
        patterns = ["*.json", "*.safetensors", CARD_FILE]
        return Path(snapshot_download(name, allow_patterns=patterns, local_files_only=not download))
    except Exception as error:  # The Hub client's errors share no base class.
        raise ModelError(f"{missing} ({str(error).strip().splitlines()[0]})") from error
