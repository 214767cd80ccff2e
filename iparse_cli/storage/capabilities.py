"""What a model can do, as its folder says without any weights being loaded."""

from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Any

LEMMAS_FILE = "morphology.lemmas.json"
FEATURES_FILE = "morphology.features.json"


class Provides(StrEnum):
    BRACKETS = "brackets"
    DEPENDENCIES = "dependencies"
    FUNCTION_TAGS = "function-tags"
    LEMMAS = "lemmas"
    FEATURES = "features"
    TAGS = "tags"
    """One small tag for each word, from which alone the trees are read."""
    INCREMENTAL = "incremental"
    """Those tags depend on no later word."""
    PREFIXES = "prefixes"
    SURPRISAL = "surprisal"
    TRANSITIONS = "transitions"


def capabilities(parser: str, config: Mapping[str, Any], folder: Path) -> frozenset[Provides]:
    if parser == "transition":
        has = {Provides.DEPENDENCIES: True, Provides.TRANSITIONS: True}
    else:
        architecture = config["architecture"]
        has = {
            Provides.BRACKETS: architecture["labels"],
            Provides.DEPENDENCIES: architecture.get("relations"),
            Provides.FUNCTION_TAGS: architecture.get("functions"),
            Provides.FEATURES: architecture.get("feats"),
            Provides.TAGS: architecture["tags"],
            Provides.INCREMENTAL: architecture["tags"] and architecture.get("causal", True),
            Provides.PREFIXES: architecture.get("prefix_labels"),
            Provides.SURPRISAL: architecture.get("predicts_next_tag"),
        }
    has[Provides.LEMMAS] = (folder / LEMMAS_FILE).is_file()
    has[Provides.FEATURES] = has.get(Provides.FEATURES) or (folder / FEATURES_FILE).is_file()
    return frozenset(capability for capability, is_there in has.items() if is_there)
