"""The share of a CoNLL-U file's sentences that fail the official UD validator at level 3, and the kinds of error.

Usage: python benchmarks/validator.py FILE.conllu [--language en] [--list]

With --list, each error is also printed, with its line and sentence id. Warnings are not counted.
"""

import argparse
from collections import Counter

from udtools.state import State
from udtools.utils import next_sentence
from udtools.validator import Validator

LEVEL = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=argparse.FileType(encoding="utf-8"), help="or - for standard input")
    parser.add_argument("--language", default="en")
    parser.add_argument("--list", action="store_true")
    arguments = parser.parse_args()

    validator = Validator(arguments.language, LEVEL, args=argparse.Namespace(no_warnings=True), output=None)
    state = State()
    sentences = failing = 0
    kinds: Counter[str] = Counter()
    for lines in next_sentence(state, arguments.file):
        validator.validate_sentence(lines, state)
        errors = state.error_tracker
        sentences += 1
        failing += bool(errors)
        kinds.update({error.testid for error in errors})
        if arguments.list:
            for error in errors:
                print(error)
        errors.clear()

    print(f"{failing:,} of {sentences:,} sentences fail at level {LEVEL} ({failing / max(sentences, 1):.2%})")
    for kind, count in kinds.most_common():
        print(f"{count:7,}  {kind}")


if __name__ == "__main__":
    main()
