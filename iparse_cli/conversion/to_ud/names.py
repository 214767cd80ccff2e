"""Names and dates, whose inner structure the brackets do not give."""

from itertools import groupby

from iparse_cli.conversion.penn import NAMES
from iparse_cli.conversion.to_ud import lexicon
from iparse_cli.conversion.to_ud.graph import Graph

_COMMON_ENDINGS = ("tion", "sion", "ment", "ity", "ies", "ics", "ogy", "ing", "ism", "ness", "ure", "ence", "ance")
_ADJECTIVE_ENDINGS = ("al", "ian", "ican", "ic", "ish", "ese", "ern", "ive", "ary")


def structure_names(graph: Graph) -> None:
    def name_head(word: int) -> int | None:
        if graph.tags[word] not in NAMES and graph.tags[word] != "FW":
            return None
        return graph.heads[word] if graph.relations[word] == "compound" else word

    for head, group in groupby(range(len(graph)), name_head):
        run = list(group)
        if head is None or head < run[-1]:
            continue
        if head == run[-1] and not _is_compound(graph, run):
            _flatten(graph, run)
            continue
        for word in run[:-1]:
            form = graph.words[word]
            if form in lexicon.NAME_ADJECTIVES or (form.endswith(_ADJECTIVE_ENDINGS) and len(form) > 5):
                graph.relations[word] = "amod"
        if head > run[-1]:
            # In "Labour Party leader", the name is one modifier.
            for word in run[:-1]:
                graph.attach(word, run[-1], graph.relations[word])
            if len(run) > 1 and not _is_compound(graph, run):
                _flatten(graph, run)


def _is_compound(graph: Graph, run: list[int]) -> bool:
    head, last = run[-1], graph.words[run[-1]]
    if graph.tags[head] == "FW" or graph.words[run[0]] in lexicon.TITLES:
        return last in lexicon.NAME_HEADS
    has_determiner = graph.dependent(head, "det") is not None and graph.tags[run[0] - 1] != "NN"
    is_common = graph.tags[head] == "NNPS" or last in lexicon.NAME_HEADS or last.endswith(_COMMON_ENDINGS)
    return is_common or has_determiner or (graph.words[run[0]] in lexicon.NAME_MODIFIERS)


def _flatten(graph: Graph, run: list[int]) -> None:
    """A personal name has no head, so its first word stands for one."""
    title = max((at for at, word in enumerate(run[:-1]) if graph.words[word] in lexicon.TITLES), default=-1)
    name = run[title + 1 :]
    if len(name) > 1:
        graph.join(range(name[0], name[-1] + 1), "flat")
    if title >= 0:
        graph.relations[run[title]] = "nmod:desc"
        for word in run[:title]:
            graph.attach(word, run[title], "amod" if graph.words[word] in lexicon.NAME_ADJECTIVES else "compound")
    role = run[0] - 1
    if role >= 0 and graph.tags[role] == "NN" and graph.heads[role] == name[0] and graph.relations[role] == "compound":
        # "The poet Ann Lee" is an apposition.
        graph.promote(role, name[0], "appos")
        for word in name[1:] + run[: title + 1][-1:]:
            graph.attach(word, name[0], graph.relations[word])


def structure_date(graph: Graph, month: int) -> None:
    numbers = [word for word in graph.dependents[month] if graph.words[word][0].isdigit()]
    numbers = [word for word in numbers if graph.dependent(word, "case", "cc") is None]
    for number in numbers:
        graph.relations[number] = "nmod:unmarked"
    if month - 1 in numbers:
        graph.promote(month - 1, month, "nmod:unmarked")
    elif month + 1 in numbers and not graph.words[month + 1][2:3].isdigit():
        graph.promote(month + 1, month, "compound")
