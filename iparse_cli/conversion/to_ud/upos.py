"""Universal parts of speech, from the Penn tag, the word and its relation."""

from iparse_cli.conversion.penn import NEGATIONS, UPOS_OF_TAG
from iparse_cli.conversion.to_ud import lexicon
from iparse_cli.conversion.to_ud.graph import Graph


def upos_of(graph: Graph, word: int) -> str:
    tag, form, relation = graph.tags[word], graph.words[word], graph.relations[word]
    upos = UPOS_OF_TAG.get(tag, "X")
    if upos == "VERB" and (relation in ("aux", "aux:pass", "cop") or _is_stranded_auxiliary(graph, word)):
        return "AUX"
    if tag == "IN" and (relation == "mark" or (relation == "fixed" and graph.relations[graph.heads[word]] == "mark")):
        return "SCONJ"
    if tag == "TO" and relation != "mark":
        return "ADP" if relation in ("case", "fixed", "obl") else upos
    if upos == "DET" and relation not in ("det", "det:predet") and (tag == "WDT" or form in lexicon.DEMONSTRATIVES):
        return "PRON"
    if upos == "PROPN" and relation == "amod":
        return "ADJ"
    if upos == "NOUN":
        return "PRON" if form in lexicon.INDEFINITE_PRONOUNS else "SYM" if form == "%" else upos
    if upos == "PUNCT" and relation not in ("punct", "root"):
        return "SYM"
    return "PART" if form in NEGATIONS and upos == "ADV" else upos


def _is_stranded_auxiliary(graph: Graph, word: int) -> bool:
    return graph.words[word] in lexicon.BE and graph.dependent(word, "expl") is None
