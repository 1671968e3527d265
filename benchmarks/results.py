"""Reads Google Benchmark's JSON into one case for each operation and matrix."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Case:
    """One operation on one matrix, with the median run of each implementation."""

    operation: str
    matrix: str
    group: str
    rows: int
    entries: int
    runs: dict[str, dict[str, Any]] = field(default_factory=dict)

    def named(self, prefix: str) -> list[str]:
        """The implementations of a library, such as `cusparse`, or of one of its formats."""
        return [name for name in self.runs if f"{name}-".startswith(f"{prefix}-")]

    def best(self, prefix: str) -> str:
        return min(self.named(prefix), key=lambda name: float(self.runs[name]["real_time"]))

    def counter(self, prefix: str, name: str) -> float:
        return float(self.runs[self.best(prefix)][name])

    def time(self, prefix: str) -> float:
        """In microseconds."""
        return self.counter(prefix, "real_time")

    def rate(self, prefix: str, counter: str = "bytes") -> float:
        """In GB/s."""
        return self.counter(prefix, counter) / self.time(prefix) / 1e3


def read_cases(results: dict[str, Any]) -> list[Case]:
    cases: dict[tuple[str, str], Case] = {}
    for run in results["benchmarks"]:
        if run.get("error_occurred") and not run["error_message"].startswith("refused"):
            raise SystemExit(f"{run['name']} failed: {run['error_message']}")
        if run.get("aggregate_name") != "median":
            continue
        operation, matrix, implementation = run["run_name"].split("/")[:3]
        rows, _, entries = map(int, results["context"].get(f"size of {matrix}", "0 0 0").split())
        fresh = Case(operation, matrix, run["label"], rows, entries)
        case = cases.setdefault((operation, matrix), fresh)
        case.runs[implementation] = run
    return list(cases.values())


def select(cases: Iterable[Case], operation: str, group: str | None = None) -> list[Case]:
    """The varied sets must be asked for by name."""
    return [
        case
        for case in cases
        if case.operation == operation
        and (case.group == group if group else not case.group.endswith("-varied"))
    ]
