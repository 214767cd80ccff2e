"""Matching gold sentences with their predictions, while reading little of either file ahead."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count, islice, repeat, zip_longest

from iparse_cli.data.escapes import composed
from iparse_cli.data.sentence import Sentence
from iparse_cli.errors import DataError

OPENING_SENTENCES = 1000
"""How much of a file is looked at to learn its conventions."""
_CHARACTERS_QUOTED = 20
_END = Sentence([])

Group = tuple[list[Sentence], list[Sentence]]
Spelling = Callable[[Sentence], str]


def with_opening(sentences: Iterable[Sentence]) -> tuple[list[Sentence], Iterator[Sentence]]:
    """The first sentences, and then all of them from the start."""
    rest = iter(sentences)
    opening = list(islice(rest, OPENING_SENTENCES))
    return opening, chain(opening, rest)


class _File:
    """A place in a file: ``gaps`` empty lines or skipped sentences, and then ``next``, which is None at the end."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self._sentences = iter(sentences)
        self._ahead: deque[tuple[int, Sentence | None]] = deque()
        self._count = 0
        self.gaps, self.next = self._read()

    def take(self) -> Sentence | None:
        """Move past the gaps and the next sentence."""
        taken = self.next
        self.gaps, self.next = self._ahead.popleft() if self._ahead else self._read()
        return taken

    def lines(self) -> Iterator[Sentence | None]:
        """What lies ahead, with None for each gap, without moving."""
        gaps, sentence = self.gaps, self.next
        for distance in count():
            yield from repeat(None, gaps)
            if sentence is None:
                return
            yield sentence
            if distance == len(self._ahead):
                self._ahead.append(self._read())
            gaps, sentence = self._ahead[distance]

    def length(self) -> int:
        """The number of sentences in all. This reads to the end."""
        return self._count + sum(bool(sentence.words) for sentence in self._sentences)

    def _read(self) -> tuple[int, Sentence | None]:
        gaps = 0
        for sentence in self._sentences:
            if sentence.words:
                self._count += 1
                return gaps, sentence
            gaps += 1
        return gaps, None


def same_text_groups(gold: Iterable[Sentence], predicted: Iterable[Sentence], spelling: Spelling) -> Iterator[Group]:
    """The shortest runs of gold and of predicted sentences that spell the same text: mostly one of each.

    A gap in the predictions may stand for a gold sentence, which is then given with no prediction. A skipped gold
    sentence may stand for a prediction, which is left out. The text shows whether they do.
    """
    golds = _File(sentence for sentence in gold if not sentence.is_blank_line)
    predictions = _File(predicted)
    while golds.next or predictions.next:
        if golds.gaps or predictions.gaps:
            if missing := _pass_gap(golds, predictions, spelling):
                yield [missing], []
            continue
        truth, guess = golds.take(), predictions.take()
        if truth is None or guess is None:
            counts = f"{golds.length():,} gold sentences but {predictions.length():,} predicted"
            raise next(filter(None, (truth, guess))).error(f"{counts}; this one has no counterpart")
        # CoNLL-U's text is in its tokens, which the words alone do not settle.
        if truth.words == guess.words and not (truth.frame or guess.frame):
            yield [truth], [guess]
        else:
            yield _complete_group(truth, golds, guess, predictions, spelling)


def _pass_gap(golds: _File, predictions: _File, spelling: Spelling) -> Sentence | None:
    """Move past a gap and whatever it stands for. If that is a gold sentence, return it."""
    gapped, other = (predictions, golds) if predictions.gaps else (golds, predictions)
    # Where the next sentences could be the same one, only what follows them can tell.
    is_in_doubt = other.gaps or _overlap(golds.next, predictions.next, spelling)
    if is_in_doubt and not _agree_line_for_line(golds, predictions, spelling):
        gapped.gaps = gapped.gaps - 1 if other.gaps else 0
        return None
    gapped.gaps -= 1
    if other.gaps:
        other.gaps -= 1
        return None
    passed = other.take()
    return passed if other is golds else None


def _overlap(one: Sentence | None, other: Sentence | None, spelling: Spelling) -> bool:
    if one is None or other is None:
        return False
    if one.words == other.words:
        return True
    shorter, longer = sorted((spelling(one), spelling(other)), key=len)
    return longer.startswith(shorter)


def _agree_line_for_line(golds: _File, predictions: _File, spelling: Spelling) -> bool:
    """Whether the files would go on matching if every gap held a place."""
    pairs = islice(zip_longest(golds.lines(), predictions.lines(), fillvalue=_END), OPENING_SENTENCES)
    for truth, guess in pairs:
        if truth is None or guess is None:
            continue
        if truth is _END or guess is _END or (truth.words != guess.words and spelling(truth) != spelling(guess)):
            return False
    return True


def _complete_group(truth: Sentence, golds: _File, guess: Sentence, predictions: _File, spelling: Spelling) -> Group:
    """Add sentences from whichever file is behind, until both end at the same character."""
    group = [truth], [guess]
    gold_text, text = spelling(truth), spelling(guess)
    while gold_text != text:
        if text.startswith(gold_text):
            following = golds.take()
            if following is None:
                raise _text_error(group, "", text[len(gold_text) :])
            group[0].append(following)
            gold_text, text = spelling(following), text[len(gold_text) :]
        elif gold_text.startswith(text):
            following = predictions.take()
            if following is None:
                raise group[0][-1].error("the predictions end before this sentence does")
            group[1].append(following)
            gold_text, text = gold_text[len(text) :], spelling(following)
        else:
            raise _text_error(group, gold_text, text)
    return group


def _text_error(group: Group, gold_text: str, text: str) -> DataError:
    shared = next((at for at, pair in enumerate(zip(gold_text, text, strict=False)) if pair[0] != pair[1]), 0)
    there, here = (side[shared : shared + _CHARACTERS_QUOTED] for side in (gold_text, text))
    is_about_accents = composed(here)[:1] == composed(there)[:1]
    advice = "; only one of the files has its accents composed (Unicode NFC)" if is_about_accents else ""
    here, there = (repr(side) if side else "nothing more" for side in (here, there))
    return group[1][-1].error(f"the text differs from {group[0][-1].place}: {here} here, {there} there{advice}")
