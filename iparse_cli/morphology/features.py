"""Features. A word's spelling and tags leave a few bundles open, and where there are several, the tree chooses."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from operator import add
from typing import NamedTuple

import msgspec

from iparse_cli.data.escapes import plain_spelling
from iparse_cli.data.memo import Memo
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.words import UNSET, Arcs
from iparse_cli.morphology import expressions
from iparse_cli.morphology.context import Context
from iparse_cli.morphology.lemmas import TaggedWord
from iparse_cli.morphology.ranking import Example, Option, Weights, learn_weights, option_scores

BundlesByTag = dict[str, dict[str, list[int]]]
"""By ``UPOS XPOS`` and then by spelling: numbers of bundles, the commonest first."""

# A word seen this often has shown all of its bundles. A rarer one may also take those of its ending.
_FREQUENT = 30
_LONGEST_ENDING = 4
_LEAST_SHARE = 0.02
_DIGIT = re.compile(r"\d")


class FeatureTables(msgspec.Struct):
    bundles: list[str] = []
    frequent: BundlesByTag = {}
    rare: BundlesByTag = {}
    endings: BundlesByTag = {}
    external_tags: dict[str, str] = {}
    weights: Weights = {}


class Choice(NamedTuple):
    """What is open to one word. All of its bundles were seen with its UPOS."""

    bundles: list[str]
    options: Sequence[Option] = ()
    """The parts in which the bundles differ. Empty if there is only one."""
    cues: Sequence[str] = ()
    """From the word alone."""
    scores: Sequence[int] = ()
    """Each bundle's, from those cues."""


class FeatureTagger:
    def __init__(self, tables: FeatureTables) -> None:
        self._tables = tables
        self._choices: Memo[TaggedWord, Choice] = Memo(self._choice)
        self._shared_choices: Memo[tuple[str, tuple[int, ...]], Choice] = Memo(self._choice_among)

    def features(self, words: Sequence[str], tagged: Sequence[TaggedWord], arcs: Arcs) -> list[str]:
        choices = list(map(self._choices.__getitem__, tagged))
        bundles = [choice.bundles[0] for choice in choices]
        if undecided := [at for at, choice in enumerate(choices) if choice.options]:
            context = Context(words, bundles, arcs)
            for at in undecided:
                candidates, options, _, own_scores = choices[at]
                by_context = option_scores(self._tables.weights, context.cues(at + 1), options)
                scores = list(map(add, own_scores, by_context, strict=True))
                bundles[at] = candidates[scores.index(max(scores))]
                context.settle(at + 1, bundles[at])
        expressions.mark_features(bundles, arcs, self._tables.external_tags)
        return bundles

    def examples(self, sentence: Sentence, arcs: Arcs, seen: dict[TaggedWord, Counter[str]]) -> Iterator[Example]:
        _, upos, xpos, feats = sentence.columns.filled(len(sentence.words))
        choices = list(map(self._choices.__getitem__, zip(sentence.words, upos, xpos, strict=True)))
        context = Context(sentence.words, [choice.bundles[0] for choice in choices], arcs)
        for at, (bundles, options, cues, _) in enumerate(choices):
            if options and feats[at] in bundles:
                spelling = _spelling(sentence.words[at])
                if (counts := seen[spelling, upos[at], xpos[at]]).total() < _FREQUENT:
                    # The lexicon must be trusted only as far as it would be right had it not seen this very word.
                    cues = _own_cues(spelling, xpos[at], list(counts - Counter([feats[at]])))
                yield Example([*cues, *context.cues(at + 1)], options, bundles.index(feats[at]))
                context.settle(at + 1, feats[at])

    def _choice(self, word: TaggedWord) -> Choice:
        tables, (form, upos, xpos) = self._tables, word
        spelling, tag = _spelling(form), f"{upos} {xpos}"
        if tag not in tables.endings and not (tag := self._nearest_tag(spelling, upos)):
            return Choice([UNSET])
        seen = numbers = tables.frequent[tag].get(spelling, [])
        if not numbers:
            seen = tables.rare[tag].get(spelling, [])
            numbers = seen + _by_ending(tables.endings[tag], spelling)
        choice = self._shared_choices[upos, tuple(numbers)]
        if not choice.options:
            return choice
        had = [tables.bundles[number] for number in seen]
        cues = _own_cues(spelling, tag.rpartition(" ")[2], had)
        return Choice(choice.bundles, choice.options, cues, option_scores(tables.weights, cues, choice.options))

    def _choice_among(self, key: tuple[str, tuple[int, ...]]) -> Choice:
        upos, numbers = key
        bundles = [self._tables.bundles[number] for number in dict.fromkeys(numbers)]
        if len(bundles) == 1:
            return Choice(bundles)
        parts = [bundle.split("|") for bundle in bundles]
        common = set(parts[0]).intersection(*parts)
        return Choice(bundles, [[f"{upos} {part}" for part in own if part not in common] for own in parts])

    def _nearest_tag(self, spelling: str, upos: str) -> str:
        """For a pair of tags that was never seen: one that this word had with the UPOS, or else the commonest."""
        tables = self._tables
        tags = [tag for tag in tables.endings if tag.startswith(f"{upos} ")]
        had = [tag for table in (tables.frequent, tables.rare) for tag in tags if spelling in table[tag]]
        return next(iter(had + tags), "")


