import io
import json
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import head_lists, read
from udtools import udeval

from iparse_cli.scoring import attachment
from iparse_cli.scoring.attachment import AttachmentScore
from iparse_cli.scoring.counts import Counts

CHOICES = [
    ["x", "_"],
    ["NOUN", "VERB"],
    ["A", "B"],
    ["_", "Case=Nom|Number=Sing", "Number=Sing|Case=Nom|Typo=Yes"],
    ["nsubj", "nsubj:pass", "case", "det", "punct"],
]


@st.composite
def pieces(draw, sequence):
    cuts = [at for at in range(1, len(sequence)) if draw(st.booleans())]
    return [sequence[start:end] for start, end in zip([0, *cuts], [*cuts, len(sequence)], strict=True)]


@st.composite
def analysis_of(draw, text):
    lines = []
    for tokens in draw(pieces(draw(pieces(text)))):
        multiword = st.lists(st.sampled_from(["a", "A", "b", "ab"]), min_size=2, max_size=3)
        parts = [draw(st.just([token]) | multiword) for token in tokens]
        heads = draw(head_lists(*[sum(map(len, parts))] * 2))
        number = 0
        for token, words in zip(tokens, parts, strict=True):
            if len(words) > 1:
                lines.append(f"{number + 1}-{number + len(words)}\t{token}" + "\t_" * 8)
            for word in words:
                *columns, relation = (draw(st.sampled_from(choice)) for choice in CHOICES)
                lines.append(
                    "\t".join([str(number := number + 1), word, *columns, str(heads[number - 1]), relation, "_\t_"])
                )
        lines.append("")
    return "\n".join(lines) + "\n"


def assert_official(gold, predicted):
    official = udeval.evaluate(*(udeval.load_conllu(io.StringIO(text), "", {}) for text in (gold, predicted)))
    with patch.object(attachment, "_WORDS_AT_ONCE", 1):
        score = AttachmentScore(read(gold, "conllu"), read(predicted, "conllu"), details=True, by_sentence=True)
    expected = {name.lower(): (s.correct, s.gold_total, s.system_total) for name, s in official.items()}
    del expected["elas"], expected["eulas"]
    assert score.counts == expected
    assert Counts.total(score.by_sentence) == Counts.total(score.details.by_label().values()) == expected["las"]


@settings(max_examples=400)
@given(st.data(), st.text("ab", min_size=1, max_size=8))
def test_every_metric_equals_the_official_scorers(data, text):
    assert_official(data.draw(analysis_of(text)), data.draw(analysis_of(text)))


def test_a_real_parse_of_real_text_scores_officially(iparse, shared):
    gold = shared / "treebanks/ewt/dev.conllu"
    text = iparse("convert", gold, "--to", "text").stdout
    assert_official(gold.read_text(), iparse("parse", "--input", "text", "--format", "conllu", stdin=text).stdout)


def test_extra_blank_lines_are_harmless(iparse, cases):
    files = (cases / f"extra-blank-lines.{side}.conllu" for side in ("gold", "pred"))
    result = json.loads(iparse("eval", *files, "--json").stdout)
    assert (result["las"], result["gold_words"]) == (100, 4)


def test_punctuation_can_be_left_out():
    gold = "1\ta\t_\tX\t_\t_\t0\troot\t_\t_\n2\tb\t_\tX\t_\t_\t1\tobj\t_\t_\n3\t.\t_\tPUNCT\t_\t_\t1\tpunct\t_\t_\n"
    files = read(gold, "conllu"), read(gold.replace("PUNCT\t_\t_\t1", "X\t_\t_\t2"), "conllu")
    assert AttachmentScore(*files).counts["las"] == (2, 3, 3)
    assert AttachmentScore(*files, punctuation=False).counts["las"] == (2, 2, 2)


def test_a_skipped_prediction_scores_zero_recall(iparse, cases):
    gold = cases / "non-projective.conllu"
    broken = gold.read_text().replace("\t3\tnsubj", "\t99\tnsubj", 1)
    result = json.loads(iparse("eval", gold, "-", "--skip-errors", "--json", stdin=broken).stdout)
    assert (result["gold_words"], result["predicted_words"], result["las"]) == (9, 2, 400 / 11)
