"""The component, in real spaCy pipelines."""

import pickle
import shutil
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc, DocBin

import iparse_cli
from iparse_cli.api import spacy_component
from iparse_cli.api.spacy_phrases import words_of
from iparse_cli.formats.brackets import format_brackets
from iparse_cli.storage.capabilities import Provides

BRACKETS_ONLY = str(Path(__file__).parents[1] / "format_1/chart-lexical")
TEXT = "\n The old otter  cracked a shell\n(a big one). Rain fell.\n\nA title\n\nIt swam.\n"


def pipeline(model="en-transition"):
    nlp = spacy.blank("en")
    nlp.add_pipe("iparse", config={"model": model})
    return nlp


@pytest.fixture(scope="module")
def nlp():
    return pipeline()


def analysis(doc):
    tokens = [(token.head.i, token.dep_, token.tag_, token.pos_, token.lemma_, str(token.morph)) for token in doc]
    return tokens, [sentence._.parse_string for sentence in doc.sents], [chunk.text for chunk in doc.noun_chunks]


@pytest.mark.parametrize("model", [None, "en-transition", BRACKETS_ONLY])
def test_tokens_get_what_the_parser_says(model):
    nlp = pipeline(model)
    doc, parser = nlp(TEXT), nlp.get_pipe("iparse").parser
    assert [sentence.text.split()[0] for sentence in doc.sents] == ["The", "Rain", "A", "It"]
    for span in doc.sents:
        tokens = words_of(span)
        parsed = parser.parse([[token.text for token in tokens]])
        (expected,) = iparse_cli.convert(iparse_cli.convert(parsed, "ptb"), "conllu")
        for token, word in zip(tokens, expected.annotated_words(), strict=True):
            assert token.head == (tokens[word.head - 1] if word.head else token)
            assert (token.dep_.lower(), token.tag_, token.pos_) == (word.deprel, word.xpos, word.upos)
            assert (token.lemma_ or None, str(token.morph) or None) == (word.lemma, word.feats)
        assert format_brackets(expected.tree) in (span._.parse_string, f"(TOP {span._.parse_string})")
    assert doc.has_annotation("LEMMA", require_complete=True) == (Provides.LEMMAS in parser.provides)
    assert all(token.pos_ == "SPACE" and not token.head.is_space for token in doc if token.is_space)


def test_benepars_attributes(nlp):
    (sentence,) = nlp("The otter\ncracked a shell.\n").sents
    subject, predicate, stop = sentence._.children
    assert (sentence._.labels, subject._.labels, stop._.labels) == (("S",), ("NP",), ())
    assert predicate._.parse_string == "(VP (VBD cracked) (NP (DT a) (NN shell)))"
    assert (sentence._.parent, subject._.parent, sentence[0]._.parent) == (None, sentence, subject)
    assert [span.text for span in predicate._.constituents] == ["cracked a shell", "cracked", "a shell", "a", "shell"]
    assert (sentence[1]._.parse_string, sentence[2]._.labels, sentence[2]._.parent) == ("(NN otter)", (), None)
    with pytest.raises(iparse_cli.UsageError, match="not a constituent"):
        _ = sentence[1:4]._.labels
    with pytest.raises(iparse_cli.UsageError, match="has not parsed"):
        _ = nlp.make_doc("Rain fell.")[:]._.labels


def test_noun_chunks(nlp):
    rows = """
        Ann PROPN 3 nmod:poss | 's PART 0 case | old ADJ 3 amod | otter NOUN 7 nsubj | is AUX 7 cop | a DET 7 det
        | river NOUN 7 compound | beast NOUN 7 ROOT | like ADP 9 case | Mary PROPN 7 nmod | Smith PROPN 9 flat
        | and CCONJ 12 cc | me PRON 9 conj
    """
    words, pos, heads, deps = map(list, zip(*map(str.split, rows.split("|")), strict=True))
    doc = Doc(nlp.vocab, words, pos=pos, heads=list(map(int, heads)), deps=deps)
    assert [chunk.text for chunk in doc.noun_chunks] == ["Ann 's old otter", "a river beast", "Mary Smith", "me"]
    assert [chunk.text for chunk in nlp("The otter cracked a shell.").noun_chunks] == ["The otter", "a shell"]


@pytest.mark.parametrize(
    ("preset", "starts"),
    [
        ({}, [0, 4]),
        ({6: True}, [0, 4, 6]),
        ({4: False}, [0]),
        ({3: True}, [0, 3]),
        (dict.fromkeys(range(1, 9), False) | {3: True, 4: True}, [0, 3, 4]),
    ],
)
def test_boundaries_that_are_set_stand(nlp, preset, starts):
    doc = nlp.make_doc("Rain fell.\nIt stopped we left.")
    for position, value in preset.items():
        doc[position].is_sent_start = value
    assert [sentence.start for sentence in nlp(doc).sents] == starts
    assert all(token.head.sent == token.sent for token in doc)


def test_batches_give_what_single_documents_do(nlp, monkeypatch):
    texts = [TEXT, "", " \n ", "Hello", "Rain fell."]
    expected = [analysis(nlp(text)) for text in texts]
    calls, convert = [], spacy_component.convert
    monkeypatch.setattr(spacy_component, "convert", lambda parsed, to: calls.append(to) or convert(parsed, to))
    assert list(map(analysis, nlp.pipe(texts, batch_size=3))) == expected
    assert calls.count("ptb") == 2
    assert list(map(analysis, nlp.pipe(texts, n_process=2, batch_size=2))) == expected


def test_a_bad_document_costs_no_other():
    nlp, texts = pipeline(), ["Rain fell.", "word " * 2001, "It stopped."]
    with pytest.raises(iparse_cli.DataError, match="over the limit"):
        list(nlp.pipe(texts))
    nlp.set_error_handler(spacy.util.ignore_error)
    assert [doc.text for doc in nlp.pipe(texts) if doc.has_annotation("DEP")] == texts[::2]


def test_phrases_outlast_saving_joining_and_merging(nlp):
    doc = nlp(TEXT)
    saved = DocBin(docs=[doc], store_user_data=True).to_bytes()
    assert analysis(*DocBin().from_bytes(saved).get_docs(nlp.vocab)) == analysis(doc)
    joined = Doc.from_docs([nlp("Snow fell."), nlp("The otter swam.")])
    with joined.retokenize() as retokenizer:
        retokenizer.merge(joined[3:5])
    assert [span._.labels for span in list(joined.sents)[1]._.children] == [("NP",), ("VP",), ()]


def test_a_pipeline_is_saved_and_pickled(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    for copy in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert analysis(copy(TEXT)) == analysis(nlp(TEXT))


def test_english_rules_find_no_heads_for_another_language(tmp_path):
    config = shutil.copytree(BRACKETS_ONLY, tmp_path / "model") / "config.json"
    config.write_text(config.read_text().replace("VBZ", "V"))
    doc = pipeline(str(config.parent))("The crab sees a heron. The otter takes a shell.")
    assert [sentence._.labels for sentence in doc.sents] == [("S",), ("S",)]
    assert doc.has_annotation("TAG") and not doc.has_annotation("DEP")
