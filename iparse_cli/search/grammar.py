"""What Tregex and Semgrex have in common: brackets, ``&``, ``|``, ``!``, ``?``, names and variables."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import ClassVar

from iparse_cli.search.conditions import Captures, Condition, Maybe, Not, all_of, any_of
from iparse_cli.search.scanner import Scanner
from iparse_cli.search.values import ValueTest
from iparse_cli.search.views import Column

MOST_CHARACTERS = 20_000
MOST_NODES = 100
MOST_NESTING = 30

NAME = r"[^\W\d]\w*(?:-\w+)*"
_CLOSERS = {"(": r"\)", "[": r"\]"}


class Grammar:
    """A recursive-descent reader of one pattern. Each language supplies its nodes and its relations."""

    relation_start: ClassVar[str]

    def __init__(self, text: str) -> None:
        self.scanner = Scanner(text)
        self.names: list[str] = []
        """All that the pattern gives to nodes, in order."""
        self.known: set[str] = set()
        """The names that may have a node at this point of the pattern."""
        self.needs: set[str] = set()
        """Annotation without which the pattern could match nothing, and would seem to have been answered."""
        self._is_negated = False
        self._nodes = self._nesting = 0

    def read(self) -> Condition:
        if len(self.scanner.text) > MOST_CHARACTERS:
            self.scanner.fail(f"a pattern may have up to {MOST_CHARACTERS:,} characters", MOST_CHARACTERS)
        condition = self.whole()
        self.scanner.refuse(r"[)\]}]", "this bracket closes nothing")
        self.scanner.expect(r"\Z", "a relation, or the end of the pattern")
        condition.prepare(condition.refers)
        return condition

    def whole(self) -> Condition:
        """All of the pattern."""
        raise NotImplementedError

    def description(self) -> Condition:
        """A node without its relations."""
        raise NotImplementedError

    def relation(self) -> Condition:
        """A relation, with the node that it leads to."""
        raise NotImplementedError

    def inside_brackets(self) -> Condition:
        return self.related_node()

    def related_node(self) -> Condition:
        node = self.node()
        if not self._sees_relation():
            return node
        return all_of([node, self.alternatives(self._conjunction, rf"\|(?=[\s!?(\[]*(?:{self.relation_start}))")])

    def node(self) -> Condition:
        if self.scanner.take(r"\("):
            with self.bracketed("("):
                return self.inside_brackets()
        self.count_node()
        return self.description()

    def count_node(self) -> None:
        self._nodes += 1
        if self._nodes > MOST_NODES:
            self.scanner.fail(f"a pattern may have up to {MOST_NODES} nodes")

    def alternatives(self, read_one: Callable[[], Condition], bar: str) -> Condition:
        """Only one of them is matched at a time, so each may use the same names."""
        before, after = set(self.known), set()
        parts: list[Condition] = []
        while not parts or self.scanner.take(bar):
            self.known = set(before)
            parts.append(read_one())
            after |= self.known
        self.known = after
        return any_of(parts)

    @contextmanager
    def nested(self) -> Iterator[None]:
        self._nesting += 1
        if self._nesting > MOST_NESTING:
            self.scanner.fail(f"a pattern may nest up to {MOST_NESTING} deep", self.scanner.token_start)
        yield
        self._nesting -= 1

    @contextmanager
    def bracketed(self, opener: str) -> Iterator[None]:
        """What follows a bracket that has just been taken, and then its partner."""
        start = self.scanner.token_start
        with self.nested():
            yield
        if self.scanner.peek(r"\Z"):
            self.scanner.fail("this bracket is never closed", start)
        self.scanner.expect(_CLOSERS[opener], f"a relation or {_CLOSERS[opener][1]}")

    def declare(self, name: str) -> None:
        if self._is_negated:
            cause = "a node under a negation cannot be named, since it is never found"
            self.scanner.fail(cause, self.scanner.token_start)
        self.known.add(name)
        if name not in self.names:
            self.names.append(name)

    def captures(self, column: Column, test: ValueTest, *, allowed: bool) -> list[Condition]:
        """Any ``#1%variable`` after a value."""
        captures: list[Condition] = []
        while self.scanner.peek("#"):
            if not allowed:
                self.scanner.fail("a negated value has no groups to keep")
            self.count_node()
            found = self.scanner.expect(rf"#([0-9]{{1,4}})%({NAME})", "a group and a variable, as in #1%index")
            if int(found[1]) > test.group_count:
                self.scanner.fail(f"there is no group {found[1]}", found.start(1))
            captures.append(Captures(found[2], column, partial(_group, test, int(found[1]))))
        return captures

    def _sees_relation(self) -> bool:
        return bool(self.scanner.peek(rf"[!?(\[]|{self.relation_start}"))

    def _conjunction(self) -> Condition:
        parts = [self._modified()]
        while self.scanner.take("&") or self._sees_relation():
            parts.append(self._modified())
        return all_of(parts)

    def _modified(self) -> Condition:
        if self.scanner.take(r"\?"):
            return Maybe(self._group_or_relation())
        if not self.scanner.take("!"):
            return self._group_or_relation()
        self.scanner.refuse(r"\?", "a relation cannot be both negated and optional")
        was_negated, self._is_negated = self._is_negated, True
        condition = Not(self._group_or_relation())
        self._is_negated = was_negated
        return condition

    def _group_or_relation(self) -> Condition:
        if opener := self.scanner.take(r"[(\[]"):
            with self.bracketed(opener[0]):
                return self.alternatives(self._conjunction, r"\|")
        return self.relation()


def _group(test: ValueTest, number: int, value: str) -> str:
    return test.group(value, number)
