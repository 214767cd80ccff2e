import csv
import doctest
import io
import json
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import iparse_cli

TREES = """(S (NP (NNS Otters)) (VP (VBP swim)) (. .))
(S (NP-1 (DT The) (NN <b>)) (VP (VBD was) (VP (VBN seen) (NP (-NONE- *-1)) (PP (IN by) (NP (NN =A1+1))))))
"""


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.mrg").write_text(TREES)
    (tmp_path / "b.mrg").write_text("(S (VP (VB Swim)))")
    return tmp_path


def table(text):
    return list(csv.DictReader(io.StringIO(text), delimiter="\t"))


def test_concordance(iparse, files):
    assert iparse("search", "@NP !< NN", "a.mrg").stdout.splitlines() == [
        "a.mrg:1: [[Otters]] swim .",
        "a.mrg:2: The <b> was seen [[]]by =A1+1",
    ]
    assert iparse("search", "NN", stdin="(NP (NN a\x1b[2Jb))").stdout == "<stdin>:1: [[a<U+001B>[2Jb]]\n"


def test_bare_words(iparse):
    tree = "(S (NP the dog) (VP (VBD saw) it))"
    assert iparse("search", "NP <- dog | VP < it < VBD", stdin=tree).stdout.splitlines() == [
        "<stdin>:1: [[the dog]] saw it",
        "<stdin>:1: the dog [[saw it]]",
    ]
    assert iparse("search", "__", "--count", stdin=tree).stdout == "8\n"


def test_a_tree_of_traces_alone(iparse):
    assert iparse("search", "{}", "--count", stdin="(S (-NONE- *))").stdout == "0\n"
    assert '"start": 0, "end": 0' in iparse("search", "-NONE-", "--format", "json", stdin="(S (-NONE- *))").stdout


def test_counts(iparse, files):
    assert iparse("search", "NP", "--count", "a.mrg").stdout == "3\n"
    assert iparse("search", "-NONE- < /-1/", "--count", stdin=TREES).stdout == "1\n"
    assert iparse("search", "NP", "--count", "a.mrg", "b.mrg").stdout == "a.mrg\t3\nb.mrg\t0\n"
    assert iparse("search", "NP", "--count", ".", "--format", "tsv").stdout == "file\tcount\na.mrg\t3\nb.mrg\t0\n"
    assert "--count" in iparse("search", "NP", "--count", "--format", "ptb", "a.mrg", status=2).stderr


def test_a_table_has_the_named_nodes_and_no_formula(iparse, files):
    iparse("search", "VP < /^VB[PN]/=text ?< (PP < NP=agent)", "a.mrg", "-o", "out.tsv")
    first, second = table((files / "out.tsv").read_text())
    assert (first["match"], first["text_"], first["agent"], first["text"]) == ("swim", "swim", "NA", "Otters swim .")
    assert (second["sentence"], second["agent"], second["agent_start"]) == ("2", "'=A1+1", "5")
    assert iparse("search", "X", "a.mrg", "--format", "tsv").stdout.startswith("file\tline\t")


def test_each_matching_tree_is_written_once(iparse, files):
    assert iparse("search", "NN", "a.mrg", "--format", "ptb").stdout == TREES.splitlines(True)[1]
    for pattern in ("NN", "{pos:NN}"):
        conllu = iparse("search", pattern, "a.mrg", "--format", "conllu").stdout
        assert re.findall("sent_id = (.*)", conllu) == ["2"]
    drawing = iparse("search", "{} >nsubj {}", "a.mrg", "--format", "tree").stdout
    assert "nsubj" in drawing and "VP" not in drawing


def test_a_treebank_of_the_other_kind_is_converted(iparse, files):
    assert iparse("search", "{} <nsubj {}", "a.mrg").stdout == "a.mrg:1: [[Otters]] swim .\n"
    conllu = iparse("convert", "a.mrg", "--to", "conllu").stdout
    assert iparse("search", "PP", stdin=conllu).stdout.endswith("seen [[by =A1+1]]\n")


