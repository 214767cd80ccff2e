"""The two languages' syntax, their refusals and their limits."""

import pytest

import iparse_cli
from iparse_cli import DataError, UsageError
from iparse_cli.search import values, walk
from iparse_cli.search.named import named_patterns

BRACKETS = """(ROOT (S (NP-SBJ-1 (DT The) (NN otter)) (VP (VBD was) (VP (VBN seen) (NP (-NONE- *-1))
    (PP (IN by) (NP (NP (PRP$ its) (NN pup)) (CC and) (NP (-LRB- -LRB-) (NN pup) (-RRB- -RRB-)))))) (. .)))"""
ROWS = """1 Otters otter NOUN NNS Number=Plur 2 nsubj _ _
2 gave give VERB VBD Mood=Ind|Tense=Past 0 root _ _
3 them _ PRON PRP Case=Acc|Number=Plur 2 iobj _ _
4 their their PRON PRP$ Number[psor]=Plur 5 nmod:poss _ _
5 otters otter NOUN NNS Number=Plur 2 obj _ _
""".replace(" ", "\t")


def matches(pattern, brackets=BRACKETS):
    text, kind = (ROWS, "conllu") if pattern.lstrip("(?i:![ ").startswith("{") else (brackets, "ptb")
    return list(iparse_cli.search(pattern, iparse_cli.read(text=text, format=kind)))


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("NP < DT", []),
        ("@NP < DT", ["The otter"]),
        ("NP-SBJ-1|PP <<, The", ["The otter"]),
        ("NN<otter", ["otter"]),
        ("-LRB-", ["(", "("]),
        ("NP < -NONE-", [""]),
        ("DT >> TOP >> ROOT >> _ROOT_", ["The"]),
        ("/^PRP\\$$/", ["its"]),
        ("/^\\p{Lu}[a-z&&[^x]]+$/", ["The"]),
        ("@NP <... { DT ; NN < otter }", ["The otter"]),
        ("NP <... { -LRB- ; NN }", []),
        ("DT | CC", ["The", "and"]),
        ("(NN < otter) | (IN < by)", ["otter", "by"]),
        ("NN < otter | IN < by", ["otter", "by"]),
        ("@NP < DT | < CC < NP", ["The otter", "its pup and ( pup )"]),
        ("@NP (< DT | < CC) !< NP", ["The otter"]),
        ("@NP < NN ![< DT | < -LRB-]", ["its pup"]),
        ("(@NP < NN) < DT", ["The otter"]),
        ("NN < __=word .. ~word", ["pup"]),
        ("/^NP.*-(\\d+)$/#1%i : /^\\*-(\\d+)$/#1%i", ["The otter"]),
        ("/^NP-(S)/#1%i : /^\\*-(\\d+)$/#1%i", []),
        ("NP <# (NP < /^PRP/)", ["its pup and ( pup )"]),
        ("S <<# was", ["The otter was seen by its pup and ( pup ) ."]),
        ("{upos:NOUN;Number:Plur} <obj {}", ["otters"]),
        ("{morphofeatures:{Number:Plur;Case!:Acc}}", ["Otters", "otters"]),
        ("{Number[psor]:Plur}", ["their"]),
        ("{Case?:Nom;upos:PRON}", ["their"]),
        ("{pos:PRP$} <nmod:poss {}", ["their"]),
        ("{word:/ter/}", []),
        ("{lemma!:/.*/}", ["them"]),
        ("{idx:2;$}", ["gave"]),
        ("{deprel:obj|iobj}", ["them", "otters"]),
        ("(?i: {word:OTTERS}) . {word:gave}", ["Otters"]),
        ("[{word:them} | {word:their}] < {$}", ["them"]),
        ("{lemma:__#1%w} .. {lemma:__#1%w}", ["Otters"]),
        ("{}=verb >iobj {} : {}=verb >obj {}", ["gave"]),
        ("{}=verb >iobj {} : {}=verb >det {}", []),
        ("{} > {upos:NOUN}=a > ({upos:NOUN} !== {}=a)", ["gave"]),
    ],
)
def test_syntax(pattern, expected):
    assert [match.text for match in matches(pattern)] == expected


