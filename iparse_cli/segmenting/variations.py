"""Copies of a small treebank's sentences with other endings, since it shows too few of each kind to learn from."""

from random import Random

from iparse_cli.segmenting.context import STOPS
from iparse_cli.segmenting.treebank_text import WrittenToken

_ENOUGH_SENTENCES = 18_000

Tokens = list[WrittenToken]


def ends_in_stop(tokens: Tokens) -> bool:
    return not tokens[-1].form.strip(STOPS)


def variations(sentences: list[Tokens]) -> list[Tokens]:
    """In random order. The more often the treebank ends a sentence in a word, the more of them lose their stop."""
    random, room = Random(0), _ENOUGH_SENTENCES - len(sentences)
    bare = sum(tokens[-1].form[-1].isalnum() for tokens in sentences)
    # In a script with capitals, too many would teach that any name begins a sentence.
    has_capitals = 2 * sum(tokens[0].form[0].isupper() for tokens in sentences) > len(sentences)
    share = (2 if has_capitals else 4) * bare / len(sentences)
    copies = [
        _without_stop(tokens) if random.random() < share else tokens
        for tokens in random.choices(sentences, k=min(12 * bare, 3 * len(sentences), room))
    ]
    for tokens in random.choices(sentences, k=min(50 + len(sentences) // 10, room)):
        marks = random.choice(['""', "()", ""])
        copies.append(_enclosed(tokens, *marks) if marks else tokens)
    random.shuffle(copies)
    return copies


def _without_stop(tokens: Tokens) -> Tokens:
    if len(tokens) > 1 and ends_in_stop(tokens):
        return [*tokens[:-2], tokens[-2]._replace(has_space_after=True)]
    return tokens


def _enclosed(tokens: Tokens, opener: str, closer: str) -> Tokens:
    if not ends_in_stop(tokens):
        return tokens
    stop = tokens[-1]._replace(has_space_after=False)
    return [WrittenToken(opener, [opener], False), *tokens[:-1], stop, WrittenToken(closer, [closer], True)]
