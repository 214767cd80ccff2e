"""What a user asks for, a pattern or a pattern's name, and the matches that it has in a sentence."""

import logging
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from iparse_cli.data.normalise import normalise
from iparse_cli.data.sentence import Sentence
from iparse_cli.search.named import named_patterns
from iparse_cli.search.pattern import Pattern
from iparse_cli.search.scanner import PatternError
from iparse_cli.search.views import ArcView, BracketView, View

log = logging.getLogger("iparse.search")


@dataclass(slots=True)
class Match:
    """A node of a sentence's tree: a phrase, a part of speech or a word."""

    sentence: Sentence = field(repr=False)
    label: str
    """In brackets, the node's own. In dependencies, the word's relation to its head."""
    start: int
    end: int
    """The node stands over ``sentence.words[start:end]``, which is empty for a trace."""
    named: Mapping[str, Match] = field(default_factory=dict)
    """The nodes that the pattern names. An optional one that was not found is left out."""

    @property
    def text(self) -> str:
        return self.sentence.text_between(self.start, self.end)


class Hit(NamedTuple):
    """A sentence that has matches. Its ``number`` counts all the sentences of the input from 1."""

    sentence: Sentence
    number: int
    matches: list[Match]


class Query:
    def __init__(self, text: str) -> None:
        self.is_named = bool(asked := re.fullmatch(r"\s*:([\w-]*)\s*", text))
        if asked:
            if (named := named_patterns().get(asked[1])) is None:
                known = ", ".join(f":{name}" for name in named_patterns())
                raise PatternError(f"no pattern has this name; choose from {known}", text, asked.start(1))
            self.patterns = [Pattern(named.brackets), Pattern(named.dependencies)]
        else:
            self.patterns = [Pattern(text)]
            if re.fullmatch("[a-z-]+", text) and text in named_patterns():
                log.warning(f"searching for the word {text}; the construction is :{text}")
        self.names = list(dict.fromkeys(name for pattern in self.patterns for name in pattern.names))
        self.tree = None if asked else "conllu" if self.patterns[0].is_for_arcs else "ptb"
        """The kind of tree that sentences must have. A named pattern takes either, and brackets if there are both."""
        self.needs = set() if asked else self.patterns[0].needs

    def searches_arcs(self, sentence: Sentence) -> bool:
        return sentence.tree is None if self.is_named else self.tree == "conllu"

    def as_searched(self, sentence: Sentence) -> Sentence:
        """For a picture: with no tree but the one that is searched."""
        if self.searches_arcs(sentence):
            return replace(sentence, tree=None, tags=None)
        return replace(sentence, arcs=None, tags=None)

    def count(self, sentence: Sentence) -> int:
        pattern, view = self._pattern_and_view(sentence)
        return pattern.count(view)

    def matches(self, sentence: Sentence) -> list[Match]:
        pattern, view = self._pattern_and_view(sentence)
        matches = []
        for node, bound in pattern.find(view):
            named = {name: Match(sentence, *view.span(at)) for name, at in bound.items() if isinstance(at, int)}
            matches.append(Match(sentence, *view.span(node), named))
        return matches

    def _pattern_and_view(self, sentence: Sentence) -> tuple[Pattern, View]:
        if self.searches_arcs(sentence) or sentence.tree is None:
            return self.patterns[-1], ArcView(sentence)
        return self.patterns[0], BracketView(normalise(sentence.tree) if self.is_named else sentence.tree)
