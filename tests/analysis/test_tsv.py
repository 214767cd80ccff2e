import csv
import io
import re

from hypothesis import given
from hypothesis import strategies as st
from measured import columns_of

from iparse_cli.analysis.tsv import write_tsv


def written(rows, **options):
    write_tsv(rows, stream := io.StringIO(), [], **options)
    return stream.getvalue()


def test_no_word_is_a_formula(iparse, cases, toy_model):
    words = columns_of(iparse("measure", cases / "formula.txt", "--rows", "words", "--model", toy_model))["word"]
    link = """'=HYPERLINK("http://example.com","x")"""
    assert words == ["'=1+1", "'@x", "'+x", "'-2+3", link, "NA ", "None ", "007"]


@given(st.text("=+-@' \"\t\n1.x", min_size=1))
def test_the_manuals_rule_gives_the_text_back(text):
    [cell] = list(csv.reader(io.StringIO(written([{"word": text}])), delimiter="\t"))[1]
    assert re.sub(r"^'(?=['\s]*[=+@-])", "", cell) == text
    assert not re.match(r"\s*([=@]|[+-].*x)", cell)


def test_numbers_and_dashes_are_left_alone():
    assert written([{"a": "-0.5", "b": "+1e3", "c": "--", "d": -2}]).split()[4:] == ["-0.5", "+1e3", "--", "-2"]


def test_control_codes_are_spelt_out_in_header_and_cells():
    assert written([{"=\x1b[2J": "a\x9b\x07\rb", "x": "می‌روم"}]) == "'=\\x1b[2J\tx\na\\x9b\\x07\\rb\tمی‌روم\n"


def test_ragged_rows_are_squared():
    assert written([{"a": 0.123456}, {"b": [1], "a": None}], ragged=True) == "a\tb\n0.123456\tNA\nNA\t[1]\n"
