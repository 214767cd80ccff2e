"""Semgrex, the language of patterns over dependencies (Chambers et al. 2007). Its arrows point at the dependent."""

import re
from collections.abc import Callable

from iparse_cli.data.words import UNSET
from iparse_cli.search.conditions import AnyOf, Condition, Is, Named, Not, Related, all_of
from iparse_cli.search.grammar import NAME, Grammar
from iparse_cli.search.relations import (
    ANYWHERE,
    AT_TOP,
    BEFORE,
    DOWN,
    JUST_BEFORE,
    SAME,
    SISTER_BEFORE,
    SISTER_JUST_BEFORE,
    UP,
    Relation,
    as_child,
    either,
    having,
    path,
    repeated,
)
from iparse_cli.search.values import ANY_VALUE, ValueTest, one_of, read_expression, refuse_quoted
from iparse_cli.search.views import WORD_COLUMNS, Column, feature_column, labels

OPENING = re.compile(r"(?:[\s(!\[]|\?[a-z]+:)*+\{")

_SYNONYMS = {"text": "word", "form": "word", "pos": "xpos", "tag": "xpos", "cpos": "upos", "index": "idx"}
_SYNONYMS["morphofeatures"] = "feats"
_NEVER_FEATURES = {*WORD_COLUMNS, *_SYNONYMS, "ner"} - {"form"}  # Irish has a feature Form.
_FEATURE = r"[A-Z][A-Za-z0-9]*(?:\[[a-z0-9]+\])?"
_VALUE = r"[^\s()/|@!#%&=?\[\]><~.:;{}+*]+"
_LABEL = r"[^\W\d]\w*(?::\w+)*"

_FROM_THE_LEFT = as_child(lambda _, word, head: word < head)
_FROM_THE_RIGHT = as_child(lambda _, word, head: word > head)

# Each takes the test of an arc's label, which the dependent carries.
_ALONG_ARCS: dict[str, Callable[[Relation], Relation]] = {
    "<": lambda label: path(label, UP),
    ">": lambda label: path(DOWN, label),
    "<>": lambda label: either(path(label, UP), path(DOWN, label)),
    "<++": lambda label: path(label, _FROM_THE_LEFT),
    "<--": lambda label: path(label, _FROM_THE_RIGHT),
    ">++": lambda label: path(_FROM_THE_RIGHT.converse, label),
    ">--": lambda label: path(_FROM_THE_LEFT.converse, label),
}
_WITHOUT_LABELS = {
    "==": SAME,
    ".": JUST_BEFORE,
    "-": JUST_BEFORE.converse,
    "..": BEFORE,
    "--": BEFORE.converse,
    "$+": SISTER_JUST_BEFORE,
    "$-": SISTER_JUST_BEFORE.converse,
    "$++": SISTER_BEFORE,
    "$--": SISTER_BEFORE.converse,
}
_SYMBOL = "|".join(map(re.escape, sorted([*_ALONG_ARCS, *_WITHOUT_LABELS], key=len, reverse=True)))


