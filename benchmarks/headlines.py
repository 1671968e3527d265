"""The README's table of speed-ups, all in double."""

from collections.abc import Sequence
from statistics import geometric_mean

from results import Case, select
from tables import AUTO, CSR


def speed_up(cases: Sequence[Case], ours: str, peer: str = "cusparse") -> str:
    """The geometric mean, then the lowest and the highest with their matrices."""
    ratios = sorted((case.time(peer) / case.time(ours), case.matrix) for case in cases)
    ends = [f"{ratio:.2f}x (`{name.split(':')[0]}`)" for ratio, name in (ratios[0], ratios[-1])]
    mean = geometric_mean(ratio for ratio, _ in ratios)
    return f"{len(ratios)} | **{mean:.2f}x** | {ends[0]} | {ends[1]}"


def against_cusparse(every: Sequence[Case]) -> str:
    def large(operation: str) -> list[Case]:
        return [case for case in select(every, operation) if "poisson2d" not in case.matrix]

    shuffled = [case for case in select(every, "spmv", "large-varied") if "shuffled" in case.matrix]
    rows = {
        "SpMV after `optimize()`, large matrices": speed_up(select(every, "spmv", "large"), AUTO),
        "The same with the rows shuffled": speed_up(shuffled, AUTO),
        "The same on small real matrices, where the launch is all the cost": speed_up(
            select(every, "spmv", "real"), AUTO
        ),
        "CSR SpMV against its CSR, large matrices": speed_up(
            select(every, "spmv", "large"), CSR, "cusparse-csr"
        ),
        "Sparse times 16 dense columns": speed_up(select(every, "spmm16", "large"), CSR),
        "Sparse times sparse": speed_up(select(every, "spgemm", "product"), CSR),
        "The same with new values in a known pattern": speed_up(
            select(every, "spgemm-reuse", "product"), CSR
        ),
        "New values, on small real matrices": speed_up(select(every, "spgemm-reuse", "real"), CSR),
        "Exact triangular solves": speed_up(select(every, "trsv", "solve"), CSR),
        "ILU(0) factorisation": speed_up(select(every, "ilu0", "solve"), CSR),
        "A CG iteration, against a loop of cuSPARSE and cuBLAS calls": speed_up(large("cg"), AUTO),
        "A BiCGStab iteration": speed_up(large("bicgstab"), AUTO),
        "A GMRES(30) iteration": speed_up(large("gmres"), AUTO),
    }
    head = "| In double, against cuSPARSE's best | Matrices | Geometric mean | Lowest | Highest |\n"
    rule = "|---|---:|---:|---|---|\n"
    return head + rule + "".join(f"| {title} | {cells} |\n" for title, cells in rows.items())


def whole_jobs(every: Sequence[Case]) -> str:
    by_name = {(case.operation, case.matrix): case for case in every}

    def search(graph: str) -> str:
        case = by_name["bfs", graph]
        return f"{case.time(CSR) / 1e3:.1f} ms, {case.time('graphblas') / case.time(CSR):.2g}x"

    return (
        f"BFS on a power-law graph with 132 million edges: {search('rmat:22')} as fast as "
        f"GraphBLAS on the host's cores. On a road graph with tiny frontiers: "
        f"{search('road:2000000')}.\n"
    )


def table(every: Sequence[Case]) -> str:
    return f"{against_cusparse(every)}\n{whole_jobs(every)}\n"
