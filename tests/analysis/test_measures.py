from itertools import count, groupby, islice

import pytest
from hypothesis import given, settings
from measured import columns_of
from strategies import parse_brackets, trees

import iparse_cli
from iparse_cli import Sentence
from iparse_cli.analysis.columns import Row
from iparse_cli.analysis.dependency_measures import dependency_columns
from iparse_cli.analysis.prefix_measures import prefix_columns
from iparse_cli.analysis.punctuation import find_punctuation
from iparse_cli.analysis.tree_measures import tree_columns
from iparse_cli.data.prefixes import cut_tree
from iparse_cli.data.words import Arcs, Columns

PROVISIONAL = ["prefix_open", "prefix_new", "prefix_inserted", "prefix_retracted"]
FROM_TAGS = ["prefix_tag", "prefix_surprisal", "prefix_entropy"]


def test_node_counts_of_a_gold_tree(iparse, cases, monkeypatch):
    monkeypatch.setattr(iparse_cli, "load", None)
    columns = columns_of(iparse("measure", cases / "node-counts.mrg"))
    assert {name: " ".join(values) for name, values in columns.items() if name.startswith(("tree_", "prefix_"))} == {
        "tree_pos": "DT NN VBD DT NN",
        "tree_top_down": "2 0 1 1 0",
        "tree_bottom_up": "0 1 0 0 3",
        "tree_left_corner": "1 1 1 1 0",
        "tree_open": "2 1 2 3 0",
        "tree_depth": "2 2 2 3 3",
        "tree_yngve": "2 1 1 1 0",
        "tree_frazier": "2.5 0.0 1.0 1.0 0.0",
        "tree_clause_final": "0 0 0 0 1",
    }


def test_traces_are_dropped_and_a_run_of_clauses_counts_once(iparse):
    gold = "( (S (NP-SBJ (PRP I)) (VP (VBP know) (SBAR (-NONE- 0) (S (NP (PRP it)) (VP (VBZ is)))))))"
    columns = columns_of(iparse("measure", "--input", "ptb", stdin=gold))
    assert columns["word"] == ["I", "know", "it", "is"]
    assert columns["tree_frazier"] == ["2.5", "1.0", "2.5", "1.0"]


def test_no_tree_is_too_deep(iparse, cases):
    assert int(columns_of(iparse("measure", cases / "deep-nesting.mrg"))["tree_depth"][-1]) > 1000


@settings(max_examples=40)
@given(trees())
def test_against_paths_in_nltk(gold):
    nested, columns = Sentence(gold.words, tree=gold).to_nltk(), tree_columns(gold)
    paths = [path[:-1] for path in nested.treepositions("leaves")]
    assert columns["tree_depth"] == [len(path) - 1 for path in paths]
    right_siblings = [sum(len(nested[path[:at]]) - 1 - child for at, child in enumerate(path)) for path in paths]
    assert columns["tree_yngve"] == right_siblings
    assert sum(columns["tree_left_corner"]) == len(gold.phrases)

    cuts = [cut_tree(gold, length + 1) for length in range(len(gold.words))]
    never_wrong = prefix_columns(Sentence(gold.words, prefixes=cuts))
    assert (never_wrong["prefix_new"], never_wrong["prefix_open"]) == (columns["tree_top_down"], columns["tree_open"])
    assert not any(never_wrong["prefix_inserted"] + never_wrong["prefix_retracted"])


def test_growth_insertion_and_reanalysis_are_told_apart():
    prefixes = [
        "(S (NP (NN dogs)))",
        "(S (NP (NNS dogs)) (VP (VBD fed)))",
        "(S (NP (NNS dogs)) (VP (VBD fed) (NP (NN meat))))",
        "(S (NP (NP (NNS dogs)) (RRC (VBN fed) (NP (NN meat)))) (VP (VBP thrive)))",
    ]
    columns = prefix_columns(Sentence(["dogs", "fed", "meat", "thrive"], prefixes=list(map(parse_brackets, prefixes))))
    assert [columns[name] for name in PROVISIONAL[1:]] == [[2, 1, 1, 1], [0, 0, 0, 2], [0, 0, 0, 1]]


