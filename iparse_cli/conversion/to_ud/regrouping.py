"""Adding the phrases that flat brackets leave out, so that the general rules find the right heads."""

from iparse_cli.conversion.nodes import Node
from iparse_cli.conversion.penn import NOUN_PHRASES, NOUNS, PREPOSITIONS
from iparse_cli.conversion.to_ud import lexicon
from iparse_cli.conversion.to_ud.verbs import objects_of, verb_of


def regroup(phrase: Node) -> None:
    if len(phrase.children) < 2:
        return
    if phrase.category in NOUN_PHRASES:
        if phrase.children[0].category == "QP":
            _split_partitive(phrase)
        if phrase.child(","):
            _split_flat_apposition(phrase)
        if phrase.child("HYPH"):
            _gather_hyphenated(phrase)
    elif phrase.category in ("ADJP", "ADVP"):
        _gather_comparison(phrase)


def gather_apposition(phrase: Node) -> None:
    """Make one noun phrase of "Ann, a doctor" where both parts stand directly in a clause or a verb phrase."""
    if not phrase.child(",") or phrase.child("CC", "CONJP"):
        return
    verb = verb_of(phrase)
    if verb and (verb.word in lexicon.NAMING_VERBS or verb.word in lexicon.ADDRESSING_VERBS):
        return
    nominals = objects_of(phrase)
    for second in nominals:
        comma = second.sibling(-1)
        first = comma.sibling(-1)
        if comma.category != "," or first.category != "NP":
            continue
        if phrase.category == "VP" and first in nominals:
            if first.edge(0).word == "you":
                second.mark("VOC")
            else:
                _wrap(phrase, first, second, Node("NP", first.functions))
            return
        # Only a second comma tells "Ann, a doctor, is here" from "Ann, a doctor is here".
        if phrase.category == "S" and second.sibling(1).category == "," and second.sibling(2).category == "VP":
            _wrap(phrase, first, second, Node("NP", first.functions))
            return


def _wrap(phrase: Node, first: Node, last: Node, wrapper: Node) -> None:
    children = phrase.children
    start, end = children.index(first), children.index(last) + 1
    phrase.adopt([*children[:start], wrapper.adopt(children[start:end]), *children[end:]])


def _split_flat_apposition(phrase: Node) -> None:
    """Make a phrase of each side of "Ann Lee, the new doctor" where all the words stand in one noun phrase."""
    children = phrase.children
    end = len(children) - (children[-1].category == ",")
    commas = [at for at, child in enumerate(children[:end]) if child.category == ","]
    if len(commas) != 1 or phrase.child("CC", "CONJP"):
        return
    first, second = children[: commas[0]], children[commas[0] + 1 : end]
    if first and second and {first[-1].category, second[-1].category} <= NOUNS and second[0].category in ("DT", "PRP$"):
        phrase.adopt([Node("NP").adopt(first), children[commas[0]], Node("NP").adopt(second), *children[end:]])


def _split_partitive(phrase: Node) -> None:
    """Some treebanks write "(QP some of) the people". In UD "some" is the head, and "of the people" modifies it."""
    quantity, *rest = phrase.children
    *amount, last = quantity.children or [quantity]
    if len(amount) > 1 and last.category == "DT":  # "(QP more of a) problem"
        rest.insert(0, last)
        last = amount.pop()
    if amount and last.word in ("of", "than") and last.category in PREPOSITIONS:
        whole = Node("PP").adopt([last, Node("NP").adopt(rest)])
        phrase.adopt([Node("NP").adopt(amount), whole])


def _gather_comparison(phrase: Node) -> None:
    """Make a prepositional phrase of "than sound" in a flat "faster than sound"."""
    *before, than, standard = phrase.children
    if before and than.word == "than" and standard.category in ("NP", "PP"):
        _wrap(phrase, than, standard, Node("PP"))


def _gather_hyphenated(phrase: Node) -> None:
    """Make one node of "long - term" where it stands among other modifiers."""
    groups: list[list[Node]] = []
    for child in phrase.children:
        if groups and "HYPH" in (child.category, groups[-1][-1].category):
            groups[-1].append(child)
        else:
            groups.append([child])
    if 1 < len(groups) < len(phrase.children):
        phrase.adopt([_hyphenated(group) if len(group) > 1 else group[0] for group in groups])


def _hyphenated(parts: list[Node]) -> Node:
    return Node("NML" if parts[-1].category in NOUNS | {"NML", "CD", "FW"} else "ADJP").adopt(parts)
