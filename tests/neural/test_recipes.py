"""Each chart recipe and switch, at a size that trains in a second."""

import re

import pytest
from toy import VOCABULARY, save_tiny_encoder, saved, scores, settings, toy_treebank

import iparse_cli
from iparse_cli.neural.config import ChartRecipe
from iparse_cli.neural.training.schedule import Progress, Schedule
from iparse_cli.storage.recipes import read_recipe, typed

CHART = ["--recipe", "chart", *settings(bottleneck__tags=0, encoder__dropout=0.05, readout__dropout=0.0)]
BRIEFLY = settings(training__epochs=1, training__checks_per_epoch=1)
QUICKLY = settings(training__epochs=3, training__checks_per_epoch=1, training__pos_weight=5)


@pytest.mark.parametrize(
    "choice",
    [
        settings(encoder__inputs='["char-lstm"]'),
        settings(encoder__inputs='["char-concat"]', readout__attention="unfactored"),
        settings(encoder__inputs='["word"]', readout__window=2, readout__window_kind="relaxed"),
    ],
    ids=["char-lstm", "char-concat unfactored", "word windowed"],
)
def test_the_chart_recipe_learns(iparse, train_chart, toy, tmp_path, choice):
    train_chart(tmp_path, *CHART, *QUICKLY, *choice)
    assert scores(iparse, toy / "dev.mrg", tmp_path)["f1"] > 80
    assert "☃" in iparse("parse", "--model", tmp_path, stdin="☃ " + "x" * 300).stdout


@pytest.mark.parametrize(("inputs", "reads_them"), [('["word", "pos"]', True), ('["word"]', False)])
def test_given_parts_of_speech_reach_only_a_model_that_takes_them(iparse, train_chart, tmp_path, inputs, reads_them):
    gold = tmp_path / "gold.mrg"
    gold.write_text("(TOP (NP (NN a) (NN a)))\n(TOP (VP (VB a) (VB a)))\n" * 200)
    train_chart(tmp_path / "m", *CHART, *QUICKLY, *settings(encoder__inputs=inputs), data=gold, dev=gold)

    def labels(text, *options):
        parsed = iparse("parse", "--model", tmp_path / "m", "--format", "ptb", *options, stdin=text).stdout
        return set(re.findall("[NV]P", parsed))

    unparsed = "".join(
        f"1\ta\t_\t_\t{pos}\t_\t_\t_\t_\t_\n2\ta\t_\t_\t{pos}\t_\t_\t_\t_\t_\n\n" for pos in ("NN", "VB")
    )
    assert len(labels(unparsed, "--input", "conllu")) == 1 + reads_them
    assert len(labels(gold.read_text(), "--input", "ptb", "--keep-tags")) == 1 + reads_them
    assert len(labels(unparsed, "--input", "conllu", "--retag")) == 1
    assert len(labels(gold.read_text(), "--input", "ptb")) == 1


def test_incremental_tags_may_not_read_parts_of_speech(train_chart, tmp_path):
    choice = settings(encoder__runner="lexical", encoder__inputs='["word", "pos"]')
    assert "take pos out" in train_chart(tmp_path, *choice, status=2).stderr


@pytest.mark.parametrize("kind", ["bert", "t5"])
def test_any_hub_encoder_parses_past_its_window(iparse, train_chart, toy, tmp_path, kind):
    encoder = save_tiny_encoder(tmp_path / kind, kind)
    choice = settings(encoder__pretrained=encoder, encoder__window=64, encoder__dropout=0.0, bottleneck__tags=0)
    train_chart(tmp_path / "m", "--recipe", "chart-pretrained", *QUICKLY, *choice)
    assert scores(iparse, toy / "dev.mrg", tmp_path / "m")["f1"] > 80
    config = saved(tmp_path / "m")["architecture"]["encoder"]
    assert config["dropout_rate" if kind == "t5" else "hidden_dropout_prob"] == 0
    words = [*VOCABULARY, "unheard"] * 12
    (parsed,) = iparse_cli.load(tmp_path / "m").parse([words])
    assert parsed.tree.words == words and len(parsed.tree.pos) == len(words)


def test_the_lexicon_gives_a_word_one_tag(train_chart, tmp_path):
    train_chart(tmp_path, "--recipe", "lexicon", *BRIEFLY, *settings(training__encoder_rate=0))
    words = [*VOCABULARY, "unheard", "Otters"]
    tagged = iparse_cli.load(tmp_path).tag([words, words[::-1], words * 9, *([word] for word in words)])
    pairs = {pair for sentence in tagged for pair in zip(sentence.words, sentence.tags, strict=True)}
    assert len(pairs) == len(words) and len({tag for _, tag in pairs}) > 8


@pytest.mark.parametrize("choice", ["encoder.causal=false", "bottleneck.tags=0"])
def test_a_model_without_incremental_tags_only_parses(iparse, train_chart, toy, tmp_path, choice):
    train_chart(tmp_path, "--set", choice, *settings(training__epochs=3))
    assert scores(iparse, toy / "dev.mrg", tmp_path)["f1"] > 80
    assert "not an incremental model" in iparse("tag", "--model", tmp_path, stdin="a crab", status=1).stderr


def test_minutes_end_a_run_that_still_gets_its_tags(iparse, train_chart, tmp_path):
    log = train_chart(tmp_path, *settings(training__minutes=1e-6, training__epochs=50)).stderr
    assert "codebook of 16 tags" in log and "epoch 2 " not in log
    assert re.search(r"crab/\d+", iparse("tag", "--model", tmp_path, stdin="a crab").stdout)


def test_dev_is_scored_at_the_end_of_each_epoch():
    recipe, progress, checked = typed(read_recipe("incremental"), ChartRecipe), Progress(has_codebook=True), []
    schedule = Schedule(recipe, [26, 27, 26, 27, 28], progress, quantised_already=True)
    while not schedule.is_finished:
        progress.step += 1
        if schedule.is_check:
            schedule.record(0.0)
            checked.append((schedule.epoch, progress.step))
    assert checked == [(1, 26), (2, 53), (3, 79), (4, 106), (5, 134)]


def test_the_encoder_can_be_slimmed(iparse, train_chart, tmp_path):
    train_chart(tmp_path, *BRIEFLY, *settings(encoder__layers=1, encoder__feed_forward=8))
    config = saved(tmp_path)["architecture"]["encoder"]
    assert (config["num_hidden_layers"], config["intermediate_size"]) == (1, 8)
    assert "crab" in iparse("parse", "--model", tmp_path, stdin="a crab").stdout


@pytest.mark.parametrize(
    ("choice", "label"),
    [
        (settings(data__weights="[2, 0.2]"), "VP"),
        (settings(data__weights="[0.2, 2]"), "PRED"),
        (settings(data__weights="[1, 1.5]", data__first_sets_style="true", training__epochs=4), "VP"),
    ],
)
def test_weights_and_style_settle_a_conflict_between_treebanks(iparse, train_chart, toy, tmp_path, choice, label):
    other = tmp_path / "other.mrg"
    other.write_text(toy_treebank(300, "other").replace("(VP", "(PRED"))
    train_chart(tmp_path / "m", other, *BRIEFLY, *settings(bottleneck__tags=0), *choice)
    parsed = iparse("parse", toy / "dev.mrg", "--model", tmp_path / "m").stdout
    assert set(re.findall("VP|PRED", parsed)) == {label}


def test_each_treebank_needs_its_weight(train_chart, tmp_path):
    assert "2 numbers for 1 treebanks" in train_chart(tmp_path, *settings(data__weights="[1, 2]"), status=2).stderr
