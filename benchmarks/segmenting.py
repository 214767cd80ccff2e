"""Token and sentence F1 of the English tokeniser against a CoNLL-U treebank's ``# text`` lines.

Usage: python benchmarks/tokeniser.py TREEBANK.conllu
"""

import sys
from itertools import accumulate, pairwise

from iparse_cli.formats.plain_text import sentence_from_text
from iparse_cli.formats.prose import read_prose
from iparse_cli.formats.reading import read_treebanks
from iparse_cli.formats.sources import text_source


def f1(gold: list[str], predicted: list[str]) -> float:
    """A piece of text is right if it starts and ends at the same visible characters as a gold piece."""
    gold_spans, spans = (
        set(pairwise(accumulate((len("".join(piece.split())) for piece in pieces), initial=0)))
        for pieces in (gold, predicted)
    )
    return 200 * len(gold_spans & spans) / (len(gold_spans) + len(spans))


def main(path: str) -> None:
    words, texts, prose = [], [], ""
    for sentence in read_treebanks([path]):
        comments = sentence.table.comments if sentence.table else []
        text = next(line.removeprefix("# text = ") for line in comments if line.startswith("# text = "))
        words += sentence.words
        texts.append(text)
        prose += ("\n\n" if any(line.startswith(("# newpar", "# newdoc")) for line in comments) else " ") + text
    print(f"token F1     {f1(words, [word for text in texts for word in sentence_from_text(text).words]):.2f}")
    print(f"sentence F1  {f1(texts, [sentence.text or '' for sentence in read_prose(text_source(prose))]):.2f}")


if __name__ == "__main__":
    main(sys.argv[1])
