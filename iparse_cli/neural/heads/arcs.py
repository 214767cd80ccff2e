"""The head for dependencies: biaffine arcs (Dozat & Manning 2017), and a relation for each chosen arc."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from iparse_cli.data.dependencies import dependents_of, is_tree, top_down
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.words import UNSET, Arcs
from iparse_cli.neural.config import Architecture
from iparse_cli.neural.decoders.arrays import Indices
from iparse_cli.neural.decoders.punctuation import with_punctuation_projective
from iparse_cli.neural.decoders.spanning_tree import best_forest, best_heads
from iparse_cli.neural.heads.head import NO_TARGET, Head, Prediction, Request, cut_up, numbers_of
from iparse_cli.neural.heads.relation_rules import RelationRules
from iparse_cli.neural.packing import on_device
from iparse_cli.neural.reading import Reading
from iparse_cli.scoring.counts import percentage

# Distances share a score from each of these up to the next. The last class of all is for arcs from the root.
_DISTANCE_STEPS = (1, 2, 3, 4, 5, 7, 10, 15, 25)
_DISTANCE_CLASSES = 2 * len(_DISTANCE_STEPS) + 2
_FORBIDDEN = -1e4


class _Roles(NamedTuple):
    """Each position's vectors for the four parts that it can play."""

    dependent: Tensor
    head: Tensor
    labelled_dependent: Tensor
    labelled_head: Tensor


class _Words(NamedTuple):
    """Parallel vectors: each word's sentence in the batch, and its place there from 1."""

    sentence: Tensor
    place: Tensor


