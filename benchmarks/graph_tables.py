"""The tables of a user's operators and of the graph algorithms."""

from collections.abc import Sequence

from results import Case, select
from tables import AUTO, CSR, microseconds, section

ALGORITHMS = {
    "bfs": "BFS",
    "sssp": "Shortest paths",
    "pagerank": "PageRank, an iteration",
    "components": "Components",
    "triangles": "Triangles",
    "graph-transpose": "The transpose, once",
}


def on_vectors(every: Sequence[Case]) -> str:
    rows = [
        [case.operation, microseconds(case.time("sparsecl")), f"{rate:,.0f}", f"{rate / full:.0%}"]
        for full in (copy.rate("sparsecl") for copy in select(every, "driver-copy"))
        for case in every
        if case.group == "operator" and (rate := case.rate("sparsecl"))
    ]
    return section("A user's operator on 512 MiB", ["Operation", "µs", "GB/s", "of copy"], rows)


def in_products(every: Sequence[Case]) -> str:
    plain = {case.matrix: case for case in select(every, "spmv")}
    rows = []
    for case in select(every, "semiring"):
        row = [case.matrix]
        for ours in (CSR, AUTO):
            own, usual = case.time(ours), plain[case.matrix].time(ours)
            row += [microseconds(own), microseconds(usual), f"{own / usual:.2f}"]
        rows.append(row)
    head = [
        cell for name in ("CSR", "optimised") for cell in (f"{name}, µs", "plus-times", "ratio")
    ]
    return section("SpMV over a user's semiring", ["Matrix", *head], rows)


def algorithms(every: Sequence[Case]) -> str:
    rows = []
    for case in (case for case in every if case.group == "graph"):
        own = case.time(CSR)
        row = [f"{ALGORITHMS[case.operation]}, {case.matrix}", f"{own / 1e3:,.3f}"]
        for peer in ("graphblas", "cusparse"):
            times = [case.time(peer)] if case.named(peer) else []
            row += ["".join(f"{time / 1e3:,.3f} ({time / own:.2f})" for time in times)]
        rows.append(row)
    head = [
        "Algorithm, graph",
        "sparsecl, ms",
        "GraphBLAS, ms (ratio)",
        "cuSPARSE SpMV, ms (ratio)",
    ]
    return section("Graph algorithms", head, rows)


def tables(every: Sequence[Case]) -> str:
    return on_vectors(every) + in_products(every) + algorithms(every)
