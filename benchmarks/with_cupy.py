#!/usr/bin/env python3
"""Times CuPy's eigensolvers on the mesh set's elasticity, and cuBLAS's batched LU. It needs CuPy,
and prints JSON as Google Benchmark does."""

import argparse
import json
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import cupy as cp
import numpy as np
from cupy_backends.cuda.libs import cublas
from cupyx.scipy import sparse
from cupyx.scipy.sparse import linalg
from python_runs import Run, machine, read_system

COUNT = 10
Sparse: TypeAlias = Any
# The eigenvalues, and their vectors.
Pairs = tuple[Any, Any]


def read_matrix(path: Path) -> Sparse:
    arrays, b = read_system(path)
    return sparse.csr_matrix(tuple(map(cp.asarray, arrays)), (len(b), len(b)))


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    """In microseconds."""
    cp.cuda.Device().synchronize()
    start = time.perf_counter()
    result = call()
    cp.cuda.Device().synchronize()
    return 1e6 * (time.perf_counter() - start), result


def time_modes(name: str, k: Sparse, m: Sparse, search: Callable[[int], Pairs], limit: int) -> Run:
    search(2)  # builds its kernels
    duration, (values, x) = timed(lambda: search(limit))
    inertia = m @ x * values
    worst = float((cp.linalg.norm(k @ x - inertia, axis=0) / cp.linalg.norm(inertia, axis=0)).max())
    return {
        "run_name": f"modes{COUNT}/elasticity/cupy-{name}",
        "label": "mesh",
        "real_time": duration,
        "residual": worst,
        "lowest": float(values.min()),
        "highest": float(values.max()),
    }


def modes(folder: Path, iterations: int) -> list[Run]:
    k, m = (read_matrix(folder / name) for name in ("elasticity.bin", "elasticity.bin.mass"))
    jacobi = sparse.diags(1 / k.diagonal()).tocsr()
    start = cp.random.default_rng(1).standard_normal((k.shape[0], COUNT))
    # Its tolerance is absolute. This one stands for 1e-6 of the lowest mode's lambda M x.
    tolerance = 1e-6 * 4e-3 * float(cp.sqrt(m.sum() / k.shape[0]))

    def lobpcg(limit: int) -> Pairs:
        values, x = linalg.lobpcg(k, start, m, jacobi, tol=tolerance, maxiter=limit, largest=False)
        return values, x

    # eigsh takes neither a mass matrix nor a shift, so it gets the easier problem of a lumped mass.
    lumped = sparse.diags(m @ cp.ones(k.shape[0])).tocsr()
    scaling = sparse.diags(1 / cp.sqrt(lumped.diagonal())).tocsr()
    standard = scaling @ k @ scaling

    def eigsh(limit: int) -> Pairs:
        values, x = linalg.eigsh(standard, COUNT, which="SA", ncv=80, maxiter=limit, tol=4e-9)
        return values, scaling @ x

    return [
        time_modes("lobpcg", k, m, lobpcg, iterations),
        time_modes("eigsh", k, lumped, eigsh, 10 * iterations),
    ]


def batched_lu(count: int = 100_000, rows: int = 32) -> Run:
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
    if not cp.abs(cp.einsum("sji,sj->si", a, x) - b).max() < 1e-8:
        raise SystemExit("cuBLAS's batched LU gave a wrong result")
    name = f"batch/{count}x{rows}/cublas-lu"
    return {"run_name": name, "label": "batch", "real_time": float(np.median(times))}


def context() -> dict[str, Any]:
    version = cublas.getVersion(cp.cuda.device.get_cublas_handle())
    return machine() | {
        "version of CuPy": cp.__version__,
        "version of cuBLAS": f"{version // 10000}.{version // 100 % 100}.{version % 100}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="which meshes/write.py has filled")
    parser.add_argument("--iterations", type=int, default=3000, help="the most for lobpcg")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    runs = [batched_lu(), *modes(arguments.folder, arguments.iterations)]
    print(json.dumps({"context": context(), "benchmarks": runs}, indent=1))


if __name__ == "__main__":
    main()
