"""Random trees, and small helpers, for tests in every folder."""

from hypothesis import strategies as st

from iparse_cli.data.frame import Frame
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.tree import Phrase, Tree
from iparse_cli.data.words import Arcs, Columns
from iparse_cli.errors import stop
from iparse_cli.formats.registry import FORMATS
from iparse_cli.formats.sources import text_source

# Any visible word, apart from those that already spell a bracket.
any_words = st.text(
    st.characters(codec="utf-8", exclude_characters="\0\ufeff") | st.sampled_from("()- \\/#"), min_size=1, max_size=6
).filter(lambda word: "-LRB-" not in word and "-RRB-" not in word)


def read(text, input_format="ptb"):
    return [s for s in FORMATS[input_format].read(text_source(text), stop) if s.words or input_format != "ptb"]


def parse_brackets(text):
    (sentence,) = read(text)
    return sentence.tree


@st.composite
def phrases_over(draw, length, labels):
    phrases, pending = [], [(0, length)]
    while pending:
        start, end = pending.pop()
        phrases += [Phrase(label, start, end) for label in draw(st.lists(st.sampled_from(labels), max_size=2))]
        if end - start > 1:
            middle = draw(st.integers(start + 1, end - 1))
            pending += [(middle, end), (start, middle)]
    return phrases


@st.composite
def trees(draw, leaves=None, labels=("S", "NP", "VP"), max_words=8):
    leaves = st.tuples(any_words, st.sampled_from(["NN", "VB"])) if leaves is None else leaves
    words, pos = map(list, zip(*draw(st.lists(leaves, min_size=1, max_size=max_words)), strict=True))
    return Tree(words, pos, draw(phrases_over(len(words), labels)))


@st.composite
def head_lists(draw, min_words=1, max_words=9):
    """Any tree with one root, crossing arcs included."""
    order = draw(st.permutations(range(1, draw(st.integers(min_words, max_words)) + 1)))
    heads = [0] * len(order)
    for at, word in enumerate(order[1:], 1):
        heads[word - 1] = order[draw(st.integers(0, at - 1))]
    return heads


def conllu_sentence(words, heads, relations, upos=None, xpos=None):
    frame = Frame([], list(words), ["_"] * len(words))
    return Sentence(
        list(words), arcs=Arcs(list(heads), list(relations)), columns=Columns(upos=upos, xpos=xpos), frame=frame
    )


def validator_errors(path, level=2):
    """What the official UD validator finds."""
    from udtools import Validator

    state = Validator(lang="en", level=level, output=None).validate_files([str(path)])
    return [str(incident) for incident in state.error_tracker if incident.is_error()]
