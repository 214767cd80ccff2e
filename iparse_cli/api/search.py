"""Searching sentences, which are parsed or converted on the way in if they lack the tree that a pattern needs."""

from collections.abc import Callable, Container, Iterable, Iterator
from functools import cache, partial
from itertools import chain, groupby
from typing import Any

from iparse_cli.api.conversion import convert
from iparse_cli.data.sentence import Sentence
from iparse_cli.errors import DataError, ErrorHandler, stop
from iparse_cli.formats.plain_text import Inputs, as_sentences
from iparse_cli.parser import Parser
from iparse_cli.search.query import Hit, Match, Query
from iparse_cli.search.tregex import FUNCTION_TAGS
from iparse_cli.storage.capabilities import Provides

Step = Callable[[Iterable[Sentence]], Iterator[Sentence]]

_TREES = {"ptb": Provides.BRACKETS, "conllu": Provides.DEPENDENCIES}
_LACKS_TREE: dict[str, Callable[[Sentence], bool]] = {
    "ptb": lambda sentence: sentence.tree is None,
    "conllu": lambda sentence: sentence.arcs is None,
}
_COLUMNS: dict[str, Callable[[Sentence], object]] = {
    "lemma": lambda sentence: sentence.columns.lemmas,
    "upos": lambda sentence: sentence.columns.upos,
    "xpos": lambda sentence: sentence.pos,
    # A short text may well have no word with a feature.
    "feats": lambda sentence: sentence.columns.feats or sentence.columns.lemmas,
}
_SENTENCES_TO_SHOW_A_COLUMN = 1000


def search(
    pattern: str,
    sentences: Inputs,
    parser: Parser | None = None,
    *,
    function_tags: bool = False,
    on_error: ErrorHandler = stop,
) -> Iterator[Match]:
    """The matches of a Tregex or Semgrex pattern, or of a name such as ``:passive``, lazily and in order.

    A sentence's own trees are searched. One that has none is parsed, by ``parser`` or else by a bundled model.
    """
    query = Query(pattern)
    tree = query.tree or "ptb"

    @cache
    def chosen_parser() -> Parser:
        from iparse_cli.api.job import plan_job
        from iparse_cli.api.models import load_folder

        return parser or load_folder(plan_job((), None, None, tree, input_format="lines")[1])

    def parse(unparsed: Iterable[Sentence]) -> Iterator[Sentence]:
        return parse_for_search(query, chosen_parser(), unparsed, on_error, [tree], function_tags=function_tags)

    given = as_sentences(sentences, on_error, parser.segmenter if parser else None)
    hits = find_hits(query, with_columns_checked(query, with_trees(query, given, parse, on_error)), on_error)
    return (match for hit in hits for match in hit.matches)


def parse_for_search(
    query: Query,
    parser: Parser,
    sentences: Iterable[Sentence],
    on_error: ErrorHandler,
    trees: Iterable[str],
    *,
    function_tags: bool,
    **options: Any,
) -> Iterator[Sentence]:
    """A pattern with a label such as ``NP-SBJ`` asks for function tags by itself."""
    only = [_TREES[tree] for tree in trees]
    function_tags = function_tags or FUNCTION_TAGS in query.needs
    return parser.parse(sentences, on_error, only=only, function_tags=function_tags, **options)


def with_trees(query: Query, sentences: Iterable[Sentence], parse: Step, on_error: ErrorHandler) -> Iterator[Sentence]:
    """Each sentence with the tree that the query needs."""
    sentences = _where_needed(parse, lambda sentence: not sentence.is_parsed, sentences)
    if query.tree:
        converted = partial(convert, to=query.tree, on_error=on_error)
        sentences = _where_needed(converted, _LACKS_TREE[query.tree], sentences)
    return sentences


def with_columns_checked(
    query: Query, sentences: Iterator[Sentence], trusted: Container[str] = ()
) -> Iterator[Sentence]:
    if not (keys := query.needs & _COLUMNS.keys()):
        return sentences
    files = groupby(sentences, lambda sentence: sentence.source)
    return chain.from_iterable(own if name in trusted else _checking_columns(keys, name, own) for name, own in files)


def find_hits(query: Query, sentences: Iterable[Sentence], on_error: ErrorHandler) -> Iterator[Hit]:
    return (Hit(*answered) for answered in answers(query.matches, sentences, on_error))


def answers[Answer](
    ask: Callable[[Sentence], Answer], sentences: Iterable[Sentence], on_error: ErrorHandler
) -> Iterator[tuple[Sentence, int, Answer]]:
    """Each sentence whose answer is not empty, with its number and that answer."""
    for number, sentence in enumerate(sentences, 1):
        if not sentence.is_parsed:
            continue
        try:
            answer = ask(sentence)
        except DataError as error:
            on_error(sentence.error(error.cause))
            continue
        if answer:
            yield sentence, number, answer


def _where_needed(step: Step, needs: Callable[[Sentence], bool], sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """The step takes whole runs of sentences, so that it can batch them. An empty sentence breaks no run."""
    is_needed = False

    def in_need(sentence: Sentence) -> bool:
        nonlocal is_needed
        if sentence.words or sentence.tree:
            is_needed = needs(sentence)
        return is_needed

    for needed, run in groupby(sentences, in_need):
        yield from (step if needed else iter)(run)


def _checking_columns(unseen: set[str], source: str, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """A file that has no lemmas must not seem to lack the lemma that was asked for."""
    count = 0
    for sentence in sentences:
        if unseen and sentence.words:
            unseen, count = {key for key in unseen if not _COLUMNS[key](sentence)}, count + 1
            if unseen and count == _SENTENCES_TO_SHOW_A_COLUMN:
                break
        yield sentence
    if unseen and count:
        advice = "search by word, or parse them with a --model that predicts it"
        raise DataError(f"the pattern asks about {min(unseen)}, which these sentences lack; {advice}", source)
