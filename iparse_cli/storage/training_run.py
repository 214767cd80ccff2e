"""One training run: reading its treebanks, and keeping its folder, with the log and the checkpoint."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from iparse_cli.data.normalise import unwrap_unusual_roots
from iparse_cli.data.sentence import Sentence
from iparse_cli.errors import DataError, UsageError
from iparse_cli.formats.reading import read_treebanks
from iparse_cli.storage.atomic import PARTIAL_SUFFIX
from iparse_cli.storage.language import Language
from iparse_cli.storage.locking import LOCK_FILE, locked
from iparse_cli.storage.model_folder import LOG_FILE, is_model, write_model
from iparse_cli.storage.treebanks import Treebank

CHECKPOINT_FILE = "checkpoint.safetensors"

log = logging.getLogger("iparse.train")

Objection = Callable[[Sentence], str | None]
"""Gives the reason why a trainer cannot use a sentence, if there is one."""


@dataclass
class _Tally:
    """What the model's folder records about the sentences that were read."""

    words: Counter[str] = field(default_factory=Counter)
    trained_on: set[int] = field(default_factory=set)
    """The hash of each training sentence's words."""
    dev_sentences: int = 0
    dev_overlap: int = 0


@dataclass(frozen=True)
class TrainingRun:
    """What ``iparse train`` asks of any parser's trainer, besides the recipe."""

    train: Sequence[Treebank]
    dev: Sequence[Treebank]
    out: Path
    init: str | None = None
    """The model to start from."""
    resume: bool = False
    overwrite: bool = False
    device: str = "auto"
    threads: int | None = None
    encoding: str = "utf-8"
    skip_errors: bool = False
    _tally: _Tally = field(default_factory=_Tally, init=False, repr=False, compare=False)

    @property
    def checkpoint(self) -> Path:
        return self.out / CHECKPOINT_FILE

    @property
    def language(self) -> Language:
        """That of the training treebanks, once they have been read."""
        return Language.of_words(self._tally.words)

    @contextmanager
    def started(self) -> Iterator[None]:
        """Claim the folder and copy ``log`` into it. The checkpoint is removed once training has succeeded."""
        if self.out.exists() and not self.out.is_dir():
            raise UsageError(f"{self.out} is a file; --out names a folder")
        with locked(self.out):
            self._claim_folder()
            with _logging_to(self.out / LOG_FILE):
                yield
                self.checkpoint.unlink(missing_ok=True)

    def read(
        self, treebank: Treebank, unusable: Objection, slim: Callable[[Sentence], Sentence] | None = None
    ) -> list[Sentence]:
        """A treebank's usable sentences. Every other one is logged with its line and ``unusable``'s reason.

        ``slim`` gives what to keep of each, so that a large treebank is never in memory whole.
        Read the training treebanks first, so that the dev ones can be compared with them.
        """
        used: list[Sentence] = []
        rootless: list[int] = []
        for sentence in self._usable(treebank, unusable):
            # Its top phrase may turn out to be a wrapper, which only the whole treebank shows.
            if sentence.tree and sentence.tree.root is None:
                rootless.append(len(used))
            elif slim:
                sentence = slim(sentence)
            used.append(sentence)
        if not used:
            raise DataError("no usable trees", str(treebank))
        unwrap_unusual_roots(used)
        if slim:
            for index in rootless:
                used[index] = slim(used[index])
        return used

    def card(self, description: str, dev_scores: str) -> str:
        lines = [f"# {self.out.resolve().name}", "", description, ""]
        if self.init:
            lines.append(f"- Started from: {_public_name(self.init)}, whose card credits its own data")
        lines.append(f"- Trained on: {_short_names(self.train)}")
        lines.append(f"- On {_short_names(self.dev)}: {dev_scores}")
        if overlap := self._tally.dev_overlap:
            lines.append(f"- {overlap:,} of those {self._tally.dev_sentences:,} sentences were also trained on")
        return "\n".join([*lines, "", "`config.json` holds the full recipe.", ""])

    def save(self, parser: str, config: Mapping[str, Any], card: str, data: Mapping[str, bytes]) -> None:
        write_model(self.out, parser, {"language": asdict(self.language), **config}, card, data)

    def _usable(self, treebank: Treebank, unusable: Objection) -> Iterator[Sentence]:
        skipped: Counter[str] = Counter()
        used = words = overlap = 0
        for sentence in read_treebanks(treebank.files, encoding=self.encoding, on_error=self._on_error):
            if reason := _reason_to_skip(sentence, unusable):
                log.info("skipped %s", sentence.error(reason))
                skipped[reason] += 1
                continue
            used += 1
            words += len(sentence.words)
            if treebank.is_dev:
                overlap += hash(tuple(sentence.words)) in self._tally.trained_on
            else:
                self._tally.trained_on.add(hash(tuple(sentence.words)))
                self._tally.words.update(sentence.words)
            yield sentence
        reasons = "".join(f", {count:,} skipped ({reason})" for reason, count in skipped.items()) or ", 0 skipped"
        name = f"{treebank} ({len(treebank.files):,} files)" if len(treebank.files) > 1 else treebank
        log.info(f"{name}: {used + skipped.total():,} trees, {used:,} used ({words:,} words){reasons}")
        if treebank.is_dev:
            log.info(f"{treebank}: {overlap:,} of {used:,} dev sentences are also in the training data")
            self._tally.dev_sentences += used
            self._tally.dev_overlap += overlap

    def _on_error(self, error: DataError) -> None:
        if not self.skip_errors:
            raise error
        log.info("%s", error)

    def _claim_folder(self) -> None:
        leftovers = list(self.out.glob(f".*{PARTIAL_SUFFIX}"))
        contents = {path.name for path in self.out.glob("*") if path not in leftovers} - {LOG_FILE, LOCK_FILE}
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


class _LogFile(logging.FileHandler):
    def emit(self, record: logging.LogRecord) -> None:
        """A failure ends the run, where the base class would print a traceback for each line and carry on."""
        try:
            print(self.format(record), file=self.stream, flush=True)
        except OSError as error:
            error.filename = self.baseFilename
            raise


@contextmanager
def _logging_to(path: Path) -> Iterator[None]:
    handler = _LogFile(path, encoding="utf-8", errors="backslashreplace")
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        yield
    finally:
        log.removeHandler(handler)
        with suppress(OSError):  # Each line is flushed, so this can only repeat an error.
            handler.close()


def _reason_to_skip(sentence: Sentence, unusable: Objection) -> str | None:
    if sentence.words:
        return unusable(sentence)
    return "no words" if sentence.tree else "malformed"


def _short_names(treebanks: Sequence[Treebank]) -> str:
    return ", ".join(Path(str(treebank)).name for treebank in treebanks)


def _public_name(model: str) -> str:
    """A Hub id keeps its owner; a folder loses its place on this disk."""
    return Path(model).resolve().name if Path(model).is_dir() else model
