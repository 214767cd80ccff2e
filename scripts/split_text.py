"""Deal the sentences of prose, a paragraph on each line, into shuffled files of tokens for a teacher to parse.

Informal text, of which the treebanks have least, tends to come in the first files, so that a student which gets only
those still meets every genre. Treebanks differ on hyphens, so every third sentence keeps `well-known` whole, and the
rest have `well - known`.

Usage: python scripts/split_text.py OUT_FOLDER FILE_COUNT TEXT...
"""

import random
import sys
from collections.abc import Iterator
from pathlib import Path

import iparse_cli
from iparse_cli.data.sentence import Sentence
from iparse_cli.storage.model_folder import open_model

MOST_WORDS = 80
# How much sooner than others a file's sentences come.
URGENCY = {
    "forums": 3,
    "instructions": 4,
    "news": 5,
    "conversation": 2,
    "questions": 1.5,
    "fiction": 2,
    "speeches": 1.5,
}
URGENCY |= {"oanc-government": 1.3, "oanc-travel": 0.7, "wikipedia": 0.35}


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


def token_lines(path: Path) -> Iterator[str]:
    segmenter = open_model("en-transition").segmenter()
    for number, sentence in enumerate(iparse_cli.read(path, format="paragraphs", segmenter=segmenter)):
        if 0 < len(sentence.words) <= MOST_WORDS:
            yield " ".join(sentence.words if number % 3 else with_whole_hyphens(sentence)) + "\n"


def main(folder: Path, file_count: int, paths: list[Path]) -> None:
    chance = random.Random(0)
    turns: dict[str, float] = {}
    for path in paths:
        urgency = URGENCY.get(path.name.partition(".")[0], 1)
        turns |= {line: chance.expovariate(urgency) for line in token_lines(path)}
    lines = sorted(turns, key=turns.__getitem__)
    size = -(-len(lines) // file_count)
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(file_count):
        (folder / f"{number + 1:02}.tokens").write_text("".join(lines[number * size : (number + 1) * size]), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), list(map(Path, sys.argv[3:])))
