import os
import re
import shutil
import subprocess
import tracemalloc
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from pictured import AWKWARD_WORDS, awkward_sentences, first_word, with_prefixes
from strategies import conllu_sentence

import iparse_cli
from iparse_cli import Phrase, Tree
from iparse_cli.render.svg import svg_document


@pytest.fixture
def written(tmp_path):
    def write(sentences, picture_format):
        iparse_cli.write(sentences, tmp_path / "picture", picture_format)
        return (tmp_path / "picture").read_text("utf-8")

    return write


def of_class(element, name):
    return element.findall(f".//*[@class='{name}']")


def texts(element, name):
    return [found.text for found in of_class(element, name)]


def figures_in(page):
    return [ElementTree.fromstring(f.replace(" hidden>", ">")) for f in re.findall("<figure>.*?</figure>", page, re.S)]


def test_several_sentences_make_one_svg_whose_words_are_text(written):
    control = conllu_sentence(["a\x0b\uffff"], [0], ["root"])
    image = ElementTree.fromstring(written([*awkward_sentences(), iparse_cli.Sentence([]), control], "svg"))
    assert texts(image, "word") == [*AWKWARD_WORDS, *AWKWARD_WORDS, "a<U+000B><U+FFFF>"]
    assert texts(image, "label") == AWKWARD_WORDS
    assert all(0 < int(word.get("x")) < int(image.get("width")) for word in of_class(image, "word"))


def test_a_sentence_with_both_trees_shows_both(written):
    image = ElementTree.fromstring(
        written(iparse_cli.convert([replace(with_prefixes(), prefixes=None)], "conllu"), "svg")
    )
    assert texts(image, "label") == ["S", "NP", "VP", "NP"]
    assert texts(image, "relation") == ["nsubj", "obj", "root"]
    assert texts(image, "tag") == ["17", "203", "5"] * 2


def test_open_phrases_are_dashed(written):
    image = ElementTree.fromstring(written([first_word()], "svg"))
    assert texts(image, "open") == ["S", "…"] and of_class(image, "open-edges")[0].get("stroke-dasharray")
    assert r"[{S} [{NP} [{NNS} [{Otters\\\scriptsize 17}, tier=word]]] [\dots, edge=dashed]]" in written(
        [first_word()], "latex"
    )


def test_the_page_keeps_words_as_text_and_links_to_nothing(written):
    page = written(awkward_sentences(), "html")
    assert [figure.findtext("figcaption").split() for figure in figures_in(page)] == [AWKWARD_WORDS] * 2
    assert re.findall(r'(?:src|href)="(.*?)"', page) == ["data:,"]
    assert "<input" not in page


def test_the_slider_has_a_stop_for_each_prefix_over_one_row_of_words(written):
    (figure,) = figures_in(written([with_prefixes()], "html"))
    steps = of_class(figure, "step")
    assert figure.find(".//input").get("max") == "4"
    assert [step.get("data-words") for step in steps] == ["1", "2", "3", "3"]
    assert [step.get("display") for step in steps] == ["none", "none", "none", None]
    assert texts(steps[1], "pos") == ["NNS", "NN"]
    assert {of_class(step, "pos")[0].get("x") for step in steps} == {of_class(figure, "word")[0].get("x")}
    assert texts(figure, "word") == ["Otters", "eat", "clams"]


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_the_slider_moves_in_a_browser(written, tmp_path):
    move = (
        '<script>const i = document.querySelector("input"); i.value = 2; i.dispatchEvent(new Event("input"))</script>'
    )
    page = tmp_path / "page.html"
    page.write_text(written([with_prefixes()], "html") + move, "utf-8")
    flags = ["--headless", "--disable-gpu", "--disable-background-networking", "--disable-component-update"]
    flags += ["--no-sandbox"] if os.geteuid() == 0 else []
    command = ["chromium", *flags, f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom", page.as_uri()]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=120).stdout
    assert "<output>After word 2 of 3</output>" in dom
    assert re.findall(r'data-words="(\d)" display="inline"', dom) == ["2"]
    assert dom.count('class="leaf unread"') == 1


def test_latex_spells_special_characters(written):
    document = written([conllu_sentence(["50%", r"\&", "---", "e\u0301"], [0, 1, 1, 1], ["root", *"abc"])], "latex")
    assert all(word in document for word in (r"{50\%}", r"{\textbackslash{}\symbol{38}}", "{-{}-{}-}", "{é}"))


def has_tex():
    packages = ["kpsewhich", "standalone.cls", "forest.sty", "tikz-dependency.sty", "lmodern.sty"]
    return shutil.which("pdflatex") and subprocess.run(packages, capture_output=True).returncode == 0


@pytest.mark.skipif(not has_tex(), reason="needs pdflatex with forest and tikz-dependency")
def test_latex_compiles(tmp_path):
    iparse_cli.write([*awkward_sentences(), first_word(), with_prefixes()], tmp_path / "trees.tex", "latex")
    command = ["pdflatex", "-interaction=nonstopmode", "trees.tex"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=300)
    assert result.returncode == 0 and b"(4 pages" in result.stdout


def placed(image):
    """Each tree's words, with where the tree begins."""
    trees = [tree for row in image.findall("{*}g") for tree in row.findall("{*}g[@transform]")]
    return [(int(re.findall(r"\d+", tree.get("transform"))[0]), texts(tree, "word")) for tree in trees]


def test_prefixes_stand_side_by_side(written):
    lefts, words = zip(*placed(ElementTree.fromstring(written([with_prefixes()], "svg"))), strict=True)
    assert list(map(len, words)) == [1, 2, 3, 3] and list(lefts) == sorted(set(lefts))
    (forest,) = re.findall(r"\\begin\{forest\}(.*?)\\end\{forest\}", written([with_prefixes()], "latex"), re.S)
    assert "phantom" in forest and forest.count("Otters") == 4 and forest.count("[") == forest.count("]")


def test_a_gold_tree_is_cut_into_prefixes_that_wrap(written):
    tree = Tree(["otters"] * 20, ["NNS"] * 20, [Phrase("NP", 0, 20)])
    sentences = list(iparse_cli.with_cut_prefixes([iparse_cli.Sentence(tree.words, tree=tree)]))
    image = ElementTree.fromstring(written(sentences, "svg"))
    assert [len(words) for _, words in placed(image)] == list(range(1, 21))
    assert int(image.get("width")) < 1900 and texts(image, "open").count("NP") == 19


def test_tags_and_parts_of_speech_can_be_left_off(written):
    both = list(iparse_cli.convert([with_prefixes()], "conllu"))
    image = ElementTree.fromstring(written(iparse_cli.without_tags(both), "svg"))
    assert texts(image, "pos") and not texts(image, "tag")
    image = ElementTree.fromstring(written(iparse_cli.without_pos(both), "svg"))
    assert texts(image, "tag") and not texts(image, "pos")
    bare = list(iparse_cli.without_pos(iparse_cli.without_tags([with_prefixes()])))
    assert "[{NP} [{Otters}, tier=word]]" in written(bare, "latex")
    assert written(bare, "tree").split()[-4:] == ["│", "Otters", "eat", "clams"]


def test_svg_is_not_held_in_memory():
    sentence = awkward_sentences()[0]
    tracemalloc.start()
    size = sum(map(len, svg_document([sentence] * 100)))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < size / 2


def test_a_tree_too_large_to_hold_is_refused(written):
    words = ["otter"] * 20_001
    with pytest.raises(iparse_cli.DataError, match="too many to draw"):
        written([iparse_cli.Sentence(words, tree=Tree(words, words, []))], "svg")
