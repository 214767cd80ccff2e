"""EVALB's report, character for character."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest

from iparse_cli.data.sentence import Sentence
from iparse_cli.scoring.counts import percentage
from iparse_cli.scoring.evalb.comparison import Status, Verdict, compare
from iparse_cli.scoring.evalb.parameters import Parameters
from iparse_cli.scoring.pairing import with_opening

_RULE = "=" * 76
_HEADING = (
    "  Sent.                        Matched  Bracket   Cross        Correct Tag",
    " ID  Len.  Stat. Recal  Prec.  Bracket gold test Bracket Words  Tags Accracy",
    _RULE,
)

log = logging.getLogger("iparse.eval")


def evalb_report(gold: Iterable[Sentence], predicted: Iterable[Sentence], parameters: Parameters) -> Iterator[str]:
    """The lines of EVALB's standard output. Sentences that it leaves unscored are also logged."""
    if parameters.debug:
        log.warning("DEBUG is ignored: this is the report of DEBUG 0")
    (gold_opening, gold), (opening, predicted) = with_opening(gold), with_opening(predicted)
    if not (_is_tree_per_line(gold_opening) and _is_tree_per_line(opening)):
        gold, predicted = ((s for s in sentences if not s.is_blank_line) for sentences in (gold, predicted))
    yield from _HEADING
    everything, short = _Totals(), _Totals()
    unpaired = None
    gold_lines = predicted_lines = 0
    for truth, guess in zip_longest(gold, predicted):
        gold_lines += truth is not None
        predicted_lines += guess is not None
        if truth is None or guess is None:
            if unpaired is None and (truth or guess).words:
                unpaired = truth or guess
            continue
        verdict = _verdict(truth, guess, parameters)
        everything.add(verdict)
        if verdict.length <= parameters.cutoff_len:
            short.add(verdict)
        # EVALB lets one more error pass than MAX_ERROR says.
        if verdict.status == Status.ERROR and everything.statuses[Status.ERROR] > parameters.max_error + 1:
            raise guess.error(f"stopped, as EVALB does, at over MAX_ERROR = {parameters.max_error} errors")
        yield _row(gold_lines, verdict)

    yield from (_RULE, _total_row(everything), "=== Summary ===")
    yield from _summary("All", everything)
    yield from _summary(f"len<={parameters.cutoff_len}", short)
    sentences = everything.statuses.total()
    if unscored := sentences - everything.statuses[Status.VALID]:
        log.warning(f"{unscored:,} of {sentences:,} sentences {'was' if unscored == 1 else 'were'} not scored")
    if unpaired:
        raise unpaired.error(f"{gold_lines:,} gold lines but {predicted_lines:,} predicted; this has no counterpart")


@dataclass
class _Totals:
    """All but ``statuses`` are of the valid sentences."""

    statuses: Counter[Status] = field(default_factory=Counter)
    matched: int = 0
    gold: int = 0
    predicted: int = 0
    crossing: int = 0
    words: int = 0
    right_tags: int = 0
    complete: int = 0
    with_no_crossing: int = 0
    with_few_crossings: int = 0

    def add(self, verdict: Verdict) -> None:
        self.statuses[verdict.status] += 1
        if verdict.status != Status.VALID:
            return
        self.matched += verdict.matched
        self.gold += verdict.gold
        self.predicted += verdict.predicted
        self.crossing += verdict.crossing
        self.words += verdict.words
        self.right_tags += verdict.right_tags
        self.complete += verdict.matched == verdict.gold == verdict.predicted
        self.with_no_crossing += verdict.crossing == 0
        self.with_few_crossings += verdict.crossing <= 2


def _verdict(gold: Sentence, predicted: Sentence, parameters: Parameters) -> Verdict:
    for sentence in (gold, predicted):
        if sentence.words and not sentence.tree:
            raise sentence.error("--params scores only bracketed trees")
    verdict = compare(gold.tree, predicted.tree, parameters)
    if verdict.status == Status.ERROR:
        log.warning("%s", predicted.error(f"not scored: {verdict.cause}"))
    return verdict


def _is_tree_per_line(sentences: Sequence[Sentence]) -> bool:
    return all(after.line == before.line + 1 for before, after in pairwise(sentences) if before.source == after.source)


def _row(number: int, v: Verdict) -> str:
    return (
        f"{number:4d}  {v.length:3d}    {v.status:d}  {percentage(v.matched, v.gold):6.2f} "
        f"{percentage(v.matched, v.predicted):6.2f}   {v.matched:3d}    {v.gold:3d}  {v.predicted:3d}    "
        f"{v.crossing:3d}   {v.words:4d}  {v.right_tags:4d}   {percentage(v.right_tags, v.words):6.2f}"
    )


def _total_row(v: _Totals) -> str:
    brackets = (
        f"{percentage(v.matched, v.gold):22.2f} {percentage(v.matched, v.predicted):6.2f} "
        f"{v.matched:6d} {v.gold:5d} {v.predicted:5d}  {v.crossing:5d}"
    )
    tags = f"  {v.words:5d} {v.right_tags:5d}   {percentage(v.right_tags, v.words):6.2f}"
    return brackets + tags if v.gold and v.predicted else tags


def _summary(title: str, total: _Totals) -> Iterator[str]:
    valid = total.statuses[Status.VALID]
    recall, precision = percentage(total.matched, total.gold), percentage(total.matched, total.predicted)
    figures: dict[str, int | float | str] = {
        "Number of sentence": total.statuses.total(),
        "Number of Error sentence": total.statuses[Status.ERROR],
        "Number of Skip  sentence": total.statuses[Status.SKIP],
        "Number of Valid sentence": valid,
        "Bracketing Recall": recall,
        "Bracketing Precision": precision,
        "Bracketing FMeasure": 2 * precision * recall / (precision + recall) if total.matched else "-nan",
        "Complete match": percentage(total.complete, valid),
        "Average crossing": total.crossing / valid if valid else 0.0,
        "No crossing": percentage(total.with_no_crossing, valid),
        "2 or less crossing": percentage(total.with_few_crossings, valid),
        "Tagging accuracy": percentage(total.right_tags, total.words),
    }
    yield from ("", f"-- {title} --")
    for name, figure in figures.items():
        yield f"{name:<26}= {figure:{'6.2f' if isinstance(figure, float) else '>6'}}"
