"""Crossing arcs for a projective parser: the *head* encoding of Nivre & Nilsson (2005)."""

from collections.abc import Sequence

from iparse_cli.data.dependencies import dependents_of, lifted

# A tab, since no label read from CoNLL-U can hold one.
LIFT_MARK = "\t"


def encode_lifts(heads: Sequence[int], labels: Sequence[str]) -> tuple[list[int], list[str]]:
    """A projective tree, in which each lifted arc's label also names the label of its true head."""
    new_heads = lifted(heads)
    return new_heads, [
        label if new == head else label + LIFT_MARK + labels[head - 1]
        for label, head, new in zip(labels, heads, new_heads, strict=True)
    ]


def decode_lifts(heads: Sequence[int], labels: Sequence[str]) -> tuple[list[int], list[str]]:
    """Lower each marked arc to the shallowest word below its head that has the named label, if there is one."""
    heads = list(heads)
    plain = [label.partition(LIFT_MARK)[0] for label in labels]
    dependents = dependents_of(heads)
    for word, label in enumerate(labels, 1):
        if wanted := label.partition(LIFT_MARK)[2]:
            level = [heads[word - 1]]
            while level := [below for above in level for below in dependents[above] if below != word]:
                if matches := [candidate for candidate in level if plain[candidate - 1] == wanted]:
                    dependents[heads[word - 1]].remove(word)
                    heads[word - 1] = min((abs(match - word), match) for match in matches)[1]
                    dependents[heads[word - 1]].append(word)
                    break
    return heads, plain
