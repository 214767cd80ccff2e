"""Which labels, tags and relations a model can write. Those of a model that is fine-tuned keep their places."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

from iparse_cli.data.normalise import Chain, unary_chains
from iparse_cli.data.prefixes import cut_tree
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.tree import Tree
from iparse_cli.neural.config import Architecture, ChartRecipe

_PREFIXES_COUNTED = 50_000
_RAREST_PREFIX_CHAIN = 1 / 10_000


def inventories(
    recipe: ChartRecipe, sentences: Sequence[Sentence], old: Architecture | None, *, prefixes: bool
) -> dict[str, Any]:
    """The fields of ``Architecture`` that the training data decides."""
    fewest = recipe.data.min_label_count

    def known(name: str) -> Any:
        return getattr(old, name) if old else {}

    trees = [sentence.tree for sentence in sentences if sentence.tree]
    labels = chain_inventory(trees, fewest, known("labels")) if trees else list(known("labels"))
    functions = [tree.functions for tree in trees] if recipe.training.function_weight else []
    # Tags are too small to carry features, which are therefore found afterwards, from the words and the tree.
    # Any other model that finds them so goes on doing so, or fine-tuning would lose what it knows.
    has_no_head = recipe.bottleneck.tags or (known("upos") and not known("feats"))
    feats = [None if has_no_head else sentence.columns.feats for sentence in sentences]
    feats_of_upos = _by_upos(sentences, feats, fewest, {} if has_no_head else known("feats_of_upos"))
    relations = [sentence.arcs.relations if sentence.arcs else None for sentence in sentences]
    return {
        "labels": labels,
        "prefix_labels": _prefix_inventory(trees, labels, known("prefix_labels")) if prefixes and trees else [],
        "functions": _inventory(functions, known("functions"), fewest),
        "pos": _inventory((sentence.columns.xpos for sentence in sentences), known("pos")),
        "upos": _inventory((sentence.columns.upos for sentence in sentences), known("upos")),
        "feats": _inventory(feats_of_upos.values(), known("feats")) if feats_of_upos else [],
        "feats_of_upos": feats_of_upos,
        "relations": _inventory(relations, known("relations")),
        "relations_of_upos": _by_upos(sentences, relations, fewest, known("relations_of_upos")),
    }


def chain_inventory(trees: Iterable[Tree], min_count: int, known: Sequence[Chain] = ()) -> list[Chain]:
    """The empty chain and the ``known`` ones, then the trees' own. A rare chain is learnt as its outermost label."""
    counts = Counter(chain.from_iterable(unary_chains(tree).values() for tree in trees))
    learnt = {labels if count >= min_count else labels[:1] for labels, count in counts.items()}
    return list(dict.fromkeys([(), *known, *sorted(learnt)]))


def _prefix_inventory(trees: Sequence[Tree], labels: Sequence[Chain], known: Sequence[Chain]) -> list[Chain]:
    """Cutting a tree short brings more phrases together over the same words."""
    chance = random.Random(0)
    count = min(_PREFIXES_COUNTED, 10 * len(trees))
    cuts = (cut_tree(tree, chance.randint(1, len(tree.words))) for tree in chance.choices(trees, k=count))
    singles = sorted({(label,) for whole in labels for label in whole})
    return chain_inventory(cuts, round(count * _RAREST_PREFIX_CHAIN), [*known, *labels, *singles])


def _inventory(columns: Iterable[Sequence[str] | None], known: Sequence[str], fewest: int = 1) -> list[str]:
    counts = Counter(chain.from_iterable(filter(None, columns)))
    return list(dict.fromkeys([*known, *sorted(value for value, count in counts.items() if count >= fewest)]))


def _by_upos(
    sentences: Sequence[Sentence], columns: Sequence[list[str] | None], fewest: int, known: Mapping[str, list[str]]
) -> dict[str, list[str]]:
    """The values that go with each part of speech: those seen often enough, and always the commonest."""
    pairs: Counter[tuple[str, str]] = Counter()
    for sentence, values in zip(sentences, columns, strict=True):
        if sentence.columns.upos and values:
            pairs.update(zip(sentence.columns.upos, values, strict=True))
    found: dict[str, set[str]] = defaultdict(set, {upos: set(values) for upos, values in known.items()})
    for (upos, value), count in pairs.most_common():
        if count >= fewest or not found[upos]:
            found[upos].add(value)
    return {upos: sorted(values) for upos, values in sorted(found.items())}
