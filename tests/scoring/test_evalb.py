import pytest

PARAMETERS = "LABELED 1\nDELETE_LABEL TOP\nDELETE_LABEL .\nDELETE_LABEL ''\n"


@pytest.fixture
def evalb(iparse, tmp_path):
    def run(gold, predicted, parameters=PARAMETERS, status=0):
        (tmp_path / "p.prm").write_text(parameters)
        return iparse("eval", gold, predicted, "--params", tmp_path / "p.prm", status=status)

    return run


@pytest.mark.parametrize("name", ["collins", "unlabelled"])
def test_the_report_is_evalbs_own(iparse, shared, name):
    folder = shared / "oracles/evalb"
    result = iparse("eval", folder / "gold.mrg", folder / "pred.mrg", "--params", folder / f"{name}.prm")
    assert result.stdout == (folder / f"{name}.expected.txt").read_text()


def test_a_dropped_sentence_is_reported(evalb, cases):
    result = evalb(cases / "quote-vs-possessive.gold.mrg", cases / "quote-vs-possessive.pred.mrg")
    assert "Bracketing FMeasure       = 100.00" in result.stdout
    assert "1 of 2 sentences was not scored" in result.stderr


def test_quote_labels_save_that_sentence(evalb, cases):
    parameters = PARAMETERS + "QUOTE_LABEL ''\nQUOTE_LABEL POS\n"
    result = evalb(cases / "quote-vs-possessive.gold.mrg", cases / "quote-vs-possessive.pred.mrg", parameters)
    assert "Bracketing FMeasure       =  92.31" in result.stdout


def test_there_is_no_size_limit(evalb, cases):
    assert "   1  802    0  100.00 100.00" in evalb(cases / "deep-nesting.mrg", cases / "deep-nesting.mrg").stdout


def test_a_bad_parameter_names_its_line(evalb, cases):
    tree = cases / "node-counts.mrg"
    assert "p.prm:2: 'LABELLED' is not" in evalb(tree, tree, "# x\nLABELLED 1\n", status=1).stderr


def test_a_line_of_bare_leaves_is_one_sentence(evalb, tmp_path):
    tree = "(S (A (P we)) (B (Q sang)))\n"
    (tmp_path / "gold").write_text(tree * 3)
    (tmp_path / "pred").write_text(f"(P we) (Q sang)\n\n{tree}")
    rows = [line.split() for line in evalb(tmp_path / "gold", tmp_path / "pred").stdout.splitlines()[3:6]]
    assert [row[2:4] for row in rows] == [["0", "0.00"], ["2", "0.00"], ["0", "100.00"]]
