"""A sentence as other libraries' objects. These are the bodies of ``Sentence``'s methods of the same names."""

from typing import TYPE_CHECKING

from iparse_cli.api.conversion import convert
from iparse_cli.data.sentence import Sentence
from iparse_cli.formats.conllu import format_conllu
from iparse_cli.render.figures import drawing_fault
from iparse_cli.render.svg import svg_document

if TYPE_CHECKING:
    import conllu
    import nltk


def to_nltk(sentence: Sentence) -> nltk.Tree:
    import nltk

    tree = sentence.tree or next(convert([sentence], "ptb")).tree
    if tree is None:
        raise sentence.error("this sentence has no tree")
    # From the last phrase back, each takes its finished children, which it finds by their first words.
    subtrees = [nltk.Tree(pos, [word]) for word, pos in zip(tree.words, tree.pos, strict=True)]
    ends = list(range(1, len(subtrees) + 1))
    for label, start, end in reversed([(tree.root or "", 0, len(subtrees)), *tree.phrases]):
        children, position = [], start
        while position < end:
            children.append(subtrees[position])
            position = ends[position]
        subtrees[start], ends[start] = nltk.Tree(label, children), end
    wrapper = subtrees[0]
    return wrapper[0] if tree.root is None and len(wrapper) == 1 else wrapper


def to_conllu(sentence: Sentence) -> conllu.TokenList:
    import conllu

    if not sentence.words:
        return conllu.TokenList([])
    try:
        return conllu.parse(format_conllu(next(convert([sentence], "conllu"))))[0]
    except conllu.exceptions.ParseException as error:
        raise sentence.error(f"the conllu library refuses this sentence: {error}") from None


def notebook_svg(sentence: Sentence) -> str | None:
    """None, for a sentence with nothing to draw, makes a notebook print it instead."""
    return "".join(svg_document([sentence])) if sentence.words and not drawing_fault(sentence) else None
