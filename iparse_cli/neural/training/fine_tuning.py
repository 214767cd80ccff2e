"""Starting from another model: its encoder as it is, and its read-out with room for new labels."""

from collections.abc import Mapping, Sequence

import msgspec
import torch
from msgspec.structs import replace
from torch import Tensor, nn

from iparse_cli.data.sentence import Sentence
from iparse_cli.neural.config import ChartRecipe
from iparse_cli.neural.encoders.lexical import LexicalEncoder, widened_config
from iparse_cli.neural.files import load_encoder, load_readout, read_tokenizer
from iparse_cli.neural.readout import ReadOut
from iparse_cli.neural.training.pretrained import with_dropouts
from iparse_cli.neural.training.starting_point import Networks, above_the_encoder, untrained_networks
from iparse_cli.storage.model_folder import open_model
from iparse_cli.storage.recipes import require_unchanged
from iparse_cli.storage.training_run import log

_FIXED_BY_THE_WEIGHTS = {
    "encoder": ["pretrained", "runner", "window", "output_scale", "layers", "feed_forward", "inputs"],
    "bottleneck": ["distance"],
}
# How large the new rows of a widened projection start, beside the old ones.
_NEW_ROW_SCALE = 0.3


def open_start(name: str, recipe: ChartRecipe) -> Networks:
    """The model to start from, if it is whole and the recipe can continue it."""
    folder, cpu = open_model(name), torch.device("cpu")
    with folder.loading():
        original = msgspec.convert(folder.config["recipe"], ChartRecipe)
    require_unchanged(_FIXED_BY_THE_WEIGHTS, recipe, original, name)
    if recipe.encoder.runner != "native" or not recipe.training.encoder_rate:
        require_unchanged({"encoder": ["start_token"]}, recipe, original, name)
    if not _may_open_up(recipe, original):
        require_unchanged({"encoder": ["causal"], "bottleneck": ["width"]}, recipe, original, name)
    return Networks(read_tokenizer(folder), *load_encoder(folder, cpu), load_readout(folder, cpu))


def _may_open_up(recipe: ChartRecipe, original: ChartRecipe) -> bool:
    """Without its tags, a model can learn to look ahead, and to pass wider vectors to its read-out."""
    widths = original.bottleneck.width, recipe.bottleneck.width
    # At the read-out's own width there is no layer between the two, to take in what is added.
    can_widen = widths[0] == widths[1] or widths[0] < widths[1] < recipe.readout.width
    is_relative = recipe.readout.attention == "relative"
    return recipe.encoder.runner == "native" and is_relative and not recipe.bottleneck.tags and can_widen


def continued_networks(recipe: ChartRecipe, sentences: Sequence[Sentence], start: Networks) -> Networks:
    old, old_encoder = start.readout.architecture, start.word_vectors.encoder
    encoder = widened_config(old.encoder, sentences, recipe.encoder) if old.runner == "lexical" else old.encoder
    changes = above_the_encoder(recipe, sentences, old)
    architecture = replace(old, encoder=with_dropouts(encoder, recipe.encoder), calibration=(1.0, 0.0), **changes)
    if old.runner == "native":
        architecture = replace(architecture, causal=recipe.encoder.causal, start_token=recipe.encoder.start_token)
        architecture = replace(architecture, tag_width=recipe.bottleneck.width)
    networks = untrained_networks(architecture, start.tokenizer_json)
    same_tags = architecture.tags == old.tags
    _copy(start.word_vectors.state_dict(), networks.word_vectors, () if same_tags else ("next_tag.",))
    if isinstance(old_encoder, LexicalEncoder) and isinstance(networks.word_vectors.encoder, LexicalEncoder):
        networks.word_vectors.encoder.start_as_unknown(old_encoder)
    unshaped = {"dropout": 0.0, "window": 0, "window_kind": "strict"} | ({} if old.relations else {"arc_width": 1})
    if replace(recipe.readout, **unshaped) == replace(old.readout, **unshaped):
        _copy_readout(start.readout, networks.readout)
        added = len(architecture.labels) - len(old.labels), len(architecture.pos) - len(old.pos)
        log.info(f"fine-tuning, with {added[0]} new labels and {added[1]} new parts of speech")
    else:
        log.info("fine-tuning the encoder under a new read-out, since [readout] has another shape")
    if architecture.tag_width > old.tag_width:
        _start_widened(networks, old.tag_width)
    if same_tags and old.tags:
        networks.readout.codebook.load_state_dict(start.readout.codebook.state_dict())
    added_heads = [name for name in networks.readout.heads if name not in start.readout.heads]
    return networks._replace(has_codebook=same_tags, added_heads=added_heads)


@torch.no_grad()
def _start_widened(networks: Networks, old_width: int) -> None:
    """The added coordinates start out unread, so that the model begins nearly as it was."""
    projection, embed = networks.word_vectors.projection, networks.readout.embed
    if isinstance(projection, nn.Linear) and isinstance(embed, nn.Linear):
        projection.weight[old_width:].normal_(std=_NEW_ROW_SCALE * float(projection.weight[:old_width].std()))
        embed.weight[:, old_width:] = 0
        if networks.readout.architecture.distance == "cosine":
            embed.weight *= (old_width / embed.in_features) ** 0.5


def _copy_readout(old: ReadOut, readout: ReadOut) -> None:
    _copy(old.state_dict(), readout, ("codebook.",))
    if readout.prefix and not old.prefix:
        # Most of a prefix is bracketed as a whole sentence is, and its labels begin with the same ones.
        _copy({"start_and_stop": old.start_and_stop.data, **readout.heads["spans"].state_dict()}, readout.prefix)


def _copy(old: Mapping[str, Tensor], network: nn.Module, left_out: tuple[str, ...] = ()) -> None:
    """New labels and words come after the old ones, whose rows therefore keep their places."""
    for name, tensor in network.state_dict().items():
        if name in old and not name.startswith(left_out):
            tensor[tuple(map(slice, old[name].shape))] = old[name]
