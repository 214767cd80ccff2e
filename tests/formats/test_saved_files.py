"""Every reader, on the ways that people save files, and at its limits."""

import gzip
from unicodedata import normalize

import pytest

from iparse_cli.errors import DataError, stop
from iparse_cli.formats.lines import MAX_LINE_CHARACTERS
from iparse_cli.formats.registry import FORMATS, INPUT_FORMATS
from iparse_cli.formats.sources import Source, open_sources, text_source
from iparse_cli.formats.tag_files import Header, read_tags
from iparse_cli.scoring.evalb.parameters import read_parameters

HEADER = Header("model", "abc")
ROW = "1\tcafé\t_\tNOUN\tNN\t_\t0\troot\t_\t_\n"
ONE_SENTENCE = {
    "lines": "café\n",
    "tokens": "café\n",
    "text": "café\n\n",
    "jsonl": '{"text": "café"}\n',
    "csv": 'id,text\n1,"café"\n',
    "tsv": "id\ttext\n1\tcafé\n",
    "ptb": "( (NP\n    (NN café)))\n",
    "conllu": f"# text = café\n{ROW}\n",
    "tags": f"{HEADER}\ncafé/3\n",
}
ALL_READERS = {name: FORMATS[name].read for name in INPUT_FORMATS} | {
    "tags": lambda source, on_error: read_tags(source, HEADER, 4, on_error)
}
SAVINGS = {
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "no final newline": lambda text: text.rstrip("\n"),
    "blank lines": lambda text: f"\n \n{text}\n\t\n",
    "tabs": lambda text: text.replace("    ", "\t").replace("NN ", "NN\t"),
    "decomposed": lambda text: normalize("NFD", text),
}


def words(source, kind):
    errors = []
    return [sentence.words for sentence in ALL_READERS[kind](source, errors.append) if sentence.words], errors


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("kind", ONE_SENTENCE)
def test_the_way_of_saving_changes_nothing(kind, saving):
    word = normalize("NFD", "café") if saving == "decomposed" else "café"
    assert words(text_source(SAVINGS[saving](ONE_SENTENCE[kind] * 2)), kind) == ([[word]] * 2, [])


@pytest.mark.parametrize("kind", ONE_SENTENCE)
def test_pauses_anywhere_change_nothing(kind):
    text = f"\ufeff{ONE_SENTENCE[kind]}\n".replace("\n", "\r\n") * 3
    trickle = Source("<string>", (piece for letter in text for piece in (None, letter)))
    assert list(ALL_READERS[kind](trickle, stop)) == list(ALL_READERS[kind](text_source(text), stop))


@pytest.mark.parametrize("kind", ["ptb", "conllu", "tags"])
def test_a_header_of_comments_is_passed_over(kind):
    assert words(text_source("# Made by (us\n# in 2020\n\n" + ONE_SENTENCE[kind]), kind) == ([["café"]], [])


@pytest.mark.parametrize("kind", ONE_SENTENCE)
@pytest.mark.parametrize(("word", "cause"), [(b"caf\xe9", "--encoding"), (None, "characters")])
def test_a_bad_line_costs_only_its_sentence(tmp_path, kind, word, cause):
    good = ONE_SENTENCE[kind].replace("\n   ", "").replace("# text = café\n", "").encode()
    bad = good.replace("café".encode(), word or b"a" * (MAX_LINE_CHARACTERS + 300_000))
    (tmp_path / "in").write_bytes(good + bad + good)
    found, (error,) = words(next(open_sources([tmp_path / "in"])), kind)
    assert found == [["café"]] * 2
    assert cause in error.cause and error.line == good.count(b"\n") + 1 + (kind in ("tags", "csv", "tsv"))


@pytest.mark.parametrize(
    ("kind", "text", "cause"),
    [
        ("lines", "a " * 50_001, "100,000 characters"),
        ("text", "a," * 100_001, "100,000 characters"),
        ("ptb", "(S " * 700_000, "2,000,000 characters"),
        ("conllu", ROW * 30_000, "20,000 lines"),
        ("tags", "1 " * 2001, "2,000 words"),
    ],
    ids=range(5),
)
def test_each_limit_is_named_once(kind, text, cause):
    found, (error,) = words(text_source(text), kind)
    assert not found and cause in error.cause


def test_sentences_before_a_fatal_error_still_come_out(iparse, tmp_path):
    (tmp_path / "in.gz").write_bytes(gzip.compress(b"(NN a)\n(NN b)\n(NN c)\n")[:-8])
    result = iparse("convert", tmp_path / "in.gz", "--to", "text", status=1)
    assert result.stdout.startswith("a\nb\n") and "in.gz: cannot be read" in result.stderr


def test_a_parameter_file_in_another_encoding_names_the_option(tmp_path):
    (tmp_path / "p.prm").write_text("LABELED 0\n", "utf-16")
    with pytest.raises(DataError, match=r"p.prm:1: .*--encoding"):
        read_parameters(next(open_sources([tmp_path / "p.prm"])))
    assert read_parameters(next(open_sources([tmp_path / "p.prm"], "utf-16"))).labeled == 0


@pytest.mark.parametrize(("encoding", "status"), [("idna", 2), ("rot13", 2), ("utf-7", 1)])
def test_an_odd_encoding_gets_a_message(iparse, encoding, status):
    assert (
        "encoding" in iparse("convert", "--to", "ptb", "--encoding", encoding, stdin="(NN +2AA-)", status=status).stderr
    )


def test_scoring_names_decomposed_accents(iparse, tmp_path):
    (tmp_path / "gold").write_text(ROW, "utf-8")
    assert "NFC" in iparse("eval", tmp_path / "gold", "-", stdin=normalize("NFD", ROW), status=1).stderr


def test_conll_x_is_read(iparse):
    rows = "1\tDogs\tdog\tN\tNNS\t_\t2\tnsubj\t2\tnsubj\n2\tbark\tbark\tV\tVBP\t_\t0\tROOT\t0\tROOT\n"
    assert iparse("convert", "--to", "ptb", stdin=rows).stdout == "(TOP (S (NP (NNS Dogs)) (VP (VBP bark))))\n"


@pytest.mark.parametrize(
    ("command", "text", "advice"),
    [
        ("convert --to conllu", "Rain fell.\n", "run `iparse parse`"),
        ("convert --to ptb", ROW.replace("\t", "  "), "tab-separated"),
        ("parse --input conllu", "Rain fell.\n", "use --input lines"),
        ("parse --input conllu", "(S (NN a))\n", "use --input ptb"),
        ("parse --input ptb --format conllu", ROW, "use --input conllu"),
        ("parse --format conllu", f"{HEADER}\na/1\n", "`iparse readout`"),
    ],
)
def test_the_wrong_kind_of_input_is_told_what_to_do(iparse, command, text, advice):
    result = iparse(*command.split(), stdin=text, status=1)
    assert result.stderr.startswith("<stdin>:1: ") and advice in result.stderr and not result.stdout
