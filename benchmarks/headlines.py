"""The README's table of speed-ups, all in double."""

from collections.abc import Sequence
from statistics import geometric_mean

from results import Case, select
from tables import AUTO, CSR, in_means, markdown

SETS = ["Mesh set", "Model problems", "Small real matrices"]
# Our way, then the operation and the set of the benchmarks for each of those columns.
ROWS = {
    "SpMV after `optimize()`": (AUTO, "spmv mesh", "spmv large", "spmv real"),
    "Sparse times sparse": (CSR, "spgemm mesh", "spgemm product", "spgemm real"),
    "The same with new values": (
        CSR,
        "spgemm-reuse mesh",
        "spgemm-reuse product",
        "spgemm-reuse real",
    ),
    "Exact triangular solves": (CSR, "trsv mesh", "trsv solve", "trsv real"),
    "A CG iteration, with Jacobi except on the model problems": (
        AUTO,
        "cg-jacobi mesh",
        "cg krylov",
        "cg-jacobi real",
    ),
}


def speed_up(cases: Sequence[Case], ours: str) -> str:
    ratios = [c.time("cusparse") / c.time(ours) for c in in_means(cases) if c.named("cusparse")]
    return f"**{geometric_mean(ratios):.2f}x** ({min(ratios):.2f}x)" if ratios else ""


def against_cusparse(every: Sequence[Case]) -> str:
    columns = [["In double, against cuSPARSE's best: geometric mean (lowest)", *ROWS]]
    for k, name in enumerate(SETS):
        cells = [speed_up(select(every, *of[k].split()), ours) for ours, *of in ROWS.values()]
        if any(cells):
            columns.append([name, *cells])
    head, *rows = zip(*columns, strict=True)
    return markdown(head, rows)


def whole_jobs(every: Sequence[Case]) -> str:
    by_name = {(case.operation, case.matrix): case for case in every}

    def search(graph: str) -> str:
        case = by_name["bfs", graph]
        return f"{case.time(CSR) / 1e3:.1f} ms, {case.time('graphblas') / case.time(CSR):.2g}x"

    return (
        f"BFS on a generated power-law graph with 132 million edges: {search('rmat:22')} as fast "
        f"as GraphBLAS on the host's cores. On a road-like one with tiny frontiers: "
        f"{search('road:2000000')}.\n\n"
    )


def table(every: Sequence[Case]) -> str:
    return against_cusparse(every) + whole_jobs(every)
