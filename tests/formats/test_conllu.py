import pytest
from hypothesis import given
from strategies import head_lists, read

from iparse_cli.data.dependencies import dependents_of, lifted, non_projective_words, top_down
from iparse_cli.data.framing import with_frames
from iparse_cli.errors import DataError
from iparse_cli.formats.conllu import format_conllu
from iparse_cli.formats.reading import read_treebanks


def row(identifier, form="a", head="0"):
    return f"{identifier}\t{form}\t_\t_\t_\t_\t{head}\t_\t_\t_\n"


def test_everything_comes_back(cases):
    text = (cases / "comments-and-misc.conllu").read_text()
    (sentence,) = read(text, "conllu")
    assert sentence.words == ["We", "ca", "n't", "find", "#", "9", "."]
    assert format_conllu(sentence) + "\n" == text


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (row(1) + row(3), 2, "expected ID 2"),
        (row(1) + row(1), 2, "blank line missing"),
        ("# a\n" + row(1, head="7"), 2, "HEAD '7'"),
        (row(1).replace("\t", " "), 1, "10 tab-separated"),
        (row("1-3", head="_") + row(1) + row(2), 1, "past the last word"),
        (row(1, form=""), 1, "FORM is empty"),
    ],
)
def test_errors_give_line_and_cause(text, line, cause):
    with pytest.raises(DataError, match=cause) as caught:
        read(text, "conllu")
    assert caught.value.line == line


@pytest.mark.parametrize("blank", ["", " "])
def test_a_blank_cell_in_any_row_is_no_tag(blank):
    (sentence,) = read(row(1) + f"2\tb c\t_\t{blank}\t_\t_\t1\t_\t_\t_\n", "conllu")
    assert (sentence.words, sentence.columns.upos) == (["a", "b c"], None)


def test_a_carriage_return_before_an_added_column_is_no_part_of_the_cell():
    (sentence,) = read("# global.columns = FORM MINE\nRain\r\tx\n", "conllu")
    assert sentence.words == ["Rain"]


def test_text_gets_multiword_tokens_and_spacing():
    text = "Ann's dog can't (really) sit."
    first, _, third = with_frames(read(f"{text}\n\nNo", "lines"))
    assert first.table.comments == ["# sent_id = 1", f"# text = {text}"]
    assert [row[1] for row in first.table.rows if "-" in row[0]] == ["Ann's", "can't"]
    assert third.table.comments[0] == "# sent_id = 3"


@given(head_lists())
def test_crossing_arcs_agree_with_the_definition(heads):
    under = [set(top_down(dependents_of(heads), word)) for word in range(len(heads) + 1)]
    expected = [w for w, h in enumerate(heads, 1) if not under[h] >= set(range(min(w, h) + 1, max(w, h)))]
    assert non_projective_words(heads) == expected
    assert non_projective_words(lifted(heads)) == []
    assert lifted(heads).count(0) == 1


def test_shared_treebanks_are_written_back_byte_for_byte(shared):
    for path in shared.glob("treebanks/*/dev*.conllu"):
        written = "".join(format_conllu(sentence) + "\n" for sentence in read_treebanks([path]))
        assert written.encode() == path.read_bytes(), path
