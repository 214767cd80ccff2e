"""Parse sentences once with a joint teacher, and write its brackets and its dependencies side by side.

Usage: python scripts/label_text.py MODEL FILE OUT.mrg OUT.conllu

FILE is a treebank, or has a sentence of tokens on each line.
"""

import sys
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
from iparse_cli.neural.int8.products import kernels
from iparse_cli.neural.stages import Encoding, words_to_trees
from iparse_cli.storage.model_folder import open_model

SAMPLE_SENTENCES = 100


class BalancedInt8(nn.Module):
    """Half as fast again as bfloat16, on a processor with VNNI.

    A few of RoBERTa's coordinates are huge, and plain rounding would lose the rest. So each is centred, and half of
    its range is moved into the weights (Xiao et al. 2023).
    """

    def __init__(self, linear: nn.Linear, sample: Tensor) -> None:
        super().__init__()
        weight, centre = linear.weight.detach(), sample.mean(0)
        spread = ((sample - centre).abs().amax(0).clamp(min=1e-3) / weight.abs().amax(0)).sqrt()
        self._gain, self._shift, self._bias = 1 / spread, -centre / spread, linear.bias.detach() + weight @ centre
        scales = (weight * spread).abs().amax(1) / 127
        self._product = kernels(weight.device)["vnni"]((weight * spread / scales[:, None]).round().to(torch.int8))
        self._scales = scales / 127

    def forward(self, rows: Tensor) -> Tensor:
        rows = torch.addcmul(self._shift, rows, self._gain)
        peaks = rows.abs().amax(1, keepdim=True).clamp_(min=1e-12)
        products = self._product(rows.mul_(127 / peaks).round_().to(torch.int8)).float().mul_(self._scales)
        return torch.addcmul(self._bias, products, peaks, out=products)


def balance(encoder: nn.Module, run_sample: Callable[[], object]) -> None:
    inputs: dict[str, list[Tensor]] = {}

    def keep(name: str, _: nn.Module, arguments: tuple[Tensor]) -> None:
        inputs.setdefault(name, []).append(arguments[0].float())

    linears = {name: module for name, module in encoder.named_modules() if isinstance(module, nn.Linear)}
    for name, linear in linears.items():
        linear.register_forward_pre_hook(partial(keep, name))
    run_sample()
    for name, linear in linears.items():
        encoder.set_submodule(name, BalancedInt8(linear, torch.cat(inputs[name])))


def main(model: str, source: str, brackets: str, dependencies: str) -> None:
    read = iparse_cli.read(source, format="tokens" if source.endswith(".tokens") else None)
    sentences = [Sentence(sentence.words) for sentence in read]
    folder, device = open_model(model), select_device()
    encoding = Encoding(*load_encoder(folder, device), BatchRunner(device, half=training_precision(device)))
    parse = words_to_trees(encoding, load_readout(folder, device), Request())
    if "vnni" in kernels(device):
        balance(encoding.word_vectors.encoder, partial(parse, sentences[:: len(sentences) // SAMPLE_SENTENCES + 1]))
    parsed = parse(sentences)
    iparse_cli.write(parsed, dependencies, "conllu")
    iparse_cli.write(parsed, brackets, "ptb")


if __name__ == "__main__":
    main(*sys.argv[1:])
