"""Maps of the vectors that a neural transition parser learns for tags and labels (Chen & Manning 2014)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from iparse_cli.data.words import UNSET
from iparse_cli.errors import ModelError
from iparse_cli.storage.capabilities import Provides
from iparse_cli.storage.model_folder import ModelFolder
from iparse_cli.tables import Cell, format_table
from iparse_cli.transition.files import load_model
from iparse_cli.transition.network import type_rows
from iparse_cli.transition.numbering import numbered
from iparse_cli.transition.pseudo_projective import LIFT_MARK
from iparse_cli.transition.searchers import NetworkSearcher
from iparse_cli.transition.tokens import RESERVED_ROWS, Tag, encode_sentences

_NEIGHBOURS = 3
_PERPLEXITY = 10.0


class Point(NamedTuple):
    name: str
    group: str
    """The UPOS of a part of speech, or a label without its subtype."""
    x: float
    y: float
    nearest: list[str]
    """By cosine between the vectors themselves, which t-SNE distorts."""


@dataclass
class EmbeddingMaps:
    pos: list[Point]
    labels: list[Point]
    seed: int

    def as_dict(self) -> dict[str, Any]:
        pos, labels = ([point._asdict() for point in points] for points in (self.pos, self.labels))
        return {"pos": pos, "labels": labels, "seed": self.seed}

    def __str__(self) -> str:
        tables = []
        for title, points in (("part of speech", self.pos), ("label", self.labels)):
            rows: list[list[Cell]] = [[point.name, point.x, point.y, "  ".join(point.nearest)] for point in points]
            tables.append(format_table([[title, "x", "y", "nearest"], *rows]))
        return "\n\n".join(tables)


def map_embeddings(folder: ModelFolder, seed: int = 0) -> EmbeddingMaps:
    if Provides.TRANSITIONS not in folder.provides:
        raise ModelError(f"{folder.name} is not a transition parser, so it has no vectors for dependency labels")
    model, _ = load_model(folder)
    inventory, searcher = model.inventory, model.searcher
    if not isinstance(searcher, NetworkSearcher):
        raise ModelError(f"{folder.name} is a perceptron, which learns no vectors; train with --recipe chen-manning")
    names = ["/".join(part for part in dict.fromkeys(tag) if part != UNSET) or UNSET for tag in inventory.tags]
    pos = _points(names, [upos for upos, _ in inventory.tags], _pos_vectors(searcher, inventory.tags), seed)
    # The root's label comes too late for the network to read it, and those of lifted arcs are too rare to be learnt.
    labels = [label for label in inventory.word_labels if LIFT_MARK not in label]
    vectors = searcher.weights["label_embeddings"][[inventory.labels.index(label) + 1 for label in labels]]
    return EmbeddingMaps(pos, _points(labels, [label.partition(":")[0] for label in labels], vectors, seed), seed)


def _pos_vectors(searcher: NetworkSearcher, tags: Sequence[Tag]) -> NDArray:
    """What the network reads for each pair: the sum of a vector for its UPOS and one for its XPOS."""
    tokens = encode_sentences([[UNSET] * len(tags)], searcher.vectors).with_tags(numbered(tags))
    rows = type_rows(searcher.config, searcher.keys, searcher.vectors, tokens).tags[RESERVED_ROWS:]
    return searcher.weights["tag_embeddings"][rows].sum(axis=1)


def _points(names: Sequence[str], groups: Sequence[str], vectors: NDArray, seed: int) -> list[Point]:
    from sklearn.manifold import TSNE

    if len(names) < 2:
        return [Point(name, group, 0.0, 0.0, []) for name, group in zip(names, groups, strict=True)]
    directions = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)
    cosines = directions @ directions.T
    np.fill_diagonal(cosines, -np.inf)
    nearest = np.argsort(-cosines, kind="stable")[:, : min(_NEIGHBOURS, len(names) - 1)]
    perplexity = min(_PERPLEXITY, max((len(names) - 1) / 3, 1))
    places = TSNE(perplexity=perplexity, init="random", random_state=seed).fit_transform(directions).tolist()
    return [
        Point(name, group, x, y, [names[other] for other in others])
        for name, group, (x, y), others in zip(names, groups, places, nearest, strict=True)
    ]
