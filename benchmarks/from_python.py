#!/usr/bin/env python3
"""Times a repeated solve through the Python package on some systems of the mesh set, and prints
JSON as Google Benchmark does."""

import argparse
import json
import statistics
import timeit
from pathlib import Path

import numpy as np
import scipy.sparse
import sparsecl
from python_runs import Run, machine, read_system


def repeated_solve(path: Path) -> Run:
    arrays, b = read_system(path)
    a = scipy.sparse.csr_array(arrays)
    solver = sparsecl.Solver(a)
    x, report = solver.solve(b)
    if not np.linalg.norm(b - a @ x) < 1.1e-8 * np.linalg.norm(b):
        raise SystemExit(f"{path} was not solved: {report}")
    seconds = statistics.median(timeit.repeat(lambda: solver.solve(b), number=1, repeat=25)[5:])
    name = f"mesh-solve-from-host/{path.stem}/python"
    return {"run_name": name, "label": "mesh", "real_time": 1e6 * seconds}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="which meshes/write.py has filled")
    folder = parser.parse_args().folder
    runs = [repeated_solve(folder / f"{name}.bin") for name in ("tet_p1", "tet_p2", "reservoir")]
    print(json.dumps({"context": machine(), "benchmarks": runs}, indent=1))


if __name__ == "__main__":
    main()
