"""What the read-out hands to its heads."""

from typing import NamedTuple

from torch import Tensor


class Reading(NamedTuple):
    """The states of a batch of sentences, laid end to end."""

    states: Tensor
    """``[positions, width]``. Each sentence has a start position before its words and a stop position after them."""
    starts: Tensor
    """The row of each sentence's start position."""
    words: Tensor
    """The rows that are words."""
    lengths: Tensor
    longest: int
    style: Tensor | None = None
    """In training, what each row adds to say whose bracketing conventions to follow."""

    @property
    def word_states(self) -> Tensor:
        return self.states.index_select(0, self.words)

    @property
    def styled_states(self) -> Tensor:
        return self.states if self.style is None else self.states + self.style

    def only(self, sentences: Tensor) -> Reading:
        """Some of the sentences, for a head that the others have no annotation for."""
        return self._replace(starts=self.starts[sentences], lengths=self.lengths[sentences])
