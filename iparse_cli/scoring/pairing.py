"""Matching each gold sentence with its prediction."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, zip_longest

from iparse_cli.data.escapes import plain_spelling
from iparse_cli.data.sentence import Sentence
from iparse_cli.errors import DataError


def pair_sentences(gold: Iterable[Sentence], predicted: Iterable[Sentence]) -> Iterator[tuple[Sentence, Sentence]]:
    """Pairs in order. A prediction has no words where an empty line stands opposite a gold tree."""
    gold_lines, predicted_lines = list(gold), list(predicted)
    golds, predictions = ([s for s in lines if not s.is_blank_line] for lines in (gold_lines, predicted_lines))
    if len(golds) == len(predictions):
        pairs = list(zip(golds, predictions, strict=True))
    else:
        # Empty lines count only if that makes the files agree line for line.
        pairs = _by_line(golds, predicted_lines) or _by_line(gold_lines, predicted_lines)
        if not pairs:
            raise _count_error(golds, predictions)
    return (pair for pair in pairs if pair[0].words)


def character_starts(gold: Sentence, predicted: Sentence) -> tuple[list[int], list[int]] | None:
    """If only the text is the same, and not the tokens: where each side's words start, and its last one ends."""
    if gold.words == predicted.words:
        return None
    gold_words, predicted_words = _spellings(gold), _spellings(predicted)
    if "".join(gold_words) != "".join(predicted_words):
        raise _text_error(gold, predicted)
    return None if gold_words == predicted_words else (_starts(gold_words), _starts(predicted_words))


def _spellings(sentence: Sentence) -> list[str]:
    # Two single quotation marks may be one token or two, so a double mark counts as two.
    return ["".join(plain_spelling(word).split()).replace('"', "''") for word in sentence.words]


def _starts(words: list[str]) -> list[int]:
    return [0, *accumulate(map(len, words))]


def _by_line(golds: list[Sentence], predictions: list[Sentence]) -> list[tuple[Sentence, Sentence]]:
    """Empty if the lines do not correspond. Up to the first gap, the same text is the evidence that they do."""
    pairs = []
    past_a_gap = False
    for gold, prediction in zip_longest(golds, predictions):
        if gold is None or gold.is_blank_line:
            if prediction and prediction.words:
                return []
        elif prediction is None or not (past_a_gap or _may_match(gold, prediction)):
            return []
        else:
            past_a_gap = past_a_gap or prediction.is_blank_line
            pairs.append((gold, prediction))
    return pairs


def _may_match(gold: Sentence, predicted: Sentence) -> bool:
    return not gold.words or not predicted.words or "".join(_spellings(gold)) == "".join(_spellings(predicted))


def _count_error(golds: list[Sentence], predictions: list[Sentence]) -> DataError:
    counts = f"{len(golds):,} gold sentences but {len(predictions):,} predicted"
    for gold, prediction in zip(golds, predictions, strict=False):
        if not _may_match(gold, prediction):
            return prediction.error(f"{counts}; they part here, opposite {gold.place}")
    unpaired = max(golds, predictions, key=len)[min(len(golds), len(predictions))]
    return unpaired.error(f"{counts}; this one has no counterpart")


def _text_error(gold: Sentence, predicted: Sentence) -> DataError:
    characters = zip_longest("".join(_spellings(gold)), "".join(_spellings(predicted)))
    shared = next(at for at, (one, other) in enumerate(characters) if one != other)

    def from_difference(sentence: Sentence) -> str:
        first = bisect_right(_starts(_spellings(sentence)), shared) - 1
        return repr(" ".join(sentence.words[first : first + 4])[:80]) if sentence.words[first:] else "nothing more"

    return predicted.error(
        f"the text differs from {gold.place}: {from_difference(predicted)} here, {from_difference(gold)} there"
    )
