"""How often float rounding gives a word another tag at the end of a prefix than in its whole sentence.

Usage: python benchmarks/prefixes.py FILE [MODEL]
"""

import sys

import iparse_cli
from iparse_cli.api.models import load_incremental


def main(path: str, model: str | None = None) -> None:
    parser = load_incremental(model)
    wholes = list(parser.tag(iparse_cli.read(path)))
    prefixes = parser.tag(whole.words[:end] for whole in wholes for end in range(1, len(whole.words) + 1))
    expected = [tag for whole in wholes for tag in whole.tags or []]
    differing = sum((prefix.tags or [])[-1] != tag for prefix, tag in zip(prefixes, expected, strict=True))
    print(f"{differing:,} of {len(expected):,} prefixes end in another tag ({100 * differing / len(expected):.4f}%)")


if __name__ == "__main__":
    main(*sys.argv[1:])
