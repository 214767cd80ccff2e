import re

import pytest

from iparse_cli.commands import options
from iparse_cli.render.writing import PICTURE_FORMATS

ROW = "{}\t{}\t_\t_\t_\t_\t{}\tdep\t_\t_\n"


def test_the_options_offer_every_picture():
    assert list(PICTURE_FORMATS) == options.PICTURE_FORMATS


@pytest.mark.parametrize("picture_format", PICTURE_FORMATS)
def test_gold_trees_are_drawn_as_they_are(iparse, cases, picture_format):
    files = [cases / "root-label-and-traces.gold.mrg", cases / "non-projective.conllu"]
    picture = iparse("show", *files, "--format", picture_format).stdout
    assert all(text in picture for text in ("NP-SBJ-1", "-NONE-", "*-1", "nmod", "Oslo"))


@pytest.mark.parametrize("picture_format", ["tree", "svg", "html"])
def test_any_depth_is_drawn(iparse, cases, picture_format):
    assert iparse("show", cases / "deep-nesting.mrg", "--format", picture_format).stdout.count("SBAR") == 400


def test_a_tree_that_tex_cannot_set_is_refused(iparse, cases):
    result = iparse("show", cases / "deep-nesting.mrg", "--format", "latex", status=1)
    assert "deep-nesting.mrg:1: this tree is too large for TeX" in result.stderr


@pytest.mark.parametrize(("head", "cause"), [("_", "this sentence has no tree to draw"), (1, "word 1 is its own head")])
def test_what_cannot_be_drawn_is_an_error_or_is_skipped(iparse, head, cause):
    treebank = ROW.format(1, "bad", head) + "\n" + ROW.format(1, "good", 0)
    assert f":1: {cause}" in iparse("show", stdin=treebank, status=1).stderr
    assert iparse("show", "--skip-errors", stdin=treebank).stdout.split() == ["dep", "▼", "good"]


def test_a_cycle_is_drawn(iparse):
    assert iparse("show", stdin=ROW.format(1, "a", 2) + ROW.format(2, "b", 1)).stdout.count("▼") == 2


def test_parse_and_readout_draw_the_tags_under_the_words(iparse):
    tagged = iparse("tag", stdin="Rain fell.\n").stdout
    picture = iparse("parse", "--format", "tree", stdin="Rain fell.\n").stdout
    words, tags = (line.split() for line in picture.rstrip().splitlines()[-2:])
    assert [f"{word}/{tag}" for word, tag in zip(words, tags, strict=True)] == tagged.splitlines()[1].split()
    assert iparse("readout", "--format", "tree", stdin=tagged).stdout == picture


def test_options_choose_what_a_picture_shows(iparse, toy_model):
    def texts(*arguments, stdin):
        return re.findall(r">([^<>]+)</text>", iparse(*arguments, "--format", "svg", stdin=stdin).stdout)

    parse, text = ["parse", "--model", toy_model], "the otter sees"
    assert any(map(str.isdigit, texts(*parse, stdin=text)))
    bare = texts(*parse, "--prefixes", "--no-tags", "--no-pos", stdin=text)
    assert bare.count("the") >= 3 and "DT" not in bare and not any(map(str.isdigit, bare))
    tags = iparse("tag", "--model", toy_model, stdin=text).stdout
    assert texts("readout", "--prefixes", "--no-tags", "--no-pos", stdin=tags) == bare
    assert texts("show", "--prefixes", "--no-pos", stdin="(NP (DT the) (NN otter))").count("the") == 2
    assert "for pictures" in iparse(*parse, "--no-tags", stdin=text, status=2).stderr
