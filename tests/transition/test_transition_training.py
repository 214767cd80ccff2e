import re

import pytest
from toy import NOUNS, saved, scores, settings

from iparse_cli.storage.model_folder import open_model
from iparse_cli.transition.files import load_model
from iparse_cli.transition.network import type_rows
from iparse_cli.transition.numbering import numbered
from iparse_cli.transition.tokens import COLUMNS, encode_sentences
from iparse_cli.transition.training import neural_parser

SMALL = settings(tagger__bits=14, tagger__epochs=3, tagger__folds=2)
NEURAL = settings(network__hidden=32, network__epochs=3, network__batch_steps=64, network__rate=0.01)
RECIPES = {
    "malt": settings(linear__bits=16, linear__epochs=3),
    "malt-classic": settings(linear__bits=16, linear__epochs=3),
    "chen-manning": NEURAL,
    "chen-manning-classic": NEURAL,
    "syntaxnet": [*NEURAL, *settings(beam__epochs=2)],
}


@pytest.fixture
def train(iparse, toy):
    def run(out, recipe, *options, data=toy / "train.conllu", dev=toy / "dev.conllu", status=0):
        choices = ["--recipe", recipe, *SMALL, *RECIPES[recipe], *options]
        return iparse("train", data, "--dev", dev, "--out", out, *choices, status=status)

    return run


@pytest.mark.parametrize("recipe", RECIPES)
def test_each_recipe_learns(iparse, train, toy, tmp_path, recipe):
    assert "300 trees, 300 used" in train(tmp_path, recipe).stderr
    result = scores(iparse, toy / "dev.conllu", tmp_path)
    assert result["las"] > 92 and result["upos"] == result["xpos"] == 100
    if not recipe.startswith("malt"):
        assert scores(iparse, toy / "dev.conllu", tmp_path, "--beam", 4)["las"] > 92


@pytest.mark.parametrize(
    ("choices", "remedy"),
    [
        (settings(system="arc-eager", oracle="dynamic", non_projective="lift"), "lifting"),
        (settings(system="arc-standard", oracle="static", non_projective="lift"), "lifting"),
        (settings(system="arc-standard", oracle="static", non_projective="swap"), "swap"),
    ],
)
def test_crossing_arcs_are_learnt(iparse, train, cases, tmp_path, choices, remedy):
    path = cases / "non-projective.conllu"
    more = settings(network__epochs=80, network__dropout=0, tagger__jackknifed_share=0)
    log = train(tmp_path, "chen-manning", *choices, *more, data=path, dev=path).stderr
    assert "1 of 2 sentences non-projective" in log and remedy in log
    assert scores(iparse, path, tmp_path, "--keep-tags")["las"] == 100


def test_pretrained_vectors_reach_words_that_the_treebank_lacks(train, tmp_path):
    vectors = [f"{word} 1 0" for word in [*NOUNS, "zzz"]] + [f"{word} 0 1" for word in ("old", "qqq")]
    (tmp_path / "vectors.txt").write_text("\n".join(["9 2", *vectors]))
    train(tmp_path / "m", "chen-manning", *settings(vectors=tmp_path / "vectors.txt"))
    (tmp_path / "vectors.txt").unlink()
    model, recipe = load_model(open_model(str(tmp_path / "m")))
    tokens = encode_sentences([["otter", "Zzz", "qqq", "unknown"]], model.vectors).with_tags(numbered([("X", "X")] * 4))
    rows = type_rows(recipe.network, model.searcher.keys, model.vectors, tokens)
    assert rows.vectors[2:].tolist() == [[1, 0], [1, 0], [0, 1], [0, 0]]
    otter, zzz, qqq, _ = tokens.values[2:, COLUMNS.index("class")]
    assert otter == zzz != qqq


@pytest.mark.parametrize("killed_in", [2, 4, 5])
def test_a_resumed_run_ends_as_an_unbroken_one(train, tmp_path, monkeypatch, killed_in):
    train(tmp_path / "whole", "syntaxnet")
    descend, epochs = neural_parser.NeuralTrainer._descend, []

    def descend_until_killed(*arguments):
        epochs.append(None)
        if len(epochs) == killed_in:
            raise KeyboardInterrupt
        return descend(*arguments)

    monkeypatch.setattr(neural_parser.NeuralTrainer, "_descend", descend_until_killed)
    train(tmp_path / "broken", "syntaxnet", status=1)
    assert f"from epoch {killed_in}" in train(tmp_path / "broken", "syntaxnet", "--resume").stderr
    assert (tmp_path / "whole/parser.safetensors").read_bytes() == (tmp_path / "broken/parser.safetensors").read_bytes()


def test_a_sentence_that_is_no_tree_is_logged(train, cases, tmp_path):
    cycle = "1\ta\t_\tX\t_\t_\t2\tdep\t_\t_\n2\tb\t_\tX\t_\t_\t1\tdep\t_\t_\n\n"
    (tmp_path / "in.conllu").write_text(cycle + (cases / "non-projective.conllu").read_text())
    assert "in.conllu:1: the heads form a cycle" in train(tmp_path / "m", "malt", data=tmp_path / "in.conllu").stderr


@pytest.mark.parametrize("template", ["s0.colour", "x1.word", "s0.up.word"])
def test_a_bad_template_is_named(train, tmp_path, template):
    assert template in train(tmp_path, "malt", *settings(linear__move_features=f'["{template}"]'), status=2).stderr


def test_a_batch_with_nothing_to_choose_is_passed_over(train, cases, tmp_path):
    (tmp_path / "in.conllu").write_text(
        "1\tHi\t_\tX\t_\t_\t0\troot\t_\t_\n\n" + (cases / "non-projective.conllu").read_text()
    )
    log = train(tmp_path / "m", "syntaxnet", *settings(beam__batch_sentences=1), data=tmp_path / "in.conllu").stderr
    assert "global epoch 2/2" in log


