"""The analyses as figures. Nothing else imports matplotlib."""

import logging
import textwrap
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from iparse_cli.storage.atomic import replacing
from iparse_cli.tables import printable

if TYPE_CHECKING:
    from iparse_cli.analysis.attention import AttentionScores
    from iparse_cli.analysis.embeddings import EmbeddingMaps, Point
    from iparse_cli.analysis.tag_comparison import TagComparison
    from iparse_cli.analysis.tag_usage import TagUsage


_TAGS_NAMED = 32
_WORDS_PER_LINE = 12
_DOT_RADIUS = 3
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # A word may hold dollar signs.
    "text.usetex": False,
    "axes.formatter.use_mathtext": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "iparse",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}
_COLOURS = {"content": "C0", "position": "C1", "strict": "C3", "relaxed": "C2"}
_WITHOUT_DATE = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}

log = logging.getLogger("iparse.plot")


def save_plot[Result](draw: Callable[[Figure, Result], None], result: Result, path: Path) -> None:
    """In the format that the name's extension gives."""
    kind = path.suffix[1:].lower()
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings(record=True) as caught, replacing(path) as scratch:
        warnings.simplefilter("always")
        draw(figure := Figure(layout="constrained"), result)
        figure.savefig(scratch, format=kind, dpi=150, metadata=_WITHOUT_DATE.get(kind))
    if kind != "svg" and any("missing from" in str(warning.message) for warning in caught):
        log.warning(f"{path}: the font lacks some characters; an .svg plot leaves them to the viewer's fonts")


def draw_tag_usage(figure: Figure, usage: TagUsage) -> None:
    words, named = usage.words, list(usage.by_tag.items())[:_TAGS_NAMED]
    shares = [100 * each.count / words for each in usage.by_tag.values()]
    figure.set_size_inches(11, 2 + 0.2 * len(named))
    figure.suptitle(usage.summary)
    commonest, by_rank = figure.subplots(1, 2, width_ratios=[2, 1])
    bars = commonest.barh([str(tag) for tag, _ in named], shares[: len(named)])
    captions = [
        " | ".join([*each.commonest("pos", 1), *each.commonest("contexts", 1), " ".join(each.commonest("words", 4))])
        for _, each in named
    ]
    commonest.bar_label(
        bars, [textwrap.shorten(printable(caption), 56, placeholder=" …") for caption in captions], padding=4
    )
    commonest.set(xlim=(0, 2.1 * shares[0]), ylim=(len(named) - 0.4, -0.6), xlabel="% of words", ylabel="tag")
    by_rank.stairs(shares, [rank + 0.5 for rank in range(len(shares) + 1)], fill=True)
    by_rank.set(xlim=(0.5, usage.inventory_size + 0.5), xlabel="tags, commonest first", ylabel="% of words")


def draw_tag_comparison(figure: Figure, comparison: TagComparison) -> None:
    pairs = comparison.pairs
    columns, lines = min(len(pairs), _WORDS_PER_LINE), -(-len(pairs) // _WORDS_PER_LINE)
    longest = max(len(tagged.word[:20]) for pair in pairs for tagged in pair if tagged)
    figure.set_size_inches(max(3, columns * (0.35 + 0.08 * longest)), 0.4 + 1.3 * lines)
    axes = figure.subplots()
    axes.set(xlim=(-0.5, columns - 0.5), ylim=(2.5 * lines - 0.9, -0.6), title=comparison.summary)
    axes.set_axis_off()
    for index, pair in enumerate(pairs):
        line, column = divmod(index, _WORDS_PER_LINE)
        box = {"boxstyle": "round", "fc": "#ffd9b3" if pair.differs else "#f0f0f0", "ec": "C1" if pair.differs else "w"}
        for side, tagged in enumerate(pair):
            if tagged:
                text = f"{printable(tagged.word[:20])}\n{tagged.tag}"
                axes.text(column, 2.5 * line + side, text, ha="center", va="center", bbox=box)


def draw_attention(figure: Figure, scores: AttentionScores) -> None:
    panels = 1 + bool(scores.ablations)
    figure.set_size_inches(5.5 * panels, max(4, 1 + 0.22 * len(scores.ablations)))
    *others, windows = figure.subplots(1, panels, squeeze=False)[0]
    for kind in dict.fromkeys(window.kind for window in scores.windows):
        curve = [(window.size, f1) for window, f1 in scores.windows.items() if window.kind == kind]
        windows.plot(*zip(*curve, strict=True), marker="o", label=kind, color=_COLOURS[kind])
    windows.axhline(scores.baseline, color="grey", linestyle="--", label="as trained")
    windows.set(xlabel="window, in words to each side", ylabel="F1", title="Attention within a window")
    windows.legend()
    for ablations in others:
        names = [f"{off.factor} {off.span}" for off in scores.ablations]
        losses = [scores.baseline - f1 for f1 in scores.ablations.values()]
        bars = ablations.barh(names, losses, color=[_COLOURS[off.factor] for off in scores.ablations])
        ablations.bar_label(bars, fmt="%.2f", padding=3)
        ablations.set(xlabel=f"F1 lost, from {scores.baseline:.2f}", title="Attention switched off, by layer")
        ablations.margins(x=0.12, y=0.02)
        ablations.invert_yaxis()


def draw_embeddings(figure: Figure, maps: EmbeddingMaps) -> None:
    figure.set_size_inches(16, 8.5)
    panels = figure.subplots(1, 2)
    for axes, title in zip(panels, ("Parts of speech", "Dependency labels"), strict=True):
        axes.set(xticks=[], yticks=[], title=f"{title} (t-SNE, seed {maps.seed})")
        axes.spines[:].set(visible=True, color="lightgrey")
        axes.margins(0.1)
    for axes, points in zip(panels, (maps.pos, maps.labels), strict=True):
        groups = list(dict.fromkeys(point.group for point in points))
        colours = [f"C{groups.index(point.group)}" for point in points]
        axes.scatter([point.x for point in points], [point.y for point in points], s=12, c=colours or None)
    figure.draw_without_rendering()
    for axes, points in zip(panels, (maps.pos, maps.labels), strict=True):
        _name_points(axes, points)


def _name_points(axes: Axes, points: list[Point]) -> None:
    """Each name goes in the nearest place where it covers no point and no earlier name."""
    places = [(x, y) for y in sorted(range(-48, 49, 8), key=abs) for x in (4, -4)]
    centres = [axes.transData.transform((point.x, point.y)) for point in points]
    taken = [Bbox([centre - _DOT_RADIUS, centre + _DOT_RADIUS]) for centre in centres]
    for point in points:
        name = axes.annotate(
            printable(point.name), (point.x, point.y), places[0], textcoords="offset points", va="center", size=7
        )
        for place in places:
            name.set(position=place, horizontalalignment="left" if place[0] > 0 else "right")
            if not (extent := name.get_window_extent()).count_overlaps(taken):
                break
        if place[1]:
            leader = {"arrowstyle": "-", "color": "grey", "linewidth": 0.5}
            axes.annotate("", (point.x, point.y), place, textcoords="offset points", arrowprops=leader, zorder=0)
        taken.append(extent)
