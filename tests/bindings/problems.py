"""Seeded matrices, in the forms in which users hold them."""

from typing import Any

import numpy as np
import scipy.sparse as sp
from numpy.typing import DTypeLike, NDArray


def noise(rng: np.random.Generator, shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    values = rng.standard_normal(shape) + 1j * rng.standard_normal(shape)
    return np.array(values if np.dtype(dtype).kind == "c" else values.real, dtype)


def dominant(
    seed: int, size: int, dtype: DTypeLike = float, hermitian: bool = False
) -> NDArray[Any]:
    """Its rows have a few entries, but one is full."""
    rng = np.random.default_rng(seed)
    kept = rng.random((size, size)) < 3 / size
    kept[rng.integers(size)] = True
    a = noise(rng, (size, size), dtype) * kept
    a = a + a.conj().T if hermitian else a
    return np.array(a + np.diag(abs(a).sum(axis=1) + 1), dtype)


def laplacian(side: int) -> "sp.csr_array[np.float64, tuple[int, int]]":
    line = 2 * np.eye(side) - np.eye(side, k=1) - np.eye(side, k=-1)
    return sp.csr_array(sp.kronsum(sp.csr_array(line), sp.csr_array(line)))


def distance(x: NDArray[Any], wanted: NDArray[Any]) -> float:
    assert x.shape == wanted.shape
    return float(np.linalg.norm(x - wanted) / np.linalg.norm(wanted))
