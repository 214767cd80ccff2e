import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import parse_brackets, read, trees, validator_errors

import iparse_cli
from iparse_cli.conversion.penn import PHRASES
from iparse_cli.conversion.to_ud.convert import to_ud
from iparse_cli.data.dependencies import tree_fault
from iparse_cli.data.normalise import normalise
from iparse_cli.data.sentence import Sentence

EXAMPLES = {
    "(S (NP-SBJ (PRP It)) (VP (VBZ is) (ADJP-PRD (RB very) (JJ old))) (. .))": "nsubj>4 cop>4 advmod>4 root>0 punct>4",
    "(S (NP-SBJ-1 (PRP It)) (VP (VBD was) (VP (VBN seen) (NP (-NONE- *-1)) (PP (IN by) (NP-LGS (PRP us))))))": (
        "nsubj:pass>3 aux:pass>3 root>0 case>5 obl:agent>3"
    ),
    "(NP (NP (NNS cats)) (, ,) (NP (NNS dogs)) (CC and) (NP (JJ old) (NNS mice)))": "root>0 punct>3 conj>1 cc>6 amod>6 conj>1",
    "(NP (NP (NN man)) (SBAR (WHNP-1 (WP who)) (S (NP-SBJ (PRP I)) (VP (VBD met) (NP (-NONE- *T*-1))))))": (
        "root>0 obj>4 nsubj>4 acl:relcl>1"
    ),
    "(SBARQ (WHNP-1 (WP Who)) (SQ (VBD did) (NP-SBJ (PRP you)) (VP (VB talk) (PP (IN to) (NP (-NONE- *T*-1))))))": (
        "obl>4 aux>4 nsubj>4 root>0 case>1"
    ),
    "(S (NP-SBJ (EX There)) (VP (VBZ is) (NP-PRD (DT a) (NN way))))": "expl>2 root>0 det>4 nsubj>2",
    "(S (NP-SBJ (PRP We)) (VP (VBD gave) (NP (PRP her)) (NP (NN tea)) (NP-TMP (NN today))))": (
        "nsubj>2 root>0 iobj>2 obj>2 obl:unmarked>2"
    ),
    "(S (NP-SBJ (PRP I)) (VP (VBP want) (S (NP-SBJ (PRP him)) (VP (TO to) (VP (VB go))))))": (
        "nsubj>2 root>0 obj>2 mark>5 xcomp>2"
    ),
    "(NP (NP (NNP Dr.) (NNP Ann) (NNP Lee) (POS 's)) (NML (NN long) (HYPH -) (NN term)) (NN plan))": (
        "nmod:desc>2 nmod:poss>8 flat>2 case>2 compound>7 punct>5 compound>8 root>0"
    ),
    "(S (INTJ (UH Uh)) (EDITED (NP (PRP I))) (NP-SBJ (PRP we)) (VP (VBD left) (PP (IN because) (IN of) (NP (NN rain)))))": (
        "discourse>4 reparandum>4 nsubj>4 root>0 case>7 fixed>5 obl>4"
    ),
    "(NP (NP (NNS cats)) (CONJP (CC and) (SYM /) (CC or)) (NP (NNS dogs)))": "root>0 cc>5 punct>4 conj>2 conj>1",
    "(NP (NP (NN tea)) (CONJP (IN along) (IN with)) (NP (NN cake)))": "root>0 cc>4 fixed>2 conj>1",
    "(NP (QP (DT some) (IN of)) (DT the) (NNS people))": "root>0 case>4 det>4 nmod>1",
    "(NP (QP (RB almost) (DT every)) (NN child))": "advmod>2 det>3 root>0",
    "(PP (PP (IN to)) (CC and) (PP (IN from)) (NP (NN work)))": "case>4 cc>3 conj>1 root>0",
    "(VP (VP (VB call) (NP (NNP Bob)) (PP (IN at) (NP (NN home)))) (CC or) (VP (NP (NNP Ann)) (PP (IN at) (NP (NN work)))))": (
        "root>0 obj>1 case>4 obl>1 cc>6 conj>1 case>8 orphan>6"
    ),
    "(S (NP-SBJ (NNP Ann)) (, ,) (NP (DT a) (NN vet)) (, ,) (VP (VBD left)))": "nsubj>6 punct>4 det>4 appos>1 punct>1 root>0",
    "(NP (NNP Ann) (NNP Lee) (, ,) (DT the) (JJ new) (NN vet))": "root>0 flat>1 punct>6 det>6 amod>6 appos>1",
    "(S (S (NP-SBJ (NNP Ann)) (VP (VBD won) (NP (NN gold)))) (CC and) (S (NP-SBJ (NNP Bob)) (VP (NP (NN tin)))))": (
        "nsubj>2 root>0 obj>2 cc>5 conj>2 orphan>5"
    ),
    "(VP (VB go) (SBAR (IN if) (CC and) (WHADVP (WRB when)) (S (NP-SBJ (PRP it)) (VP (VBZ stops)))))": (
        "root>0 mark>6 cc>6 advmod>6 nsubj>6 advcl>1"
    ),
    "(SBAR (IN if) (CC and) (WRB when) (S (NP-SBJ (PRP it)) (VP (VBZ stops))))": "mark>5 cc>3 conj>1 nsubj>5 root>0",
    "(VP (VB thank) (NP (PRP you)) (, ,) (NP (NNP Ann)))": "root>0 obj>1 punct>4 vocative>1",
}
CASES = {
    "not-only": "4>5:advmod 7>8:advmod 6>8:cc 8>5:conj 3>5:advmod",
    "conjoined-prepositions": "3>7:case 5>3:conj 4>5:cc 7>2:obl",
    "gapping": "7>3:conj 8>7:orphan 5>7:cc",
    "apposition": "3>2:obj 6>3:appos",
}
LEAVES = (
    "NN/dog NNP/Ann NNP/May NNP/Dr. CD/5 VBZ/is VBN/seen VB/see MD/will IN/of IN/because IN/as RB/well TO/to CC/and "
    "CC/both JJ/due DT/that WP/what EX/there PRP/it POS/'s HYPH/- ,/, ./. ``/\" ''/\" -LRB-/( -RRB-/) $/$ SYM// "
    "-NONE-/*T*-1 -NONE-/*ICH*-2 -NONE-/*EXP*-1 -NONE-/*"
)
LABELS = [*sorted(PHRASES), "NP-SBJ", "NP-PRD", "WHNP-1", "S-1", "SBAR-2", *["S", "VP", "NP", "SBAR"] * 6]


