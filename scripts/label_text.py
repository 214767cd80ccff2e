"""Parse sentences once with a joint teacher, and write its brackets and its dependencies side by side.

Usage: python scripts/label_text.py MODEL FILE OUT.mrg OUT.conllu

FILE is a treebank, or has a sentence of tokens on each line.
"""

import sys
from collections import defaultdict
from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor, nn

import iparse_cli
from iparse_cli.data.sentence import Sentence
from iparse_cli.devices import select_device, training_precision
from iparse_cli.neural.batch_runner import BatchRunner
from iparse_cli.neural.files import load_encoder, load_readout
from iparse_cli.neural.heads.head import Request
from iparse_cli.neural.int8.conversion import Arithmetic
from iparse_cli.neural.stages import Encoding, words_to_trees
from iparse_cli.storage.model_folder import open_model

SAMPLE_SENTENCES = 100


def balance(linear: nn.Linear, sample: Tensor) -> Callable[[nn.Module, tuple[Tensor]], Tensor]:
    """Change the weights, and return the hook that changes the inputs to match.

    A few of RoBERTa's coordinates are huge, and plain rounding would lose the rest. So each is centred, and half of
    its range is moved into the weights (Xiao et al. 2023).
    """
    weight, centre = linear.weight.data, sample.mean(0)
    spread = ((sample - centre).abs().amax(0).clamp(min=1e-3) / weight.abs().amax(0)).sqrt()
    linear.bias.data, linear.weight.data = linear.bias.data + weight @ centre, weight * spread
    gain, shift = 1 / spread, -centre / spread
    return lambda _, arguments: torch.addcmul(shift, arguments[0], gain)


def convert_to_int8(encoder: nn.Module, arithmetic: Arithmetic, run_sample: Callable[[], object]) -> None:
    inputs: dict[str, list[Tensor]] = defaultdict(list)

    def keep(name: str, _: nn.Module, arguments: tuple[Tensor]) -> None:
        inputs[name].append(arguments[0].float())

    linears = {name: module for name, module in encoder.named_modules() if isinstance(module, nn.Linear)}
    keepers = [linear.register_forward_pre_hook(partial(keep, name)) for name, linear in linears.items()]
    run_sample()
    for keeper in keepers:
        keeper.remove()
    hooks = {name: balance(linear, torch.cat(inputs.pop(name))) for name, linear in linears.items()}
    arithmetic.convert_layers(encoder)
    for name, hook in hooks.items():
        encoder.get_submodule(name).register_forward_pre_hook(hook)


def main(model: str, source: str, brackets: str, dependencies: str) -> None:
    read = iparse_cli.read(source, format="tokens" if source.endswith(".tokens") else None)
    sentences = [Sentence(sentence.words) for sentence in read]
    folder, device = open_model(model), select_device()
    encoding = Encoding(*load_encoder(folder, device), BatchRunner(device, half=training_precision(device)))
    parse = words_to_trees(encoding, load_readout(folder, device), Request())
    if device.type == "cpu":
        arithmetic, sample = Arithmetic(device), sentences[:: len(sentences) // SAMPLE_SENTENCES + 1]
        convert_to_int8(encoding.word_vectors.encoder, arithmetic, partial(parse, sample))
        arithmetic.expect(sum(len(sentence.words) for sentence in sentences))
    parsed = parse(sentences)
    iparse_cli.write(parsed, dependencies, "conllu")
    iparse_cli.write(parsed, brackets, "ptb")


if __name__ == "__main__":
    main(*sys.argv[1:])
