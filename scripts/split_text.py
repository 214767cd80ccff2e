"""Print the sentences of prose with a paragraph on each line as tokens, for a teacher to parse.

Treebanks differ on hyphens, so every third sentence keeps `well-known` whole, and the rest have `well - known`.

Usage: python scripts/split_text.py TEXT...
"""

import sys

from iparse_cli.data.sentence import Sentence
from iparse_cli.formats.prose import read_paragraphs
from iparse_cli.formats.sources import open_sources

MOST_WORDS = 80


def with_whole_hyphens(sentence: Sentence) -> list[str]:
    words, offsets = sentence.words, sentence.offsets or []

    def is_inner_hyphen(at: int) -> bool:
        if not 0 < at < len(words) - 1 or words[at] != "-":
            return False
        is_unspaced = offsets[at - 1][1] + 1 == offsets[at + 1][0]
        return is_unspaced and words[at - 1][-1].isalnum() and words[at + 1][0].isalnum()

    joined: list[str] = []
    for at, word in enumerate(words):
        if is_inner_hyphen(at) or is_inner_hyphen(at - 1):
            joined[-1] += word
        else:
            joined.append(word)
    return joined


def main(paths: list[str]) -> None:
    for source in open_sources(paths):
        for number, sentence in enumerate(read_paragraphs(source)):
            if 0 < len(sentence.words) <= MOST_WORDS:
                print(*sentence.words if number % 3 else with_whole_hyphens(sentence))


if __name__ == "__main__":
    main(sys.argv[1:])
