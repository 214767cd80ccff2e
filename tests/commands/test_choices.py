"""What ``parse`` and ``tag`` choose for a user who does not say."""

import json
import shutil
from pathlib import Path

import pytest

from iparse_cli.api import models
from iparse_cli.api.job import plan_job

OLD = Path(__file__).parents[1] / "format_1"
QUICK = ["--model", "en-transition"]
GOLD = "1\tRain\tLEMMA\tX\tXX\tOdd=Yes\t2\tnsubj\t_\t_\n2\tfell\tLEMMA\tX\tXX\tOdd=Yes\t0\troot\t_\t_\n\n"


@pytest.mark.parametrize(
    ("output", "options", "output_format", "model"),
    [
        (None, {}, "ptb", models.INCREMENTAL_MODEL),
        ("a.txt", {"input_format": "conllu"}, "conllu", models.DEPENDENCY_MODEL),
        ("a.CONLLU.gz", {}, "conllu", models.DEPENDENCY_MODEL),
        ("a.mrg", {"input_format": "conllu"}, "ptb", models.INCREMENTAL_MODEL),
        ("a.json", {}, "json", models.INCREMENTAL_MODEL),
        (None, {"k_best": 2}, "json", models.INCREMENTAL_MODEL),
        (None, {"ranges": True}, "conllu", models.DEPENDENCY_MODEL),
        ("a.conllu", {"beam": 2}, "conllu", models.TRANSITION_MODEL),
    ],
)
def test_the_format_and_the_model(output, options, output_format, model):
    job, _ = plan_job([], output, None, None, **options)
    assert (job.output_format, job.model) == (output_format, model)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("parse -o a.pdf", "cannot write .pdf"),
        ("parse -o a.csv", "cannot write .csv"),
        ("parse --stream -o a.conllu", "cannot write .conllu"),
        ("parse --trace -o a.conllu", "cannot write .conllu"),
        ("eval gold.mrg - -o a.pdf", "cannot write .pdf"),
        ("analyze incrementality -o a.png", "cannot write .png"),
        ("tag -o a.mrg", "cannot write .mrg"),
        ("readout -o a.png", "cannot write .png"),
        ("parse --k-best 2 -o a.mrg", "ptb cannot"),
        ("parse --ranges --format ptb", "ptb cannot"),
        ("parse --stream --k-best 2", "does not go with --k-best"),
        ("parse --model en-transition --function-tags", "not trained on function tags"),
    ],
)
def test_what_cannot_be_written_is_refused(iparse, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    assert message in iparse(*arguments.split(), stdin="Rain fell.", status=2).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("model", "own"), [("transition-linear", "conllu"), ("chart-lexical", "ptb")])
@pytest.mark.parametrize("recorded", [{}, {"language": {"is_english": False, "scripts": ["Latin"]}}])
def test_a_model_for_another_language_writes_its_own_kind_of_tree(tmp_path, model, own, recorded):
    folder = shutil.copytree(OLD / model, tmp_path / "model")
    config = (folder / "config.json").read_text()
    config = config if recorded else config.replace("VBZ", "V")
    (folder / "config.json").write_text(json.dumps(json.loads(config) | recorded))
    assert not models.open_model(str(folder)).segmenter().is_english
    for input_format, usual in (("lines", "ptb"), ("conllu", "conllu")):
        assert plan_job([], None, str(folder), None, input_format=input_format)[0].output_format == own
        assert plan_job([], None, str(folder), usual, input_format=input_format)[0].output_format == usual
        assert plan_job([], None, str(OLD / model), None, input_format=input_format)[0].output_format == usual


def test_text_in_another_script_gets_one_line(iparse):
    english = "Tokyo is written 東京.\nα + β = γ\nCafé déjà vu 🙂\n"
    assert not iparse("parse", *QUICK, stdin=english).stderr
    (message,) = iparse("parse", *QUICK, stdin=english + "Выдра плывёт.\n水獭在游泳。\n").stderr.splitlines()
    assert message.startswith("<stdin>:4: en-transition was trained on Latin script")
    assert iparse("measure", *QUICK, stdin="Выдра плывёт.\nДождь идёт.\n").stderr.count("Latin script") == 1


@pytest.mark.parametrize("model", ["en-transition", OLD / "chart-lexical"])
def test_a_gold_file_gives_only_its_words(iparse, model):
    def columns(*options):
        parsed = iparse("parse", "--model", model, "--input", "conllu", *options, stdin=GOLD).stdout
        return {value for row in parsed.splitlines() for value in row.split("\t")[2:6]}

    assert columns().isdisjoint({"LEMMA", "XX", "Odd=Yes"})
    assert columns("--keep-tags") == {"LEMMA", "X", "XX", "Odd=Yes"}


def test_tag_reads_records_and_writes_what_the_name_says(iparse, tmp_path):
    fields = ["--input", "csv", "--text-field", "body", "--id-field", "key"]
    iparse(
        "tag", "--model", OLD / "incremental-int8", *fields, "-o", tmp_path / "a.jsonl", stdin="key,body\nk,a crab\n"
    )
    record = json.loads((tmp_path / "a.jsonl").read_text())
    assert record["document"] == "k" and all("tag" in word for word in record["words"])


def test_k_best_gives_alternatives_with_the_parse_first(iparse):
    def parsed(*options):
        return iparse("parse", "--model", OLD / "incremental-int8", *options, stdin="the crab sees a heron .").stdout

    alternatives = json.loads(parsed("--k-best", 3))["alternatives"]
    assert len(alternatives) == 3 and alternatives[0]["tree"] == parsed().strip()


def test_info_says_what_a_model_provides(iparse):
    (line,) = (line for line in iparse("info", OLD / "transition-linear").stdout.splitlines() if "provides" in line)
    assert line.split() == ["provides", "dependencies,", "transitions"]


def test_a_report_is_json_if_its_name_says_so(iparse, tmp_path):
    (gold := tmp_path / "gold.conllu").write_text(GOLD)
    iparse("eval", gold, gold, "-o", tmp_path / "a.json")
    assert (tmp_path / "a.json").read_text() == iparse("eval", gold, gold, "--json").stdout