def test_rows_align_to_stimulus_words(iparse, cases, toy_model):
    path = cases / "stimulus-word-alignment.txt"
    text, result = path.read_text(), iparse("measure", path, "--model", toy_model)
    tokens = columns_of(result)
    assert not result.stderr and all(values[0] for values in tokens.values())
    assert "".join(tokens["word_index"]) == "12234456677"
    groups = groupby(zip(tokens["word_index"], tokens["token"], strict=True), lambda pair: pair[0])
    assert ["".join(token for _, token in group) for _, group in groups] == text.split()
    assert [text[int(a) : int(b)] for a, b in zip(tokens["start"], tokens["end"], strict=True)] == tokens["token"]

    words = columns_of(iparse("measure", path, "--model", toy_model, "--rows", "words"))
    assert words["word"] == text.split() and "".join(words["token_count"]) == "1212122"
    assert float(words["prefix_surprisal"][1]) == pytest.approx(sum(map(float, tokens["prefix_surprisal"][1:3])), 1e-3)
    assert words["prefix_tag"][1] == tokens["prefix_tag"][2]
    assert words["tree_pos"][1] == "+".join(tokens["tree_pos"][1:3])


def test_a_word_has_its_own_values_and_its_punctuation_has_others(toy_model):
    parser, text = iparse_cli.load(toy_model), ['the otter sees "a crab." --']
    tokens, words = (list(iparse_cli.measure(text, parser, rows=rows)) for rows in ("tokens", "words"))
    crab, stop, quote = tokens[5:8]
    assert [(row["punct_before"], row["punct_after"]) for row in words[3:]] == [(1, 0), (0, 2), (0, 0)]
    for name in (name for name in crab if name.startswith(("prefix_", "tree_", "dep_"))):
        assert words[4][name] == crab[name] and words[5][name] == tokens[8][name]
        if (apart := f"punct_{name}") in words[4]:
            assert words[4][apart] == pytest.approx(stop[name] + quote[name], abs=1e-3)
            assert words[3][apart] == tokens[3][name]
    assert [row["sentence_final"] for row in words] == [0, 0, 0, 0, 1, 0]
    assert {*words[0], *tokens[0]} <= Row.__annotations__.keys()


def test_dependency_locality_tells_object_from_subject_relatives():
    def costs(words, tags, heads, relations):
        arcs = Arcs(heads, relations.split())
        sentence = Sentence(words.split(), arcs=arcs, columns=Columns(xpos=tags.split()))
        columns = dependency_columns(sentence, find_punctuation(sentence.words))
        return ["".join(map(str, columns[name])) for name in ("dep_length", "dep_integration", "dep_storage")]

    assert costs(
        "The otter , which bit the crab , swam",
        "DT NN , WDT VBD DT NN , VBD",
        [2, 9, 5, 5, 2, 7, 5, 5, 0],
        "det nsubj punct nsubj acl:relcl det obj punct root",
    ) == ["150121200", "010010103", "111212110"]
    assert costs(
        "The otter which the crab has bitten swam",
        "DT NN WDT DT NN VBZ VBN VBD",
        [2, 8, 7, 5, 7, 7, 2, 0],
        "det nsubj obj det nsubj aux acl:relcl root",
    ) == ["16412150", "01001033", "11232210"]


def test_dependency_columns_use_the_arcs_that_there_are(iparse):
    rows = ["1\tRain\t_\tNOUN\tNN\t_\t0\troot\t_\t_", "2\tfell\t_\tVERB\tVBD\t_\t1\tacl\t_\t_"]
    columns = columns_of(iparse("measure", "--input", "conllu", stdin="\n".join(rows)))
    assert (columns["dep_relation"], columns["dep_length"]) == (["root", "acl"], ["0", "1"])


