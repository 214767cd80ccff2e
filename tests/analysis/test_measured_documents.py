import csv
import json
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from measured import columns_of

import iparse_cli


@pytest.fixture(scope="module")
def parser(toy_model):
    return iparse_cli.load(toy_model)


@pytest.fixture
def measure(iparse, toy_model):
    return partial(iparse, "measure", "--model", toy_model)


def test_stimuli_keep_their_columns_however_they_were_saved(measure, cases, tmp_path):
    columns = columns_of(measure(cases / "stimuli.csv", "--rows", "words"))
    assert columns["item"] == ["1"] * 16 and columns["condition"] == ["ambiguous"] * 8 + ["control"] * 8
    assert "".join(columns["document_index"]) == "12345678" * 2 and columns["running_index"][-1] == "16"
    with (saved := tmp_path / "saved.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=";").writerows(csv.reader((cases / "stimuli.csv").read_text().splitlines()))
    assert columns_of(measure(saved, "--rows", "words")) | {"file": columns["file"]} == columns


def test_a_word_per_row_file_comes_back_with_the_measures_of_its_text(measure, cases):
    path = cases / "word-per-row.tsv"
    result = measure(path, "--word-field", "word", "--id-field", "item")
    assert ["\t".join(line.split("\t")[:3]) for line in result.stdout.splitlines()] == path.read_text().splitlines()
    texts = "text\nThe otter swam. It didn't stop.\nRain fell.\n"
    columns, of_text = columns_of(result), columns_of(measure("--input", "csv", "--rows", "words", stdin=texts))
    assert all(columns[name] == of_text[name] for name in of_text.keys() - {"file", "line"})


CELLS = ["The", "otter", "swam.", "didn't", "", " ", "old  crab", "fell. It", ".", '"', "\u200b", "inter-", "NA"]


@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from("aab"), st.sampled_from(CELLS)), min_size=1, max_size=9))
def test_every_row_comes_back_and_every_token_is_in_one(parser, cells):
    records = [{"id": name, "word": word, "rt": at} for at, (name, word) in enumerate(cells)]
    read = partial(iparse_cli.read, text="\n".join(map(json.dumps, records)), format="jsonl", word_field="word")
    rows = list(iparse_cli.measure(read(), parser))
    assert [{name: row[name] for name in records[0]} for row in rows] == records
    assert [row["running_index"] for row in rows] == list(range(1, len(cells) + 1))
    assert len({tuple(row) for row in rows}) == 1
    assert sum(row.get("token_count") or 0 for row in rows) == sum(len(sentence.words) for sentence in read())
    tokens = [row for row in iparse_cli.measure(read(), parser, rows="tokens") if row.get("token")]
    assert all(row["token"][0] in row["word"] for row in tokens)


def test_the_rows_of_a_skipped_sentence_have_missing_measures(measure):
    table = f"word,rt\n{'a ' * 2001}stops.,NA\nRain,-0.5\n,3\nfell.,4\n"
    columns = columns_of(measure("--input", "csv", "--word-field", "word", "--skip-errors", stdin=table))
    assert (columns["rt"], columns["token_count"]) == (["NA", "-0.5", "3", "4"], ["NA", "1", "NA", "2"])


def test_the_users_names_are_kept_and_no_field_is_lost(measure):
    records = [{"text": "Rain", "sentence": "s", "iparse_sentence": 0.123456}, {"text": "Snow", "line": "l"}]
    columns = columns_of(measure("--input", "jsonl", stdin="\n".join(map(json.dumps, records))))
    names = ("sentence", "iparse_sentence", "iparse_iparse_sentence", "line", "input_line")
    assert [" ".join(columns[name]) for name in names] == ["s NA", "0.123456 NA", "1 2", "1 2", "NA l"]


def test_offsets_cut_words_out_of_the_document(parser):
    text = "The otter\r\n  didn't swim.\r\n\r\n😀 It sank."
    rows = list(iparse_cli.measure(iparse_cli.read(text=text, format="text"), parser, rows="words"))
    assert [text[row["doc_start"] : row["doc_end"]] for row in rows] == [row["word"] for row in rows] == text.split()


def test_conllu_documents_restart_the_index(iparse):
    row = "1\tRain\t_\tNOUN\tNN\t_\t0\troot\t_\t_\n\n"
    treebank = f"# newdoc id = a\n{row}{row}# newdoc id = b\n{row}"
    columns = columns_of(iparse("measure", "--input", "conllu", stdin=treebank))
    assert (columns["document"], columns["document_index"]) == (["a", "a", "b"], ["1", "2", "1"])


def test_another_language_is_not_converted_by_english_rules(parser, monkeypatch):
    monkeypatch.setattr(parser.segmenter, "is_english", False)
    row = next(iparse_cli.measure(["the otter"], parser))
    assert "tree_depth" in row and "dep_length" not in row
