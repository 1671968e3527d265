"""Where every row stands: against the goals, the best peer and the card's limit."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from results import Case, select
from tables import AUTO, CSR, PEERS, microseconds, section


@dataclass(frozen=True)
class Goal:
    title: str
    operation: str
    group: str
    ours: str
    ratio: float

    def of(self, case: Case) -> float:
        return case.time("cusparse") / case.time(self.ours)


GOALS = [
    Goal("SpMV", "spmv", "large", AUTO, 1.6),
    Goal("SpMM, 16 columns", "spmm16", "large", CSR, 3),
    Goal("SpGEMM", "spgemm", "product", CSR, 5),
    Goal("Lower solve", "trsv", "solve", CSR, 3),
    Goal("CG iteration", "cg", "krylov", AUTO, 2.2),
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
    (copy,) = select(every, "driver-copy")
    found = []
    for case in every:
        peers = [name for peer in (*PEERS, "graphblas") for name in case.named(peer)]
        if peers and case.named("sparsecl"):
            ours = AUTO if case.named(AUTO) else case.best("sparsecl")
            found.append(Standing(case, ours, min(peers, key=case.time), copy.rate("sparsecl")))
    return found


def ranking(every: Sequence[Case]) -> str:
    by_ratio = sorted(standings(every), key=lambda row: row.ratio)
    by_distance = sorted(by_ratio, key=lambda row: -row.distance)
    return section("By ratio", HEAD, [row.cells() for row in by_ratio]) + section(
        "By distance from the limit", HEAD, [row.cells() for row in by_distance if row.distance]
    )


def mean_and_least(goal: Goal, cases: Sequence[Case]) -> str:
    ratios = [goal.of(case) for case in cases]
    return f"**{statistics.geometric_mean(ratios):.2f}** ({min(ratios):.2f})" if ratios else ""


def tables(every: Sequence[Case]) -> str:
    rows = []
    for goal in GOALS:
        rows.append([goal.title, f"{goal.ratio:g}"])
        for suffix in ("", "-float"):
            cases = select(every, goal.operation + suffix, goal.group)
            # The small grid's iterations are all launches, which would flatter the mean.
            kept = [c for c in cases if goal.group != "krylov" or "poisson2d" not in c.matrix]
            rows[-1].append(mean_and_least(goal, kept))
    head = ["Operation", "goal", "double (lowest)", "float (lowest)"]
    losses = sorted((row for row in standings(every) if row.ratio < 1), key=lambda row: row.ratio)
    by_operation: dict[str, list[str]] = {}
    for row in losses:
        by_operation.setdefault(row.case.operation, []).append(f"{row.case.matrix} {row.ratio:.2f}")
    return section("Geometric means against cuSPARSE's best", head, rows) + section(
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
        means = [mean_and_least(goal, cases[k :: len(kinds)]) for k in range(len(kinds))]
        text += section(
            f"{goal.title}, µs (ratio to cuSPARSE's best)",
            ["Matrix", *(kind or "as made" for kind in kinds)],
            [*rows.values(), ["geometric mean (lowest)", *means]] if rows else [],
        )
    return text
