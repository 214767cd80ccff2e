"""A word's tag depends on the words so far, and the tree on the tags. Each test guards one way to break that."""

import random
import shutil

import pytest
import torch
from toy import TINY_CHART, VOCABULARY, save_tiny_encoder, settings

import iparse_cli
from iparse_cli.neural.files import load_encoder
from iparse_cli.storage.model_folder import open_model, record_checksums

CPU = torch.device("cpu")
WORDS = [*VOCABULARY, "did", "n't", ",", '"', "Unbelievably", "3.5", "%", "[SEP]", "\u200b", "x" * 300]


@pytest.fixture(scope="module")
def gpt2_model(iparse, toy, tmp_path_factory):
    encoder = save_tiny_encoder(tmp_path_factory.mktemp("gpt2"), "gpt2")
    changes = settings(encoder__pretrained=encoder, bottleneck__start=0.3, bottleneck__full=0.5, training__epochs=2)
    files = [toy / "train.mrg", "--dev", toy / "dev.mrg", "--out", toy / "gpt2"]
    iparse("train", *files, "--recipe", "incremental-gpt2", *TINY_CHART, *changes)
    return toy / "gpt2"


@pytest.fixture(scope="module", params=["en-incremental", "toy_model", "gpt2_model"])
def model(request):
    return request.param if request.param.startswith("en-") else str(request.getfixturevalue(request.param))


def random_words(count, seed):
    return random.Random(seed).choices(WORDS, k=count)


def tags_of(parser, sentences):
    return [sentence.tags for sentence in parser.tag(sentences)]


def test_every_prefix_gets_the_tags_of_the_whole(model):
    parser = iparse_cli.load(model)
    for seed in range(5):
        words = random_words(14, seed)
        (whole,) = tags_of(parser, [words])
        assert tags_of(parser, [words[:end] for end in range(1, 15)]) == [whole[:end] for end in range(1, 15)]


@torch.inference_mode()
def test_no_later_word_moves_a_vector_even_past_the_window(model):
    splitter, word_vectors = load_encoder(open_model(model), CPU)
    words = random_words(300, 0)
    whole = splitter.batch([splitter.split(words)])
    assert len(whole.row_lengths) > 1
    for end in (1, 20, 150):
        changed = splitter.batch([splitter.split([*words[:end], "other", "."])])
        assert torch.allclose(word_vectors.encoder(changed)[:end], word_vectors.encoder(whole)[:end], atol=1e-4)


def test_streamed_tags_are_the_batch_tags_even_past_the_window(model):
    parser, words = iparse_cli.load(model), random_words(160, 1)
    stream = parser.stream(trees=False)
    assert [[stream.push(word).tag for word in words]] == tags_of(parser, [words])


def test_surprisal_needs_no_later_word(model):
    words = random_words(12, 2)
    whole, prefix = iparse_cli.load(model).tag([words, words[:5]], surprisal=True)
    assert prefix.surprisal == pytest.approx(whole.surprisal[:5], abs=1e-3)


def test_no_piece_straddles_two_words(model):
    splitter, _ = load_encoder(open_model(model), CPU)
    assert splitter.split(["did", "n't"]) == splitter.split(["did"]) + splitter.split(["n't"])
    assert all(splitter.split(WORDS))


def test_the_tokeniser_does_not_wait_for_the_end_of_the_sentence(model):
    prefix, whole = tags_of(iparse_cli.load(model), ["It left the U.S.", "It left the U.S. last May."])
    assert prefix == whole[:4]


def test_tags_and_trees_do_not_depend_on_the_batch(model):
    sentences = [random_words(length, length) for length in range(1, 30)]
    assert list(iparse_cli.load(model).parse(sentences)) == list(iparse_cli.load(model, batch_size=1).parse(sentences))


def test_eight_bits_keep_close_to_float32():
    text = ["The committee, which met on Monday, approved a proposal that nobody had read."]
    (fast,), (full,) = (iparse_cli.load(float32=float32).parse(text) for float32 in (False, True))
    assert fast.tree == full.tree
    assert fast.tree.confidences == pytest.approx(full.tree.confidences, abs=0.1)


def test_the_tree_needs_no_words_and_no_encoder(model, tmp_path):
    (parsed,) = iparse_cli.load(model).parse(["the otter sees a crab near the river ."])
    shutil.copytree(open_model(model).path, tmp_path / "m", ignore=shutil.ignore_patterns("encoder.*", "tokenizer.*"))
    record_checksums(str(tmp_path / "m"))
    (bare,) = iparse_cli.load(tmp_path / "m").readout([parsed.tags])
    assert (bare.tree.phrases, bare.tree.pos) == (parsed.tree.phrases, parsed.tree.pos)
    assert bare.tree.confidences == parsed.tree.confidences


def test_input_brackets_and_parts_of_speech_are_not_read(iparse, model):
    words = iparse("parse", "--model", model, "--input", "tokens", stdin="the otter sees .").stdout
    trees = "(X (Y (VB the) (VB otter)) (VB sees) (-NONE- *) (VB .))"
    assert iparse("parse", "--model", model, "--input", "ptb", stdin=trees).stdout == words


def test_the_two_stages_keep_no_more_of_a_table_than_parse(toy, toy_model, cases):
    parser = iparse_cli.load(toy_model)
    for path in (toy / "dev.conllu", cases / "comments-and-misc.conllu"):
        staged = list(parser.readout(parser.tag(iparse_cli.read(path))))
        assert staged == list(parser.parse(iparse_cli.read(path)))
        assert not any(sentence.arcs for sentence in staged)


def test_quotes_and_brackets_of_any_style_get_the_same_tags(model):
    styles = [['"', "a", "(", '"'], ["``", "a", "-LRB-", "''"], ["“", "a", "(", "”"]]
    first, *others = tags_of(iparse_cli.load(model), styles)
    assert others == [first, first]


@pytest.mark.parametrize("output_format", ["ptb", "conllu"])
def test_tag_then_readout_is_parse(iparse, model, output_format):
    text = "\n".join(" ".join(random_words(length % 23, length)) for length in range(60)) + "\n# a/1 -LRB- :) b\xa0c\n"
    options = ["--model", model, "--input", "tokens"]
    read_out = iparse("readout", "--format", output_format, stdin=iparse("tag", *options, stdin=text).stdout).stdout
    parsed = iparse("parse", *options, "--format", output_format, stdin=text).stdout
    assert read_out == parsed
