from types import SimpleNamespace

import pytest
import torch

from iparse_cli.neural.decoders.cky import best_spans
from iparse_cli.neural.decoders.spans import all_spans
from iparse_cli.neural.heads.span_losses import margin_loss


def binary_trees(start, end):
    if end - start == 1:
        return [[(start, end)]]
    splits = range(start + 1, end)
    return [[(start, end), *a, *b] for at in splits for a in binary_trees(start, at) for b in binary_trees(at, end)]


def random_batch(seed):
    torch.manual_seed(seed)
    lengths = torch.randint(1, 8, (4,))
    spans = all_spans(lengths, int(lengths.max()))
    return lengths, spans, {cell: at for at, cell in enumerate(zip(*(c.tolist() for c in spans), strict=True))}


@pytest.mark.parametrize("seed", range(25))
def test_cky_finds_the_best_of_all_trees(seed):
    lengths, spans, place = random_batch(seed)
    scores = torch.randn(len(place))
    expected = []
    for row, length in enumerate(lengths.tolist()):
        trees = [[place[row, *span] for span in tree] for tree in binary_trees(0, length)]
        expected += max(trees, key=lambda tree: scores[tree].sum())
    assert sorted(best_spans(spans, scores, lengths, int(lengths.max())).tolist()) == sorted(expected)


@pytest.mark.parametrize("seed", range(10))
def test_the_margin_loss_is_the_worst_violation(seed):
    lengths, spans, place = random_batch(seed)
    scores, gold = torch.randn(len(place), 3), torch.zeros(len(place), dtype=torch.long)
    relative = scores - scores[:, :1]
    expected = 0.0
    for row, length in enumerate(lengths.tolist()):
        trees = [[place[row, *span] for span in tree] for tree in binary_trees(0, length)]
        gold[trees[0]] = torch.randint(3, (len(trees[0]),))
        with_cost = (relative + (torch.arange(3) != gold[:, None])).amax(1)
        expected += max(with_cost[tree].sum() for tree in trees) - relative[trees[0], gold[trees[0]]].sum()
    reading = SimpleNamespace(lengths=lengths, longest=int(lengths.max()))
    assert margin_loss(scores, gold, spans, reading).item() == pytest.approx(expected.item() / len(lengths), abs=1e-4)
