"""Labelled bracket scores under Collins's conventions."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable
from itertools import zip_longest
from typing import Any

from iparse_cli.data.sentence import Sentence
from iparse_cli.scoring.bracket_comparison import Bracket, Comparison, comparisons
from iparse_cli.scoring.counts import Counts, percentage
from iparse_cli.scoring.details import NOTHING, Details, Difference, SentenceResult
from iparse_cli.scoring.function_tags import compare_function_tags, has_function_tags
from iparse_cli.scoring.pairing import with_opening
from iparse_cli.version import VERSION

_WORDS_SHOWN = 6


class BracketScore:
    """Reads both sides once, and keeps only totals unless ``details`` or ``by_sentence`` is asked for."""

    headline = "f1"

    def __init__(
        self,
        gold: Iterable[Sentence],
        predicted: Iterable[Sentence],
        *,
        details: bool = False,
        by_sentence: bool = False,
    ) -> None:
        (gold_opening, gold), (opening, predicted) = with_opening(gold), with_opening(predicted)
        are_tagged = has_function_tags(gold_opening) and has_function_tags(opening)
        self.function_tags = Counts() if are_tagged else None
        self.details = Details() if details else None
        self.by_sentence: list[Counts] = []
        self._differences: Counter[str] = Counter()

        all_matched = all_gold = all_predicted = sentences = exact = words = right_pos = 0
        for comparison in comparisons(gold, predicted):
            theirs, ours = comparison.gold.brackets(), comparison.predicted.brackets()
            distinct = set(theirs)
            found = distinct.intersection(ours)
            matched = len(found)
            if len(distinct) < len(theirs):  # A bracket that is repeated can be matched again.
                matched = (Counter(theirs) & Counter(ours)).total()
            all_matched += matched
            all_gold += len(theirs)
            all_predicted += len(ours)
            sentences += 1
            exact += matched == len(theirs) == len(ours) and comparison.difference != "missing"
            words += len(comparison.sentence.words)
            right_pos += comparison.right_pos
            if comparison.difference:
                self._differences[comparison.difference] += 1
            if self.function_tags is not None:
                self.function_tags = self.function_tags.plus(compare_function_tags(comparison, found))
            if self.details:
                _add_details(self.details, comparison, Counter(theirs), Counter(ours))
            if by_sentence:
                self.by_sentence.append(Counts(matched, len(theirs), len(ours)))

        self.counts = Counts(all_matched, all_gold, all_predicted)
        self.precision, self.recall, self.f1 = self.counts.precision, self.counts.recall, self.counts.f1
        self.sentences = sentences
        self.exact_match = percentage(exact, sentences)
        self.pos_accuracy = percentage(right_pos, words)

    @property
    def signature(self) -> str:
        alignment = "characters" if self._differences["retokenised"] or self._differences["resplit"] else "tokens"
        return f"brackets|labelled|collins|punctuation:gold-tags|root:ignored|align:{alignment}|iparse:{VERSION}"

    def as_dict(self) -> dict[str, Any]:
        return {
            "precision": self.precision,
            "recall": self.recall,
            "f1": self.f1,
            "exact_match": self.exact_match,
            "pos_accuracy": self.pos_accuracy,
            **({} if self.function_tags is None else {"function_tag_f1": self.function_tags.f1}),
            **self.counts._asdict(),
            "sentences": self.sentences,
            **{name: self._differences[name] for name in ("missing", "retokenised", "resplit")},
            "signature": self.signature,
        }


def _add_details(details: Details, comparison: Comparison, gold: Counter[Bracket], predicted: Counter[Bracket]) -> None:
    matched = gold & predicted
    for tally, brackets in ((details.gold, gold), (details.predicted, predicted), (details.matched, matched)):
        tally.update(label for label, _, _ in brackets.elements())
    sentence = comparison.sentence
    differences = []
    for (start, end), labels in _disagreements(gold - predicted, predicted - gold):
        details.confusions[labels] += 1
        words = sentence.words[bisect_right(comparison.starts, start) - 1 : bisect_left(comparison.starts, end)]
        if end > comparison.starts[-1]:  # It runs on into the next sentence.
            words = [*words[:_WORDS_SHOWN], "…"]
        elif len(words) > _WORDS_SHOWN:
            words = [*words[: _WORDS_SHOWN // 2], "…", *words[-_WORDS_SHOWN // 2 :]]
        differences.append(Difference(" ".join(words), *labels))
    counts = Counts(matched.total(), gold.total(), predicted.total())
    details.add(SentenceResult(sentence.place, sentence.words, counts, differences))


def _disagreements(missed: Counter[Bracket], extra: Counter[Bracket]) -> list[tuple[tuple[int, int], tuple[str, str]]]:
    """Each span that differs, in bracket order, with its gold and predicted label."""
    labels: dict[tuple[int, int], tuple[list[str], list[str]]] = {}
    for side, brackets in enumerate((missed, extra)):
        for label, start, end in brackets.elements():
            labels.setdefault((start, end), ([], []))[side].append(label)
    spans = sorted(labels, key=lambda span: (span[0], -span[1]))
    return [(span, pair) for span in spans for pair in zip_longest(*labels[span], fillvalue=NOTHING)]
