"""The settings of a chart model and of its training. docs/chart-settings.md explains each."""

from typing import Annotated, Any, Literal

from msgspec import Meta, field

from iparse_cli.storage.recipes import Count, NonNegative, Positive, Seed, Settings, Share

Runner = Literal["native", "transformers", "embeddings", "lexical"]
LexicalInput = Literal["char-lstm", "char-concat", "word", "pos"]
CountOrZero = Annotated[int, Meta(ge=0)]


class EncoderConfig(Settings):
    pretrained: str
    runner: Runner
    window: Annotated[int, Meta(ge=64)]
    output_scale: Positive
    subword_dropout: Share
    causal: bool = True
    dropout: Share = 0.1
    piece_dropout: Share = 0.0
    layers: CountOrZero = 0
    feed_forward: CountOrZero = 0
    start_token: bool = True
    train_pieces: bool = False
    frozen_layers: CountOrZero = 0
    inputs: tuple[LexicalInput, ...] = ("char-lstm",)

    def __post_init__(self) -> None:
        if not set(self.inputs) - {"pos"}:
            raise ValueError("inputs must include char-lstm, char-concat or word")
        if (self.layers or self.feed_forward) and self.runner != "native":
            raise ValueError("only the native runner can be slimmed by layers or feed_forward")


class BottleneckConfig(Settings):
    tags: Annotated[int, Meta(ge=0, le=512)]
    width: Count
    distance: Literal["cosine", "euclidean"]
    start: Share
    full: Share
    blend: Literal["words", "vectors"]
    commitment: NonNegative
    decay: Share
    reseed: bool

    def __post_init__(self) -> None:
        if self.tags == 1:
            raise ValueError("expected at least 2 tags, or 0 for no bottleneck")
        if not self.start <= self.full < 1:
            raise ValueError("expected start <= full < 1")


class ReadOutConfig(Settings):
    attention: Literal["relative", "factored", "unfactored"]
    layers: CountOrZero
    width: Count
    heads: Count
    feed_forward: Count
    dropout: Share
    spans: Literal["boundaries", "difference"]
    span_width: Count
    window: CountOrZero = 0
    window_kind: Literal["strict", "relaxed"] = "strict"
    arc_width: Count = 256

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
    prefixes: Share = 0.0
    forbidden_children: dict[str, list[str]] = field(default_factory=dict)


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
    warmup_steps: CountOrZero
    schedule: Literal["linear", "plateau"]
    checks_per_epoch: Count
    halve_after_checks: Count
    stop_after_epochs: Count
    checkpoint_seconds: NonNegative
    store: Literal["float32", "int8"]
    arc_weight: NonNegative = 1.0
    function_weight: NonNegative = 0.0
    next_tag_weight: NonNegative = 0.0
    minutes: NonNegative = 0.0
    optimiser: Literal["adamw", "muon"] = "adamw"
    mixed_precision: bool = True


class ChartRecipe(Settings):
    parser: Literal["chart"]
    encoder: EncoderConfig
    bottleneck: BottleneckConfig
    readout: ReadOutConfig
    data: DataConfig
    training: TrainingConfig


class Architecture(Settings):
    """What a model folder records in order to rebuild the networks. A key that is absent has its default."""

    encoder: dict[str, Any]
    """The pretrained model's own configuration, or a lexical encoder's vocabularies."""
    runner: Runner
    window: int
    output_scale: float
    tags: int
    tag_width: int
    distance: Literal["cosine", "euclidean"]
    readout: ReadOutConfig
    loss: Literal["cross-entropy", "margin"]
    labels: list[tuple[str, ...]]
    """Unary chains, of which the first is empty. A model with none gives no brackets."""
    pos: list[str]
    upos: list[str] = field(default_factory=list)
    feats: list[str] = field(default_factory=list)
    feats_of_upos: dict[str, list[str]] = field(default_factory=dict)
    relations: list[str] = field(default_factory=list)
    """A model with none gives no dependencies."""
    relations_of_upos: dict[str, list[str]] = field(default_factory=dict)
    functions: list[str] = field(default_factory=list)
    """Bundles of function tags, the empty one included."""
    forbidden_children: dict[str, list[str]] = field(default_factory=dict)
    """For a label, the parts of speech that never stand directly under it."""
    causal: bool = True
    start_token: bool = True
    prefix_labels: list[tuple[str, ...]] = field(default_factory=list)
    """The chains of trees that are cut short, if the read-out was trained on prefixes."""
    predicts_next_tag: bool = False
    int8: bool = False
    """Whether a CPU computes in 8 bits, as well as storing them."""
    int8_heads: bool = False
    """Whether the heads' largest products are among those."""
    calibration: tuple[float, float] = (1.0, 0.0)
    """The slope and intercept that correct a confidence's log odds."""

    @property
    def is_incremental(self) -> bool:
        return self.causal and self.tags > 0
