"""The settings of a chart model and of its training. docs/incremental-parser.md explains each."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from iparse_cli.storage.recipes import Count, NonNegative, Positive, Seed, Settings, Share


class EncoderConfig(Settings):
    pretrained: str
    runner: Literal["native", "transformers"]
    window: Annotated[int, Meta(ge=64)]
    output_scale: Positive
    subword_dropout: Share


class BottleneckConfig(Settings):
    tags: Annotated[int, Meta(ge=2, le=512)]
    width: Count
    distance: Literal["cosine", "euclidean"]
    start: Share
    full: Share
    blend: Literal["words", "vectors"]
    commitment: NonNegative
    decay: Share
    reseed: bool

    def __post_init__(self) -> None:
        if not self.start <= self.full < 1:
            raise ValueError("expected start <= full < 1")


class ReadOutConfig(Settings):
    attention: Literal["relative", "factored"]
    layers: Count
    width: Count
    heads: Count
    feed_forward: Count
    dropout: Share
    spans: Literal["boundaries", "difference"]
    span_width: Count

    def __post_init__(self) -> None:
        if self.width % (2 * self.heads):
            raise ValueError("width must be a multiple of twice the number of heads")


class DataConfig(Settings):
    weights: list[Positive]
    first_sets_style: bool
    rename_labels: dict[str, str]
    min_label_count: Count
    lower_case: Share
    drop_final_punctuation: Share


class TrainingConfig(Settings):
    seed: Seed
    epochs: Count
    batch_words: Count
    loss: Literal["cross-entropy", "margin"]
    pos_weight: NonNegative
    encoder_rate: NonNegative
    rate: Positive
    weight_decay: NonNegative
    clip_norm: NonNegative
    warmup_steps: Annotated[int, Meta(ge=0)]
    schedule: Literal["linear", "plateau"]
    checks_per_epoch: Count
    halve_after_checks: Count
    stop_after_epochs: Count
    checkpoint_seconds: NonNegative
    store: Literal["float32", "int8"]


class ChartRecipe(Settings):
    parser: Literal["chart"]
    encoder: EncoderConfig
    bottleneck: BottleneckConfig
    readout: ReadOutConfig
    data: DataConfig
    training: TrainingConfig


class Architecture(Settings):
    """What a model folder records in order to rebuild the networks, which its recipe alone does not settle."""

    encoder: dict[str, Any]
    """The pretrained model's own configuration."""
    runner: Literal["native", "transformers"]
    window: int
    output_scale: float
    tags: int
    tag_width: int
    distance: Literal["cosine", "euclidean"]
    readout: ReadOutConfig
    loss: Literal["cross-entropy", "margin"]
    labels: list[tuple[str, ...]]
    """Unary chains; the first is empty."""
    pos: list[str]
