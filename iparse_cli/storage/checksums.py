"""Checksums of a model's files, which show damage that would still load."""

import zlib
from collections.abc import Mapping
from pathlib import Path

_BYTES_AT_ONCE = 1 << 18


def checksum(content: bytes) -> str:
    """CRC-32, which is quick enough for every start-up. It guards against accidents, not against forgery."""
    return f"{zlib.crc32(content):08x}"


def file_checksum(path: Path) -> str:
    value = 0
    with path.open("rb") as file:
        while part := file.read(_BYTES_AT_ONCE):
            value = zlib.crc32(part, value)
    return f"{value:08x}"


def first_damage(folder: Path, checksums: Mapping[str, str]) -> str | None:
    for name, expected in checksums.items():
        if not (folder / name).is_file():
            return f"it lacks {name}"
        if file_checksum(folder / name) != expected:
            return f"{name} does not match its checksum"
    return None
