"""The tables of Krylov iterations and of multigrid."""

import statistics
from collections.abc import Callable, Sequence

from results import Case, select
from tables import AUTO, CSR, in_means, mean_title, microseconds, section

METHODS = {
    "cg": "CG",
    "cg-float": "CG in float",
    "bicgstab": "BiCGStab",
    "gmres": "GMRES(30)",
    "cg-ic0": "CG with IC(0)",
}
PEERS = {
    "cusparse-csr": "cuSPARSE in CSR",
    "cusparse": "cuSPARSE's best",
    "viennacl": "ViennaCL",
}
SET_UPS = {
    "sparsecl-amg": "`amg`",
    "sparsecl-float": "`amg` in float",
    "sparsecl-jacobi": "`jacobi`",
    "viennacl-smoothed": "ViennaCL, smoothed",
    "viennacl-plain": "ViennaCL, plain",
}


def iterations(title: str, cases: Sequence[Case]) -> str:
    peers = {peer: name for peer, name in PEERS.items() if all(c.named(peer) for c in cases)}
    head = ["Matrix", "CSR, µs", "optimised, µs"]
    head += [cell for name in peers.values() for cell in (f"{name}, µs", "ratio")]
    rows = []
    for case in cases:
        row = [case.matrix, microseconds(case.time(CSR)), microseconds(case.time(AUTO))]
        for peer in peers:
            row += [microseconds(case.time(peer)), f"{case.time(peer) / case.time(AUTO):.2f}"]
        rows.append(row)
    large = in_means(cases)
    if len(large) > 1:
        row = [mean_title(cases), "", ""]
        for peer in peers:
            mean = statistics.geometric_mean(case.time(peer) / case.time(AUTO) for case in large)
            row += ["", f"**{mean:.2f}**"]
        rows.append(row)
    return section(f"One iteration of {title}", head, rows)


def multigrid(every: Sequence[Case]) -> str:
    by_name = {(case.operation, case.matrix): case for case in every}

    def cell(operation: str, matrix: str, who: str, key: str, show: Callable[[float], str]) -> str:
        case = by_name.get((operation, matrix))
        known = case is not None and case.named(who) and key in case.runs[case.best(who)]
        return show(case.counter(who, key)) if case is not None and known else ""

    def milliseconds(time: float) -> str:
        return microseconds(time / 1e3)

    columns: dict[str, tuple[str, str, Callable[[float], str]]] = {
        "rows": ("amg-setup", "rows", "{:,.0f}".format),
        "levels": ("amg-setup", "levels", "{:.0f}".format),
        "operator complexity": ("amg-setup", "complexity", "{:.2f}".format),
        "set-up, ms": ("amg-setup", "real_time", milliseconds),
        "refresh, ms": ("amg-refresh", "real_time", milliseconds),
        "iterations": ("amg-solve", "iterations", "{:,.0f}".format),
        "solve, ms": ("amg-solve", "real_time", milliseconds),
    }
    rows = []
    for case in select(every, "amg-solve"):
        for who, name in SET_UPS.items():
            cells = [cell(of, case.matrix, who, key, show) for of, key, show in columns.values()]
            if any(cells):
                rows.append([f"{case.matrix}, {name}", *cells])
    return section("CG to a true residual of 1e-8", ["Problem, preconditioner", *columns], rows)


def tables(every: Sequence[Case]) -> str:
    text = "".join(iterations(title, select(every, name)) for name, title in METHODS.items())
    return text + multigrid(every)
