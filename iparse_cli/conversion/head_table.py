"""Classic conversion, for any language: a table says which child heads each kind of phrase."""

from dataclasses import dataclass, field
from importlib.resources import files
from typing import NamedTuple

from iparse_cli.conversion.analysis import Analysis
from iparse_cli.conversion.nodes import Node, linked
from iparse_cli.conversion.penn import PUNCTUATION, UPOS_OF_TAG
from iparse_cli.data.normalise import normalise
from iparse_cli.data.tree import TOP, Tree
from iparse_cli.errors import DataError
from iparse_cli.formats.sources import StrPath, open_sources

_BUNDLED = {"collins": "collins.heads"}
_SEARCHES = ("left", "right", "leftmost", "rightmost", "last")


class _Rule(NamedTuple):
    search: str
    categories: list[str]


@dataclass
class HeadTable:
    rules: dict[str, list[_Rule]] = field(default_factory=dict)

    def convert(self, tree: Tree, unknown_labels: set[str]) -> Analysis:
        root, leaves = linked(normalise(tree))
        heads = [0] * len(leaves)
        for phrase in reversed(root.phrases()):
            if phrase.category not in self.rules and phrase.category != TOP:
                unknown_labels.add(phrase.category)
            phrase.head = self._head_child(phrase).head
            for child in phrase.children:
                if child.head != phrase.head:
                    heads[child.head] = phrase.head + 1
        xpos = [leaf.category for leaf in leaves]
        relations = ["dep" if head else "root" for head in heads]
        return Analysis([UPOS_OF_TAG.get(tag, "X") for tag in xpos], xpos, heads, relations)

    def _head_child(self, phrase: Node) -> Node:
        children = phrase.children
        for search, categories in self.rules.get(phrase.category, ()):
            children = phrase.children if search.startswith("left") else phrase.children[::-1]
            found = [
                child for child in (children[:1] if search == "last" else children) if child.category in categories
            ]
            if found:
                by_priority = search in ("left", "right")
                return min(found, key=lambda child: categories.index(child.category)) if by_priority else found[0]
        return next((child for child in children if child.category not in PUNCTUATION), children[0])


def read_head_table(name_or_path: StrPath) -> HeadTable:
    """Lines of ``PHRASE SEARCH CATEGORY...``; docs/conversion.md gives the format."""
    bundled = _BUNDLED.get(str(name_or_path))
    path = str(files("iparse_cli.conversion") / bundled) if bundled else name_or_path
    source = next(open_sources([path]))
    table = HeadTable()
    for number, (phrase, *rule) in source.settings():
        if not rule or rule[0] not in _SEARCHES:
            raise DataError(f"expected PHRASE, one of {', '.join(_SEARCHES)}, then categories", source.name, number)
        table.rules.setdefault(phrase, []).append(_Rule(rule[0], rule[1:]))
    if not table.rules:
        raise DataError("there are no head rules", source.name)
    return table