@pytest.fixture
def fine_tune(iparse, toy, tmp_path):
    """On a few sentences with a new word, a new tag and a new relation."""
    for name in ("train", "dev"):
        text = "\n\n".join((toy / f"{name}.conllu").read_text().split("\n\n")[:40]) + "\n\n"
        (tmp_path / f"{name}.conllu").write_text(re.sub(r"\told\t(.*)\tJJ\t(.*)amod", r"\tΩld\t\1\tAGE\t\2age", text))

    def run(start, *options, status=0):
        files = [tmp_path / "train.conllu", "--dev", tmp_path / "dev.conllu", "--out", tmp_path / "tuned"]
        return iparse("train", *files, "--init", start, *options, status=status)

    return run


@pytest.mark.parametrize("recipe", ["malt", "chen-manning-classic", "en-transition"])
def test_fine_tuning_adds_tags_and_relations(iparse, train, fine_tune, tmp_path, recipe):
    start = recipe if recipe == "en-transition" else tmp_path / "start"
    if recipe in RECIPES:
        train(start, recipe)
    quick = settings(tagger__folds=2, beam__epochs=1, network__epochs=5) if recipe == "en-transition" else []
    assert "1 new labels and 1 new tags" in fine_tune(start, *quick).stderr
    result = scores(iparse, tmp_path / "dev.conllu", tmp_path / "tuned")
    assert result["las"] > 98 and result["xpos"] == 100
    old, new = open_model(str(start)).config, saved(tmp_path / "tuned")
    assert new["inventory"]["labels"] == [*old["inventory"]["labels"], "age"]
    assert new["recipe"]["vectors"] == old["recipe"]["vectors"]


def test_fine_tuning_starts_from_the_very_same_model(iparse, fine_tune, tmp_path):
    still = settings(network__rate=1e-12, network__epochs=1, beam__rate=1e-12, beam__epochs=1, tagger__folds=2)
    fine_tune("en-transition", *still, *settings(tagger__epochs=1))
    text = "Because prices rose sharply, the committee has decided to sell two of its buildings in London.\n"
    before, after = (
        iparse("parse", "--format", "conllu", "--model", model, stdin=text).stdout
        for model in ("en-transition", tmp_path / "tuned")
    )
    assert before == after


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (settings(network__hidden=8), "network.hidden = 192"),
        (settings(vectors="other.txt"), 'vectors = "vectors.txt"'),
        (settings(tagger__bits=14), "tagger.bits = 22"),
        (["--recipe", "malt"], "no [linear] table"),
    ],
)
def test_fine_tuning_refuses_what_the_weights_fix(fine_tune, tmp_path, options, named):
    assert named in fine_tune("en-transition", *options, status=2).stderr
    assert not (tmp_path / "tuned").exists()


def with_morphology(conllu):
    """Each word's lemma is its form in capitals, and a subject is nominative."""
    lemmatised = re.sub(r"(?m)^(\d+\t(\w+)\t)_", lambda row: row[1] + row[2].upper(), conllu)
    return re.sub(r"_(\t\d+\tnsubj)", r"Case=Nom\1", lemmatised)


def test_a_model_learns_a_whole_pipeline_and_keeps_it_when_fine_tuned(iparse, train, fine_tune, toy, tmp_path):
    data, dev = tmp_path / "rich.conllu", tmp_path / "rich-dev.conllu"
    data.write_text(with_morphology((toy / "train.conllu").read_text()))
    dev.write_text(with_morphology((toy / "dev.conllu").read_text()))
    assert "one-subject" in train(tmp_path / "start", "malt", data=data).stderr
    fine_tune(tmp_path / "start")
    for model in (tmp_path / "start", tmp_path / "tuned"):
        result = scores(iparse, dev, model)
        assert result["lemmas"] == result["ufeats"] == 100
    assert len({(tmp_path / name / "segmenter.safetensors").read_bytes() for name in ("start", "tuned")}) == 1


@pytest.mark.parametrize("recipe", ["malt", "chen-manning"])
def test_the_heavier_treebank_wins(iparse, train, toy, tmp_path, recipe):
    other = tmp_path / "other.conllu"
    other.write_text((toy / "train.conllu").read_text().replace("\tobj\t", "\tiobj\t"))
    for weights, wins in (("[0.05, 1]", True), ("[1, 0.05]", False)):
        options = settings(data__weights=weights, data__model_labelled=1)
        train(tmp_path / "m", recipe, other, "--overwrite", *options)
        parsed = iparse("parse", toy / "dev.conllu", "--model", tmp_path / "m").stdout
        assert (parsed.count("\tiobj\t") > parsed.count("\tobj\t")) == wins


def test_model_labelled_trees_bring_no_tags_or_lemmas(train, toy, tmp_path):
    other = tmp_path / "other.conllu"
    other.write_text(with_morphology((toy / "train.conllu").read_text()).replace("\tJJ\t", "\tODD\t"))
    log = train(tmp_path / "m", "malt", other, *settings(data__model_labelled=1)).stderr
    assert re.search(r"[1-9]\d* trees left out", log)
    assert "ODD" not in str(saved(tmp_path / "m")) and not list((tmp_path / "m").glob("morphology*"))


@pytest.mark.parametrize("setting", [settings(data__weights="[1, 2]"), settings(data__model_labelled=1)])
def test_data_settings_must_fit_the_files(train, tmp_path, setting):
    assert setting[1].partition("=")[0] in train(tmp_path / "m", "malt", *setting, status=2).stderr
