"""Scoring one treebank against another."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, TypeGuard, cast

from iparse_cli.data.sentence import Sentence
from iparse_cli.errors import DataError, ErrorHandler, UsageError, stop
from iparse_cli.formats.reading import read_treebanks
from iparse_cli.formats.sources import File, StrPath, name_of, open_sources
from iparse_cli.scoring.attachment import AttachmentScore
from iparse_cli.scoring.brackets import BracketScore
from iparse_cli.scoring.pairing import with_opening

Treebank = File | Iterable[Sentence]

BRACKETS, DEPENDENCIES = "brackets", "dependencies"
_FORMAT_OF_KIND = {BRACKETS: "ptb", DEPENDENCIES: "conllu"}


class JointScore(BracketScore):
    """The score of the brackets, for sentences that have both kinds of tree, with that of their dependencies."""

    dependencies: AttachmentScore

    def as_dict(self) -> dict[str, Any]:
        return super().as_dict() | {DEPENDENCIES: self.dependencies.as_dict()}


def evaluate(
    gold: Treebank,
    predicted: Treebank,
    *,
    kind: str | None = None,
    punctuation: bool = True,
    details: bool = False,
    by_sentence: bool = False,
    encoding: str = "utf-8",
    on_error: ErrorHandler = stop,
) -> BracketScore | AttachmentScore:
    """Score predictions against gold trees. Each is a path, an open file or sentences.

    Where both sides have both kinds of tree, the result is the brackets' score with the other in ``dependencies``.
    ``kind="brackets"`` or ``kind="dependencies"`` scores just one.
    ``punctuation`` is for dependencies; bracket scores always leave it out.
    ``details`` and ``by_sentence`` fill the score's attributes of those names.
    """
    if kind is not None and kind not in _FORMAT_OF_KIND:
        raise UsageError(f"cannot score {kind!r}; choose {BRACKETS} or {DEPENDENCIES}")
    gold_opening, golds = with_opening(gold_sentences(gold, encoding, on_error))
    opening, predictions = with_opening(_predictions(predicted, encoding, on_error))
    gold_kinds = _kinds(gold_opening) or [BRACKETS]
    kinds = [kind] if kind else [shared for shared in gold_kinds if shared in _kinds(opening)] or gold_kinds[:1]
    for needed in kinds:
        golds = _requiring(needed, golds, f"this gold sentence has no {needed}")
        predictions = _requiring(needed, predictions, "this is not the gold file's kind of tree")

    wanted = {"details": details, "by_sentence": by_sentence}
    if kinds == [BRACKETS]:
        return BracketScore(golds, predictions, **wanted)
    if kinds == [DEPENDENCIES]:
        return AttachmentScore(golds, predictions, punctuation, **wanted)
    all_golds, all_predictions = list(golds), list(predictions)
    score = JointScore(all_golds, all_predictions, **wanted)
    score.dependencies = AttachmentScore(all_golds, all_predictions, punctuation, **wanted)
    return score


def evaluate_as_evalb(
    gold: Treebank, predicted: Treebank, params: StrPath, *, encoding: str = "utf-8", on_error: ErrorHandler = stop
) -> Iterator[str]:
    """The lines that EVALB prints under the parameter file ``params``."""
    from iparse_cli.scoring.evalb.parameters import read_parameters
    from iparse_cli.scoring.evalb.report import evalb_report

    parameters = read_parameters(next(open_sources([params], encoding)))
    return evalb_report(
        gold_sentences(gold, encoding, on_error), _predictions(predicted, encoding, on_error), parameters
    )


def is_stored(path: StrPath) -> bool:
    """True of a file or folder, which can be read twice, and false of a pipe."""
    return os.fspath(path) != "-" and (Path(path).is_file() or Path(path).is_dir())


def gold_sentences(treebank: Treebank, encoding: str, on_error: ErrorHandler) -> Iterator[Sentence]:
    if _is_file(treebank):
        name = os.fspath(treebank) if isinstance(treebank, os.PathLike) else name_of(treebank)
        sentences = _read(treebank, encoding, on_error)
    else:
        name, sentences = "", iter(cast("Iterable[Sentence]", treebank))
    seen = []
    for sentence in sentences:
        seen.append(sentence)
        if sentence.words:
            return chain(seen, sentences)
    raise DataError("there are no gold trees", name)


def _predictions(treebank: Treebank, encoding: str, on_error: ErrorHandler) -> Iterable[Sentence]:
    if not _is_file(treebank):
        return cast("Iterable[Sentence]", treebank)
    # What comes down a pipe is a parser's output, and not saved as the gold file is.
    is_pipe = isinstance(treebank, str | os.PathLike) and not is_stored(treebank)
    return _read(treebank, "utf-8" if is_pipe else encoding, on_error)


def _is_file(treebank: Treebank) -> TypeGuard[File]:
    return isinstance(treebank, str | os.PathLike) or hasattr(treebank, "read")


def _read(file: File, encoding: str, on_error: ErrorHandler) -> Iterator[Sentence]:
    return read_treebanks([file], encoding=encoding, on_error=on_error, blank_lines=True)


def _kinds(sentences: list[Sentence]) -> list[str]:
    return [kind for kind in _FORMAT_OF_KIND if any(_has(kind, sentence) for sentence in sentences)]


def _has(kind: str, sentence: Sentence) -> bool:
    if kind == BRACKETS:
        return sentence.tree is not None
    # CoNLL-U with no heads gets the scorer's own message, which says so.
    return sentence.arcs is not None or (sentence.frame is not None and sentence.tree is None)


def _requiring(kind: str, sentences: Iterable[Sentence], cause: str) -> Iterator[Sentence]:
    for sentence in sentences:
        if sentence.words and not _has(kind, sentence):
            raise sentence.error(f"{cause}: run `iparse convert --to {_FORMAT_OF_KIND[kind]}` first")
        yield sentence
