"""Recipes: small TOML files, read into each parser's typed configuration."""

import json
import tomllib
from collections.abc import Iterable, Mapping
from functools import reduce
from importlib.resources import files
from pathlib import Path
from textwrap import shorten
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from iparse_cli.errors import UsageError

BUNDLED_RECIPES = Path(str(files("iparse_cli.models"))) / "recipes"

Count = Annotated[int, Meta(ge=1)]
Share = Annotated[float, Meta(ge=0, le=1)]
Positive = Annotated[float, Meta(gt=0)]
NonNegative = Annotated[float, Meta(ge=0)]
Seed = Annotated[int, Meta(ge=0, lt=2**32)]


class Settings(msgspec.Struct, forbid_unknown_fields=True):
    """The base of every typed configuration: a misspelt key is an error."""


def recipe_names() -> list[str]:
    """Files that start with ``_`` only hold what other recipes share."""
    return sorted(path.stem for path in BUNDLED_RECIPES.glob("[!_]*.toml"))


def _bundled(name: object) -> Path | None:
    return next((path for path in BUNDLED_RECIPES.glob("*.toml") if path.stem == name), None)


def read_recipe(name_or_path: str) -> dict[str, Any]:
    """A recipe's settings, over those of the bundled recipe that it ``extends``.

    The ``parser`` key says which family of parser the other keys configure.
    """
    path = _bundled(name_or_path) or Path(name_or_path)
    if not path.is_file():
        raise UsageError(f"no recipe {name_or_path!r}: give a TOML file or one of {', '.join(recipe_names())}")
    try:
        recipe = tomllib.loads(path.read_text("utf-8-sig"))
    except ValueError as error:
        raise UsageError(f"{path}: {error}") from None
    if (base := recipe.pop("extends", None)) is not None:
        if not _bundled(base):
            raise UsageError(f"{path}: `extends` must be one of {', '.join(recipe_names())}")
        recipe = merged(read_recipe(base), recipe)
    return recipe


def overridden(recipe: dict[str, Any], overrides: Iterable[str]) -> dict[str, Any]:
    """The settings under ``KEY=VALUE`` overrides."""
    return reduce(merged, map(_parse_override, overrides), recipe)


def typed[Config](recipe: dict[str, Any], config_type: type[Config]) -> Config:
    try:
        return msgspec.convert(recipe, config_type)
    except msgspec.ValidationError as error:
        raise UsageError(f"bad recipe: {str(error).replace('`$.', '`')}") from None


def require_unchanged(fixed: Mapping[str, Iterable[str]], recipe: Settings, original: Settings, model: str) -> None:
    """Refuse to fine-tune ``model`` under other values of the ``fixed`` keys, by table; ``""`` is the top level."""
    changes = []
    for table, keys in fixed.items():
        ours, theirs = (getattr(settings, table) if table else settings for settings in (recipe, original))
        if (ours is None) != (theirs is None):
            changes.append(f"{'no' if theirs is None else 'a'} [{table}] table")
            continue
        for key in keys:
            if (value := getattr(theirs, key, None)) != getattr(ours, key, None):
                changes.append(shorten(f"{table}.{key} = {json.dumps(value)}".lstrip("."), 200))
    if changes:
        raise UsageError(f"--init cannot change what the weights of {model} were made for: {'; '.join(changes)}")


def _parse_override(override: str) -> dict[str, Any]:
    key, equals, text = override.partition("=")
    if not equals:
        raise UsageError(f"--set takes KEY=VALUE, not {override!r}")
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        value = text  # A string needs no quotation marks on the command line.
    for part in reversed(key.strip().split(".")):
        value = {part: value}
    return value


def merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Tables are merged key by key, except that an empty one clears what was there."""
    result = dict(base)
    for key, value in changes.items():
        both_tables = value and isinstance(value, dict) and isinstance(base.get(key), dict)
        result[key] = merged(base[key], value) if both_tables else value
    return result
