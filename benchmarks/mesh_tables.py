"""The tables of the time to solution on the mesh set."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import geometric_mean

from results import Case, select
from tables import section

PEERS = {"hypre": "hypre", "amgx": "AmgX"}


@dataclass
class Solution:
    """Times are in milliseconds."""

    name: str
    set_up: float
    solve: float
    iterations: float

    @property
    def total(self) -> float:
        return self.set_up + self.solve

    def __str__(self) -> str:
        return f"{self.set_up:.1f} + {self.solve:.1f} ({self.iterations:.0f})"


class System:
    def __init__(self, every: Sequence[Case], name: str) -> None:
        self.name = name
        self.steps = {case.operation: case for case in every if case.matrix == name}
        self.ours = self.solutions("sparsecl")[0]

    def solutions(self, library: str) -> list[Solution]:
        """Those that converged, the quickest first."""
        set_up, solve = self.steps["mesh-setup"], self.steps["mesh-solve"]
        found = [
            Solution(
                name,
                set_up.figure(name, "real_time") / 1e3,
                solve.figure(name, "real_time") / 1e3,
                solve.figure(name, "iterations"),
            )
            for name in solve.named(library)
        ]
        return sorted(found, key=lambda solution: solution.total)

    def best_peer(self) -> float | None:
        return min((each.total for peer in PEERS for each in self.solutions(peer)), default=None)

    def peer(self, library: str) -> str:
        if found := self.solutions(library):
            return f"{found[0]}, {found[0].name.partition('-')[2]}"
        return "fails" if self.steps["mesh-setup"].named(library) else ""


def systems(every: Sequence[Case]) -> list[System]:
    return [System(every, case.matrix) for case in select(every, "mesh-solve")]


def peers_in(every: Sequence[Case]) -> dict[str, str]:
    """Those that took part."""
    return {peer: name for peer, name in PEERS.items() if any(case.named(peer) for case in every)}


def ratios(every: Sequence[Case]) -> dict[str, float]:
    return {s.name: peer / s.ours.total for s in systems(every) if (peer := s.best_peer())}


def tables(every: Sequence[Case]) -> str:
    ratio, peers = ratios(every), peers_in(every)
    rows = [
        [
            s.name,
            f"{s.steps['mesh-solve'].rows:,}",
            str(s.ours),
            *map(s.peer, peers),
            f"{ratio[s.name]:.2f}" if s.name in ratio else "",
            f"{s.steps['mesh-refresh'].time('sparsecl') / 1e3:.1f}",
            f"{s.steps['mesh-setup'].counter('sparsecl', 'bytes') / 1e6:,.0f}",
        ]
        for s in systems(every)
    ]
    if ratio:
        rows.append(
            [
                "geometric mean",
                *[""] * (2 + len(peers)),
                f"**{geometric_mean(ratio.values()):.2f}**",
                "",
                "",
            ]
        )
    head = ["System", "Rows", "sparsecl", *peers.values(), "Ratio", "Refresh, ms", "Memory, MB"]
    return section("Set-up + solve in ms (iterations)", head, rows) + from_python(every)


def from_python(every: Sequence[Case]) -> str:
    rows = []
    for s in systems(every):
        if (case := s.steps.get("mesh-solve-from-host")) and case.named("python"):
            times = s.ours.solve, case.time("sparsecl") / 1e3, case.time("python") / 1e3
            added = (times[2] - times[1]) / times[0]
            rows.append([s.name, *(f"{time:.2f}" for time in times), f"{added:.1%}"])
    head = ["System", "C++", "C++ with the copies", "Python", "Python adds, beside the copies"]
    return section("A repeated solve from Python, in ms", head, rows)


def headline(every: Sequence[Case]) -> str:
    ratio = ratios(every)
    peers = " or ".join(peers_in(every).values())
    low, high = (pick(ratio, key=ratio.__getitem__) for pick in (min, max))
    return (
        f"`solve` reaches 1e-8 on [{len(ratio)} generated systems]"
        f"(benchmarks/results/multigrid.md) of diffusion, elasticity and transport "
        f"**{geometric_mean(ratio.values()):.1f}x** as fast as {peers} at its best, set-up "
        f"included: from {ratio[low]:.1f}x (`{low}`) to {ratio[high]:.1f}x (`{high}`).\n\n"
    )
