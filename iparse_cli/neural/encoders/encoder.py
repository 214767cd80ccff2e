"""What every encoder is."""

from torch import nn


class Encoder(nn.Module):
    """From a splitter's batch to ``[words, width]`` states."""

    width: int

    def added_layers(self) -> list[nn.Module]:
        """The layers that a pretrained model lacks, which learn as fast as the read-out."""
        return []
