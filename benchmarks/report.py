#!/usr/bin/env python3
"""Generates the tables of benchmarks/results, the performance page's summary and the README's
figures from the raw results in that folder. Drawing the charts anew needs matplotlib."""

import argparse
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import back_end_tables
import direct_tables
import goal_tables
import graph_tables
import headlines
import jacobi_tables
import mesh_kernel_tables
import mesh_tables
import origins
import product_tables
import several_tables
import solver_tables
import spmv_tables
import triangle_tables
from results import Case, load, read_cases, store

ROOT = Path(__file__).resolve().parent.parent
RESULTS = ROOT / "benchmarks" / "results"
NOT_MEASURED = "No run of these has been stored yet.\n"

# A page, the word that marks its generated part, the raw results, and what writes that part.
PARTS: list[tuple[Path, str, str, Callable[[Sequence[Case]], str]]] = [
    (ROOT / "README.md", "headlines", "gpu", headlines.table),
    (ROOT / "docs" / "performance.md", "summary", "gpu", goal_tables.tables),
    (RESULTS / "spmv.md", "spmv", "gpu", spmv_tables.tables),
    (RESULTS / "products.md", "products", "gpu", product_tables.tables),
    (RESULTS / "triangles.md", "triangles", "gpu", triangle_tables.tables),
    (RESULTS / "solvers.md", "solvers", "gpu", solver_tables.tables),
    (RESULTS / "mesh_kernels.md", "mesh kernels", "gpu", mesh_kernel_tables.tables),
    (RESULTS / "jacobi.md", "jacobi", "gpu", jacobi_tables.tables),
    (RESULTS / "varied.md", "varied", "gpu", goal_tables.varied_tables),
    (RESULTS / "graphs.md", "graphs", "gpu", graph_tables.tables),
    (ROOT / "README.md", "time to solution", "meshes", mesh_tables.headline),
    (RESULTS / "multigrid.md", "multigrid", "meshes", mesh_tables.tables),
    (ROOT / "README.md", "direct solvers", "direct", direct_tables.headline),
    (RESULTS / "direct.md", "direct", "direct", direct_tables.tables),
    (ROOT / "docs" / "performance.md", "portable summary", "portable", back_end_tables.summary),
    (RESULTS / "portable.md", "portable", "portable", back_end_tables.tables),
    (RESULTS / "several.md", "several", "several", several_tables.tables),
    (RESULTS / "cpu.md", "cpu", "cpu", spmv_tables.tables),
]


def outdated_pages() -> Iterator[tuple[Path, str]]:
    """Each with the text that it should have."""
    for page, word, machine, write in PARTS:
        if not (raw := RESULTS / f"{machine}.json").exists():
            continue
        results = load([raw])
        cases = read_cases(results)
        if text := write(cases):
            text += origins.describe(results["origins"], cases) + "\n\n"
        start, end = f"<!-- {word} -->\n", f"<!-- end of {word} -->"
        old = page.read_text(encoding="utf-8")
        part = f"{start}{text or NOT_MEASURED}{end}"
        if (new := old.split(start)[0] + part + old.split(end)[1]) != old:
            yield page, new


def draw_charts() -> None:
    import chart

    gpu, meshes, direct = (load([RESULTS / f"{name}.json"]) for name in ("gpu", "meshes", "direct"))
    chart.draw_spmv(read_cases(gpu), gpu["origins"][0]["device"], ROOT / "docs" / "spmv.svg")
    chart.draw_time_to_solution(
        read_cases(meshes),
        read_cases(direct),
        meshes["origins"][0]["device"],
        ROOT / "docs" / "time_to_solution.svg",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    task = parser.add_mutually_exclusive_group()
    for name, meaning in (
        ("gpu", "take these runs as the GPU's results first"),
        ("cpu", "take these runs as the CPU's results first"),
        ("meshes", "take these runs as the results on the mesh set first"),
        ("direct", "take these runs as the direct solvers' results first"),
        ("several", "take these runs as those of right sides, modes and batches first"),
        ("portable", "take these runs as the portable back end's results first"),
        ("ranking", "only print every row of these runs, from the worst to the best"),
    ):
        task.add_argument(f"--{name}", nargs="+", type=Path, metavar="JSON", help=meaning)
    task.add_argument("--check", action="store_true", help="only fail if a page is out of date")
    parser.add_argument(
        "--merge", action="store_true", help="keep the stored rows that the runs lack"
    )
    arguments = parser.parse_args()

    if arguments.ranking:
        print(goal_tables.ranking(read_cases(load(arguments.ranking))), end="")
        return
    for name in ("gpu", "cpu", "meshes", "direct", "several", "portable"):
        if runs := getattr(arguments, name):
            raw = RESULTS / f"{name}.json"
            store(load([raw, *runs] if arguments.merge else runs), raw)
    if arguments.gpu or arguments.meshes or arguments.direct:
        draw_charts()
    for page, text in outdated_pages():
        if arguments.check:
            raise SystemExit(f"{page} does not match the raw results; run {__file__}")
        page.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
