"""What a run trains on, what it says about that, and how it keeps its folder."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from toy import settings

from iparse_cli.api import training
from iparse_cli.errors import UsageError
from iparse_cli.storage.language import Language
from iparse_cli.storage.locking import locked
from iparse_cli.storage.model_folder import open_model
from iparse_cli.storage.training_run import TrainingRun
from iparse_cli.storage.treebanks import choose_treebanks

TINY = ["--recipe", "malt", *settings(linear__bits=12, linear__epochs=1, tagger__bits=12, tagger__jackknifed_share=0)]


def conllu(*sentences):
    rows = "1\t{}\t_\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\t{}\t_\tVERB\t_\t_\t0\troot\t_\t_\n\n"
    return "".join(rows.format(*sentence.split()) for sentence in sentences)


@pytest.fixture(autouse=True)
def treebank(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("ud").mkdir()
    Path("ud/ru-ud-train.conllu").write_text(conllu("Выдра плывёт", "Дождь идёт", "Цапля стоит"), "utf-8")
    Path("ud/ru-ud-dev.conllu").write_text(conllu("Краб спит", "Дождь идёт"), "utf-8")
    Path("ud/ru-ud-test.conllu").write_text(conllu("Река течёт"), "utf-8")


@pytest.mark.parametrize(
    ("names", "train", "dev", "expected"),
    [
        ("x-train-a x-train-b x-dev x-test notes", ["f"], "f", "x-train-a x-train-b"),
        ("train dev test", ["f"], "f/dev.mrg", "train"),
        ("a b dev test", ["f"], "f/dev.mrg", "a b"),
        ("a b x-test", ["f"], "f/b.mrg", "a"),
        ("a b train_ride", ["f"], "f/../f/b.mrg", "a train_ride"),
        ("a b", ["f/a.mrg", "f/b.mrg"], "f/b.mrg", "a"),
        ("a", ["f/a.mrg"], "f/a.mrg", "a"),
    ],
)
def test_which_files_are_trained_on(names, train, dev, expected):
    Path("f").mkdir()
    for name in names.split():
        Path(f"f/{name}.mrg").touch()
    chosen, _ = choose_treebanks(train, [dev])
    assert [Path(file).stem for treebank in chosen for file in treebank.files] == expected.split()


def test_files_of_no_split_are_counted_when_they_are_left_out(caplog):
    Path("ud/extra.conllu").touch()
    choose_treebanks(["ud"], ["ud"])
    assert [message.partition(",")[0] for message in caplog.messages] == ["ud: passed over 1 of 4 files"]


def test_a_folder_of_held_out_files_is_not_trained_on():
    Path("ud/ru-ud-train.conllu").unlink()
    with pytest.raises(UsageError, match="no train file"):
        choose_treebanks(["ud"], ["ud"])


def test_a_folder_in_uds_layout_gives_an_honest_model(iparse):
    Path("ud/ru-ud-train.mrg").write_text("(S (NN a))")
    log = iparse("train", "ud", "--dev", "ud/ru-ud-dev.conllu", "--out", "model", *TINY).stderr
    assert "ru-ud-train.conllu: 3 trees" in log and "1 of 2 dev sentences are also in the training data" in log
    folder = open_model("model")
    assert "Trained on: ru-ud-train.conllu\n" in folder.card and "1 of those 2 sentences" in folder.card
    assert folder.language == Language(False, ("Cyrillic",))
    assert set(folder.checksums) == {file.name for file in folder.data_files} != set()


def test_brackets_and_conllu_together_choose_the_joint_recipe():
    Path("ud/ru-ud-train.mrg").write_text("(S (NN a))")
    assert training._default_recipe(TrainingRun(*choose_treebanks(["ud"], ["ud"]), Path("model"))) == "joint"


@pytest.mark.parametrize("root", ["TOP", "VROOT"])
def test_sentences_are_slimmed_once_their_root_is_known(root):
    Path("a.mrg").write_text(f"({root} (S (NN a) (VB b)))\n" * 2)
    run = TrainingRun(*choose_treebanks(["a.mrg"], ["a.mrg"]), Path("model"))
    read = run.read(run.train[0], lambda _: None, lambda sentence: replace(sentence, source=sentence.tree.root))
    assert [sentence.source for sentence in read] == [root, root]


def test_a_second_run_is_kept_out_of_the_folder(iparse):
    with locked(Path("model")):
        assert "another iparse" in iparse("train", "ud", "--dev", "ud", "--out", "model", *TINY, status=2).stderr
    assert not list(Path("model").iterdir())


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_gets_one_line(iparse):
    Path("model").mkdir()
    Path("model/train.log").symlink_to("/dev/full")
    (message,) = iparse("train", "ud", "--dev", "ud", "--out", "model", *TINY, status=1).stderr.splitlines()
    assert message.endswith("train.log: No space left on device")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The otter cracked a shell .", Language(True, ("Latin",))),
        ("La loutre a cassé un coquillage .", Language(False, ("Latin",))),
        ("カワウソ が 貝 を 割っ た 。", Language(False, ("Hiragana", "Han", "Katakana"))),
        ("𐌰𐍄𐍄𐌰 𐌿𐌽𐍃𐌰𐍂 Ulfilas", Language(False, ())),
    ],
)
def test_the_language_is_read_from_the_words(text, expected):
    assert Language.of_words(Counter(text.split())) == expected
