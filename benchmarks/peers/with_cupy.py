#!/usr/bin/env python3
"""Times CuPy's eigensolvers on the mesh set's elasticity, and cuBLAS's batched LU. It needs CuPy."""

import argparse
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cupy as cp
import numpy as np
from cupy_backends.cuda.libs import cublas
from cupyx.scipy import sparse
from cupyx.scipy.sparse import linalg

COUNT = 10


def read_matrix(path: Path) -> Any:
    """In the form of meshes/write.py."""
    with open(path, "rb") as file:
        rows, entries = map(int, np.fromfile(file, np.int64, 4)[:2])
        offsets, columns = (np.fromfile(file, np.int32, size) for size in (rows + 1, entries))
        values = np.fromfile(file, np.float64, entries)
    return sparse.csr_matrix(tuple(map(cp.asarray, (values, columns, offsets))), (rows, rows))


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    cp.cuda.Device().synchronize()
    start = time.perf_counter()
    result = call()
    cp.cuda.Device().synchronize()
    return time.perf_counter() - start, result


def time_modes(name: str, k: Any, m: Any, search: Callable[[int], Any], limit: int) -> None:
    search(2)  # builds its kernels
    seconds, (values, x) = timed(lambda: search(limit))
    inertia = m @ x * values
    worst = float((cp.linalg.norm(k @ x - inertia, axis=0) / cp.linalg.norm(inertia, axis=0)).max())
    print(f"{name}: {seconds:.2f} s, worst residual {worst:.1e}, {values.min()} to {values.max()}")


def modes(folder: Path, iterations: int) -> None:
    k, m = (read_matrix(folder / name) for name in ("elasticity.bin", "elasticity.bin.mass"))
    jacobi = sparse.diags(1 / k.diagonal()).tocsr()
    start = cp.random.default_rng(1).standard_normal((k.shape[0], COUNT))
    # Its tolerance is absolute. This one stands for 1e-6 of the lowest mode's lambda M x.
    tolerance = 1e-6 * 4e-3 * float(cp.sqrt(m.sum() / k.shape[0]))

    def lobpcg(limit: int) -> Any:
        return linalg.lobpcg(k, start, m, jacobi, tol=tolerance, maxiter=limit, largest=False)

    time_modes("lobpcg with Jacobi", k, m, lobpcg, iterations)

    # eigsh takes neither a mass matrix nor a shift, so it gets the easier problem of a lumped mass.
    lumped = sparse.diags(m @ cp.ones(k.shape[0])).tocsr()
    scaling = sparse.diags(1 / cp.sqrt(lumped.diagonal())).tocsr()
    standard = scaling @ k @ scaling

    def eigsh(limit: int) -> Any:
        values, x = linalg.eigsh(standard, COUNT, which="SA", ncv=80, maxiter=limit, tol=4e-9)
        return values, scaling @ x

    time_modes("eigsh with a lumped mass", k, lumped, eigsh, 10 * iterations)


def batched_lu(count: int = 100_000, rows: int = 32) -> None:
    """From dense matrices on the device. Its time does not depend on their values."""
    random = cp.random.default_rng(1)
    a = random.random((count, rows, rows)) + rows * cp.eye(rows)
    b = random.random((count, rows))
    factors, x = cp.empty_like(a), cp.empty_like(b)
    of_a, of_x = (
        v.data.ptr + v.strides[0] * cp.arange(count, dtype=cp.uintp) for v in (factors, x)
    )
    pivots, failures = cp.empty((count, rows), cp.int32), cp.empty(count, cp.int32)
    refusal = np.zeros(1, np.int32)
    handle = cp.cuda.device.get_cublas_handle()

    def solve() -> None:
        matrices = of_a.data.ptr, rows, pivots.data.ptr
        cublas.dgetrfBatched(handle, rows, *matrices, failures.data.ptr, count)
        sides = of_x.data.ptr, rows, refusal.ctypes.data
        cublas.dgetrsBatched(handle, cublas.CUBLAS_OP_N, rows, 1, *matrices, *sides, count)

    times = []
    for _ in range(9):
        factors[:], x[:] = a, b
        times.append(timed(solve)[0])
    worst = float(cp.abs(cp.einsum("sji,sj->si", a, x) - b).max())
    version = cublas.getVersion(handle)
    print(f"cuBLAS {version}'s batched LU: {1e3 * np.median(times):.3f} ms, residual {worst:.1e}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="which meshes/write.py has filled")
    parser.add_argument("--iterations", type=int, default=3000, help="the most for lobpcg")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    print(f"CuPy {cp.__version__} on {cp.cuda.runtime.getDeviceProperties(0)['name'].decode()}")
    batched_lu()
    modes(arguments.folder, arguments.iterations)


if __name__ == "__main__":
    main()
