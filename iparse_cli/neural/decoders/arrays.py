"""Names for the arrays that the decoders, the heads and training pass round."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]
