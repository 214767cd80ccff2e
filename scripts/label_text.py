"""Parse sentences once with a joint model, and write its brackets and its dependencies side by side.

Usage: python scripts/label_text.py MODEL FILE OUT.mrg OUT.conllu

FILE is a treebank, or has a sentence of tokens on each line.
"""

import sys

import iparse_cli


def main(model: str, source: str, brackets: str, dependencies: str) -> None:
    sentences = iparse_cli.read(source, format="tokens" if source.endswith(".tokens") else None)
    parsed = list(iparse_cli.load(model).parse(sentences, function_tags=True))
    iparse_cli.write(parsed, dependencies, "conllu")
    iparse_cli.write(parsed, brackets, "ptb")


if __name__ == "__main__":
    main(*sys.argv[1:])
