"""The structures and indices of the L2 Syntactic Complexity Analyzer (Lu 2010), as patterns over Penn brackets."""

from collections.abc import Set
from functools import cache

from iparse_cli.conversion.penn import UPOS_OF_TAG
from iparse_cli.data.tree import Tree
from iparse_cli.search.pattern import Pattern
from iparse_cli.search.views import BracketView

_FINITE_VERB = "MD|VBD|VBP|VBZ"
_CLAUSAL = "S|SINV|SQ|SBARQ"

_FINITE_CLAUSE = f"S|SINV|SQ <+(VP) {_FINITE_VERB}"
_IMPERATIVE = "S > TOP < (VP <+(VP) VB !< TO)"
_DEPENDENT_CLAUSE = f"SBAR <+(S) ({_FINITE_CLAUSE})"

# A node that only joins clauses is no T-unit itself. Each of those clauses is one, unless they are subordinate.
_JOINS_CLAUSES = f"!< VP < ({_CLAUSAL} $ {_CLAUSAL})"
_T_UNIT = f"{_CLAUSAL} [> TOP | > ({_CLAUSAL} {_JOINS_CLAUSES} !>> SBAR|VP)] ![{_JOINS_CLAUSES}]"

PATTERNS = {
    "verb_phrases": ["VP > S|SINV|SQ", f"SQ < {_FINITE_VERB} !< VP"],
    "clauses": [f"__ [== ({_FINITE_CLAUSE}) | == ({_IMPERATIVE})]", f"FRAG > TOP !<< ({_FINITE_CLAUSE})"],
    "t_units": [_T_UNIT, f"FRAG > TOP !<< ({_T_UNIT})"],
    "dependent_clauses": [_DEPENDENT_CLAUSE],
    # A dependent clause that stands beside joined clauses goes with the first of them.
    "complex_t_units": [f"{_T_UNIT} [<< ({_DEPENDENT_CLAUSE}) | $ ({_DEPENDENT_CLAUSE}) !$-- {_CLAUSAL}]"],
    "coordinate_phrases": ["NP|VP|ADJP|ADVP < CC"],
    "complex_nominals": [
        # A noun with an adjective, possessive, prepositional phrase, clause, participle or appositive.
        "NP !> NP [<< JJ|POS|PP|S|VBG | << (NP $-- (NP !$+ CC))]",
        # A clause as subject or object, opened by a wh-pronoun, that, for or nothing.
        "SBAR [> VP | $+ VP] [<, WHNP|S | <, (IN < /^([Tt]hat|[Ff]or)$/)]",
        # A gerund or an infinitive as subject.
        "S $+ VP < (VP < VBG|TO)",
    ],
}
"""A structure's count is the sum of its patterns' matches."""

INDICES = {
    "MLS": ("words", "sentences"),
    "MLT": ("words", "t_units"),
    "MLC": ("words", "clauses"),
    "C_S": ("clauses", "sentences"),
    "VP_T": ("verb_phrases", "t_units"),
    "C_T": ("clauses", "t_units"),
    "DC_C": ("dependent_clauses", "clauses"),
    "DC_T": ("dependent_clauses", "t_units"),
    "T_S": ("t_units", "sentences"),
    "CT_T": ("complex_t_units", "t_units"),
    "CP_T": ("coordinate_phrases", "t_units"),
    "CP_C": ("coordinate_phrases", "clauses"),
    "CN_T": ("complex_nominals", "t_units"),
    "CN_C": ("complex_nominals", "clauses"),
}
"""Each is one count over another."""

_PENN_VERBS = {*_FINITE_VERB.split("|"), "VB", "VBG", "VBN"}
_compiled = cache(Pattern)


def can_count(tags: Set[str]) -> bool:
    """The patterns know a clause by its verb's Penn tag, so under other tags they would find none."""
    return tags <= UPOS_OF_TAG.keys() or not tags.isdisjoint(_PENN_VERBS)


def count_structures(tree: Tree) -> dict[str, int]:
    """Of a normalised tree."""
    view = BracketView(tree)
    return {name: sum(_compiled(text).count(view) for text in texts) for name, texts in PATTERNS.items()}
