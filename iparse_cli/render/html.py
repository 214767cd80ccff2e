"""Trees as one web page that needs nothing else, with a slider for each sentence that has prefixes."""

from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path

from iparse_cli.data.sentence import Sentence
from iparse_cli.render.figures import PhraseFigure, figures_of, phrase_figure, visible
from iparse_cli.render.svg import picture_of, stepped_picture, svg_element


def html_document(sentences: Iterable[Sentence]) -> Iterator[str]:
    before, after = Path(__file__).with_name("page.html").read_text("utf-8").split("<!-- sentences -->\n")
    yield before
    for sentence in sentences:
        yield f'<figure>\n<figcaption dir="auto">{escape(visible(" ".join(sentence.written.split())))}</figcaption>\n'
        for figure in figures_of(sentence):
            if sentence.prefixes and isinstance(figure, PhraseFigure):
                steps = [*(phrase_figure(prefix, sentence.tags) for prefix in sentence.prefixes), figure]
                yield _slider(len(steps))
                picture = stepped_picture(steps)
            else:
                picture = picture_of(figure)
            yield f'<div class="tree">{svg_element(picture)}</div>\n'
        yield "</figure>\n"
    yield after


def _slider(stops: int) -> str:
    # Hidden until the script shows it, and not restored on a reload, when the picture would not match it.
    return (
        f'<div class="slider" hidden><input type="range" min="1" max="{stops}" value="{stops}" autocomplete="off"'
        ' aria-label="Words read"/><output></output></div>\n'
    )
