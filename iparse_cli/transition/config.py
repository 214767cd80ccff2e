"""The settings of a transition parser and of its training. docs/dependency-parsers.md explains each."""

import math
from typing import Annotated, Literal

from msgspec import Meta, field

from iparse_cli.storage.recipes import Count, NonNegative, Positive, Seed, Settings, Share

MAX_BEAM = 256

SystemName = Literal["arc-standard", "arc-eager"]


class LinearConfig(Settings):
    move_features: list[str]
    label_features: list[str]
    bits: Annotated[int, Meta(ge=12, le=28)]
    epochs: Count
    margin: Annotated[int, Meta(ge=0)]
    feature_dropout: Share


class TaggerConfig(Settings):
    features: list[str]
    bits: Annotated[int, Meta(ge=12, le=28)]
    epochs: Count
    margin: Annotated[int, Meta(ge=0)]
    feature_dropout: Share
    folds: Annotated[int, Meta(ge=2)]
    jackknifed_share: Share

    def as_linear(self) -> LinearConfig:
        return LinearConfig([], self.features, self.bits, self.epochs, self.margin, self.feature_dropout)


class NetworkConfig(Settings):
    word_positions: list[str]
    label_positions: list[str]
    word_attributes: Annotated[list[str], Meta(min_length=1)]
    word_width: Count
    tag_width: Count
    label_width: Count
    hidden: Count
    activation: Literal["cube", "tanh", "relu"]
    dropout: Share
    embedding_dropout: Share
    word_dropout: NonNegative
    epochs: Count
    batch_steps: Count
    rate: Positive
    weight_decay: NonNegative
    most_words: Count = 40_000


class BeamConfig(Settings):
    width: Annotated[int, Meta(ge=1, le=MAX_BEAM)]
    training_width: Annotated[int, Meta(ge=2, le=MAX_BEAM)]
    epochs: Count
    batch_sentences: Count
    rate: Positive
    margin: NonNegative = 0.0


class DataConfig(Settings):
    weights: list[Positive] = field(default_factory=list)
    model_labelled: Annotated[int, Meta(ge=0)] = 0


class TransitionRecipe(Settings):
    parser: Literal["transition"]
    seed: Seed
    system: SystemName
    non_projective: Literal["swap", "lift"]
    oracle: Literal["static", "dynamic"]
    exploration: Share
    vectors: str
    tagger: TaggerConfig
    linear: LinearConfig | None = None
    network: NetworkConfig | None = None
    beam: BeamConfig | None = None
    data: DataConfig = field(default_factory=DataConfig)
    constrained: bool = True

    def __post_init__(self) -> None:
        if (self.linear is None) == (self.network is None):
            raise ValueError("expected either [linear] or [network]")
        if self.beam and not self.network:
            raise ValueError("[beam] needs [network]")
        if self.system == "arc-eager" and self.non_projective == "swap":
            raise ValueError("arc-eager has no swap: set non_projective = lift")
        if self.system == "arc-standard" and self.oracle == "dynamic":
            raise ValueError("only arc-eager has a dynamic oracle: set oracle = static")

    @property
    def beam_margin(self) -> float:
        return (self.beam and self.beam.margin) or math.inf


class Inventory(Settings):
    """What a model folder records of its treebank."""

    tags: list[tuple[str, str]]
    """UPOS and XPOS."""
    labels: list[str]
    root_labels: list[str]
    word_labels: list[str]
    """The labels seen on arcs between two words."""
    swaps: bool
    rules: list[str] = field(default_factory=list)
    """Those of ``rules.RULES`` that every parse is held to."""
