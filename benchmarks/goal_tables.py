"""Where every row stands: against the goals, the best peer and the card's limit."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass

import jacobi_tables
from results import Case, select
from tables import AUTO, CSR, PEERS, in_means, microseconds, section


@dataclass(frozen=True)
class Goal:
    title: str
    operation: str
    group: str
    ours: str
    ratio: float | None = None
    lowest: float | None = None

    def __str__(self) -> str:
        floor = f", none under {self.lowest:g}" if self.lowest else ""
        return f"{self.ratio:g}{floor}" if self.ratio else ""

    def of(self, case: Case) -> float:
        return case.time("cusparse") / case.time(self.ours)


GOALS = [
    Goal("SpMV", "spmv", "large", AUTO, 1.6),
    Goal("SpMM, 16 columns", "spmm16", "large", CSR, 3),
    Goal("SpGEMM", "spgemm", "product", CSR, 5),
    Goal("Lower solve", "trsv", "solve", CSR, 3),
    Goal("CG iteration", "cg", "krylov", AUTO, 2.2),
]
MESH_GOALS = [
    Goal("SpMV", "spmv", "mesh", AUTO, 1.5, 1.15),
    Goal("SpGEMM", "spgemm", "mesh", CSR, 6),
    Goal("SpGEMM with new values", "spgemm-reuse", "mesh", CSR),
    Goal("Lower solve", "trsv", "mesh", CSR, 3),
    Goal("CG iteration with Jacobi", "cg-jacobi", "mesh", AUTO),
]
REAL_GOALS = [
    Goal("SpMV", "spmv", "real", AUTO),
    Goal("SpGEMM with new values", "spgemm-reuse", "real", CSR, 1, 1),
    Goal("CG iteration with Jacobi", "cg-jacobi", "real", AUTO),
]
# An iteration's products, and its passes over vectors besides theirs.
ITERATIONS = {"cg": (1, 5), "bicgstab": (2, 10), "gmres": (1, 34), "cg-ic0": (2, 10)}


def least_bytes(case: Case, ours: str) -> float | None:
    """What no kernel could avoid moving. None for set-ups and searches."""
    operation = case.operation.removesuffix("-float")
    value = 8 if operation == case.operation else 4
    vectors = 2 * case.rows * value
    in_csr = case.entries * (value + 4) + case.rows * 4
    matrix: float = in_csr
    if ours == AUTO:  # no indices, no constant values, and one of two equal ones
        share = 0 if case.matrix.startswith("poisson") else 0.5 if operation in ITERATIONS else 1
        matrix = share * case.entries * value
    if operation == "spmv":
        return matrix + vectors
    if operation.startswith("spmm"):
        return case.counter(ours, "bytes")
    if operation in ITERATIONS:
        products, passes = ITERATIONS[operation]
        return products * (matrix + vectors) + passes * case.rows * value
    if operation.startswith("spgemm"):
        return (in_csr + case.counter(ours, "result_bytes")) * (
            2 / 3 if "reuse" in operation else 1
        )
    half = in_csr / 2 + vectors
    others = {"trsv": half, "trsv-upper": half, "transpose": 2 * in_csr, "ilu0": 5 * in_csr / 3}
    return others.get(operation)


@dataclass(frozen=True)
class Standing:
    case: Case
    ours: str
    peer: str
    copy_rate: float

    @property
    def ratio(self) -> float:
        return self.case.time(self.peer) / self.case.time(self.ours)

    @property
    def distance(self) -> float:
        """Our time over that of copying the least bytes, or 0."""
        least = least_bytes(self.case, self.ours)
        return self.case.time(self.ours) * 1e3 * self.copy_rate / least if least else 0

    def cells(self) -> list[str]:
        return [
            f"{self.case.operation}, {self.case.matrix}",
            self.ours.removeprefix("sparsecl-"),
            microseconds(self.case.time(self.ours)),
            self.peer,
            f"{self.ratio:.2f}",
            f"{self.distance:.1f}" if self.distance else "",
        ]


HEAD = ["Operation, matrix", "ours", "µs", "best peer", "ratio", "times the limit"]


def standings(every: Sequence[Case]) -> list[Standing]:
    """Our fastest way for each operation and matrix that has a peer."""
    copy_rate = sum(copy.rate("sparsecl") for copy in select(every, "driver-copy"))
    found = []
    for case in every:
        peers = [name for peer in (*PEERS, "graphblas") for name in case.named(peer)]
        if peers and case.named("sparsecl"):
            ours = AUTO if case.named(AUTO) else case.best("sparsecl")
            found.append(Standing(case, ours, min(peers, key=case.time), copy_rate))
    return found


def ranking(every: Sequence[Case]) -> str:
    by_ratio = sorted(standings(every), key=lambda row: row.ratio)
    by_distance = sorted(by_ratio, key=lambda row: -row.distance)
    return section("By ratio", HEAD, [row.cells() for row in by_ratio]) + section(
        "By distance from the limit", HEAD, [row.cells() for row in by_distance if row.distance]
    )


def mean_and_least(goal: Goal, cases: Sequence[Case]) -> str:
    ratios = [goal.of(case) for case in in_means(cases) if case.named("cusparse")]
    return f"**{statistics.geometric_mean(ratios):.2f}** ({min(ratios):.2f})" if ratios else ""


def means(every: Sequence[Case], matrices: str, goals: Sequence[Goal], has_float: bool) -> str:
    types = {"double (lowest)": ""} | ({"float (lowest)": "-float"} if has_float else {})
    rows = []
    for goal in goals:
        sets = [select(every, goal.operation + suffix, goal.group) for suffix in types.values()]
        if any(cells := [mean_and_least(goal, cases) for cases in sets]):
            rows.append([goal.title, str(goal), *cells])
    title = f"{matrices}: geometric means against cuSPARSE's best"
    return section(title, ["Operation", "goal", *types], rows)


def tables(every: Sequence[Case]) -> str:
    text = means(every, "The mesh set", MESH_GOALS, has_float=False)
    text += means(every, "Model problems", GOALS, has_float=True)
    text += means(every, "The real set", REAL_GOALS, has_float=False)
    text += jacobi_tables.summary(every)
    losses = sorted((row for row in standings(every) if row.ratio < 1), key=lambda row: row.ratio)
    by_operation: dict[str, list[str]] = {}
    for row in losses:
        by_operation.setdefault(row.case.operation, []).append(f"{row.case.matrix} {row.ratio:.2f}")
    return text + section(
        "Rows that lose to some peer",
        ["Operation", "matrices and ratios"],
        [[f"`{operation}`", ", ".join(found)] for operation, found in by_operation.items()],
    )


def varied_tables(every: Sequence[Case]) -> str:
    text = ""
    for goal in GOALS:
        cases = select(every, goal.operation, f"{goal.group}-varied")
        kinds = list(dict.fromkeys(case.matrix.partition("+")[2] for case in cases))
        rows: dict[str, list[str]] = {}
        for case in cases:
            name = case.matrix.partition("+")[0]
            rows.setdefault(name, [name]).append(
                f"{microseconds(case.time(goal.ours))} ({goal.of(case):.2f})"
            )
        last = [mean_and_least(goal, cases[k :: len(kinds)]) for k in range(len(kinds))]
        text += section(
            f"{goal.title}, µs (ratio to cuSPARSE's best)",
            ["Matrix", *(kind or "as made" for kind in kinds)],
            [*rows.values(), ["geometric mean (lowest)", *last]] if rows else [],
        )
    return text
