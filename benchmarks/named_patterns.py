"""How well each named pattern is found in parsed text, against the same pattern on gold trees, as a Markdown table.

    python benchmarks/named_patterns.py ../shared/treebanks/masc/dev.mrg en-incremental
    python benchmarks/named_patterns.py ../shared/treebanks/ewt/dev.conllu en-transition

The model parses the treebank's words and predicts their tags. A match is right if the gold tree has one that begins at
the same word.
"""

import sys
from collections import Counter

import iparse_cli
from iparse_cli.search.named import named_patterns
from iparse_cli.search.query import Query


def beginnings(query: Query, sentences: list[iparse_cli.Sentence]) -> Counter:
    return Counter((at, match.start) for at, sentence in enumerate(sentences) for match in query.matches(sentence))


def percent(part: int, whole: int) -> str:
    return f"{100 * part / whole:.0f}" if whole else "-"


def main(treebank: str, model: str) -> None:
    gold = [sentence for sentence in iparse_cli.read(treebank) if sentence.words]
    kind, target = ("brackets", "ptb") if gold[0].tree else ("dependencies", "conllu")
    parsed = list(iparse_cli.convert(iparse_cli.load(model).parse(gold, only=[kind]), target))
    if kind == "dependencies":
        for sentence in parsed:
            sentence.tree = None  # A named pattern would search the brackets.
    print("| Pattern | In gold trees | In parsed text | Precision | Recall |\n|---|--:|--:|--:|--:|")
    for name in named_patterns():
        query = Query(f":{name}")
        expected, found = beginnings(query, gold), beginnings(query, parsed)
        right, wanted, given = (expected & found).total(), expected.total(), found.total()
        print(f"| `:{name}` | {wanted:,} | {given:,} | {percent(right, given)} | {percent(right, wanted)} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