@pytest.mark.parametrize("with_annotation", [True, False])
@pytest.mark.parametrize(("text", "arcs"), EXAMPLES.items())
def test_constructions(text, arcs, with_annotation):
    tree = parse_brackets(text)
    analysis = to_ud(tree if with_annotation else normalise(tree), set())
    assert [
        f"{relation}>{head}" for relation, head in zip(analysis.relations, analysis.heads, strict=True)
    ] == arcs.split()


@pytest.mark.parametrize("with_annotation", [True, False])
@pytest.mark.parametrize(("name", "expected"), CASES.items())
def test_cases(cases, name, expected, with_annotation):
    tree = parse_brackets((cases / f"conversion/{name}.mrg").read_text())
    analysis = to_ud(tree if with_annotation else normalise(tree), set())
    arcs = zip(analysis.heads, analysis.relations, strict=True)
    assert set(expected.split()) <= {f"{word}>{head}:{relation}" for word, (head, relation) in enumerate(arcs, 1)}


def test_a_shared_verb_heads_the_first_auxiliary():
    tree = parse_brackets(
        "(VP (VP (MD can) (VP (-NONE- *RNR*-1))) (CC and) (VP (MD will) (VP (-NONE- *RNR*-1))) (VP-1 (VB go)))"
    )
    analysis = to_ud(tree, set())
    assert (analysis.heads, analysis.relations) == ([4, 3, 1, 0], ["aux", "cc", "conj", "root"])


def test_the_first_of_two_undecided_labels_counts():
    unknown = set()
    analysis = to_ud(parse_brackets("(VP (VBD|VBN went) (ADVP|PRT (RB up)))"), unknown)
    assert analysis[:4] == (["VERB", "ADV"], ["VBD|VBN", "RB"], [0, 1], ["root", "advmod"])
    assert not unknown


