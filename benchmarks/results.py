"""Reads Google Benchmark's JSON into one case for each operation and matrix."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

# What Google Benchmark adds to each run, and no table reads.
BOOKKEEPING = {
    "name", "family_index", "per_family_instance_index", "run_type", "repetitions", "threads",
    "aggregate_name", "aggregate_unit", "cpu_time", "time_unit",
}  # fmt: skip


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


def load(paths: Iterable[Path]) -> dict[str, Any]:
    """Joins the medians of several runs on one machine. Of a shared row, the last counts."""
    context: dict[str, Any] = {}
    medians = {}
    for path in paths:
        results = json.loads(path.read_text(encoding="utf-8"))
        if context.get("device") not in (None, results["context"]["device"]):
            raise SystemExit(f"{path} is from another device than {context['device']}")
        context |= results["context"]
        for run in results["benchmarks"]:
            if run.get("error_occurred"):
                if not run["error_message"].startswith("refused"):
                    raise SystemExit(f"{run['name']} failed: {run['error_message']}")
            elif run.get("aggregate_name", "median") == "median":
                medians["/".join(run["run_name"].split("/")[:3]), run["label"]] = run
    runs = [run | {"run_name": name} for (name, _), run in medians.items()]
    return {"context": context, "benchmarks": runs}


def keep_medians(results: dict[str, Any], path: Path) -> None:
    """Writes a run a line, with its time in microseconds and its counters."""
    context = {
        key: value
        for key, value in results["context"].items()
        if key in ("date", "device", "driver", "num_cpus") or key.startswith("size of ")
    }
    runs = ",\n".join(
        json.dumps({key: value for key, value in run.items() if key not in BOOKKEEPING})
        for run in results["benchmarks"]
    )
    text = f'{{"context": {json.dumps(context, indent=0)},\n"benchmarks": [\n{runs}\n]}}\n'
    path.write_text(text, encoding="utf-8")


def read_cases(results: dict[str, Any]) -> list[Case]:
    cases: dict[tuple[str, str], Case] = {}
    for run in results["benchmarks"]:
        operation, matrix, implementation = run["run_name"].split("/")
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
