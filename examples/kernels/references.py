"""The right answers for the examples. Each function takes a spec's inputs by their names."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]


def scan(x: NDArray[np.uint32]) -> NDArray[np.uint32]:
    return np.cumsum(x, dtype=np.uint32)


def fir(x: Floats, taps: Floats) -> Floats:
    return np.correlate(x.astype(np.float64), taps, "valid")


def rmsnorm(x: Floats, weights: Floats, epsilon: float) -> Floats:
    exact = x.astype(np.float64)
    return exact * weights / np.sqrt(np.mean(exact**2, axis=1, keepdims=True) + epsilon)


def halve(picture: Floats, n: int) -> Floats:
    return picture.reshape(n, 2, n, 2, 4).mean(axis=(1, 3), dtype=np.float64)
