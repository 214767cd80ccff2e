"""The dependency tree under construction."""

from iparse_cli.conversion.nodes import NO_WORD, Node


class Graph:
    """Words count from 0 here, and the root's head is NO_WORD."""

    def __init__(self, leaves: list[Node]) -> None:
        self.words = [leaf.word for leaf in leaves]
        self.tags = [leaf.category for leaf in leaves]
        self.heads = [NO_WORD] * len(leaves)
        self.relations = ["root"] * len(leaves)
        self.dependents: list[list[int]] = [[] for _ in leaves]

    def __len__(self) -> int:
        return len(self.words)

    def attach(self, word: int, head: int, relation: str) -> None:
        if self.heads[word] != NO_WORD:
            self.dependents[self.heads[word]].remove(word)
        self.heads[word], self.relations[word] = head, relation
        if head != NO_WORD:
            self.dependents[head].append(word)

    def dependent(self, head: int, *relations: str) -> int | None:
        for word in self.dependents[head]:
            if self.relations[word] in relations:
                return word
        return None

    def dominates(self, ancestor: int, word: int) -> bool:
        while word not in (NO_WORD, ancestor):
            word = self.heads[word]
        return word == ancestor

    def promote(self, word: int, old_head: int, relation: str, *, with_dependents: bool = True) -> None:
        """Put ``word`` in the place of one of its ancestors, which becomes its dependent."""
        self.attach(word, self.heads[old_head], self.relations[old_head])
        if with_dependents:
            for dependent in list(self.dependents[old_head]):
                self.attach(dependent, word, self.relations[dependent])
        self.attach(old_head, word, relation)

    def join(self, span: range, relation: str) -> None:
        """Make the first word the head of the others, in the place of whichever of them stood highest."""
        tops = [word for word in span if not any(other != word and self.dominates(other, word) for other in span)]
        if span[0] not in tops:
            self.promote(span[0], next(top for top in tops if self.dominates(top, span[0])), relation)
        for word in span[1:]:
            if self.heads[word] == NO_WORD:
                continue
            self.attach(word, span[0], relation)
            for dependent in list(self.dependents[word]):
                self.attach(dependent, span[0], self.relations[dependent])
