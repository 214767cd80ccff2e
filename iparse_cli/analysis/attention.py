"""What a read-out's attention is worth (Kitaev & Klein 2018): F1 with parts of it switched off at test time."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, cast

from msgspec.structs import replace

from iparse_cli.data.sentence import Sentence
from iparse_cli.neural.context import PositionalLayer
from iparse_cli.neural.incremental import IncrementalParser
from iparse_cli.neural.parser import NeuralParser
from iparse_cli.scoring.brackets import BracketScore
from iparse_cli.storage.capabilities import Provides
from iparse_cli.tables import Cell, format_table

WindowKind = Literal["strict", "relaxed"]

WINDOW_KINDS: tuple[WindowKind, ...] = ("strict", "relaxed")
FACTORS = ("content", "position")
"""In the order of ``PositionalLayer.silenced_factor``."""


class Ablation(NamedTuple):
    factor: str
    layers: range
    """Those in which attention by the factor is off, counting from 1."""

    @property
    def span(self) -> str:
        return f"{self.layers[0]}-{self.layers[-1]}" if len(self.layers) > 1 else str(self.layers[0])


class Window(NamedTuple):
    size: int
    kind: WindowKind


Condition = Ablation | Window | None
"""None is the model as it was trained."""


@dataclass
class AttentionScores:
    baseline: float
    ablations: dict[Ablation, float]
    windows: dict[Window, float]
    signature: str

    def as_dict(self) -> dict[str, Any]:
        return {
            "f1": self.baseline,
            "ablations": [
                {"off": off, "layers": list(layers), "f1": f1} for (off, layers), f1 in self.ablations.items()
            ],
            "windows": [{**window._asdict(), "f1": f1} for window, f1 in self.windows.items()],
            "signature": self.signature,
        }

    def __str__(self) -> str:
        ablations: list[list[Cell]] = [["attention off", "in layers", "F1", "change"]]
        ablations += [[off.factor, off.span, f1, f1 - self.baseline] for off, f1 in self.ablations.items()]
        windows: list[list[Cell]] = [["window", *WINDOW_KINDS]]
        for size in sorted({window.size for window in self.windows}):
            windows.append([size, *(self.windows[Window(size, kind)] for kind in WINDOW_KINDS)])
        tables = [format_table(rows) for rows in (ablations, windows) if rows[1:]]
        return "\n\n".join([f"F1 as trained: {self.baseline:.2f}", *tables, self.signature])


def plan_conditions(parser: NeuralParser, window_sizes: Iterable[int]) -> list[Condition]:
    """The baseline first. Only factored attention has content and position to tell apart."""
    config = parser.network.architecture.readout
    ablations = _ablations(config.layers) if config.attention == "factored" else []
    return [None, *ablations, *(Window(size, kind) for size in sorted(set(window_sizes)) for kind in WINDOW_KINDS)]


def score_conditions(
    parser: NeuralParser, gold: Sequence[Sentence], conditions: Iterable[Condition]
) -> AttentionScores:
    # No condition touches the encoder, so where tags can be read by themselves it runs only once.
    incremental = cast("IncrementalParser", parser) if Provides.INCREMENTAL in parser.provides else None
    tagged = list(incremental.tag(gold)) if incremental else []
    scores = AttentionScores(0.0, {}, {}, "")
    for condition in conditions:
        with _applied(parser, condition):
            parsed = incremental.readout(tagged) if incremental else parser.parse(gold)
            score = BracketScore(gold, parsed)
        if isinstance(condition, Ablation):
            scores.ablations[condition] = score.f1
        elif isinstance(condition, Window):
            scores.windows[condition] = score.f1
        else:
            scores.baseline, scores.signature = score.f1, score.signature
    return scores


def _ablations(depth: int) -> list[Ablation]:
    layers = range(1, depth + 1)
    ablations = [Ablation("position", layers), Ablation("content", layers)]
    # The paper keeps content attention in only the first or the last four, then six, of its eight layers.
    for kept in (depth // 2, 3 * depth // 4):
        ablations += [Ablation("content", layers[kept:]), Ablation("content", layers[: depth - kept])]
    singles = [Ablation(factor, layers[at : at + 1]) for factor in FACTORS for at in range(depth)]
    return [*(ablation for ablation in dict.fromkeys(ablations) if ablation not in singles), *singles]


@contextmanager
def _applied(parser: NeuralParser, condition: Condition) -> Iterator[None]:
    context = parser.network.context
    trained, layers = context.config, [layer for layer in context.layers if isinstance(layer, PositionalLayer)]
    if isinstance(condition, Window):
        context.config = replace(trained, window=condition.size, window_kind=condition.kind)
    elif isinstance(condition, Ablation):
        for number in condition.layers:
            layers[number - 1].silenced_factor = FACTORS.index(condition.factor)
    try:
        yield
    finally:
        context.config = trained
        for layer in layers:
            layer.silenced_factor = None
