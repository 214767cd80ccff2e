import math

import pytest
from measured import columns_of
from toy import save_tiny_encoder

import iparse_cli
from iparse_cli.analysis import language_model


@pytest.fixture(scope="module")
def tiny_gpt2(tmp_path_factory):
    return save_tiny_encoder(tmp_path_factory.mktemp("lm"), "gpt2")


@pytest.fixture(scope="module")
def bits(tiny_gpt2, toy_model):
    model, parser = language_model.LanguageModel(str(tiny_gpt2)), iparse_cli.load(toy_model)

    def of(text, format):
        rows = iparse_cli.measure(iparse_cli.read(text=text, format=format), parser, rows="words", lm=model)
        return [row["lm_surprisal"] + row["punct_lm_surprisal"] for row in rows]

    return of


def test_each_word_has_the_models_own_probability(bits, tiny_gpt2):
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    model, tokenizer = AutoModelForCausalLM.from_pretrained(tiny_gpt2), AutoTokenizer.from_pretrained(tiny_gpt2)
    words = ["The", "otter", "didn't", "swim.", "A", "(crab)", "😀"]
    so_far = []
    for end in range(1, len(words) + 1):
        ids = torch.tensor([[0, *tokenizer(" ".join(words[:end]))["input_ids"]]])
        so_far.append(model(ids, labels=ids).loss.item() * (ids.numel() - 1) / math.log(2))
    expected = [after - before for before, after in zip([0, *so_far], so_far, strict=False)]
    assert bits("The otter\ndidn't   swim. A (crab) 😀", "text") == pytest.approx(expected, abs=2e-3)


def test_context_is_the_document_and_nothing_else(bits):
    alone = bits("The otter swam.", "lines")
    assert bits("The otter swam.\nThe otter swam.", "lines") == alone * 2
    assert bits("text\nThe otter swam.\nThe otter swam.", "csv") == alone * 2
    assert bits("The otter swam. The otter swam.", "text")[3:] != alone


def test_a_long_document_is_read_alike_however_it_is_batched(bits, monkeypatch):
    text = "The otter sees a crab near the river. " * 20
    whole = bits(text, "text")
    monkeypatch.setattr(language_model, "_WORDS_AT_ONCE", 1)
    assert bits(text, "text") == pytest.approx(whole, abs=1e-3) and min(whole) > 0


def test_the_command_takes_only_a_causal_model(iparse, cases, tiny_gpt2, tiny_bert, tmp_path):
    from transformers import AutoConfig, AutoModelForMaskedLM, AutoTokenizer

    gold = cases / "node-counts.mrg"
    columns = columns_of(iparse("measure", gold, "--lm", tiny_gpt2, "--rows", "documents"))
    assert float(columns["mean_lm_surprisal"][0]) > 0
    AutoModelForMaskedLM.from_config(AutoConfig.from_pretrained(tiny_bert)).save_pretrained(tmp_path)
    AutoTokenizer.from_pretrained(tiny_bert).save_pretrained(tmp_path)
    for model in (tiny_bert, tmp_path):
        assert "not a causal language model" in iparse("measure", gold, "--lm", model, status=1).stderr
    assert "cannot load the language model" in iparse("measure", gold, "--lm", tmp_path / "none", status=1).stderr
