"""The output folder of one training run: its log, its checkpoint, and the guard against overwriting."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from iparse_cli.data.normalise import unwrap_unusual_roots
from iparse_cli.data.sentence import Sentence
from iparse_cli.errors import DataError, UsageError
from iparse_cli.formats.reading import read_treebanks
from iparse_cli.formats.sources import StrPath
from iparse_cli.storage.atomic import PARTIAL_SUFFIX
from iparse_cli.storage.model_folder import is_model

LOG_FILE = "train.log"
CHECKPOINT_FILE = "checkpoint.safetensors"

log = logging.getLogger("iparse.train")


@dataclass(frozen=True)
class TrainingRun:
    """What ``iparse train`` asks of any parser's trainer, besides the recipe."""

    train: Sequence[StrPath]
    dev: Sequence[StrPath]
    out: Path
    init: str | None = None
    """The model to start from."""
    resume: bool = False
    overwrite: bool = False
    device: str = "auto"
    threads: int | None = None
    encoding: str = "utf-8"
    skip_errors: bool = False

    @property
    def checkpoint(self) -> Path:
        return self.out / CHECKPOINT_FILE

    @contextmanager
    def started(self) -> Iterator[None]:
        """Claim the folder and copy ``log`` into it. The checkpoint is removed once training has succeeded."""
        self._claim_folder()
        handler = logging.FileHandler(self.out / LOG_FILE, encoding="utf-8", errors="backslashreplace")
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
        log.addHandler(handler)
        log.setLevel(logging.INFO)
        try:
            yield
            self.checkpoint.unlink(missing_ok=True)
        finally:
            log.removeHandler(handler)
            handler.close()

    def read(self, path: StrPath, unusable: Callable[[Sentence], str | None]) -> list[Sentence]:
        """A treebank's usable sentences. Every other one is logged with its line and ``unusable``'s reason."""
        used: list[Sentence] = []
        skipped: Counter[str] = Counter()

        def on_error(error: DataError) -> None:
            if not self.skip_errors:
                raise error
            log.info("%s", error)

        for sentence in read_treebanks([path], encoding=self.encoding, on_error=on_error):
            if reason := unusable(sentence) if sentence.words else "no words" if sentence.tree else "malformed":
                log.info("skipped %s", sentence.error(reason))
                skipped[reason] += 1
            else:
                used.append(sentence)
        reasons = "".join(f", {count:,} skipped ({reason})" for reason, count in skipped.items())
        words = sum(len(sentence.words) for sentence in used)
        total = len(used) + skipped.total()
        log.info(f"{path}: {total:,} trees, {len(used):,} used ({words:,} words){reasons or ', 0 skipped'}")
        if not used:
            raise DataError("no usable trees", str(path))
        unwrap_unusual_roots(used)
        return used

    def card(self, description: str, dev_scores: str) -> str:
        origin = f"- Started from: {_public_name(self.init)}, whose card credits its own data\n" if self.init else ""
        return (
            f"# {self.out.resolve().name}\n\n{description}\n\n{origin}"
            f"- Trained on: {', '.join(Path(path).name for path in self.train)}\n"
            f"- On {', '.join(Path(path).name for path in self.dev)}: {dev_scores}\n\n"
            "`config.json` holds the full recipe.\n"
        )

    def _claim_folder(self) -> None:
        if self.out.exists() and not self.out.is_dir():
            raise UsageError(f"{self.out} is a file; --out names a folder")
        leftovers = list(self.out.glob(f".*{PARTIAL_SUFFIX}"))
        contents = {path.name for path in self.out.glob("*") if path not in leftovers} - {LOG_FILE}
        is_unfinished = CHECKPOINT_FILE in contents
        if contents and not (is_unfinished or is_model(self.out)):
            raise UsageError(f"{self.out} holds other files: choose a new or empty folder for --out")
        if is_unfinished and not (self.resume or self.overwrite):
            raise UsageError(f"{self.out} holds an unfinished run: --resume continues it, --overwrite restarts")
        if contents and not (is_unfinished or self.overwrite):
            raise UsageError(f"{self.out} already holds a model: choose another --out, or pass --overwrite")
        if not self.resume:
            self.checkpoint.unlink(missing_ok=True)
        for leftover in leftovers:
            leftover.unlink()
        self.out.mkdir(parents=True, exist_ok=True)


def _public_name(model: str) -> str:
    """A Hub id keeps its owner; a folder loses its place on this disk."""
    return Path(model).resolve().name if Path(model).is_dir() else model
