"""Patterns that come with iparse, for constructions that people often look for."""

import re
import tomllib
from pathlib import Path
from typing import NamedTuple


class NamedPattern(NamedTuple):
    finds: str
    brackets: str
    dependencies: str


def named_patterns() -> dict[str, NamedPattern]:
    data = tomllib.loads(Path(__file__).with_name("english.toml").read_text("utf-8"))

    def spelt_out(text: str) -> str:
        return re.sub(r"%([A-Z_]+)%", lambda name: data["words"][name[1]], text.strip())

    return {
        name: NamedPattern(**{key: spelt_out(text) for key, text in entry.items()})
        for name, entry in data["patterns"].items()
    }
