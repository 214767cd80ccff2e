"""Trees as one web page that needs nothing else, with a slider for each sentence that has prefixes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import groupby
from pathlib import Path

from iparse_cli.data.sentence import Sentence
from iparse_cli.data.tree import Phrase
from iparse_cli.render.figures import PhraseFigure, figures_of, steps_to, visible
from iparse_cli.render.svg import picture_of, stepped_picture, svg_element


def html_document(sentences: Iterable[Sentence]) -> Iterator[str]:
    return html_page(html_figure(sentence, as_html(sentence.written.strip())) for sentence in sentences)


def html_page(figures: Iterable[str]) -> Iterator[str]:
    before, after = Path(__file__).with_name("page.html").read_text("utf-8").split("<!-- sentences -->\n")
    yield before
    yield from figures
    yield after


def html_figure(sentence: Sentence, caption: str, marked: Sequence[Phrase] = ()) -> str:
    """The ``caption`` is HTML. What is ``marked`` counts the leaves of the picture, traces included."""
    parts = [f'<figure>\n<figcaption dir="auto">{caption}</figcaption>\n']
    for figure in figures_of(sentence):
        if sentence.prefixes and isinstance(figure, PhraseFigure):
            steps = steps_to(figure, sentence)
            parts.append(_slider(len(steps)))
            picture = stepped_picture(steps, marked)
        else:
            picture = picture_of(figure, marked)
        parts.append(f'<div class="tree">{svg_element(picture)}</div>\n')
    return "".join([*parts, "</figure>\n"])


def marked_caption(sentence: Sentence, marked: Iterable[Phrase], source: str) -> str:
    """The sentence with some of its words highlighted, and then where it is from."""
    text, offsets = sentence.text_and_offsets()
    is_marked = bytearray(len(text))
    for start, end in {(offsets[start][0], offsets[end - 1][1]) for _, start, end in marked if start < end}:
        is_marked[start:end] = b"\1" * (end - start)
    parts = []
    for is_match, run in groupby(range(len(text)), is_marked.__getitem__):
        piece = as_html("".join(map(text.__getitem__, run)))
        parts.append(f"<mark>{piece}</mark>" if is_match else piece)
    return f"{''.join(parts)} <cite>{as_html(source)}</cite>"


def as_html(text: str) -> str:
    return escape(visible(re.sub(r"\s+", " ", text)))


def _slider(stops: int) -> str:
    # Hidden until the script shows it, and not restored on a reload, when the picture would not match it.
    return (
        f'<div class="slider" hidden><input type="range" min="1" max="{stops}" value="{stops}" autocomplete="off"'
        ' aria-label="Words read"/><output></output></div>\n'
    )
