"""What a finished tree says of each word. Only phrases are nodes: the root wrapper and parts of speech are not."""

from itertools import accumulate
from operator import add, sub

from iparse_cli.analysis.punctuation import last_spoken
from iparse_cli.data.tree import Tree
from iparse_cli.data.tree_index import NO_PARENT, find_parents


def tree_columns(tree: Tree) -> dict[str, list]:
    """A value for each word of a normalised tree, by column."""
    top_down, bottom_up, left_corner = ([0] * len(tree.words) for _ in range(3))
    for index, (_, start, end) in enumerate(tree.phrases):
        top_down[start] += 1
        bottom_up[end - 1] += 1
        first_child = tree.phrases[index + 1 : index + 2]
        left_corner[first_child[0].end - 1 if first_child and first_child[0].start == start else start] += 1
    still_open = list(accumulate(map(sub, top_down, bottom_up, strict=True)))
    return {
        "tree_pos": tree.pos,
        "tree_top_down": top_down,
        "tree_bottom_up": bottom_up,
        "tree_left_corner": left_corner,
        "tree_open": still_open,
        "tree_depth": list(map(add, still_open, bottom_up, strict=True)),
        "tree_yngve": _yngve(tree),
        "tree_frazier": _frazier(tree),
    }


def clause_ends(tree: Tree, is_punctuation: list[bool]) -> list[int]:
    """1 for each token that is the last of a clause, punctuation aside."""
    flags = [0] * len(tree.words)
    for label, start, end in tree.phrases:
        if label.startswith("S"):
            flags[last_spoken(is_punctuation, start, end)] = 1
    return flags


def _yngve(tree: Tree) -> list[int]:
    """Yngve (1960): the nodes that a top-down parser has predicted, and not yet begun, once it has read the word."""
    parents = find_parents(tree)
    starts = [*(phrase.start for phrase in tree.phrases), *range(len(tree.words))]
    changes = [0] * len(tree.words)
    for start, parent in zip(starts, [*parents.of_phrases, *parents.of_words], strict=True):
        changes[0 if parent == NO_PARENT else tree.phrases[parent].start] += 1
        changes[start] -= 1
    return list(accumulate(changes))


def _frazier(tree: Tree) -> list[float]:
    """Frazier (1985): 1 for each phrase that the word begins, but 1.5 for a clause or an unbroken run of clauses."""
    scores = [0.0] * len(tree.words)
    last_clause_start = None
    for label, start, _ in tree.phrases:
        is_clause = label.startswith("S")
        if not (is_clause and start == last_clause_start):
            scores[start] += 1.5 if is_clause else 1.0
        last_clause_start = start if is_clause else None
    return scores
