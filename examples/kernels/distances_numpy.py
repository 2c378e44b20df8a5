"""Squared distances between points, in blocks of rows. It needs no GPU."""

import numpy as np

axes = {"n": [256], "rows": [1, 16, 256]}


def kernel(points: np.ndarray, rows: int) -> np.ndarray:
    blocks = np.split(points, range(rows, len(points), rows))
    return np.concatenate([((block[:, None] - points) ** 2).sum(axis=2) for block in blocks])


def reference(points: np.ndarray) -> np.ndarray:
    squares = (points**2).sum(axis=1)
    return squares[:, None] + squares - 2 * points @ points.T


def inputs(seed: int, n: int) -> tuple[np.ndarray]:
    return (np.random.default_rng(seed).standard_normal((n, 16), dtype=np.float32),)


def work(n: int) -> dict[str, int]:
    return {"items": n * n}
