"""What a model uses each of its tags for (Kitaev, Lu & Klein 2022)."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import tee
from typing import TYPE_CHECKING, Any

from iparse_cli.data.normalise import normalise
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.tree import TOP, Tree
from iparse_cli.data.tree_index import NO_PARENT, find_parents
from iparse_cli.errors import DataError, ErrorHandler, stop
from iparse_cli.scoring.counts import percentage
from iparse_cli.tables import Cell, format_table

if TYPE_CHECKING:
    from iparse_cli.neural.parser import NeuralParser

_KEPT_IN_JSON = 10
_SHOWN = {"pos": 2, "contexts": 2, "words": 5}


@dataclass
class Usage:
    pos: Counter[str] = field(default_factory=Counter)
    contexts: Counter[str] = field(default_factory=Counter)
    words: Counter[str] = field(default_factory=Counter)

    @property
    def count(self) -> int:
        return self.pos.total()

    def commonest(self, kind: str, limit: int) -> dict[str, float]:
        """The values of one of the fields, with their percentages."""
        total = self.count
        return {value: percentage(count, total) for value, count in getattr(self, kind).most_common(limit)}


@dataclass
class TagUsage:
    inventory_size: int
    by_tag: dict[int, Usage]
    """The tags that occurred, commonest first."""

    @property
    def words(self) -> int:
        return sum(usage.count for usage in self.by_tag.values())

    @property
    def entropy(self) -> float:
        """In bits a word, taking each tag by itself."""
        words = self.words
        return sum(usage.count / words * math.log2(words / usage.count) for usage in self.by_tag.values())

    @property
    def summary(self) -> str:
        return (
            f"Entropy {self.entropy:.2f} bits a word, of at most {math.log2(self.inventory_size):.2f};"
            f" {len(self.by_tag)} of {self.inventory_size} tags used in {self.words:,} words"
        )

    def as_dict(self) -> dict[str, Any]:
        words = self.words
        tags = [
            {"tag": tag, "count": usage.count, "share": percentage(usage.count, words)}
            | {kind: usage.commonest(kind, _KEPT_IN_JSON) for kind in _SHOWN}
            for tag, usage in self.by_tag.items()
        ]
        sizes = {"inventory_size": self.inventory_size, "tags_used": len(tags), "words": words}
        return {"entropy": self.entropy, **sizes, "tags": tags}

    def __str__(self) -> str:
        rows: list[list[Cell]] = [["tag", "count", "%", "parts of speech", "contexts", "words"]]
        words = self.words
        for tag, usage in self.by_tag.items():
            shares = [
                "  ".join(f"{value} {share:.0f}%" for value, share in usage.commonest(kind, _SHOWN[kind]).items())
                for kind in ("pos", "contexts")
            ]
            typical = " ".join(usage.commonest("words", _SHOWN["words"]))
            rows.append([tag, usage.count, percentage(usage.count, words), *shares, typical])
        return f"{format_table(rows)}\n\n{self.summary}"


def count_tag_usage(parser: NeuralParser, sentences: Iterable[Sentence], on_error: ErrorHandler = stop) -> TagUsage:
    """Parts of speech and contexts are those of a sentence's own bracketed tree, or else of the model's."""
    by_tag: dict[int, Usage] = defaultdict(Usage)
    given, to_parse = tee(sentences)
    for parsed, sentence in zip(parser.parse(to_parse, on_error), given, strict=True):
        if parsed.tags and parsed.tree:
            tree = normalise(sentence.tree or parsed.tree)
            for tag, word, pos, context in zip(parsed.tags, tree.words, tree.pos, _contexts(tree), strict=True):
                usage = by_tag[tag]
                usage.words[word] += 1
                usage.pos[pos] += 1
                usage.contexts[context] += 1
    if not by_tag:
        raise DataError("there are no words to analyse")
    ranked = sorted(by_tag.items(), key=lambda entry: (-entry[1].count, entry[0]))
    return TagUsage(parser.network.architecture.tags, dict(ranked))


def _contexts(tree: Tree) -> Iterator[str]:
    """``VP>[PP`` for a word that begins a PP inside a VP, ``S>NP]`` for one that ends a subject, and so on."""
    parents = find_parents(tree)
    for position, index in enumerate(parents.of_words):
        if index == NO_PARENT:
            yield TOP
            continue
        (label, start, end), above = tree.phrases[index], parents.of_phrases[index]
        parent = TOP if above == NO_PARENT else tree.phrases[above].label
        yield f"{parent}>{'[' * (position == start)}{label}{']' * (position == end - 1)}"
