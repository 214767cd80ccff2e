"""Check a GPU's trees against the CPU's, also when its memory runs out.

Usage: python benchmarks/gpu.py TREEBANK
"""

import sys

import torch

import iparse_cli
from iparse_cli.data.sentence import Sentence

SCARCE_BYTES = 300e6


def report(name: str, gold: list[Sentence], parsed: list[Sentence], reference: list[Sentence]) -> None:
    pairs = list(zip(parsed, reference, strict=True))
    tags = [a == b for one, other in pairs for a, b in zip(one.tags or [], other.tags or [], strict=True)]
    trees = sum(one.tree == other.tree for one, other in pairs)
    f1 = iparse_cli.evaluate(gold, parsed).as_dict()["f1"]
    print(f"{name}: F1 {f1:.2f}; as the CPU's: {sum(tags) / len(tags):.3%} of tags, {trees / len(pairs):.2%} of trees")


def main(path: str) -> None:
    gold = list(iparse_cli.read(path))
    reference = list(iparse_cli.load(device="cpu").parse(gold))
    report("CPU", gold, reference, reference)
    report("GPU", gold, list(iparse_cli.load(device="cuda").parse(gold)), reference)
    print(f"{torch.cuda.get_device_name()}: {torch.cuda.max_memory_allocated() / 1e6:,.0f} MB at most")
    torch.cuda.empty_cache()
    torch.cuda.set_per_process_memory_fraction(SCARCE_BYTES / torch.cuda.get_device_properties().total_memory)
    report(f"GPU, in {SCARCE_BYTES / 1e6:.0f} MB", gold, list(iparse_cli.load(device="cuda").parse(gold)), reference)
    print(f"memory ran out {torch.cuda.memory_stats()['num_ooms']} times")


if __name__ == "__main__":
    main(sys.argv[1])
