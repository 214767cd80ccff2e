"""Universal parts of speech, from the Penn tag, the word and its relation."""

from iparse_cli.conversion.penn import NEGATIONS, UPOS_OF_TAG
from iparse_cli.conversion.to_ud import lexicon
from iparse_cli.conversion.to_ud.graph import Graph
from iparse_cli.data.words import UNSET

ACTS_AS = {"case": "ADP", "mark": "SCONJ", "cc": "CCONJ", "cc:preconj": "CCONJ", "advmod": "ADV"}
"""The part of speech that a fixed expression stands for, by its relation."""


def upos_of(graph: Graph, word: int) -> str:
    tag, form, relation = graph.tags[word], graph.words[word], graph.relations[word]
    upos = UPOS_OF_TAG.get(tag, "X")
    if relation == "punct":
        return "PUNCT"
    if relation in ("aux", "aux:pass", "cop"):
        return "AUX"
    if upos == "NOUN":
        if form in lexicon.INDEFINITE_PRONOUNS:
            return "PRON"
        return "SYM" if form == "%" else upos
    if upos == "VERB":
        is_stranded_auxiliary = form in lexicon.BE and graph.dependent(word, "expl") is None
        return "AUX" if is_stranded_auxiliary else upos
    if upos == "DET":
        return _determiner(tag, form, relation)
    if upos == "PROPN":
        return "ADJ" if relation == "amod" else upos
    if upos == "ADV":
        return "PART" if form in NEGATIONS else upos
    if upos == "PUNCT":
        return upos if relation == "root" else "SYM"
    if relation == "advmod" and upos in ("ADP", "X", "CCONJ") and graph.dependent(word, "fixed") is None:
        return "ADV"
    if tag == "IN" and _introduces_clause(graph, word):
        return "SCONJ"
    if tag == "FW" and form in ("e.g.", "i.e."):
        return "ADV"
    return "ADP" if tag == "TO" and relation in ("case", "fixed", "obl") else upos


def _introduces_clause(graph: Graph, word: int) -> bool:
    if graph.relations[word] == "fixed" and graph.words[word] not in lexicon.PURE_PREPOSITIONS:
        word = graph.heads[word]
    return graph.relations[word] == "mark"


def _determiner(tag: str, form: str, relation: str) -> str:
    if relation in ("det", "det:predet"):
        return "DET"
    if relation == "mark":
        return "SCONJ"
    if relation in ("cc", "cc:preconj"):
        return "CCONJ"
    if tag == "WDT" or form in lexicon.DEMONSTRATIVES:
        return "ADV" if relation == "advmod" else "PRON"
    return "DET"


def features_of(graph: Graph) -> list[str] | None:
    """The one feature that UD requires: what a fixed expression such as "of course" acts as, on its first word."""
    if "fixed" not in graph.relations:
        return None
    features = [UNSET] * len(graph)
    for head, relation in zip(graph.heads, graph.relations, strict=True):
        if relation == "fixed":
            is_pronoun = graph.words[head] in ("each", "one")
            features[head] = f"ExtPos={ACTS_AS.get(graph.relations[head], 'PRON' if is_pronoun else 'ADV')}"
    return features
