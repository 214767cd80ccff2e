"""EVALB's parameter files."""

from dataclasses import dataclass, field

from iparse_cli.data.escapes import unescape
from iparse_cli.errors import DataError
from iparse_cli.formats.sources import Source


@dataclass
class Parameters:
    """Named after the file's keywords, with EVALB's defaults."""

    debug: int = 0
    max_error: int = 10
    cutoff_len: int = 40
    labeled: int = 1
    delete_label: set[str] = field(default_factory=set)
    delete_label_for_length: set[str] = field(default_factory=set)
    quote_label: set[str] = field(default_factory=set)
    # Pairs in both orders. EVALB's equivalences are not transitive.
    eq_label: set[tuple[str, str]] = field(default_factory=set)
    eq_word: set[tuple[str, str]] = field(default_factory=set)


def read_parameters(source: Source) -> Parameters:
    parameters = Parameters()
    for number, (keyword, *values) in source.settings():
        try:
            _apply(parameters, keyword, values)
        except ValueError as error:
            raise DataError(str(error), source.name, number) from None
    return parameters


def _apply(parameters: Parameters, keyword: str, values: list[str]) -> None:
    name = keyword.lower()
    if name not in vars(parameters) or not keyword.isupper():
        raise ValueError(f"{keyword[:40]!r} is not one of EVALB's keywords")
    setting = getattr(parameters, name)
    if isinstance(setting, int):
        if not values or not values[0].removeprefix("-").isdecimal():
            raise ValueError(f"{keyword} takes a whole number")
        setattr(parameters, name, int(values[0]))
    elif name.startswith("eq_"):
        if len(values) != 2:
            raise ValueError(f"{keyword} takes two values")
        one, other = map(unescape, values) if name == "eq_word" else values
        setting |= {(one, other), (other, one)}
    elif len(values) != 1:
        raise ValueError(f"{keyword} takes one label")
    else:
        setting.add(values[0])
