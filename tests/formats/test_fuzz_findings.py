"""Inputs on which tests/fuzz.py once found a fault."""

import json
import sys

import pytest
from strategies import read

from iparse_cli.data.escapes import escape, unescape
from iparse_cli.errors import DataError
from iparse_cli.formats.json_lines import format_json


def test_an_empty_bracket_before_the_first_word_is_no_phrase():
    with pytest.raises(DataError, match="holds no word"):
        read("( () (NN tide))")


def test_what_only_resembles_an_escape_hides_no_real_one():
    assert unescape("-U+0018-LRB-") == "-U+0018("
    spaces = "".join(filter(str.isspace, map(chr, range(sys.maxunicode))))
    assert [unescape(escape(space)) for space in spaces] == list(spaces)


def test_json_leaves_traces_out():
    record = json.loads(format_json(*read("(S (NP-SBJ (-NONE- *)) (VP-X (VB Go)))")))
    assert [word["pos"] for word in record["words"]] == ["VB"]
    assert record["phrases"] == [{"label": "S", "start": 0, "end": 1}, {"label": "VP-X", "start": 0, "end": 1}]


def test_the_first_cell_of_conllu_plus_may_be_empty():
    (sentence,) = read("# global.columns = X FORM\n\ta\n", "conllu")
    assert sentence.frame.extra == {"X": ["_"]}
