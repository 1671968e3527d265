"""Markdown tables that compare our times with the peers'."""

import statistics
from collections.abc import Sequence

from results import Case

PEERS = {"cusparse": "cuSPARSE", "viennacl": "ViennaCL", "eigen": "Eigen"}
CSR, AUTO = "sparsecl-csr", "sparsecl-auto"
TINY = ("poisson2d:128", "poisson2d:181")


def microseconds(time: float) -> str:
    return f"{time:.1f}" if time < 100 else f"{time:,.0f}"


def in_means(cases: Sequence[Case]) -> list[Case]:
    """Work on the tiny grids is all launches, which would distort a mean of large matrices."""
    return [case for case in cases if case.matrix.partition("+")[0] not in TINY]


def markdown(head: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    rule = ["---"] + ["---:"] * (len(head) - 1)
    return "".join("| " + " | ".join(row) + " |\n" for row in (head, rule, *rows)) + "\n"


def section(title: str, head: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return f"### {title}\n\n{markdown(head, rows)}" if rows else ""


def mean_title(cases: Sequence[Case]) -> str:
    return "geometric mean" + ("" if len(in_means(cases)) == len(cases) else " without poisson2d")


def comparison(
    title: str, cases: Sequence[Case], ours: str, extra: dict[str, list[str]], only: str = ""
) -> str:
    """Our time, the `extra` columns, then each peer's best time (`only` in a format) and ratio."""
    if not all(case.named(ours) for case in cases):
        return ""
    peers = {name: peer + only for peer, name in PEERS.items()}
    peers = {name: peer for name, peer in peers.items() if all(c.named(peer) for c in cases)}
    head = ["Matrix", "sparsecl, µs", *extra]
    head += [cell for name in peers for cell in (f"{name}, µs", "ratio")]
    rows = []
    for i, case in enumerate(cases):
        row = [case.matrix, microseconds(case.time(ours)), *(cells[i] for cells in extra.values())]
        names_format = ours == AUTO and case.operation.startswith("spmv") and case.group != "mesh"
        for peer in peers.values():
            which = f" ({case.best(peer).split('-')[1].upper()})" if names_format else ""
            ratio = case.time(peer) / case.time(ours)
            row += [microseconds(case.time(peer)) + which, f"{ratio:.2f}"]
        rows.append(row)

    def add_mean(name: str, over: Sequence[Case]) -> None:
        row = [name, *[""] * (1 + len(extra))]
        for peer in peers.values():
            mean = statistics.geometric_mean(case.time(peer) / case.time(ours) for case in over)
            row += ["", f"**{mean:.2f}**"]
        rows.append(row)

    if len(counted := in_means(cases)) > 1 and cases[0].operation != "read":
        add_mean(mean_title(cases), counted)
        varied = [case for case in counted if not case.matrix.startswith("poisson3d")]
        if 0 < len(varied) < len(counted) and cases[0].operation.startswith("spmv"):
            add_mean("without poisson3d", varied)
    return section(title, head, rows)
