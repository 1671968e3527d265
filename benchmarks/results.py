"""Reads Google Benchmark's JSON into one case for each operation and matrix."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

# What Google Benchmark adds to each run, and no table reads.
BOOKKEEPING = {
    "name", "family_index", "per_family_instance_index", "run_type", "repetitions", "threads",
    "aggregate_name", "aggregate_unit", "cpu_time", "time_unit",
}  # fmt: skip
# The starts of keys in a run's context.
SIZE, VERSION = "size of ", "version of "
# A median, and its origin: the machine, the date and the peers' versions.
Row = tuple[dict[str, Any], dict[str, Any]]


def library_of(implementation: str) -> str:
    return implementation.partition("-")[0]


@dataclass
class Case:
    """One operation on one matrix, with the median run of each implementation."""

    operation: str
    matrix: str
    group: str
    rows: int
    entries: int
    runs: dict[str, dict[str, Any]] = field(default_factory=dict)
    # The implementations whose figures have been read, so that a page can say where they are from.
    cited: set[str] = field(default_factory=set)

    def named(self, prefix: str) -> list[str]:
        """The implementations of a library, such as `cusparse`, or of one of its formats."""
        return [name for name in self.runs if f"{name}-".startswith(f"{prefix}-")]

    def best(self, prefix: str) -> str:
        return min(self.named(prefix), key=lambda name: float(self.runs[name]["real_time"]))

    def figure(self, implementation: str, name: str) -> float:
        self.cited.add(implementation)
        return float(self.runs[implementation][name])

    def counter(self, prefix: str, name: str) -> float:
        return self.figure(self.best(prefix), name)

    def time(self, prefix: str) -> float:
        """In microseconds."""
        return self.counter(prefix, "real_time")

    def rate(self, prefix: str, counter: str = "bytes") -> float:
        """In GB/s."""
        return self.counter(prefix, counter) / self.time(prefix) / 1e3


def read(path: Path) -> dict[str, Any]:
    """A run of the benchmarks, or stored results. The result has `origins`, the `sizes` of the
    matrices, and the medians as `benchmarks`. Each has the number of its `origin`, unless 0."""
    results: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
    if "origins" in results:
        return results
    context = results["context"]
    origin = {key: context[key] for key in ("device", "driver", "num_cpus")}
    origin["date"] = context["date"].partition("T")[0]
    origin |= {key: value for key, value in context.items() if key.startswith(VERSION)}
    sizes = {key[len(SIZE) :]: value for key, value in context.items() if key.startswith(SIZE)}
    medians = []
    for run in results["benchmarks"]:
        if run.get("error_occurred"):
            if not run["error_message"].startswith("refused"):
                raise SystemExit(f"{run['name']} failed: {run['error_message']}")
        elif run.get("aggregate_name", "median") == "median":
            kept = {key: value for key, value in run.items() if key not in BOOKKEEPING}
            medians.append(kept | {"run_name": "/".join(run["run_name"].split("/")[:3])})
    return {"origins": [origin], "sizes": sizes, "benchmarks": medians}


def load(paths: Iterable[Path]) -> dict[str, Any]:
    """Joins several runs on one kind of device. Of a shared row, the last counts. A later version
    of a peer replaces all its earlier rows for that operation and matrix."""
    sizes: dict[str, str] = {}
    rows: dict[tuple[str, str], Row] = {}
    devices = set()
    for path in paths:
        results = read(path)
        devices |= {origin["device"] for origin in results["origins"]}
        if len(devices) > 1:
            raise SystemExit(f"{path} is from another device than the runs before it")
        sizes |= results["sizes"]
        for run in results["benchmarks"]:
            rows[run["run_name"], run["label"]] = run, results["origins"][run.get("origin", 0)]
    return {"sizes": sizes} | with_origins(without_superseded(list(rows.values())))


def without_superseded(rows: list[Row]) -> list[Row]:
    def peer(run: dict[str, Any]) -> tuple[str, str]:
        case, _, implementation = run["run_name"].rpartition("/")
        return case, library_of(implementation)

    def version(run: dict[str, Any], origin: dict[str, Any]) -> list[int]:
        wanted = VERSION + peer(run)[1]
        text = "".join(value for key, value in origin.items() if key.lower() == wanted)
        return [int(part) for part in re.findall(r"\d+", text)]

    latest: dict[tuple[str, str], list[int]] = {}
    for run, origin in rows:
        latest[peer(run)] = max(latest.get(peer(run), []), version(run, origin))
    return [(run, origin) for run, origin in rows if version(run, origin) == latest[peer(run)]]


def with_origins(rows: list[Row]) -> dict[str, Any]:
    origins: list[dict[str, Any]] = []
    runs = []
    for run, origin in rows:
        if origin not in origins:
            origins.append(origin)
        place = origins.index(origin)
        plain = {key: value for key, value in run.items() if key != "origin"}
        runs.append(plain | {"origin": place} if place else plain)
    return {"origins": origins, "benchmarks": runs}


def store(results: dict[str, Any], path: Path) -> None:
    """Writes a run a line, with its time in microseconds and its counters."""
    head = "".join(
        f'"{key}": {json.dumps(results[key], indent=0)},\n' for key in ("origins", "sizes")
    )
    runs = ",\n".join(map(json.dumps, results["benchmarks"]))
    path.write_text(f'{{{head}"benchmarks": [\n{runs}\n]}}\n', encoding="utf-8")


def read_cases(results: dict[str, Any]) -> list[Case]:
    cases: dict[tuple[str, str], Case] = {}
    for run in results["benchmarks"]:
        operation, matrix, implementation = run["run_name"].split("/")
        rows, _, entries = map(int, results["sizes"].get(matrix, "0 0 0").split())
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