def test_the_page_highlights_the_match(iparse, files):
    page = iparse("search", "PP|NP-1|-NONE-", "a.mrg", "--format", "html").stdout
    (figure,) = map(ElementTree.fromstring, re.findall("<figure>.*?</figure>", page, re.S))
    assert [mark.text for mark in figure.iter("mark")] == ["The <b>", "by =A1+1"]
    words = {word.text: int(word.get("x")) for word in figure.findall(".//*[@class='word']")}
    boxes = [(int(box.get("x")), int(box.get("width"))) for box in figure.findall(".//*[@class='match']")]
    covered = [[word for word, x in words.items() if left < x < left + width] for left, width in boxes]
    assert covered == [["The", "<b>"], ["*-1"], ["by", "=A1+1"]]


def test_documents_are_parsed_and_keep_their_fields(iparse, files):
    records = [
        {"id": "a", "text": "It rained.\nShe  saw the otter."},
        {"id": "b", "text": "He ate a clam.", "year": 1999, "match": "x"},
    ]
    (files / "essays.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    search = "search", "{} >obj {}=object", "essays.jsonl", "--model", "en-transition", "--format"
    rows = table(iparse(*search, "tsv").stdout)
    assert [(row["document"], row["object"], row["year"], row["match_"]) for row in rows] == [
        ("a", "otter", "NA", "NA"),
        ("b", "clam", "1999", "x"),
    ]
    for record, line in zip(records, iparse(*search, "json").stdout.splitlines(), strict=True):
        node = json.loads(line)["named"]["object"]
        assert record["text"][node["doc_start"] : node["doc_end"]] == node["text"]
    again = iparse("search", "{} <obj {}", "--format", "tsv", stdin=iparse(*search, "conllu").stdout).stdout
    assert [(row["document"], row["sent_id"]) for row in table(again)] == [("a", "a-2"), ("b", "b-3")]


def test_text_and_trees_may_be_mixed_in_python():
    inputs = ["She saw the otter.", "", *iparse_cli.read(text=TREES, format="ptb"), ["He", "ate", "clams"]]
    matches = iparse_cli.search("S < (NP=subject !< DT)", inputs, iparse_cli.load("en-transition"))
    assert [match.named["subject"].text for match in matches] == ["She", "Otters", "He"]


def test_a_question_that_the_trees_cannot_answer_is_refused(iparse, files):
    result = iparse("search", "{lemma:swim}", "--count", stdin="1\tswim\t_\tVERB\t_\t_\t0\troot\t_\t_\n", status=1)
    assert "<stdin>: the pattern asks about lemma" in result.stderr and not result.stdout


def test_a_bad_pattern_or_tree(iparse, files):
    assert iparse("search", "NP < (VP", "a.mrg", status=2).stderr.endswith("\n  NP < (VP\n       ^\n")
    broken = "(S (NP (NN a)))\n(S (NP (NN b))\n(S (NP (NN c)))\n"
    assert "<stdin>:2:" in iparse("search", "NP", stdin=broken, status=1).stderr
    assert iparse("search", "NP", "--count", "--skip-errors", stdin=broken).stdout == "2\n"


def test_named_patterns(iparse, files):
    assert iparse("search", ":passive", "a.mrg").stdout == "a.mrg:2: The <b> was [[seen]] by =A1+1\n"
    assert ":passive" in iparse("search", "passive", "a.mrg").stderr
    assert ":double-object" in iparse("search", "--list").stdout


def test_the_function_is_not_hidden_by_its_package():
    code = "import iparse_cli.search.pattern, iparse_cli; assert iparse_cli.search and callable(iparse_cli.search)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_manual_s_python_example():
    result = doctest.testfile(
        str(Path(__file__).parents[2] / "docs/search.md"), module_relative=False, encoding="utf-8"
    )
    assert result.attempted and not result.failed
