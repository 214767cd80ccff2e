"""How wide text is in a proportional font that only the reader's machine has. The estimates err on the wide side."""

from math import ceil

from rich.cells import cell_len

from iparse_cli.data.memo import Memo

_EMS = dict.fromkeys(" !'(),-./:;I[]`fijlrt|‘’", 0.34) | dict.fromkeys("%@MWmw—…ÆŒæœЖШЩЮжшщю", 1.0)


def text_width(text: str, font_size: float) -> int:
    return ceil(font_size * _TEXT_EMS[text])


def _ems(character: str) -> float:
    if character in _EMS:
        return _EMS[character]
    if (cells := cell_len(character)) != 1:
        return 0.55 * cells
    return 0.58 if character.islower() or character.isdigit() else 0.74


_TEXT_EMS: Memo[str, float] = Memo(lambda text: sum(map(_ems, text)))
