"""Scoring a parser on dev after each epoch, and remembering the best."""

import time
from datetime import timedelta

from iparse_cli.data.sentence import Sentence
from iparse_cli.scoring.attachment import AttachmentScore
from iparse_cli.storage.training_run import log
from iparse_cli.transition.config import Inventory
from iparse_cli.transition.model import TransitionModel
from iparse_cli.transition.searchers import LinearSearcher, NetworkSearcher
from iparse_cli.transition.tagger import PosTagger
from iparse_cli.transition.tokens import PretrainedVectors


class DevCheck:
    def __init__(
        self, dev: list[Sentence], inventory: Inventory, vectors: PretrainedVectors, tagger: PosTagger, own_share: float
    ) -> None:
        self.sentences, self._own_share = dev, own_share
        self._parts = (inventory, vectors, tagger)
        self._since = time.monotonic()

    def model(self, searcher: LinearSearcher | NetworkSearcher) -> TransitionModel:
        return TransitionModel(*self._parts, searcher)

    def scores(self, searcher: LinearSearcher | NetworkSearcher, width: int) -> tuple[float, str]:
        """LAS, weighing the model's own tags and gold tags as its training does, and a line that gives both."""
        model = self.model(searcher)
        own, gold = (
            AttachmentScore(self.sentences, model.analyse(self.sentences, keep, width)) for keep in (False, True)
        )
        summary = f"UPOS {own.f1('upos'):.2f}, UAS {own.f1('uas'):.2f}, LAS {own.f1('las'):.2f}"
        las = self._own_share * own.f1("las") + (1 - self._own_share) * gold.f1("las")
        return las, f"{summary}; with gold tags, LAS {gold.f1('las'):.2f}"

    def report(self, stage: str, epoch: int, epochs: int, loss: float, words: float, summary: str) -> None:
        seconds, self._since = time.monotonic() - self._since, time.monotonic()
        left = timedelta(seconds=round(seconds * (epochs - epoch - 1)))
        log.info(
            f"{stage} {epoch + 1}/{epochs}  loss {loss:.3f}  {words / seconds:,.0f} words/s  {left} left  dev {summary}"
        )
