"""EVALB's report, character for character."""

import logging
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from iparse_cli.data.sentence import Sentence
from iparse_cli.scoring.counts import percentage
from iparse_cli.scoring.evalb.comparison import Status, Verdict, compare
from iparse_cli.scoring.evalb.parameters import Parameters

_RULE = "=" * 76
_HEADING = (
    "  Sent.                        Matched  Bracket   Cross        Correct Tag",
    " ID  Len.  Stat. Recal  Prec.  Bracket gold test Bracket Words  Tags Accracy",
    _RULE,
)

log = logging.getLogger("iparse.eval")


def evalb_report(gold: Sequence[Sentence], predicted: Sequence[Sentence], parameters: Parameters) -> Iterator[str]:
    """The lines of EVALB's standard output. Sentences that it leaves unscored are also logged."""
    if parameters.debug:
        log.warning("DEBUG is ignored: this is the report of DEBUG 0")
    if not (_is_tree_per_line(gold) and _is_tree_per_line(predicted)):
        gold, predicted = ([s for s in sentences if not s.is_blank_line] for sentences in (gold, predicted))
    yield from _HEADING
    verdicts = []
    errors = 0
    for number, (gold_sentence, prediction) in enumerate(zip(gold, predicted, strict=False), 1):
        if any(sentence.words and not sentence.tree for sentence in (gold_sentence, prediction)):
            raise (gold_sentence if prediction.tree or not prediction.words else prediction).error(
                "--params scores only bracketed trees"
            )
        verdict = compare(gold_sentence.tree, prediction.tree, parameters)
        if verdict.status == Status.ERROR:
            log.warning("%s", prediction.error(f"not scored: {verdict.cause}"))
            # EVALB lets one more error pass than MAX_ERROR says.
            if (errors := errors + 1) > parameters.max_error + 1:
                raise prediction.error(f"stopped, as EVALB does, at over MAX_ERROR = {parameters.max_error} errors")
        verdicts.append(verdict)
        yield _row(number, verdict)

    yield from (_RULE, _total_row(verdicts), "=== Summary ===")
    yield from _summary("All", verdicts)
    yield from _summary(f"len<={parameters.cutoff_len}", [v for v in verdicts if v.length <= parameters.cutoff_len])
    if unscored := sum(verdict.status != Status.VALID for verdict in verdicts):
        log.warning(f"{unscored:,} of {len(verdicts):,} sentences {'was' if unscored == 1 else 'were'} not scored")
    for unpaired in (*gold[len(predicted) :], *predicted[len(gold) :]):
        if unpaired.words:
            raise unpaired.error(f"{len(gold):,} gold lines but {len(predicted):,} predicted; this has no counterpart")


def _is_tree_per_line(sentences: Sequence[Sentence]) -> bool:
    return all(after.line == before.line + 1 for before, after in pairwise(sentences) if before.source == after.source)


def _row(number: int, v: Verdict) -> str:
    return (
        f"{number:4d}  {v.length:3d}    {v.status:d}  {percentage(v.matched, v.gold):6.2f} "
        f"{percentage(v.matched, v.predicted):6.2f}   {v.matched:3d}    {v.gold:3d}  {v.predicted:3d}    "
        f"{v.crossing:3d}   {v.words:4d}  {v.right_tags:4d}   {percentage(v.right_tags, v.words):6.2f}"
    )


def _total(verdicts: list[Verdict]) -> Verdict:
    counts = ("matched", "gold", "predicted", "crossing", "words", "right_tags")
    sums: dict[str, Any] = {name: sum(getattr(verdict, name) for verdict in verdicts) for name in counts}
    return Verdict(0, Status.VALID, **sums)


def _total_row(verdicts: list[Verdict]) -> str:
    v = _total(verdicts)
    brackets = (
        f"{percentage(v.matched, v.gold):22.2f} {percentage(v.matched, v.predicted):6.2f} "
        f"{v.matched:6d} {v.gold:5d} {v.predicted:5d}  {v.crossing:5d}"
    )
    tags = f"  {v.words:5d} {v.right_tags:5d}   {percentage(v.right_tags, v.words):6.2f}"
    return brackets + tags if v.gold and v.predicted else tags


def _summary(title: str, verdicts: list[Verdict]) -> Iterator[str]:
    valid = [verdict for verdict in verdicts if verdict.status == Status.VALID]
    total = _total(valid)
    recall, precision = percentage(total.matched, total.gold), percentage(total.matched, total.predicted)
    figures: dict[str, int | float | str] = {
        "Number of sentence": len(verdicts),
        "Number of Error sentence": sum(verdict.status == Status.ERROR for verdict in verdicts),
        "Number of Skip  sentence": sum(verdict.status == Status.SKIP for verdict in verdicts),
        "Number of Valid sentence": len(valid),
        "Bracketing Recall": recall,
        "Bracketing Precision": precision,
        "Bracketing FMeasure": 2 * precision * recall / (precision + recall) if total.matched else "-nan",
        "Complete match": percentage(sum(v.matched == v.gold == v.predicted for v in valid), len(valid)),
        "Average crossing": total.crossing / len(valid) if valid else 0.0,
        "No crossing": percentage(sum(v.crossing == 0 for v in valid), len(valid)),
        "2 or less crossing": percentage(sum(v.crossing <= 2 for v in valid), len(valid)),
        "Tagging accuracy": percentage(total.right_tags, total.words),
    }
    yield from ("", f"-- {title} --")
    for name, figure in figures.items():
        yield f"{name:<26}= {figure:{'6.2f' if isinstance(figure, float) else '>6'}}"
