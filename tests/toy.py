"""A seeded toy grammar and tiny random encoders, so that training is tested with no network."""

import json
import random

NOUNS = ["otter", "crab", "heron", "shell", "stone", "river"]
VERBS = ["sees", "takes", "drops"]
VOCABULARY = [*NOUNS, *VERBS, "the", "a", "near", "with", "old", "."]


def toy_treebank(size, seed):
    chance = random.Random(seed)

    def noun_phrase():
        adjective = "(JJ old) " * (chance.random() < 0.3)
        return f"(NP (DT {chance.choice(['the', 'a'])}) {adjective}(NN {chance.choice(NOUNS)}))"

    def sentence():
        target = noun_phrase()
        if chance.random() < 0.4:
            target = f"(NP {target} (PP (IN with) {noun_phrase()}))"
        place = f" (PP (IN near) {noun_phrase()})" * (chance.random() < 0.4)
        return f"(TOP (S {noun_phrase()} (VP (VBZ {chance.choice(VERBS)}) {target}{place}) (. .)))\n"

    return "".join(sentence() for _ in range(size))


def dialect(treebank):
    """The toy trees with a new word, a new part of speech and a new label. ``with`` phrases keep the old ones."""
    return treebank.replace("(PP (IN near)", "(PLACE (LOC near)").replace("(JJ old)", "(JJ Ωld)")


def save_tiny_encoder(folder, kind):
    import torch
    import transformers
    from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers

    torch.manual_seed(0)
    if kind == "bert":
        letters = "abcdefghijklmnopqrstuvwxyz"
        pieces = ["[UNK]", "[CLS]", "[SEP]", *VOCABULARY, *letters[1:], *(f"##{letter}" for letter in letters)]
        tokenizer = Tokenizer(models.WordPiece({piece: at for at, piece in enumerate(pieces)}, unk_token="[UNK]"))
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    else:
        tokenizer = Tokenizer(models.BPE())
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        alphabet = pre_tokenizers.ByteLevel.alphabet()
        trainer = trainers.BpeTrainer(vocab_size=320, initial_alphabet=alphabet, show_progress=False)
        tokenizer.train_from_iterator([" " + " ".join(VOCABULARY)], trainer)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "max_position_embeddings": 66}
    extra = {"bos_token_id": 0, "eos_token_id": 0} if kind == "gpt2" else {"intermediate_size": 64}
    if kind == "t5":
        sizes, extra = {"d_model": 32, "num_layers": 2, "num_heads": 2}, {"d_kv": 16, "d_ff": 64}
    if kind == "xlnet":
        sizes, extra = {"d_model": 32, "n_layer": 2, "n_head": 2}, {"d_inner": 64}
    config = transformers.AutoConfig.for_model(kind, vocab_size=tokenizer.get_vocab_size(), **sizes, **extra)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)
    return folder


def settings(**values):
    """``--set`` options, from keywords with ``__`` for the dot."""
    return [part for key, value in values.items() for part in ("--set", f"{key.replace('__', '.')}={value}")]


def scores(iparse, gold, model, *options):
    parsed = iparse("parse", gold, "--model", model, *options).stdout
    return json.loads(iparse("eval", gold, "-", "--json", stdin=parsed).stdout)


def saved(model):
    return json.loads((model / "config.json").read_text())


TINY_CHART = settings(
    bottleneck__tags=16,
    bottleneck__width=16,
    readout__layers=1,
    readout__width=32,
    readout__heads=2,
    readout__feed_forward=32,
    readout__span_width=32,
    training__batch_words=100,
    training__rate=0.01,
    training__encoder_rate=0.003,
    training__epochs=6,
    data__prefixes=1,
    # So that the tiny models are the same on every machine.
    training__mixed_precision="false",
)
