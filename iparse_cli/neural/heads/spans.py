"""The head for brackets: a chain of labels, or none, for every span."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from iparse_cli.data.normalise import Chain, unary_chains
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.tree import SHARED_PHRASES, Phrase
from iparse_cli.neural.config import Architecture
from iparse_cli.neural.decoders.arrays import Floats, Indices
from iparse_cli.neural.decoders.cky import best_spans
from iparse_cli.neural.decoders.k_best import Bracket, Ranked
from iparse_cli.neural.decoders.spans import Spans, all_spans
from iparse_cli.neural.heads.head import Head, Marginals, Prediction, Request, as_columns, cut_up, numbers_of
from iparse_cli.neural.heads.span_distribution import SpanDistribution
from iparse_cli.neural.heads.span_losses import SPAN_LOSSES, gold_labels
from iparse_cli.neural.heads.span_scorer import Fenceposts, SpanScorer
from iparse_cli.neural.packing import on_device
from iparse_cli.neural.reading import Reading
from iparse_cli.scoring.brackets import BracketScore

# Spans are scored a slice at a time: small enough for a CPU's cache, large enough to fill a GPU.
_SPANS_AT_ONCE = {"cpu": 1024}
_SPANS_AT_ONCE_ON_GPU = 1 << 19
# Margins are about 1, which a plain softmax over all labels would take for near ignorance.
_MARGIN_SHARPNESS = 5.0
# Nearly all spans are empty; starting there spares the first steps a huge loss.
_EMPTY_LABEL_BIAS = 7.0
_NEGLIGIBLE = 1e-3
MAX_RANKED_WORDS = 300
"""Ranking trees, which the search under the rules also does, keeps every label of every span in memory."""


class SpanHead(Head):
    _members: Tensor
    _holds: Tensor

    def __init__(
        self, architecture: Architecture, chains: Sequence[Chain], forbidden_children: Mapping[str, Sequence[str]]
    ) -> None:
        super().__init__()
        self._architecture = architecture
        self._numbers = numbers_of(chains)
        self.scorer = SpanScorer(architecture.readout, len(chains))
        if architecture.loss == "cross-entropy":
            nn.init.constant_(self.scorer.labels.bias[:1], _EMPTY_LABEL_BIAS)
        # A phrase is right under any chain that holds its label (as many times, if it repeats).
        phrases = numbers_of(sorted({phrase for labels in chains for phrase in _numbered(labels)}))
        self._names = [label for label, _ in phrases]
        members = np.full((len(chains), max(map(len, chains))), -1)
        holds = np.zeros((len(chains), len(phrases)), np.float32)
        for row, labels in enumerate(chains):
            columns = [phrases[phrase] for phrase in _numbered(labels)]
            members[row, : len(columns)] = columns
            holds[row, columns] = 1
        self._chains = chains[1:]
        self._distribution = SpanDistribution(self._chains, forbidden_children)
        names = sorted(set(self._names))
        self._label_counts = torch.tensor([[float(chain.count(name)) for name in names] for chain in self._chains])
        self.register_buffer("_members", torch.from_numpy(members), persistent=False)
        self.register_buffer("_holds", torch.from_numpy(holds), persistent=False)

    def targets(self, sentences: Sequence[Sentence]) -> list[Indices] | None:
        trees = {row: sentence.tree for row, sentence in enumerate(sentences) if sentence.tree}
        labelled = [
            # A rare chain is learnt as its outermost label.
            (index, start, end, self._numbers.get(labels) or self._numbers[labels[:1]])
            for index, tree in enumerate(trees.values())
            for (start, end), labels in unary_chains(tree).items()
        ]
        return [np.array(list(trees)), *as_columns(labelled, 4)] if trees else None

    def loss(self, reading: Reading, *targets: Tensor) -> Tensor:
        sentences, *labelled = targets
        reading = reading.only(sentences)
        spans = all_spans(reading.lengths, reading.longest)
        scores = self.scorer(self.scorer.fenceposts(reading), spans)
        return SPAN_LOSSES[self._architecture.loss](scores, gold_labels(labelled, spans, reading), spans, reading)

    def decode(self, reading: Reading, predictions: Sequence[Prediction], request: Request) -> None:
        self.find_phrases(reading, predictions, request)

    def find_phrases(
        self, reading: Reading, predictions: Sequence[Prediction], request: Request
    ) -> tuple[Spans, Tensor]:
        """Decode, and also give each phrase's span and its depth in that span's chain."""
        posts = self.scorer.fenceposts(reading)
        every_span = all_spans(reading.lengths, reading.longest)
        gains, by_kind = self._scan(posts, every_span, by_kind=bool(request.k_best or request.marginals))
        if by_kind is not None:
            self._add_distribution(posts, every_span, by_kind, predictions, request)
        spans = self._best_spans(reading, every_span, gains)
        scores = self._scores(posts, spans)
        chains = scores[:, 1:].argmax(1) if len(scores) else spans.start
        if self._distribution.is_constrained:
            spans, chains = self._made_possible(posts, spans, chains, predictions)
            scores = self._scores(posts, spans)
        members = self._members[chains + 1]
        row, depth = (members >= 0).nonzero().unbind(1)
        spans, columns = spans.select(row), members[row, depth]

        names = map(self._names.__getitem__, columns.tolist())
        fields = zip(names, spans.start.tolist(), spans.end.tolist(), strict=True)
        counts = spans.sentence.bincount(minlength=len(predictions)).tolist()
        phrases = cut_up(map(SHARED_PHRASES.__getitem__, fields), counts)
        confidences = cut_up(self._confidences(scores.softmax(1), row, columns), counts)
        for prediction in predictions:
            prediction.phrases, prediction.confidences = next(phrases), next(confidences)
        return spans, depth

    def _scores(self, posts: Fenceposts, spans: Spans) -> Tensor:
        scores = self.scorer(posts, spans)
        return scores * _MARGIN_SHARPNESS if self._architecture.loss == "margin" else scores

    def _slices(self, spans: Spans) -> Iterator[Spans]:
        step = _SPANS_AT_ONCE.get(spans.start.device.type, _SPANS_AT_ONCE_ON_GPU)
        return (spans.select(slice(at, at + step)) for at in range(0, len(spans.start), step))

    def _scan(self, posts: Fenceposts, spans: Spans, *, by_kind: bool) -> tuple[Tensor, Floats | None]:
        """The log odds of each span's best chain and, if asked, of any chain of each kind."""
        gains, summed = [], []
        for part in self._slices(spans):
            scores = self._scores(posts, part)
            gains.append(scores.amax(1) - scores[:, 0])
            if by_kind:
                summed.append(self._distribution.by_kind(scores[:, 1:]) - scores[:, :1])
        return torch.cat(gains), torch.cat(summed).cpu().numpy().astype(np.float64) if by_kind else None

    def _best_spans(self, reading: Reading, spans: Spans, gains: Tensor) -> Spans:
        """The labelled spans of the most probable trees, by sentence and in bracket order."""
        chosen = best_spans(spans, gains, reading.lengths, reading.longest)
        spans = spans.select(chosen[gains[chosen] > 0])
        size = reading.longest + 1
        return spans.select(((spans.sentence * size + spans.start) * size - spans.end).argsort())

    def _log_odds(self, posts: Fenceposts, spans: Spans) -> Tensor:
        scores = self._scores(posts, spans)
        return (scores[:, 1:] - scores[:, :1]).cpu()

    def _ranked(self, posts: Fenceposts, row: int, prediction: Prediction, k: int) -> list[Ranked]:
        spans = all_spans(posts.first.new_tensor([prediction.length]), prediction.length)
        log_odds = self._log_odds(posts, spans._replace(sentence=spans.sentence + row))
        return self._distribution.best(log_odds.double().numpy(), _arrays(spans)[1:], prediction.columns.xpos or [], k)

    def _made_possible(
        self, posts: Fenceposts, spans: Spans, chains: Tensor, predictions: Sequence[Prediction]
    ) -> tuple[Spans, Tensor]:
        """The best tree nearly always obeys the rules. Where it does not, search again among those that do."""
        brackets = zip(spans.start.tolist(), spans.end.tolist(), chains.tolist(), strict=True)
        rows = []
        for row, tree in enumerate(cut_up(brackets, spans.sentence.bincount(minlength=len(predictions)).tolist())):
            prediction = predictions[row]
            is_short = prediction.length <= MAX_RANKED_WORDS
            if is_short and not self._distribution.is_possible(tree, prediction.columns.xpos or []):
                tree = self._ranked(posts, row, prediction, 1)[0].brackets
            rows += [(row, *bracket) for bracket in tree]
        *places, chains = (on_device(column, chains.device) for column in as_columns(rows, 4))
        return Spans(*places), chains

    def _add_distribution(
        self, posts: Fenceposts, spans: Spans, by_kind: Floats, predictions: Sequence[Prediction], request: Request
    ) -> None:
        distribution = self._distribution
        pos = [prediction.columns.xpos or [] for prediction in predictions]
        log_totals, marginals = distribution.summed(by_kind, _arrays(spans), pos)
        for row, prediction in enumerate(predictions if request.k_best else ()):
            prediction.alternatives = [
                (self._phrases(brackets), min(log_weight - float(log_totals[row]), 0.0))
                for log_weight, brackets in self._ranked(posts, row, prediction, request.k_best)
            ]
        if request.marginals:
            likely = np.flatnonzero(marginals.sum(1) > _NEGLIGIBLE)
            spans = spans.select(on_device(likely, spans.start.device))
            by_chain = distribution.by_chain(marginals[likely], self._log_odds(posts, spans))
            expected = (by_chain @ self._label_counts).numpy()
            span, label = np.nonzero(expected > _NEGLIGIBLE)
            sentence, start, end = (column[span] for column in _arrays(spans))
            cuts = np.searchsorted(sentence, np.arange(1, len(predictions)))
            parts = (np.split(column, cuts) for column in (label, start, end, expected[span, label]))
            for prediction, own in zip(predictions, map(Marginals, *parts, strict=True), strict=True):
                prediction.marginals = own

    def _phrases(self, brackets: Sequence[Bracket]) -> list[Phrase]:
        return [SHARED_PHRASES[label, start, end] for start, end, chain in brackets for label in self._chains[chain]]

    def _confidences(self, probabilities: Tensor, rows: Tensor, columns: Tensor) -> list[float]:
        slope, intercept = self._architecture.calibration
        with torch.autocast(rows.device.type, enabled=False):
            raw = (probabilities @ self._holds)[rows, columns]
        return (slope * raw.logit(1e-6) + intercept).sigmoid().tolist()

    def scores(self, gold: Sequence[Sentence], parsed: Sequence[Sentence]) -> dict[str, float]:
        pairs = [(truth, guess) for truth, guess in zip(gold, parsed, strict=True) if truth.tree]
        return {"F1": BracketScore(*zip(*pairs, strict=True)).f1} if pairs else {}

    def output_layers(self) -> list[nn.Module]:
        return [self.scorer.labels]


def _arrays(spans: Spans) -> list[Indices]:
    return [column.cpu().numpy() for column in spans]


def _numbered(labels: Sequence[str]) -> list[tuple[str, int]]:
    return [(label, labels[:index].count(label)) for index, label in enumerate(labels)]
