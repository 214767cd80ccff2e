"""Everything that ``iparse eval`` says of one system, or of two."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from iparse_cli.scoring.attachment import AttachmentScore
from iparse_cli.scoring.brackets import BracketScore
from iparse_cli.tables import format_table

if TYPE_CHECKING:
    from iparse_cli.scoring.significance import Bootstrap

Score = BracketScore | AttachmentScore


@dataclass
class Report:
    scores: list[Score]
    seed: int

    def as_dict(self) -> dict[str, Any]:
        """The first system's figures; a second system's are under ``pred2``."""
        first, *others = (s.as_dict() | (s.details.as_dict() if s.details else {}) for s in self.scores)
        if others:
            return first | {
                "pred2": others[0],
                "bootstrap": {"metric": self.scores[0].headline, **self._bootstrap()._asdict()},
            }
        return first

    def __str__(self) -> str:
        figures = [score.as_dict() for score in self.scores]
        signatures = dict.fromkeys(f"signature: {score.pop('signature')}" for score in figures)
        titles = ["PRED", "PRED2"] if len(figures) > 1 else []
        names = dict.fromkeys(name for score in figures for name in score)
        rows = [(name, *(score.get(name, "") for score in figures)) for name in names]
        sections = [format_table([("", *titles), *rows] if titles else rows), "\n".join(signatures)]
        if titles:
            test = self._bootstrap()
            sections.append(
                f"{self.scores[0].headline}, PRED2 - PRED: {test.difference:+.2f} "
                f"(95% interval {test.low:+.2f} to {test.high:+.2f}), p = {test.p_value:.4f}\n"
                f"paired bootstrap, {test.samples:,} samples, seed {test.seed}"
            )
        for title, score in zip(titles or [""], self.scores, strict=True):
            if score.details:
                sections.append(f"{title}\n\n{score.details}" if title else str(score.details))
        return "\n\n".join(sections)

    def _bootstrap(self) -> Bootstrap:
        from iparse_cli.scoring.significance import paired_bootstrap  # Only this needs numpy.

        first, second = self.scores
        return paired_bootstrap(first.by_sentence, second.by_sentence, self.seed)
