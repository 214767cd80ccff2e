"""Learning the codebook: k-means to begin with, then moving averages, and never a gradient."""

import torch
import torch.nn.functional as F
from sklearn.cluster import KMeans
from torch import Tensor, nn

from iparse_cli.neural.codebook import Codebook
from iparse_cli.neural.config import BottleneckConfig
from iparse_cli.neural.training import ranks

# A tag is dead once it gets less than this share of an even split of the words.
_DEAD_SHARE = 0.01


class Quantiser(nn.Module):
    counts: Tensor
    sums: Tensor

    def __init__(self, config: BottleneckConfig, codebook: Codebook, *, frozen: bool) -> None:
        super().__init__()
        self._config, self._frozen = config, frozen
        self.register_buffer("counts", torch.ones(config.tags))
        self.register_buffer("sums", codebook.vectors.clone())

    def initialise(self, codebook: Codebook, sample: Tensor, seed: int) -> None:
        # A frequent word's repeats would leave a context-free encoder with several tags in one place.
        points, repeats = sample.cpu().unique(dim=0, return_counts=True)
        if len(points) > self._config.tags:
            found = KMeans(self._config.tags, random_state=seed).fit(points, sample_weight=repeats)
            centres = torch.from_numpy(found.cluster_centers_)
        else:
            centres = points[torch.arange(self._config.tags) % len(points)]
        ranks.agreed(self.sums.copy_(centres))
        self._publish(codebook)

    def forward(self, codebook: Codebook, vectors: Tensor, share: float, rate: float) -> tuple[Tensor, Tensor, Tensor]:
        """What the read-out gets when ``share`` of the signal is quantised, the tags, and the commitment loss.

        ``rate`` is the learning rate as a share of its peak; the averages slow down with it.
        """
        tags = codebook.nearest(vectors)
        codes = codebook.vectors[tags]
        commitment = self._config.commitment * share * (vectors - codes).square().sum(1).mean()
        amount = (torch.rand_like(vectors[:, :1]) < share) if self._config.blend == "words" else share
        if not self._frozen:
            self._update(codebook, vectors.detach(), tags, (1 - self._config.decay) * rate)
        # Straight through: the value moves to the code, and the gradient goes to the vector.
        return vectors + amount * (codes - vectors).detach(), tags, commitment

    def _update(self, codebook: Codebook, vectors: Tensor, tags: Tensor, step: float) -> None:
        counted = F.pad(vectors, (0, 1), value=1.0)
        totals = ranks.summed(counted.new_zeros(self._config.tags, counted.shape[1]).index_add_(0, tags, counted))
        self.counts.lerp_(totals[:, -1], step)
        self.sums.lerp_(totals[:, :-1], step)
        if self._config.reseed:
            even = self.counts.mean()
            dead = self.counts < _DEAD_SHARE * even
            donors = ranks.agreed(vectors[torch.randint(len(vectors), (self._config.tags,), device=vectors.device)])
            self.counts.copy_(torch.where(dead, even / 4, self.counts))
            self.sums.copy_(torch.where(dead[:, None], donors * even / 4, self.sums))
        self._publish(codebook)

    def _publish(self, codebook: Codebook) -> None:
        means = self.sums / (self.counts[:, None] + 1e-5)
        codebook.vectors.copy_(F.normalize(means, dim=1) if self._config.distance == "cosine" else means)
