"""Lemmas: from a lexicon of forms with their tags, or else by the best edit script."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping

import msgspec

from iparse_cli.data.escapes import conllu_form, plain_spelling
from iparse_cli.morphology.edits import NO_EDIT, Edit, edit_between, lowered
from iparse_cli.morphology.ranking import Example, Option, Weights, best_option, learn_weights

TaggedWord = tuple[str, str, str]
"""Form, UPOS and XPOS."""

_LONGEST_EDITED = 40
_LONGEST_ENDING = 8
_LEAST_FORMS_FOR_AN_EDIT = 2
# Unknown words behave like rare ones, and unlike "was" or "I".
_MOST_TIMES_SEEN_FOR_AN_EXAMPLE = 20


class LemmaTables(msgspec.Struct):
    lexicon: dict[str, dict[str, str]] = {}
    """By UPOS and form. Where an XPOS makes a difference, by ``UPOS XPOS`` too."""
    edits: dict[str, dict[str, list[Edit]]] = {}
    """By UPOS and the ending that they remove."""
    weights: Weights = {}


class Lemmatiser:
    def __init__(self, tables: LemmaTables) -> None:
        self._tables = tables
        self._known = {lemma for lemmas in tables.lexicon.values() for lemma in lemmas.values()}

    def lemma(self, word: TaggedWord) -> str:
        form, upos, xpos = word
        if upos not in self._tables.lexicon:
            upos = self._stand_in(form, upos)
        if lemma := self._listed(form, upos, xpos):
            return lemma
        form = conllu_form(plain_spelling(form))
        lower = lowered(form)
        if lemma := self._listed(form, upos, xpos) or self._listed(lower, upos, xpos):
            return lemma
        if not 0 < len(form) <= _LONGEST_EDITED:
            return form
        lemmas, options = _candidates(self._tables, form, upos, self._known.__contains__)
        if len(lemmas) == 1:
            return lemmas[0]
        return lemmas[best_option(self._tables.weights, _cues(form, upos, xpos), options)]

    def _stand_in(self, form: str, upos: str) -> str:
        """For a UPOS from another tag set: the same in capitals, or else one that the form has had."""
        lexicon = self._tables.lexicon
        if upos.upper() in lexicon:
            return upos.upper()
        return next((tag for tag, lemmas in lexicon.items() if form in lemmas), upos)

    def _listed(self, form: str, upos: str, xpos: str) -> str | None:
        lexicon = self._tables.lexicon
        if upos not in lexicon or form not in lexicon[upos]:
            return None
        return lexicon.get(f"{upos} {xpos}", {}).get(form) or lexicon[upos][form]


def learn_lemmas(seen: Mapping[TaggedWord, Counter[str]], start: LemmaTables | None) -> LemmaTables:
    """From how often each word had each lemma. What ``start`` knows is kept, unless this says otherwise."""
    start = start or LemmaTables()
    lemmas = {word: counts.most_common(1)[0][0] for word, counts in seen.items()}
    rare = {
        word: lemma
        for word, lemma in lemmas.items()
        if seen[word].total() <= _MOST_TIMES_SEEN_FOR_AN_EXAMPLE and max(len(word[0]), len(lemma)) <= _LONGEST_EDITED
    }
    tables = LemmaTables(_lexicon(seen, start), _edits(rare, start))
    tables.weights = learn_weights(list(_examples(tables, rare)), start.weights)
    return tables


def _lexicon(seen: Mapping[TaggedWord, Counter[str]], start: LemmaTables) -> dict[str, dict[str, str]]:
    by_upos: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for (form, upos, _), counts in seen.items():
        by_upos[form, upos].update(counts)
    lexicon = {tag: dict(lemmas) for tag, lemmas in start.lexicon.items()}
    for (form, upos, xpos), counts in seen.items():
        usual, lemma = by_upos[form, upos].most_common(1)[0][0], counts.most_common(1)[0][0]
        lexicon.setdefault(upos, {})[form] = usual
        if lemma != usual or form in lexicon.get(f"{upos} {xpos}", ()):
            lexicon.setdefault(f"{upos} {xpos}", {})[form] = lemma
    return lexicon


def _edits(lemmas: Mapping[TaggedWord, str], start: LemmaTables) -> dict[str, dict[str, list[Edit]]]:
    pairs = dict.fromkeys((upos, lowered(form), lowered(lemma)) for (form, upos, _), lemma in lemmas.items())
    counts = Counter((upos, edit_between(form, lemma)) for upos, form, lemma in pairs)
    edits = {upos: {end: list(known) for end, known in by_end.items()} for upos, by_end in start.edits.items()}
    for (upos, edit), count in counts.most_common():
        if count >= _LEAST_FORMS_FOR_AN_EDIT and edit != NO_EDIT:
            known = edits.setdefault(upos, {}).setdefault(edit.old_end, [])
            if edit not in known:
                known.append(edit)
    return edits


def _examples(tables: LemmaTables, lemmas: Mapping[TaggedWord, str]) -> Iterator[Example]:
    forms_of: dict[str, set[str]] = defaultdict(set)
    for listed in tables.lexicon.values():
        for form, lemma in listed.items():
            forms_of[lemma].add(form)
    for (form, upos, xpos), lemma in lemmas.items():
        # Each word is taken as if it were new, so only other forms can vouch for a lemma.
        def is_known(candidate: str, own: frozenset[str] = frozenset([form])) -> bool:
            return candidate in forms_of and forms_of[candidate] != own

        candidates, options = _candidates(tables, form, upos, is_known)
        if len(candidates) > 1 and lemma in candidates:
            yield Example(_cues(form, upos, xpos), options, candidates.index(lemma))


def _candidates(
    tables: LemmaTables, form: str, upos: str, is_known: Callable[[str], bool]
) -> tuple[list[str], list[Option]]:
    lower, by_end = lowered(form), tables.edits.get(upos, {})
    edits = [NO_EDIT]
    for at in range(max(1, len(lower) - _LONGEST_ENDING), len(lower) + 1):
        if lower[at:] in by_end:
            edits += [edit for edit in by_end[lower[at:]] if edit.fits(lower)]
    options: dict[str, Option] = {}
    for edit in edits:
        for lemma, case in edit.lemmas(form, lower).items():
            parts = ("\t".join(edit), case)
            options.setdefault(lemma, (*parts, "known") if is_known(lemma) else parts)
    return list(options), list(options.values())


def _cues(form: str, upos: str, xpos: str) -> list[str]:
    lower = lowered(form)
    case = "lower" if form == lower else "title" if form.istitle() else "upper" if form.isupper() else "mixed"
    return [
        upos,
        f"{upos} {xpos}",
        f"{upos} {xpos} {case}",
        f"{upos} {case} {min(len(form), 7)} {form.isalpha()}",
        f"{upos} {lower[:2]}-",
        f"{xpos} -{lower[-2:]}",
        f"{xpos} -{lower[-4:]}",
        f"{upos} -{lower[-1:]}",
        f"{upos} -{lower[-2:]}",
        f"{upos} -{lower[-3:]}",
        f"{upos} -{lower[-4:]}",
        f"{upos} -{lower[-5:]}",
    ]
