"""Compares `sparsecl graph` with SciPy on every square public matrix.

Usage: against_scipy.py TOOL DATA_FOLDER, where SPARSECL_TEST_DATA overrides the folder.
"""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from scipy import io, sparse
from scipy.sparse import csgraph, linalg

SKIPPED = 77  # for CTest


def run(path: Path, *words: str) -> tuple[str, Any]:
    """What the tool prints, and the value of each vertex unless it failed."""
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder) / "result.mtx"
        command = [sys.argv[1], "graph", *words, str(path), "-o", str(result)]
        ran = subprocess.run(command, capture_output=True, text=True, check=False)
        values = np.asarray(io.mmread(result)).ravel() if ran.returncode == 0 else None
        return ran.stdout + ran.stderr, values


def check_paths(path: Path, a: sparse.csr_matrix, edges: sparse.csr_matrix) -> None:
    source = int(np.argmax(np.diff(a.indptr)))
    start = f"--source={source + 1}"
    depths = csgraph.dijkstra(edges, indices=[source])[0]
    assert_array_equal(run(path, "bfs", start)[1], np.where(np.isinf(depths), -1, depths))
    lengths = csgraph.dijkstra(abs(a), indices=[source])[0]
    assert_allclose(run(path, "sssp", start, "--abs")[1], lengths, rtol=1e-12)

    if np.iscomplexobj(a) or a.shape[0] * a.nnz > 2e8:  # SciPy takes that many steps
        return
    text, found = run(path, "sssp", start)
    try:
        assert_allclose(found, csgraph.bellman_ford(a, indices=[source])[0], rtol=1e-12)
    except csgraph.NegativeCycleError:
        assert "negative cycle" in text, text


def check_pagerank(path: Path, edges: sparse.csr_matrix) -> None:
    """The ranks are a multiple of the solution of a linear system."""
    n = edges.shape[0]
    walk = sparse.diags(0.85 / np.maximum(np.diff(edges.indptr), 1)) @ edges
    system = (sparse.identity(n) - walk.T).tocsr()
    ranks, left = np.zeros(n), np.ones(n)
    while np.abs(left).max() > 1e-9:
        ranks += linalg.gmres(system, left, atol=0)[0]
        left = 1 - system @ ranks
    assert np.abs(run(path, "pagerank")[1] - ranks / ranks.sum()).sum() < 1e-8


def check_undirected(path: Path, edges: sparse.csr_matrix) -> None:
    count, labels = csgraph.connected_components(edges, directed=False)
    text, found = run(path, "components")
    assert f"\ncomponents: {count}\n" in text, text
    assert_array_equal(found, np.unique(labels, return_index=True)[1][labels] + 1)

    lower = sparse.tril(edges + edges.T, -1).sign().tocsr()
    both = (lower + lower.T).tocsr()
    rows = [both[first : first + 1000] for first in range(0, both.shape[0], 1000)]
    corners = np.concatenate([np.ravel((part @ lower).multiply(part).sum(axis=1)) for part in rows])
    text, found = run(path, "triangles")
    assert f"\ntriangles: {int(corners.sum()) // 3}\n" in text, text
    assert_array_equal(found, corners)


def check(path: Path) -> bool:
    """Whether the matrix is a graph. Raises if the answers differ."""
    a = sparse.csr_matrix(io.mmread(path))
    if a.shape[0] != a.shape[1]:
        return False
    edges = sparse.csr_matrix((np.ones(a.nnz), a.indices, a.indptr), a.shape)
    try:
        check_paths(path, a, edges)
        check_pagerank(path, edges)
        check_undirected(path, edges)
    except Exception as failure:
        raise RuntimeError(path.name) from failure
    return True


def main() -> int:
    folder = Path(os.environ.get("SPARSECL_TEST_DATA", sys.argv[2])) / "matrices"
    if not folder.exists():
        print(f"Skipped: there is no test data in {folder}")
        return SKIPPED
    print(run(Path("poisson2d:2"), "bfs")[0].splitlines()[0])
    with ProcessPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        graphs = sum(pool.map(check, sorted(folder.glob("*.mtx.gz"))))
    print(f"{graphs} graphs agree with SciPy")
    return 0 if graphs else 1


if __name__ == "__main__":
    sys.exit(main())