class Semgrex(Grammar):
    relation_start = r"[<>$.@0-9-]|=="
    _ignores_case = False

    def whole(self) -> Condition:
        parts = [self.related_node()]
        while self.scanner.take(":(?!:)"):
            parts.append(Related(ANYWHERE, self.related_node()))
        self.scanner.refuse("::", "uniq and sort are not supported; each word matches once")
        self.scanner.refuse(r"\|", "a relation must follow |; a choice of nodes is written [{…} | {…}]")
        return all_of(parts)

    def inside_brackets(self) -> Condition:
        ignored_case = self._ignores_case
        if self.scanner.take(r"\?i:", adjacent=True):
            self._ignores_case = True
        self.scanner.refuse(r"\?", "the only flag is (?i: …)", adjacent=True)
        condition = self.related_node()
        self._ignores_case = ignored_case
        return condition

    def description(self) -> Condition:
        if self.scanner.take(r"\["):
            with self.bracketed("["):
                return self.alternatives(self.node, r"\|")
        is_negated = bool(self.scanner.take("!"))
        self.scanner.expect(r"\{", "a node in braces, such as {} or {upos:VERB}")
        self.scanner.refuse("#", "the empty node {#} is not supported")
        described = self._listed(lambda: self._attribute(is_negated))
        parts = [Not(described) if is_negated else described]
        if self.scanner.take("=(?!=)"):
            name = self.scanner.expect(NAME, "a name that begins with a letter")[0]
            parts.append(Named(name, is_repeated=name in self.known))
            if name not in self.known:
                self.declare(name)
        return all_of(parts)

    def relation(self) -> Condition:
        scanner = self.scanner
        scanner.refuse("@", "alignment of two graphs is not supported")
        if found := scanner.take(r"(?:([0-9]{1,4})\s*,\s*([0-9]{1,4})\s*)?(<<|>>)"):
            least, most = max(int(found[1] or 1), 1), int(found[2]) if found[2] else None
            if most is not None and most < least:
                scanner.fail("no word lies between these distances", found.start())
            # In either direction, the label is that of the chain's last arc.
            step = UP if found[3] == "<<" else DOWN
            all_but_last = repeated(step, least - 1, most and most - 1)
            relation = path(all_but_last, _ALONG_ARCS[found[3][0]](self._arc_label()))
        elif (symbol := scanner.expect(_SYMBOL, "a relation, such as >obj or 1,2>>")[0]) in _ALONG_ARCS:
            relation = _ALONG_ARCS[symbol](self._arc_label())
        else:
            scanner.refuse(rf"/|{_LABEL}", f"{symbol} follows no arc, so it takes no label")
            relation = _WITHOUT_LABELS[symbol]
        scanner.refuse("[=~]", "names for arcs are not supported; name the dependent, whose label is its arc's")
        return Related(relation, self.node())

    def _arc_label(self) -> Relation:
        if test := read_expression(self.scanner, whole=True):
            return having(labels, test.accepts)
        found = self.scanner.take(rf"{_LABEL}(?:\|{_LABEL})*")
        self.scanner.refuse(r"\.[*?+]", "a regular expression goes between slashes, as in >/nsubj.*/", adjacent=True)
        return having(labels, one_of(found[0].split("|")).accepts) if found else SAME

    def _listed(self, read_one: Callable[[], Condition]) -> Condition:
        """What stands between braces, of which the first has been taken."""
        parts: list[Condition] = []
        while not self.scanner.take(r"\}"):
            if parts:
                self.scanner.expect(";", "; or }. A value with punctuation needs a /regular expression/")
                self.count_node()
            parts.append(read_one())
        return all_of(parts)

    def _attribute(self, is_negated: bool) -> Condition:
        if self.scanner.take(r"\$"):
            return Is(AT_TOP)
        if self.scanner.peek(_FEATURE):
            return self._feature(is_negated)
        found = self.scanner.expect(r"\w+", "a key, such as word or upos, or }")
        key = _SYNONYMS.get(found[0], found[0])
        if key not in WORD_COLUMNS:
            keys = ", ".join(WORD_COLUMNS)
            self.scanner.fail(f"unknown key; choose from {keys}, or a feature such as Number", found.start())
        self.needs.add(key)
        if key == "feats" and self.scanner.take(r":\s*\{"):
            return self._listed(lambda: self._feature(is_negated))
        return self._value(WORD_COLUMNS[key], is_negated, may_be_unset=key != "word")

    def _feature(self, is_negated: bool) -> Condition:
        self.needs.add("feats")
        name = self.scanner.expect(_FEATURE, "a feature, such as Number")[0]
        if name.lower() in _NEVER_FEATURES:
            self.scanner.fail("only a feature has a capital; write keys in lower case", self.scanner.token_start)
        return self._value(feature_column(name), is_negated, may_be_unset=True)

    def _value(self, column: Column, is_negated: bool, *, may_be_unset: bool) -> Condition:
        """After ``:`` the value must match, after ``!:`` it must not, and after ``?:`` it may also be missing."""
        mode = self.scanner.expect("[!?]?:", "a colon and a value, as in {lemma:give}")[0]
        test = self._value_test()
        is_unset = Is(having(column, UNSET.__eq__ if may_be_unset else lambda _: False))
        parts: list[Condition] = [Is(having(column, test.accepts))]
        if may_be_unset and test.accepts(UNSET):
            parts.append(Not(is_unset))
        matches = all_of(parts + self.captures(column, test, allowed=not is_negated and mode != "!:"))
        return {":": matches, "!:": Not(matches), "?:": AnyOf(matches, is_unset)}[mode]

    def _value_test(self) -> ValueTest:
        if test := read_expression(self.scanner, whole=True, ignore_case=self._ignores_case):
            return test
        refuse_quoted(self.scanner)
        values = self.scanner.expect(rf"{_VALUE}(?:\|{_VALUE})*", "a value or a /regular expression/")[0].split("|")
        if values == ["__"]:
            return ANY_VALUE
        if self._ignores_case:
            folded = {value.casefold() for value in values}
            return ValueTest(lambda value: value.casefold() in folded)
        return one_of(values)
