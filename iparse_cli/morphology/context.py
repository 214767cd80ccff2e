"""What the tree says about a word's features: its relation, and the words that it may agree with."""

from collections.abc import Sequence

from iparse_cli.data.dependencies import dependents_of
from iparse_cli.data.words import Arcs

_SUBJECTS = ("nsubj", "csubj", "expl")
_SHARES_ITS_HEADS_SUBJECT = ("aux", "cop", "conj")
_FUNCTION_WORDS = ("aux", "cop", "case", "mark", "det")
_MOST_STEPS_UP = 3


class Context:
    """One sentence. Its lists are indexed from 1, as heads count."""

    def __init__(self, words: Sequence[str], usual_bundles: Sequence[str], arcs: Arcs) -> None:
        self._words, self._bundles = ["", *words, ""], ["", *usual_bundles]
        self._heads, self._relations = [0, *arcs.heads], ["", *arcs.relations]
        self._dependents = dependents_of(arcs.heads)

    def settle(self, word: int, bundle: str) -> None:
        """Let later words agree with what was chosen for this one, and not with what is usual for it."""
        self._bundles[word] = bundle

    def cues(self, word: int) -> list[str]:
        words, bundles, relations = self._words, self._bundles, self._relations
        relation, head, subject = relations[word], self._heads[word], self._subject(word)
        cues = [
            f"is {relation} {head < word}",
            f"is {relation} under {relations[head]}",
            f"is {relation} of {bundles[head]}",
            f"after {words[word - 1].lower()}",
            f"subject {subject}",
        ]
        for dependent in self._dependents[word]:
            kind = relations[dependent]
            if kind.startswith(_FUNCTION_WORDS):
                cues += (f"has {kind}", f"{kind} {words[dependent].lower()}", f"{kind} {bundles[dependent]}")
            elif kind == "amod":
                cues.append(f"amod {bundles[dependent]}")
            elif kind != "punct":
                cues.append(f"has {kind}")
        if not subject:
            cues.append(f"no subject as {relation}")
        if relation.startswith(_SHARES_ITS_HEADS_SUBJECT):
            siblings = [other for other in self._dependents[head] if other < word]
            cues += [f"{relation} after {relations[other]}" for other in siblings if relations[other] != "punct"]
        return cues

    def _subject(self, word: int) -> str:
        """The features of the word's subject, which may be that of a word above it."""
        relations = self._relations
        for _ in range(_MOST_STEPS_UP):
            for dependent in self._dependents[word]:
                if relations[dependent].startswith(_SUBJECTS):
                    return self._described(dependent, word)
            if not relations[word].startswith(_SHARES_ITS_HEADS_SUBJECT):
                break
            word = self._heads[word]
        return ""

    def _described(self, subject: int, predicate: int) -> str:
        bundle = self._bundles[subject]
        if "Number" not in bundle and self._relations[predicate] == "acl:relcl":
            return self._bundles[self._heads[predicate]]
        is_coordinated = any(self._relations[word] == "conj" for word in self._dependents[subject])
        return "coordinated" if is_coordinated else bundle
