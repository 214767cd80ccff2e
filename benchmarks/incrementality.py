"""Whether tags keep their promise, how good the trees of prefixes are, and how well confidences are calibrated.

Usage: python benchmarks/incrementality.py TREEBANK [--model MODEL] [--device DEVICE] [CHECK...]
"""

import argparse
from collections.abc import Iterable, Iterator
from dataclasses import replace

import iparse_cli
from iparse_cli.api.models import load_incremental
from iparse_cli.data.normalise import normalise
from iparse_cli.data.prefixes import cut_tree
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.tree import Tree
from iparse_cli.neural.incremental import IncrementalParser
from iparse_cli.scoring.calibration import calibration_error, judged_confidences
from iparse_cli.scoring.counts import Counts


def disagreement(tags: Iterable[int], wholes: list[Sentence]) -> str:
    expected = [tag for whole in wholes for tag in whole.tags or []]
    differing = sum(one != other for one, other in zip(tags, expected, strict=True))
    return f"{differing:,} of {len(expected):,} tags differ from the whole sentence's ({differing / len(expected):.4%})"


def prefix_tags(parser: IncrementalParser, gold: list[Sentence]) -> str:
    prefixes = parser.tag(whole.words[: end + 1] for whole in gold for end in range(len(whole.words)))
    return disagreement(((prefix.tags or [])[-1] for prefix in prefixes), list(parser.tag(gold)))


def streamed_tags(parser: IncrementalParser, gold: list[Sentence]) -> str:
    stream = parser.stream(trees=False)

    def pushed() -> Iterator[int]:
        for sentence in gold:
            yield from (stream.push(word).tag for word in sentence.words)
            stream.reset()

    return disagreement(pushed(), list(parser.tag(gold)))


def prefix_trees(parser: IncrementalParser, gold: list[Sentence]) -> str:
    """Every prefix of every sentence, against the gold tree cut there."""
    tagged = list(parser.tag(gold))
    cuts = [cut_tree(normalise(s.tree), end + 1) for s in gold if s.tree for end in range(len(s.words))]
    provisional = [tree for sentence in parser.with_prefixes(tagged) for tree in sentence.prefixes or []]
    bare = (replace(s, words=s.words[:n], tags=(s.tags or [])[:n]) for s in tagged for n in range(1, len(s.words) + 1))
    as_whole = [sentence.tree for sentence in parser.readout(bare) if sentence.tree]
    still_open = Counts.total(
        Counts(len(truth & guess), len(truth), len(guess))
        for truth, guess in zip(map(open_phrases, cuts), map(open_phrases, provisional), strict=True)
    )
    scores = f"F1 {f1(cuts, provisional):.2f}; parsed as if whole, {f1(cuts, as_whole):.2f}"
    return f"{scores}; open phrases alone, {still_open.f1:.2f}"


def f1(gold: list[Tree], predicted: list[Tree]) -> float:
    sentences = ([Sentence(tree.words, tree=tree) for tree in trees] for trees in (gold, predicted))
    return iparse_cli.evaluate(*sentences).as_dict()["f1"]


def open_phrases(tree: Tree) -> set:
    return {phrase for phrase, is_open in zip(tree.phrases, tree.is_open or [], strict=True) if is_open}


def calibration(parser: IncrementalParser, gold: list[Sentence]) -> str:
    return f"expected error {calibration_error(judged_confidences(gold, parser.parse(gold))):.4f}"


CHECKS = {check.__name__.replace("_", "-"): check for check in (prefix_tags, streamed_tags, prefix_trees, calibration)}


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("treebank")
    options.add_argument("checks", nargs="*", metavar="CHECK", help=", ".join(CHECKS))
    options.add_argument("--model")
    options.add_argument("--device", default="auto")
    given = options.parse_args()
    parser, gold = load_incremental(given.model, device=given.device), list(iparse_cli.read(given.treebank))
    for name in given.checks or CHECKS:
        print(f"{name}: {CHECKS[name](parser, gold)}", flush=True)


if __name__ == "__main__":
    main()
