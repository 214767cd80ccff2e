import json

import pytest
from strategies import read, validator_errors

from iparse_cli.data.dependencies import tree_fault

MODELS = ["en-incremental", "en-transition"]


@pytest.fixture(params=MODELS)
def parse(iparse, request):
    return lambda *arguments, **options: iparse("parse", "--model", request.param, *arguments, **options)


def test_a_plain_sentence(parse):
    assert parse(stdin="The otter cracked a shell.").stdout == (
        "(TOP (S (NP (DT The) (NN otter)) (VP (VBD cracked) (NP (DT a) (NN shell))) (. .)))\n"
    )


def test_brackets_inside_tokens(parse, cases):
    path = cases / "parens-inside-token.txt"
    tokens = [line.split() for line in path.read_text().splitlines()]
    assert [sentence.words for sentence in read(parse(path, "--input", "tokens").stdout)] == tokens
    conllu = parse(path, "--input", "tokens", "--format", "conllu").stdout
    assert [sentence.words for sentence in read(conllu, "conllu")] == tokens


@pytest.mark.parametrize("name", ["stray-whitespace.txt", "bom-crlf.txt"])
def test_untidy_lines_parse_like_clean_ones(parse, cases, name):
    first, second = parse(cases / name).stdout.splitlines()
    assert first == second
    assert parse(stdin=(cases / name).read_bytes()).stdout == f"{first}\n{first}\n"


def test_output_lines_answer_input_lines(parse, cases):
    lines = parse(cases / "blank-lines.txt").stdout.splitlines()
    assert [len(read(line)[0].words) if line else 0 for line in lines] == [0, 5, 0, 0, 4]
    conllu = read(parse(cases / "blank-lines.txt", "--format", "conllu").stdout, "conllu")
    assert [sentence.table.comments[0] for sentence in conllu] == ["# sent_id = 2", "# sent_id = 5"]


def test_offsets_and_spacing_rebuild_the_line(parse, cases):
    path = cases / "mixed-quotes-offsets.txt"
    line = path.read_text().rstrip("\n")
    words = json.loads(parse(path, "--format", "json").stdout)["words"]
    assert all(line[word["start"] : word["end"]] == word["word"] for word in words)
    assert "".join(word["word"] for word in words) == line.replace(" ", "")
    assert read(parse(path, "--format", "conllu").stdout, "conllu")[0].frame.text() == line


def test_the_batch_size_changes_nothing(parse, cases):
    outputs = {parse(cases / "batch-order.txt", "--input", "tokens", "--batch-size", n).stdout for n in (1, 2, 64)}
    assert [[len(sentence.words) for sentence in read(output)] for output in outputs] == [[3, 13, 2, 3, 6]]


def test_conllu_comes_back_with_only_its_analysis_changed(parse, cases):
    path = cases / "comments-and-misc.conllu"
    (before,), (after,) = read(path.read_text(), "conllu"), read(parse(path).stdout, "conllu")
    assert tree_fault(after) is None
    assert after.table.comments == before.table.comments
    assert [row[:2] + row[8:] for row in after.table.rows] == [row[:2] + row[8:] for row in before.table.rows]


def test_whose_tags_are_kept(parse):
    def tags(head, *options, given="SYM\tLS"):
        text = f"1\tDogs\t_\t{given}\t_\t{head}\t_\t0:root\t_\n1.1\tx\t_\t_\t_\t_\t_\t_\t1:dep\t_\n"
        (row,) = read(parse("--input", "conllu", *options, stdin=text).stdout, "conllu")[0].table.rows
        assert row[8] == "_"
        return row[3:5]

    assert tags("_") == tags("0", "--keep-tags") == ["SYM", "LS"]
    assert tags("0") == tags("_", "--retag") != ["SYM", "LS"]
    assert tags("_", given="VERB\t_")[0] == "VERB" and "_" not in tags("_", given="VERB\t_")


def test_conllu_output_is_valid(parse, cases, tmp_path):
    parse(*cases.glob("*.txt"), "--format", "conllu", "-o", tmp_path / "out.conllu")
    assert validator_errors(tmp_path / "out.conllu") == []


def test_an_overlong_sentence_costs_only_itself(parse):
    text = f"Rain fell.\n{'a ' * 2001}\nSnow fell.\n"
    stopped = parse(stdin=text, status=1)
    assert "<stdin>:2: 2,001 words" in stopped.stderr and "Rain" in stopped.stdout
    skipped = parse("--skip-errors", stdin=text)
    assert [bool(line) for line in skipped.stdout.splitlines()] == [True, False, True]
    assert "1 skipped" in skipped.stderr


def test_a_long_sentence_is_parsed_whole(parse):
    assert len(read(parse(stdin="the otter swam and " * 150).stdout)[0].words) == 600


def test_phrases_have_confidences(iparse):
    phrases = json.loads(iparse("parse", "--format", "json", stdin="The otter swam.").stdout)["phrases"]
    assert [(p["label"], p["start"], p["end"]) for p in phrases] == [("S", 0, 4), ("NP", 0, 2), ("VP", 2, 3)]
    assert all(0.5 < phrase["confidence"] <= 1 for phrase in phrases)


def test_a_trace_shows_each_step(iparse):
    heading, *steps = iparse("parse", "--trace", stdin="Otters swim").stdout.strip().splitlines()
    assert heading.split() == ["Step", "Stack", "Buffer", "Action", "Arc"]
    assert len(steps) == 5 and any("LEFT-ARC(nsubj)" in step and "Otters ← swim" in step for step in steps)
    assert "transition parser" in iparse("parse", "--trace", "--model", "en-incremental", stdin="a", status=2).stderr


def test_an_output_named_as_a_picture_is_one(iparse, tmp_path):
    iparse("parse", "-o", tmp_path / "parsed.svg", stdin="Rain fell.")
    iparse("show", "-o", tmp_path / "shown.svg", stdin="(S (NN Rain) (VBD fell))")
    assert all("<svg" in (tmp_path / name).read_text() for name in ("parsed.svg", "shown.svg"))
