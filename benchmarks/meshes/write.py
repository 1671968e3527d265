#!/usr/bin/env python3
"""Writes the mesh set for the benchmarks that take a folder. It needs SciPy and scikit-fem.

NAME.bin holds, in the machine's byte order: the rows, the entries, the block size and 1 if A is
definite, in 64 bits; the row offsets and the columns, in 32; the values and b, in double.
NAME.bin.xyz has a solid's coordinates, three doubles a node, and NAME.bin.mass its mass matrix, in
the first form. Maxwell's gradient and nodes are Matrix Market files."""

import argparse
from collections.abc import Callable
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from typing import Any

import circuits
import definite
import flow
import numpy as np
import reservoirs
import scipy.io
from assembly import System

# The generator, the large size, the small size, and whether A is definite.
SET: dict[str, tuple[Callable[[Any], System], Any, Any, bool]] = {
    "laplace150": (definite.laplace, 150, 30, True),
    "laplace64": (definite.laplace, 64, 20, True),
    "tet_p1": (definite.poisson, 76, 26, True),
    "tet_stretched": (partial(definite.poisson, stretch=20), 60, 26, True),
    "tet_p2": (partial(definite.poisson, order=2), 32, 13, True),
    "elasticity": (definite.elasticity, 28, 10, True),
    "plate": (definite.plate, 80, 24, True),
    "reservoir": (reservoirs.reservoir, (60, 220, 85), (30, 110, 24), True),
    "upwind3d": (partial(flow.convection_upwind, dim=3), 128, 34, False),
    "supg2d": (flow.convection_supg, 1000, 200, False),
    "circuit": (circuits.circuit, 500, 170, False),
    "black_oil": (reservoirs.black_oil, (60, 220, 40), (24, 60, 16), False),
    "oseen": (flow.oseen, 256, 48, False),
    "maxwell": (definite.maxwell, 36, 13, True),
}


def write(folder: Path, size: str, name: str) -> None:
    make, large, small, is_definite = SET[name]
    a, b, extras = make(large if size == "large" else small)
    for suffix, m in ("", a), (".mass", extras.get("mass")):
        if m is None:
            continue
        with open(folder / f"{name}.bin{suffix}", "wb") as out:
            head = np.array([m.shape[0], m.nnz, extras.get("block", 1), is_definite], np.int64)
            for part in head, m.indptr, m.indices, m.data, b:
                part.tofile(out)
    if "coordinates" in extras:
        np.ascontiguousarray(extras["coordinates"]).tofile(folder / f"{name}.bin.xyz")
    for key in {"gradient", "nodes"} & extras.keys():
        scipy.io.mmwrite(str(folder / f"{name}_{key}.mtx"), extras[key], precision=17)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("size", choices=["large", "small"])
    parser.add_argument("names", nargs="*", help=f"by default all: {', '.join(SET)}")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    with Pool() as pool:
        pool.map(partial(write, arguments.folder, arguments.size), arguments.names or SET, 1)


if __name__ == "__main__":
    main()