class ArcHead(Head):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self._architecture = architecture
        self._numbers = numbers_of(architecture.relations)
        self._rules = RelationRules(architecture.relations, architecture.relations_of_upos)
        config = architecture.readout
        width = config.arc_width
        self.project = nn.Linear(config.width, 4 * width)
        self.dropout = nn.Dropout(config.dropout)
        # From a dependent: the head that it is looking for, and how far away.
        self.query = nn.Linear(width, width + _DISTANCE_CLASSES)
        nn.init.zeros_(self.query.weight)
        self.distances = nn.Embedding(_DISTANCE_CLASSES, width)
        nn.init.zeros_(self.distances.weight)
        self.norm = nn.LayerNorm(width)
        self.relations = nn.Linear(width, len(architecture.relations))

    def targets(self, sentences: Sequence[Sentence]) -> list[Indices] | None:
        annotated = {row: sentence.arcs for row, sentence in enumerate(sentences) if sentence.arcs}
        if not annotated:
            return None
        heads = [head for arcs in annotated.values() for head in arcs.heads]
        relations = [self._numbers.get(name, NO_TARGET) for arcs in annotated.values() for name in arcs.relations]
        return [np.array(values) for values in (list(annotated), heads, relations)]

    def loss(self, reading: Reading, *targets: Tensor) -> Tensor:
        sentences, heads, relations = targets
        reading = reading.only(sentences)
        roles, words = self._roles(reading), _words(reading)
        arc_loss = F.cross_entropy(self._arc_scores(roles, reading)[words], heads, reduction="sum")
        relation_loss = F.cross_entropy(self._relation_scores(roles, reading, words, heads), relations, reduction="sum")
        return (arc_loss + relation_loss) / len(reading.words)

    def decode(self, reading: Reading, predictions: Sequence[Prediction], request: Request) -> None:
        roles, words = self._roles(reading), _words(reading)
        lengths = [prediction.length for prediction in predictions]
        upos = [tag for each in predictions for tag in each.columns.upos or [UNSET] * each.length]
        scores = self._arc_scores(roles, reading).log_softmax(2)
        is_punctuation = torch.zeros_like(scores[:, 0], dtype=torch.bool)
        is_punctuation[words] = torch.tensor([tag == "PUNCT" for tag in upos], device=scores.device)
        # Less than is forbidden, since a sentence may have nothing but punctuation.
        scores = scores + _FORBIDDEN / 4 * is_punctuation[:, None, :]
        by_word = scores[words].cpu().numpy()
        trees = list(cut_up(by_word.argmax(1).tolist(), lengths))
        for index, (heads, first) in enumerate(zip(trees, accumulate(lengths, initial=0), strict=False)):
            own = by_word[first : first + len(heads), : len(heads) + 1]
            if not (_has_no_cycle(heads) if request.prefixes else is_tree(heads)):
                trees[index] = best_forest(own) if request.prefixes else best_heads(own)
            if self._rules.is_ud and not request.prefixes:
                marks = [at for at, tag in enumerate(upos[first : first + len(heads)]) if tag == "PUNCT"]
                trees[index] = with_punctuation_projective(trees[index], marks, own)
        chosen = np.array([head for tree in trees for head in tree])
        scores = self._relation_scores(roles, reading, words, on_device(chosen, scores.device))
        places = words.place.cpu().numpy()
        best = self._rules.choose(scores.cpu().numpy(), upos, places, chosen, is_prefix=request.prefixes)
        relations = cut_up(map(self._architecture.relations.__getitem__, best), lengths)
        for prediction, tree, names in zip(predictions, trees, relations, strict=True):
            prediction.arcs = Arcs(tree, names)

    def _roles(self, reading: Reading) -> _Roles:
        dependent, head, *labelled = self.project(reading.states).chunk(4, dim=1)
        return _Roles(self.dropout(F.leaky_relu(dependent, 0.1)), self.dropout(F.leaky_relu(head, 0.1)), *labelled)

    def _arc_scores(self, roles: _Roles, reading: Reading) -> Tensor:
        """``[sentence, dependent, head]``, where place 0 is the start position, which stands for the root."""
        places = torch.arange(reading.longest + 1, device=reading.starts.device)
        is_real = places <= reading.lengths[:, None]
        rows = reading.starts[:, None] + places * is_real
        queries, by_distance = self.query(roles.dependent)[rows].split([roles.head.shape[1], _DISTANCE_CLASSES], dim=2)
        classes = _distance_class(places[:, None], places).expand(len(rows), -1, -1)
        scores = (queries @ roles.head[rows].mT).float() * roles.head.shape[1] ** -0.5 + by_distance.gather(2, classes)
        return scores.masked_fill(~is_real[:, None, :] | (places[:, None] == places), _FORBIDDEN)

    def _relation_scores(self, roles: _Roles, reading: Reading, words: _Words, heads: Tensor) -> Tensor:
        starts = reading.starts[words.sentence]
        hidden = roles.labelled_dependent[starts + words.place] + roles.labelled_head[starts + heads]
        hidden = hidden + self.distances(_distance_class(words.place, heads))
        return self.relations(F.relu(self.norm(hidden))).float()

    def scores(self, gold: Sequence[Sentence], parsed: Sequence[Sentence]) -> dict[str, float]:
        """As in the shared tasks, a relation's subtype does not count."""
        right = [
            head == own_head and relation.partition(":")[0] == own_relation.partition(":")[0]
            for truth, guess in zip(gold, parsed, strict=True)
            if truth.arcs and guess.arcs
            for head, relation, own_head, own_relation in zip(*truth.arcs, *guess.arcs, strict=True)
        ]
        return {"LAS": percentage(sum(right), len(right))} if right else {}

    def output_layers(self) -> list[nn.Module]:
        return [self.relations]


def _has_no_cycle(heads: list[int]) -> bool:
    return len(top_down(dependents_of(heads))) > len(heads)


def _words(reading: Reading) -> _Words:
    places = torch.arange(reading.longest + 1, device=reading.lengths.device)
    return _Words(*((places > 0) & (places <= reading.lengths[:, None])).nonzero().unbind(1))


def _distance_class(dependent: Tensor, head: Tensor) -> Tensor:
    offset = head - dependent
    size = torch.bucketize(offset.abs(), offset.new_tensor(_DISTANCE_STEPS), right=True)
    return torch.where(head == 0, _DISTANCE_CLASSES - 1, len(_DISTANCE_STEPS) + offset.sign() * size)
