"""Scoring one treebank against another."""

import os
from collections.abc import Iterable, Iterator

from iparse_cli.data.sentence import Sentence
from iparse_cli.errors import DataError, ErrorHandler, stop
from iparse_cli.formats.reading import read_treebanks
from iparse_cli.formats.sources import StrPath, open_sources
from iparse_cli.scoring.attachment import AttachmentScore
from iparse_cli.scoring.brackets import BracketScore
from iparse_cli.scoring.evalb.parameters import read_parameters
from iparse_cli.scoring.evalb.report import evalb_report

Treebank = StrPath | Iterable[Sentence]


def evaluate(
    gold: Treebank,
    predicted: Treebank,
    *,
    punctuation: bool = True,
    encoding: str = "utf-8",
    on_error: ErrorHandler = stop,
) -> BracketScore | AttachmentScore:
    """Score predictions against gold trees. Each is a file, a folder or sentences.

    ``punctuation`` is for dependencies; bracket scores always leave it out.
    """
    golds, predictions = gold_sentences(gold, encoding, on_error), sentences_of(predicted, encoding, on_error)
    is_bracketed = any(sentence.tree for sentence in golds)
    for sentence in predictions:
        if sentence.words and not (sentence.tree if is_bracketed else sentence.arcs or sentence.frame):
            kind = "ptb" if is_bracketed else "conllu"
            raise sentence.error(f"this is not the gold file's kind of tree: run `iparse convert --to {kind}` first")
    return BracketScore(golds, predictions) if is_bracketed else AttachmentScore(golds, predictions, punctuation)


def evaluate_as_evalb(
    gold: Treebank, predicted: Treebank, params: StrPath, *, encoding: str = "utf-8", on_error: ErrorHandler = stop
) -> Iterator[str]:
    """The lines that EVALB prints under the parameter file ``params``."""
    parameters = read_parameters(next(open_sources([params], encoding)))
    golds, predictions = gold_sentences(gold, encoding, on_error), sentences_of(predicted, encoding, on_error)
    return evalb_report(golds, predictions, parameters)


def sentences_of(treebank: Treebank, encoding: str, on_error: ErrorHandler) -> list[Sentence]:
    if isinstance(treebank, str | os.PathLike):
        return list(read_treebanks([treebank], encoding=encoding, on_error=on_error, blank_lines=True))
    return list(treebank)


def gold_sentences(treebank: Treebank, encoding: str, on_error: ErrorHandler) -> list[Sentence]:
    sentences = sentences_of(treebank, encoding, on_error)
    if not any(sentence.words for sentence in sentences):
        raise DataError("there are no gold trees", str(treebank) if isinstance(treebank, str | os.PathLike) else "")
    return sentences
