"""Edit scripts: how a lemma differs from a form at its two ends, and in letter case."""

from difflib import SequenceMatcher
from typing import NamedTuple

# The stem starts the word unless one further in is this much longer, as in ge|mach|t.
_INNER_STEM_LEAD = 3


class Edit(NamedTuple):
    """All in lower case."""

    old_start: str
    new_start: str
    old_end: str
    new_end: str

    def fits(self, lower: str) -> bool:
        """Whether the word has both old ends, and a stem between them."""
        has_stem = len(lower) > len(self.old_start) + len(self.old_end)
        return has_stem and lower.startswith(self.old_start) and lower.endswith(self.old_end)

    def applied(self, word: str) -> str:
        return self.new_start + word[len(self.old_start) : len(word) - len(self.old_end)] + self.new_end

    def lemmas(self, form: str, lower: str) -> dict[str, str]:
        """Each lemma that the edit can make of the form, with the name of its letter case."""
        plain = self.applied(lower)
        if form == lower:
            return {plain: "lower already"}
        return {plain[0].upper() + plain[1:]: "capital", self.applied(form): "as written", plain: "lower"}


NO_EDIT = Edit("", "", "", "")


def lowered(word: str) -> str:
    """In lower case, and just as long: Turkish İ alone would become two characters."""
    return word.replace("İ", "i").lower()


def edit_between(form: str, lemma: str) -> Edit:
    """From a form to its lemma, both in lower case."""
    in_form = in_lemma = length = 0
    while length < min(len(form), len(lemma)) and form[length] == lemma[length]:
        length += 1
    if not length or length + _INNER_STEM_LEAD <= min(len(form), len(lemma)):
        inner = SequenceMatcher(None, form, lemma, autojunk=False).find_longest_match()
        if not length or inner.size >= length + _INNER_STEM_LEAD:
            in_form, in_lemma, length = inner
    return Edit(form[:in_form], lemma[:in_lemma], form[in_form + length :], lemma[in_lemma + length :])
