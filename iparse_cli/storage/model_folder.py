"""Finding, opening and writing model folders: JSON, safetensors and a card, and never a pickle."""

import glob
import json
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, field
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any

from iparse_cli.errors import IparseError, ModelError
from iparse_cli.segmenting.files import load_segmenter
from iparse_cli.segmenting.segmenter import EnglishRules, Segmenter
from iparse_cli.storage import hub
from iparse_cli.storage.atomic import replacing, write_atomically
from iparse_cli.storage.capabilities import Provides, capabilities
from iparse_cli.storage.checksums import checksum, file_checksum, first_damage
from iparse_cli.storage.language import Language

FORMAT_VERSION = 2
"""Format 1 has no checksums, and does not record its language."""
CONFIG_FILE = "config.json"
CARD_FILE = "README.md"
LOG_FILE = "train.log"
BUNDLED_MODELS = Path(str(files("iparse_cli.models")))
RETIRED_MODELS = BUNDLED_MODELS / "retired"
"""The read-outs of earlier bundled models, as ``NAME@INVENTORY``, so that their tag files can still be read."""

PARSER_PACKAGES = {"chart": "neural", "transition": "transition"}
"""The package for each value of ``parser`` in a recipe or a model's configuration."""

_FORMAT_1_FILES = ["*.json", "*.safetensors"]


@dataclass(frozen=True)
class ModelFolder:
    """A model on disk, under the name that the user gave."""

    name: str
    path: Path
    parser: str
    """The family of parser that can load it."""
    config: dict[str, Any]
    checksums: dict[str, str] = field(default_factory=dict)

    @property
    def provides(self) -> frozenset[Provides]:
        if self.parser not in PARSER_PACKAGES:
            raise ModelError(f"{self.name}: its parser, {self.parser!r}, needs a newer iparse")
        with self.loading():
            return capabilities(self.parser, self.config, self.path)

    @property
    def language(self) -> Language:
        with self.loading():
            return Language.of_model(self.parser, self.config)

    def segmenter(self) -> Segmenter:
        return self._segmenter

    @cached_property
    def _segmenter(self) -> Segmenter:
        with self.loading():
            segmenter = load_segmenter(self.path)
        if isinstance(segmenter, EnglishRules):
            # A model that was trained on brackets alone borrows these rules, whatever its language.
            segmenter.is_english = self.language.is_english
        return segmenter

    @property
    def data_files(self) -> list[Path]:
        """All the files that may decide what the model does, besides its configuration."""
        others = (CONFIG_FILE, CARD_FILE, LOG_FILE)
        visible = (file for file in self.path.iterdir() if file.is_file() and not file.name.startswith("."))
        return sorted(file for file in visible if file.name not in others)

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

    def verify(self) -> None:
        """Refuse a model whose files have changed since it was written."""
        if damage := first_damage(self.path, self.checksums):
            raise self._damaged(damage)

    @contextmanager
    def loading(self) -> Iterator[None]:
        """Report any failure to read the folder's files as a damaged model."""
        try:
            yield
        except IparseError, MemoryError:
            raise
        except Exception as error:  # tokenizers and safetensors raise bare exceptions.
            raise self._damaged(f"it lacks {error}" if isinstance(error, KeyError) else str(error)) from error

    def _damaged(self, cause: str) -> ModelError:
        return ModelError(f"{self.name}: this model is damaged or incomplete: {cause}")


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
    if name in bundled_names():
        return _read_folder(name, BUNDLED_MODELS / name)
    if name in _retired_names():
        return _read_folder(name, RETIRED_MODELS / name)
    if Path(name).is_dir():
        return _read_folder(name, Path(name))
    # The configuration comes first, so that nothing large is fetched from a repository that is not a model of ours.
    listed = _read_folder(name, _fetch(name, [CONFIG_FILE], download)).checksums
    patterns = list(map(glob.escape, listed)) or _FORMAT_1_FILES
    return _read_folder(name, _fetch(name, [CONFIG_FILE, CARD_FILE, *patterns], download))


def write_model(path: Path, parser: str, config: Mapping[str, Any], card: str, data: Mapping[str, bytes]) -> None:
    """Write a model's files. None replaces an old one until all are written, so a full disk loses nothing."""
    described = _described(parser, config, {name: checksum(content) for name, content in data.items()})
    earlier: set[str] = set()
    with suppress(ModelError):
        earlier = set(_read_folder(path.name, path).checksums)
    # The configuration marks a folder as a model, so it is the first to go and the last to take its place.
    with ExitStack() as stack:
        for name, content in {CONFIG_FILE: described, CARD_FILE: card.encode(), **data}.items():
            stack.enter_context(replacing(path / name)).write_bytes(content)
        # An earlier model's segmenter, say, must not pass for this one's.
        for name in (CONFIG_FILE, *earlier.difference(data)):
            (path / name).unlink(missing_ok=True)


def record_checksums(name: str) -> None:
    """Bring a folder to the current format, with the checksums of its files as they are now."""
    folder = open_model(name)
    config = {"language": asdict(folder.language)} | folder.config
    checksums = {file.name: file_checksum(file) for file in folder.data_files}
    write_atomically(folder.path / CONFIG_FILE, _described(folder.parser, config, checksums))


def _described(parser: str, config: Mapping[str, Any], checksums: dict[str, str]) -> bytes:
    marked = {"iparse_format": FORMAT_VERSION, "parser": parser, "crc32": checksums, **config}
    return json.dumps(marked, indent=1, ensure_ascii=False).encode() + b"\n"


def _read_folder(name: str, path: Path) -> ModelFolder:
    try:
        config = json.loads((path / CONFIG_FILE).read_bytes())
        version, parser = int(config.pop("iparse_format")), str(config.pop("parser"))
        if not 1 <= version <= FORMAT_VERSION:
            raise ModelError(f"{name}: model format {version} needs a newer iparse; this reads up to {FORMAT_VERSION}")
        checksums = dict(config.pop("crc32")) if version > 1 else {}
        if any(Path(file).name != file for file in checksums):
            raise ValueError("a file is outside the folder")
    except FileNotFoundError:
        raise ModelError(f"{name}: not an iparse model: it has no {CONFIG_FILE}") from None
    except ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError:
        raise ModelError(f"{name}: not an iparse model: its {CONFIG_FILE} is damaged or foreign") from None
    return ModelFolder(name, path, parser, config, checksums)


def _fetch(name: str, patterns: list[str], download: bool) -> Path:
    missing = f"{name}: no such model: give a folder, a Hugging Face Hub id, or {' or '.join(bundled_names())}"
    if not hub.is_hub_id(name):
        raise ModelError(missing)
    try:
        return hub.fetch(name, patterns, download=download)
    except Exception as error:  # The Hub client's errors share no base class.
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(f"{missing} ({cause})") from error
