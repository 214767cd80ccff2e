"""What the incremental parser says of each word, from that word and those before it."""

from collections import Counter

from iparse_cli.data.prefixes import cut_tree
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.tree import Phrase, Tree


def prefix_columns(sentence: Sentence) -> dict[str, list]:
    """A value for each word, in those columns for which the sentence has been analysed."""
    columns: dict[str, list | None] = {
        "prefix_tag": sentence.tags,
        "prefix_surprisal": sentence.surprisal,
        "prefix_entropy": sentence.entropy,
        **_changes(sentence.prefixes or []),
        "prefix_reanalysis": sentence.reanalysis,
    }
    return {name: values for name, values in columns.items() if values}


def _changes(prefixes: list[Tree]) -> dict[str, list]:
    columns: dict[str, list] = {}
    before: Counter[Phrase] = Counter()
    for earlier_words, tree in enumerate(prefixes):
        # With the new word cut off again, a phrase that merely grew is the phrase that it was.
        now = Counter(cut_tree(tree, earlier_words).phrases)
        counts = {
            "prefix_open": sum(tree.is_open or []),
            "prefix_new": len(tree.phrases) - now.total(),
            "prefix_inserted": (now - before).total(),
            "prefix_retracted": (before - now).total(),
        }
        for name, count in counts.items():
            columns.setdefault(name, []).append(count)
        before = Counter(tree.phrases)
    return columns
