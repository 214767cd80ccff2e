"""``iparse train --init`` on chart models."""

import json
import shutil

import pytest
from toy import dialect, saved, scores, settings, toy_treebank

import iparse_cli

TEXT = ["the old otter sees a crab with a shell near the river .", "Prices rose sharply in May."]
# The defaults suit a full-sized model.
TINY = settings(training__batch_words=100, training__rate=0.005, training__encoder_rate=0.002, training__epochs=8)
BRIEFLY = settings(training__epochs=1)


@pytest.fixture
def fine_tune(iparse, tmp_path):
    for name, size in (("train", 100), ("dev", 30)):
        (tmp_path / f"{name}.mrg").write_text(dialect(toy_treebank(size, name)))

    def run(start, *options, out=tmp_path / "tuned", status=0):
        files = [tmp_path / "train.mrg", "--dev", tmp_path / "dev.mrg", "--out", out]
        return iparse("train", *files, "--init", start, *options, status=status)

    return run


def test_new_labels_are_learnt_and_old_ones_kept(iparse, fine_tune, toy_model, tmp_path):
    assert "1 new labels and 1 new parts of speech" in fine_tune(toy_model, *TINY).stderr
    assert scores(iparse, tmp_path / "dev.mrg", tmp_path / "tuned")["f1"] > 95
    parsed = iparse("parse", "--model", tmp_path / "tuned", stdin="a crab sees a otter with a shell near a river .")
    assert "(PP (IN with)" in parsed.stdout and "(PLACE (LOC near)" in parsed.stdout
    old, new = (saved(model)["architecture"] for model in (toy_model, tmp_path / "tuned"))
    assert (new["labels"], new["pos"]) == ([*old["labels"], ["PLACE"]], [*old["pos"], "LOC"])


def test_a_model_without_pretraining_gains_words_and_letters(iparse, train_chart, fine_tune, tmp_path):
    spelt = settings(encoder__runner="lexical", encoder__inputs='["char-lstm", "word"]', training__epochs=2)
    train_chart(tmp_path / "start", *spelt)
    fine_tune(tmp_path / "start", *BRIEFLY, *settings(training__encoder_rate=0))
    old, new = (saved(tmp_path / name)["architecture"]["encoder"] for name in ("start", "tuned"))
    assert (new["words"], new["characters"]) == ([*old["words"], "Ωld"], [*old["characters"], "Ω"])
    before, after = (next(iparse_cli.load(tmp_path / name).tag(["Ωld crab Ω"])).tags for name in ("start", "tuned"))
    assert before == after


def test_tags_can_be_added_and_their_number_changed(iparse, train_chart, fine_tune, tmp_path):
    train_chart(tmp_path / "0", *settings(bottleneck__tags=0, training__epochs=2))
    for before, after in ((0, 24), (24, 12)):
        fine_tune(tmp_path / str(before), *TINY, *settings(bottleneck__tags=after), out=tmp_path / str(after))
        assert iparse_cli.load(tmp_path / str(after)).tag_count == after
        assert scores(iparse, tmp_path / "dev.mrg", tmp_path / str(after))["f1"] > 85


@pytest.mark.parametrize("bundled", [False, True])
def test_a_frozen_encoder_keeps_its_tags_and_gains_prefixes(train_chart, fine_tune, tmp_path, bundled):
    start = "en-incremental" if bundled else tmp_path / "start"
    if not bundled:
        train_chart(start, *settings(data__prefixes=0, training__epochs=2))
    fine_tune(start, *BRIEFLY, *settings(training__encoder_rate=0, data__prefixes=1))
    old, new = iparse_cli.load(start), iparse_cli.load(tmp_path / "tuned")
    assert new.network.codebook.fingerprint() == old.network.codebook.fingerprint()
    assert [sentence.tags for sentence in new.tag(TEXT)] == [sentence.tags for sentence in old.tag(TEXT)]
    (sentence,) = new.with_prefixes(new.tag(["the otter sees a crab ."]))
    assert ("NP", 0, 2) in sentence.prefixes[3].phrases


def test_a_model_can_be_fine_tuned_in_place(fine_tune, toy_model, tmp_path):
    model = shutil.copytree(toy_model, tmp_path / "mine")
    assert "--overwrite" in fine_tune(model, out=model, status=2).stderr
    fine_tune(model, "--overwrite", *BRIEFLY, out=model)
    assert "LOC" in iparse_cli.load(model).network.architecture.pos
    assert sorted(path.name for path in model.iterdir()) == sorted(path.name for path in toy_model.iterdir())


def test_the_saved_recipe_and_card_say_what_was_done(fine_tune, toy_model, tiny_bert, tmp_path):
    changes = settings(encoder__dropout=0.25, encoder__piece_dropout=0.125, readout__layers=2)
    assert "new read-out" in fine_tune(toy_model, *BRIEFLY, *changes).stderr
    recipe, architecture = map(saved(tmp_path / "tuned").get, ("recipe", "architecture"))
    assert recipe["encoder"]["dropout"] == architecture["encoder"]["hidden_dropout_prob"] == 0.25
    assert recipe["encoder"]["piece_dropout"] == architecture["encoder"]["piece_dropout"] == 0.125
    assert recipe["readout"] == architecture["readout"] and recipe["readout"]["layers"] == 2
    card = (tmp_path / "tuned/README.md").read_text()
    assert f"Started from: {toy_model.name}," in card and f"encoder is {tiny_bert}" in card


@pytest.mark.parametrize(
    "setting",
    [
        *("encoder.pretrained=other", "encoder.runner=transformers", "encoder.causal=false", "encoder.layers=1"),
        *("encoder.window=128", "encoder.output_scale=0.5", "bottleneck.width=8", "bottleneck.distance=euclidean"),
    ],
)
def test_what_the_weights_fix_is_refused(fine_tune, toy_model, tmp_path, setting):
    assert setting.partition("=")[0] + " = " in fine_tune(toy_model, "--set", setting, status=2).stderr
    assert not (tmp_path / "tuned").exists()


def test_an_unsuitable_model_leaves_nothing_behind(fine_tune, toy_model, tmp_path):
    damaged = shutil.copytree(toy_model, tmp_path / "damaged", ignore=shutil.ignore_patterns("encoder.*"))
    assert "damaged or incomplete" in fine_tune(damaged, status=1).stderr
    assert "no such model" in fine_tune(tmp_path / "missing", status=1).stderr
    assert "trains a chart parser" in fine_tune("en-transition", "--recipe", "chart", status=1).stderr
    (damaged / "config.json").write_text(json.dumps(saved(damaged) | {"parser": "future"}))
    assert "newer iparse" in fine_tune(damaged, status=1).stderr
    assert not (tmp_path / "tuned").exists()
