"""Random bits that depend only on a stream and a position in it."""

import numpy as np

from .jit import inlined


@inlined
def splitmix(stream: np.uint64, position: int) -> np.uint64:
    """SplitMix64 (Steele, Lea and Flood, 2014), which can start anywhere in its sequence."""
    bits = stream + np.uint64(position) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))