def learn_features(sentences: Sequence[Sentence], start: FeatureTables | None) -> FeatureTables:
    """What ``start`` knows is kept, behind what the sentences show."""
    external_tags = expressions.learn_external_tags(sentences)
    sentences = list(map(expressions.without_expression_marks, sentences))
    by_form: Counter[tuple[str, str, str, str]] = Counter()
    for sentence in sentences:
        by_form.update(zip(sentence.words, *sentence.columns.filled(len(sentence.words))[1:], strict=True))
    seen: dict[TaggedWord, Counter[str]] = defaultdict(Counter)
    for (form, upos, xpos, bundle), count in by_form.items():
        seen[_spelling(form), upos, xpos][bundle] += count
    start = start or FeatureTables()
    tables = _tables(seen, start)
    tables.external_tags = start.external_tags | external_tags
    tagger = FeatureTagger(tables)
    examples = [example for s in sentences if s.arcs for example in tagger.examples(s, s.arcs, seen)]
    tables.weights = learn_weights(examples, start.weights)
    return tables


def _tables(seen: dict[TaggedWord, Counter[str]], start: FeatureTables) -> FeatureTables:
    bundles = list(dict.fromkeys([*start.bundles, *(bundle for counts in seen.values() for bundle in counts)]))
    number_of = {bundle: number for number, bundle in enumerate(bundles)}
    by_tag: dict[str, dict[str, Counter[str]]] = defaultdict(dict)
    for (spelling, upos, xpos), counts in seen.items():
        by_tag[f"{upos} {xpos}"][spelling] = counts

    def numbered(counted: dict[str, Counter[str]], old: dict[str, list[int]]) -> dict[str, list[int]]:
        merged = dict(old)
        for spelling, counts in counted.items():
            common = [number_of[bundle] for bundle in _common(counts)]
            merged[spelling] = list(dict.fromkeys(common + old.get(spelling, [])))
        return merged

    tables = FeatureTables(bundles, dict(start.frequent), dict(start.rare), dict(start.endings))
    for tag in sorted(by_tag, key=lambda tag: -len(by_tag[tag])):
        words, settled = by_tag[tag], start.frequent.get(tag, {})
        frequent = {word: counts for word, counts in words.items() if counts.total() >= _FREQUENT or word in settled}
        rare = {word: counts for word, counts in words.items() if word not in frequent}
        tables.frequent[tag] = numbered(frequent, settled)
        endings = tables.endings[tag] = numbered(_ending_counts(rare or frequent), start.endings.get(tag, {}))
        tables.rare[tag] = {
            word: numbers
            for word, numbers in numbered(rare, start.rare.get(tag, {})).items()
            if len(numbers) > 1 or numbers != _by_ending(endings, word)
        }
    return tables


def _ending_counts(words: dict[str, Counter[str]]) -> dict[str, Counter[str]]:
    """How many words had each bundle, for the empty ending and each that is common enough to go by."""
    endings: dict[str, Counter[str]] = defaultdict(Counter)
    for word, counts in words.items():
        for length in range(min(len(word), _LONGEST_ENDING) + 1):
            endings[word[len(word) - length :]].update(counts.keys())
    return {ending: counts for ending, counts in endings.items() if not ending or counts.total() >= 1 / _LEAST_SHARE}


def _common(counts: Counter[str]) -> list[str]:
    """Neither an ending nor a tree shows that a word is mistyped, so that is never left open."""
    (first, _), *others = counts.most_common()
    least = _LEAST_SHARE * counts.total()
    return [first, *(bundle for bundle, count in others if count > least and expressions.TYPO not in bundle)]


def _by_ending(endings: dict[str, list[int]], spelling: str) -> list[int]:
    for length in range(_LONGEST_ENDING, 0, -1):
        if spelling[-length:] in endings:
            return endings[spelling[-length:]]
    return endings[""]


def _spelling(form: str) -> str:
    lower = plain_spelling(form).lower()
    return lower if lower.isalpha() else _DIGIT.sub("0", lower)


def _own_cues(spelling: str, xpos: str, had: list[str]) -> list[str]:
    """``had`` is the bundles that the word was seen with."""
    return [
        xpos,
        f"{xpos} had {had[0] if len(had) == 1 else min(len(had), 2)}",
        f"{xpos} {spelling}",
        f"-{spelling[-1:]}",
        f"-{spelling[-2:]}",
        f"-{spelling[-3:]}",
        f"-{spelling[-4:]}",
        f"{spelling[:5]}-",
    ]
