"""Choosing the sentences to time: drawn at random from real text and treebanks, and none of them twice."""

import lzma
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from iparse_cli.data.normalise import normalise
from iparse_cli.data.sentence import Sentence
from iparse_cli.formats.brackets import format_brackets, read_brackets
from iparse_cli.formats.prose import read_prose
from iparse_cli.formats.sources import text_source


@dataclass(frozen=True)
class Sample:
    """About ``words`` words. A small sample is the start of every larger one with the same lengths."""

    words: int
    shortest: int = 1
    longest: int = 100
    joined: bool = False
    """Whether the sentences are run together into one, which then has exactly ``words`` words."""

    @property
    def name(self) -> str:
        return f"{self.words}-words-{'joined' if self.joined else f'in-{self.shortest}-to-{self.longest}'}"


def text_sample(shared: Path, sample: Sample) -> tuple[list[str], int]:
    """Untokenised sentences, and the number of their words."""
    paragraphs = _shuffled_lines((shared / "text").glob("*.txt.xz"))
    sentences = (sentence for paragraph in paragraphs for sentence in read_prose(text_source(paragraph)))
    chosen = _choose(((sentence.text or "", sentence.words) for sentence in sentences), sample)
    texts = [text for text, _ in chosen]
    return [" ".join(texts)] if sample.joined else texts, sum(length for _, length in chosen)


def tree_sample(shared: Path, sample: Sample) -> tuple[list[str], int]:
    """Bracketed trees with their traces and function tags, and the number of their words."""
    files = [file for name in ("masc", "craft", "gum") for file in (shared / "treebanks" / name).glob("*.mrg*")]
    sentences = (sentence for line in _shuffled_lines(files) for sentence in read_brackets(text_source(line)))
    chosen = _choose(_bracketed(sentences), sample)
    trees = [tree for tree, _ in chosen]
    if sample.joined:
        clauses = " ".join(tree.removeprefix("(TOP ").removesuffix(")") for tree in trees)
        trees = [f"(TOP (S {clauses}))"]
    return trees, sum(length for _, length in chosen)


def _bracketed(sentences: Iterable[Sentence]) -> Iterator[tuple[str, list[str]]]:
    for sentence in sentences:
        if sentence.tree:
            yield format_brackets(normalise(sentence.tree, keep_traces=True, keep_function_tags=True)), sentence.words


def _shuffled_lines(files: Iterable[Path]) -> list[str]:
    lines = []
    for file in sorted(files):
        content = lzma.decompress(file.read_bytes()) if file.suffix == ".xz" else file.read_bytes()
        lines += content.decode().split("\n")
    random.Random(1).shuffle(lines)
    return lines


def _choose(candidates: Iterable[tuple[str, list[str]]], sample: Sample) -> list[tuple[str, int]]:
    """Lines and their lengths, up to the sample's size or the end of the corpus."""
    chosen: dict[str, tuple[str, int]] = {}
    wanted = sample.words
    for line, words in candidates:
        longest = min(sample.longest, wanted) if sample.joined else sample.longest
        if sample.shortest <= len(words) <= longest and (key := " ".join(words)) not in chosen:
            chosen[key] = line, len(words)
            wanted -= len(words)
            if wanted <= 0:
                break
    return list(chosen.values())