def test_prefix_columns_ignore_later_words(toy_model):
    sentences = ["the otter sees a crab .", "the otter sees a crab with a shell near the river ."]
    rows = list(iparse_cli.measure(sentences, iparse_cli.load(toy_model)))
    for short, long in zip(rows[:5], rows[6:], strict=False):
        assert all(short[name] == long[name] for name in ["prefix_tag", *PROVISIONAL])
        for name in ("prefix_surprisal", "prefix_entropy", "prefix_reanalysis"):
            assert short[name] == pytest.approx(long[name], abs=1e-3)


def test_the_running_index_crosses_sentences_and_skipped_ones(iparse, toy_model):
    prose = f"It swam. It\ndidn't sink.\n\n{'a ' * 2001}\n\nThe end."
    result = iparse("measure", "--input", "text", "--rows", "words", "--skip-errors", "--model", toy_model, stdin=prose)
    columns = columns_of(result)
    assert [prose.split()[int(index) - 1] for index in columns["running_index"]] == columns["word"]
    assert "".join(columns["sentence"]) == "1122244" and columns["running_index"][-1] == "2008"
    assert "1 skipped" in result.stderr


def test_conllu_keeps_its_spacing(iparse, toy_model):
    parsed = iparse("parse", "--model", toy_model, "--format", "conllu", stdin="Ann's otter can't, (yet).").stdout
    columns = columns_of(iparse("measure", "--input", "conllu", "--rows", "words", stdin=parsed))
    assert columns["word"] == ["Ann's", "otter", "can't,", "(yet)."] and columns["start"] == ["0", "6", "12", "19"]


def test_awkward_words_are_neither_quotes_nor_missing(iparse, toy_model):
    columns = columns_of(iparse("measure", "--input", "tokens", "--model", toy_model, stdin='None " # NA a"b NAP'))
    assert columns["token"] == ["None ", '"', "#", "NA ", 'a"b', "NAP"]


def test_a_model_gives_the_columns_that_it_can(iparse, toy, toy_model, monkeypatch):
    def prefix_names(model):
        result = iparse("measure", toy / "dev.mrg", "--model", model)
        columns = columns_of(result)
        assert "tree_yngve" in columns
        return [name for name in columns if name.startswith("prefix_")], result.stderr

    assert prefix_names(toy_model) == ([*FROM_TAGS, *PROVISIONAL, "prefix_reanalysis"], "")
    assert prefix_names("en-transition") == ([], "this model is not incremental, so there are no prefix_ columns\n")
    headless = iparse_cli.load(toy_model)
    headless.provides -= {"prefixes"}
    monkeypatch.setattr(iparse_cli, "load", lambda **_: headless)
    names, message = prefix_names(toy_model)
    assert names == FROM_TAGS and "not trained on prefixes" in message


def test_slow_columns_can_be_left_out(iparse, toy_model):
    full, quick = (
        columns_of(iparse("measure", "--model", toy_model, *options, stdin="the otter sees a crab"))
        for options in ([], ["--without", "dep", "--without", "reanalysis"])
    )
    assert quick == {name: full[name] for name in full if not name.startswith(("dep_", "prefix_reanalysis"))}


def test_it_is_lazy_and_needs_trees_or_a_parser(iparse, toy_model):
    gold = parse_brackets("(NP (NN rain))")
    endless = (Sentence(["rain"], tree=gold) for _ in count())
    assert [row["running_index"] for row in islice(iparse_cli.measure(endless), 3)] == [1, 2, 3]
    with pytest.raises(iparse_cli.DataError, match="no tree to measure"):
        list(iparse_cli.measure(["Rain fell."]))
    assert iparse("measure", "--model", toy_model, stdin="\n").stdout.startswith("file\tline\t")
