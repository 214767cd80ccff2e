"""The effect of ambiguity at the critical word, from a table that ``iparse measure --rows words`` wrote.

Usage: python examples/garden_paths.py TABLE PLOT
"""

import csv
import sys
from collections import defaultdict
from pathlib import Path
from statistics import mean, stdev

from matplotlib import rc_context
from matplotlib.figure import Figure

MEASURES = ["prefix_reanalysis", "prefix_retracted", "prefix_surprisal", "lm_surprisal"]
PLOTTED = "prefix_reanalysis"
DISTANCES = range(-2, 3)

Pair = dict[str, dict[int, dict[str, str]]]
"""For each condition, its words' rows by their distance from the critical word."""


def read_pairs(table: Path) -> dict[str, list[Pair]]:
    items: dict[str, dict[str, Pair]] = defaultdict(lambda: defaultdict(lambda: defaultdict(dict)))
    with table.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            distance = int(row["document_index"]) - int(row["critical"])
            items[row["construction"]][row["item"]][row["condition"]][distance] = row
    return {construction: list(pairs.values()) for construction, pairs in items.items()}


def effects(pairs: list[Pair], measure: str, distance: int = 0) -> list[float]:
    """Ambiguous less control, for each pair that has a word there."""
    words = [(pair["ambiguous"].get(distance), pair["control"].get(distance)) for pair in pairs]
    return [
        float(ambiguous[measure]) - float(control[measure]) for ambiguous, control in words if ambiguous and control
    ]


def standard_error(values: list[float]) -> float:
    return stdev(values) / len(values) ** 0.5


def print_table(constructions: dict[str, list[Pair]]) -> None:
    print("| Construction | Measure | Mean effect | Standard error | Pairs above 0 |\n|---|---|---|---|---|")
    for construction, pairs in constructions.items():
        for measure in MEASURES:
            if measure in pairs[0]["control"][0]:
                values = effects(pairs, measure)
                figures = f"{mean(values):+.2f} | {standard_error(values):.2f} | {sum(value > 0 for value in values)}"
                print(f"| {construction} | `{measure}` | {figures} of {len(values)} |")


def save_plot(constructions: dict[str, list[Pair]], path: Path) -> None:
    figure = Figure(figsize=(6, 3.5), layout="constrained")
    axes = figure.subplots()
    for construction, pairs in constructions.items():
        values = [effects(pairs, PLOTTED, distance) for distance in DISTANCES]
        means, errors = list(map(mean, values)), list(map(standard_error, values))
        axes.errorbar(DISTANCES, means, errors, marker="o", capsize=3, label=construction)
    axes.axhline(0, color="grey", linewidth=0.5)
    axes.set(xticks=DISTANCES, xlabel="words from the critical word", ylabel=f"{PLOTTED}, ambiguous less control")
    axes.legend(frameon=False)
    with rc_context({"svg.fonttype": "none"}):
        figure.savefig(path)


if __name__ == "__main__":
    table_path, plot_path = map(Path, sys.argv[1:])
    by_construction = read_pairs(table_path)
    print_table(by_construction)
    save_plot(by_construction, plot_path)
