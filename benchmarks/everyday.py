"""Print which of the everyday sentences a model's dependencies get wrong.

Usage: python benchmarks/everyday.py MODEL everyday.txt
"""

import sys

import iparse_cli

# For each line: its main verb, and the arcs that make the reading.
PATTERNS = [
    "{word:ring;upos:VERB} !< {} >nsubj {word:phone}",
    "{word:bite;upos:VERB} !< {} >nsubj {word:dog}",
    "{word:drop;upos:VERB} !< {} >nsubj {word:price}",
    "{word:Store;upos:VERB} !< {} >obj {word:milk}",
    "{word:Oil;upos:VERB} !< {} >obj {word:hinges}",
    "{word:like;upos:VERB} !< {} >nsubj {word:children} >obj {word:apples}",
    "{word:like;upos:VERB} !< {} >nsubj {word:twins} >obj {word:teacher}",
    "{word:Water;upos:VERB} !< {} >obj {word:plants}",
    "{word:arrest;upos:VERB} !< {} >nsubj {word:Police} >obj {word:man}",
    "{word:resigned} !< {} >nsubj ({word:reporter} >/acl.*/ {word:attacked})",
    "{word:sank} !< {} >nsubj ({word:boat} >/acl.*/ {word:floated})",
]


def main(model: str, path: str) -> None:
    parsed = list(iparse_cli.load(model).parse(iparse_cli.read(path)))
    pairs = zip(PATTERNS, parsed, strict=True)
    wrong = [sentence.text for pattern, sentence in pairs if not list(iparse_cli.search(pattern, [sentence]))]
    print(f"{len(parsed) - len(wrong)} of {len(parsed)} right", *wrong, sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
