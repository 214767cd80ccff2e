import pytest
from measured import columns_of
from strategies import parse_brackets

from iparse_cli.analysis.columns import Row
from iparse_cli.analysis.l2sca import count_structures
from iparse_cli.data.normalise import normalise

RAINED = "(S (NP (PRP it)) (VP (VBD rained)))"
SIMPLE = "(S (NP (DT The) (NN otter)) (VP (VBD swam)) (. .))"
JOINED = f"(S (S (NP (JJ Old) (NNS otters)) (VP (VBD left) (SBAR (IN as) {RAINED}))) (CC but) {RAINED})"

# Verb phrases, clauses, T-units, dependent clauses, complex T-units, coordinate phrases and complex nominals.
COUNTS = {
    SIMPLE: "1110000",
    JOINED: "3321101",
    f"(S (SBAR (IN If) {RAINED}) (, ,) {RAINED} (CC and) {RAINED})": "3321100",
    f"(S (NP (PRP I)) (VP (VBP know) (SBAR (IN that) (S {RAINED} (CC and) {RAINED}))))": "3311101",
    "(S (NP (PRP We)) (VP (VP (VBD ate)) (CC and) (VP (VBD left))))": "1110010",
    "(S (S (VP (VBG Swimming))) (VP (VBZ helps)))": "2110001",
    "(S (VP (VB Try) (S (VP (TO to) (VP (VB swim))))))": "2110000",
    "(SBARQ (WHNP (WP Who)) (SQ (VBZ is) (NP (PRP she))) (. ?))": "1110000",
    "(SQ (VBD Did) (NP (PRP it)) (VP (VB rain)))": "1110000",
    "(FRAG (NP (NP (NNP Ann)) (, ,) (NP (DT the) (NN vet))))": "0110001",
    "(NP (NP (NNS Otters)) (CC and) (NP (NNS crabs)))": "0000010",
}


@pytest.mark.parametrize(("tree", "counts"), COUNTS.items(), ids=range(len(COUNTS)))
def test_structures(tree, counts):
    assert "".join(map(str, count_structures(normalise(parse_brackets(tree))).values())) == counts


def test_a_documents_indices_are_ratios_of_its_sums(iparse):
    sentences, documents = (
        columns_of(iparse("measure", "--input", "ptb", "--rows", rows, stdin=f"{SIMPLE}\n{JOINED}\n(NP (NN Rain))"))
        for rows in ("sentences", "documents")
    )
    assert sentences["text"][0] == "The otter swam ." and sentences["MLT"] == ["3.0", "4.5", "NA"]
    first = [sentences[name][0] for name in ("mean_dep_length", "mean_depth", "mean_yngve", "mean_frazier")]
    assert first == ["1.0", "2.0", "2.0", "1.1667"]
    whole = [documents[name] for name in ("words", "sentences", "MLT", "DC_C", "max_depth")]
    assert whole == [["13"], ["3"], ["4.3333"], ["0.25"], ["6"]]
    assert {*sentences, *documents} <= Row.__annotations__.keys()


def test_every_record_has_a_row(iparse, toy_model):
    essays = "pupil,text\nx,The otter swam. It sank.\ny,\n"
    options = "--input", "csv", "--id-field", "pupil", "--rows", "documents", "--model", toy_model
    columns = columns_of(iparse("measure", *options, stdin=essays))
    assert (columns["pupil"], columns["words"], columns["MLS"]) == (["x", "y"], ["5", "0"], ["2.5", "NA"])


def test_structures_are_not_counted_under_another_tag_set(iparse):
    german = "(S (NP (ART Der) (NN Otter)) (VVFIN schwamm))"
    table = columns_of(iparse("measure", "--input", "ptb", "--rows", "sentences", stdin=f"{german}\n{SIMPLE}"))
    assert (table["clauses"], table["C_T"], table["MLS"]) == (["NA", "1"], ["NA", "1.0"], ["3.0", "3.0"])