def test_a_fixed_expression_says_what_it_acts_as():
    tree = parse_brackets("(NP (NP (NNS pets)) (PP (JJ such) (IN as) (NP (NNS cats))))")
    assert to_ud(tree, set()).feats == ["_", "ExtPos=ADP", "_", "_"]


@settings(max_examples=1000)
@given(trees(st.sampled_from([tuple(leaf.split("/", 1)[::-1]) for leaf in LEAVES.split()]), LABELS, max_words=10))
def test_any_tree_gives_one_dependency_tree(tree):
    if tree.spoken_words():
        (sentence,) = iparse_cli.convert([Sentence(tree.spoken_words(), tree=tree)], "conllu")
        assert tree_fault(sentence) is None
        assert [relation == "root" for relation in sentence.arcs.relations] == [
            head == 0 for head in sentence.table.heads()
        ]


def test_awkward_roots_and_depth(iparse, cases):
    sentences = read(iparse("convert", cases / "empty-root-label.mrg", "--to", "conllu").stdout, "conllu")
    assert [sentence.words[sentence.table.heads().index(0)] for sentence in sentences] == ["turned", "sailed", "water"]
    deep = iparse("convert", cases / "deep-nesting.mrg", "--to", "conllu").stdout
    assert read(deep, "conllu")[0].table.heads().index(0) == 1
    assert len(read(iparse("convert", "--to", "ptb", stdin=deep).stdout)[0].words) == 802


def test_unknown_labels_get_one_warning(iparse, cases):
    result = iparse("convert", *[cases / "unknown-phrase-label.mrg"] * 2, "--to", "conllu")
    assert read(result.stdout, "conllu")[0].columns.xpos == ["D", "N", "V", "N"]
    assert result.stderr == "unknown labels, whose heads were guessed: CLAUSE, NOMP\n"


def test_head_tables(iparse, cases, tmp_path):
    def heads(path, rules):
        return read(iparse("convert", path, "--to", "conllu", "--head-rules", rules).stdout, "conllu")[0].table.heads()

    assert heads(cases / "root-label-and-traces.gold.mrg", "collins") == [2, 3, 0, 3, 4, 3]
    (tmp_path / "rules").write_text("# mine\nCLAUSE left V\nNOMP leftmost N D\n")
    assert heads(cases / "unknown-phrase-label.mrg", tmp_path / "rules") == [3, 1, 0, 3]
    (tmp_path / "rules").write_text("\nNP sideways N\n")
    assert (
        "rules:2:" in iparse("convert", "--to", "conllu", "--head-rules", tmp_path / "rules", stdin="", status=1).stderr
    )


def test_real_trees_pass_the_validator(iparse, shared, tmp_path):
    iparse("convert", shared / "treebanks/as-distributed", "--to", "conllu", "-o", tmp_path / "out.conllu")
    assert validator_errors(tmp_path / "out.conllu", level=3) == []


def test_masc_passes_the_validator(iparse, shared, tmp_path):
    sample = "".join((shared / "treebanks/masc/dev.mrg").read_text().splitlines(keepends=True)[::4])
    iparse("convert", "--to", "conllu", "-o", tmp_path / "out.conllu", stdin=sample)
    assert len(validator_errors(tmp_path / "out.conllu", level=3)) <= 2


def test_two_antecedents_with_one_index_still_give_a_tree():
    tree = parse_brackets(
        "(SINV (ADVP-PRD-1 (RB Here)) (VP (VBZ 's) (ADVP-PRD (-NONE- *T*-1))) "
        "(SBAR-NOM-SBJ (WHNP-1 (WP what)) (S (NP-SBJ (PRP you)) (VP (VBP do) (NP (-NONE- *T*-1))))) (. .))"
    )
    assert tree_fault(next(iparse_cli.convert([Sentence(tree.spoken_words(), tree=tree)], "conllu"))) is None


def test_the_validator_is_able_to_fail(cases):
    assert validator_errors(cases / "comments-and-misc.conllu")