@pytest.mark.parametrize(
    ("marked", "cause"),
    [
        ("☞", "expected a label"),
        ("NP <☞", "expected a label"),
        ("NP ☞VP", "expected a relation"),
        ("NP < ☞(VP < NN", "never closed"),
        ("NP < VP☞)", "closes nothing"),
        ("NP < ☞/^VB", "no closing /"),
        ("/a(b☞/", "missing )"),
        ("NP < PRP☞$", "sister relation"),
        ("VP < VB☞.*", "between slashes"),
        ("CD < ☞1984", "begins with a digit"),
        ("NP <☞0 DT", "count from 1"),
        ("NP < NN | ☞NNS", "no spaces"),
        ("NP < /a/☞|/b/", "one regular expression"),
        ("NP !< DT=☞d", "negation"),
        ("NP=a < DT=☞a", "taken"),
        ("NP [< DT=a | < ☞=a]", "no node before"),
        ("S <+(VP ☞< VB) NP", "no relations"),
        ("/(a)/#☞2%x", "no group 2"),
        ("漢字 < 漢字 ☞%", "expected a relation"),
        (":☞pasive", ":passive"),
        ("{☞ner:PERSON}", "unknown key"),
        ("{pos:VB☞.*}", "regular expression"),
        ("{} >nsubj☞.* {}", "between slashes"),
        ("{} >obj ☞NP", "node in braces"),
        ("{} ☞@ {}", "not supported"),
        ("{} >obj☞=edge {}", "not supported"),
        ("{} ☞:: uniq", "not supported"),
        ("{} $+ ☞nsubj {}", "no label"),
        ("{} ☞3,2>> {}", "distances"),
        ("NP" + " < NP" * 99 + " < ☞NP", "100 nodes"),
        ("(" * 30 + "☞(NP" + ")" * 31, "30 deep"),
        ("/☞(a{1000}){1000}/", "repeats"),
        ("a" * 20_000 + "☞a", "20,000 characters"),
        ("{☞UPOS:NOUN}", "lower case"),
        ('{word:☞"dog"}', "quotation marks"),
        ("NP < ☞'NNS'", "quotation marks"),
        ("NP < ☞NN*", "no wildcard"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_gets_a_caret(marked, cause):
    from rich.cells import cell_len

    before, after = marked.split("☞")
    with pytest.raises(UsageError) as caught:
        iparse_cli.search(before + after, [])
    message, line, caret = str(caught.value).split("\n")
    assert cause in message and caught.value.position == len(before)
    assert len(caret) - 1 == cell_len(line.removesuffix(after))


def test_named_nodes_and_their_places():
    (match,) = matches("VP < VBN=verb < NP=gap ?< ADVP=how < (PP < NP=agent)")
    assert (match.label, match.start, match.end) == ("VP", 3, 11)
    assert {name: (node.label, node.start, node.end) for name, node in match.named.items()} == {
        "verb": ("VBN", 3, 4),
        "gap": ("NP", 4, 4),
        "agent": ("NP", 5, 11),
    }


def test_deep_trees_need_no_recursion(cases):
    (sentence,) = iparse_cli.read(cases / "deep-nesting.mrg")
    assert len(list(iparse_cli.search("__ !< __ >> (__=top !> __) >+(__) =top", [sentence]))) == len(sentence.words)
    assert len(list(iparse_cli.search("{} << {$}", [sentence]))) == len(sentence.words) - 1


def test_nested_descents_take_no_backtracking(monkeypatch):
    monkeypatch.setattr(walk, "MOST_STEPS", 50_000)
    chain = "(A " * 200 + "(B b)" + ")" * 200
    assert not matches("A" + " << (A" * 25 + " << C" + ")" * 25, chain)
    (match,) = matches("A !> A" + "".join(f" << (A=n{at}" for at in range(25)) + " < B" + ")" * 25, chain)
    assert len(match.named) == 25


def test_a_pattern_that_explodes_is_stopped(monkeypatch):
    monkeypatch.setattr(walk, "MOST_STEPS", 50_000)
    names = [f"n{at}" for at in range(8)]
    pattern = "S" + "".join(f" << __={name}" for name in names) + "".join(f" == ={name}" for name in names)
    with pytest.raises(DataError, match=r"<string>:1: the pattern takes over 50,000 steps"):
        matches(pattern)


def test_an_expression_that_explodes_is_stopped(monkeypatch):
    monkeypatch.setattr(values, "MOST_SECONDS_ON_A_VALUE", 0.02)
    with pytest.raises(DataError, match=r"<string>:1: .* simplify it"):
        matches("/^(a|aa|a?a)+$/", f"(NP (NN {'a' * 200}b))")


EXAMPLES = {
    "passive": "(S (NP (PRP It)) (VP (VBD was) (VP (VBN seen))))",
    "subject-relative": "(NP (NP (NNS otters)) (SBAR (WHNP (WDT that)) (S (VP (VBP swim)))))",
    "object-relative": "(NP (NP (NNS clams)) (SBAR (WHNP (WDT that)) (S (NP (NNS otters)) (VP (VBP eat)))))",
    "double-object": "(S (NP (PRP She)) (VP (VBD gave) (NP (PRP him)) (NP (NNS clams))))",
    "question": "(SBARQ (WHNP (WP Who)) (SQ (VP (VBD swam))) (. ?))",
    "cleft": "(S-CLF (NP-SBJ (PRP It)) (VP (VBD was) (NP-PRD (NNP Ann)) (SBAR (WHNP (WP who)) (S (VP (VBD swam))))))",
    "existential": "(S (NP (EX There)) (VP (VBP are) (NP (NNS otters))))",
}


@pytest.mark.parametrize("name", named_patterns())
def test_a_named_pattern_finds_its_construction_and_no_other(name):
    sentences = list(iparse_cli.read(text="\n".join(EXAMPLES.values()), format="ptb"))
    converted = iparse_cli.to_string(sentences, "conllu")
    for treebank in (sentences, list(iparse_cli.read(text=converted, format="conllu"))):
        found = [match.sentence for match in iparse_cli.search(f":{name}", treebank)]
        assert found == [treebank[list(EXAMPLES).index(name)]]
