"""All that is measured of each token of a sentence."""

from dataclasses import dataclass, field

from iparse_cli.analysis.dependency_measures import dependency_columns
from iparse_cli.analysis.prefix_measures import prefix_columns
from iparse_cli.analysis.punctuation import find_punctuation
from iparse_cli.analysis.tree_measures import clause_ends, tree_columns
from iparse_cli.analysis.word_values import Table
from iparse_cli.data.normalise import normalise
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.tree import Tree


@dataclass(slots=True)
class Measured:
    sentence: Sentence
    """As it was read. If it was skipped afterwards, it still has words to count."""
    number: int
    """In the whole input, from 1."""
    columns: Table = field(default_factory=dict)
    """Empty if it was skipped."""
    is_punctuation: list[bool] = field(default_factory=list)
    tree: Tree | None = None
    """Normalised."""


def measure_tokens(given: Sentence, parsed: Sentence, number: int) -> Measured:
    if not parsed.words:
        return Measured(given, number)
    is_punctuation, columns = find_punctuation(parsed.words), prefix_columns(parsed)
    if tree := parsed.tree and normalise(parsed.tree):
        columns |= tree_columns(tree) | {"tree_clause_final": clause_ends(tree, is_punctuation)}
    return Measured(given, number, columns | dependency_columns(parsed, is_punctuation), is_punctuation, tree)
