#!/usr/bin/env python3
"""Turns the benchmarks' JSON into the tables of docs/performance.md and its chart.

Usage: report.py gpu|cpu RESULTS.json

Replaces the part of the page that is marked with that word. Only `gpu` draws the chart, for which
it needs matplotlib.
"""

import argparse
import json
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

DOCS = Path(__file__).resolve().parent.parent / "docs"
PEERS = {"cusparse": "cuSPARSE", "viennacl": "ViennaCL", "eigen": "Eigen"}


@dataclass
class Case:
    """One operation on one matrix: each library's best median, in microseconds."""

    operation: str
    matrix: str
    group: str
    counters: dict[str, Any]
    times: dict[str, float] = field(default_factory=dict)

    @property
    def ours(self) -> float:
        return self.times["sparsecl"]

    @property
    def gigabytes_per_second(self) -> float:
        return float(self.counters["bytes"]) / self.ours / 1e3

    def ratio(self, peer: str) -> float:
        return self.times[peer] / self.ours


def read_cases(results: dict[str, Any]) -> list[Case]:
    cases: dict[tuple[str, str], Case] = {}
    for run in results["benchmarks"]:
        if run.get("error_occurred"):
            raise SystemExit(f"{run['name']} failed: {run['error_message']}")
        if run.get("aggregate_name") != "median":
            continue
        operation, matrix, implementation = run["run_name"].split("/")[:3]
        case = cases.setdefault((operation, matrix), Case(operation, matrix, run["label"], run))
        library = implementation.split("-")[0]
        case.times[library] = min(run["real_time"], case.times.get(library, float("inf")))
    return list(cases.values())


def select(cases: Iterable[Case], operation: str, group: str | None = None) -> list[Case]:
    return [c for c in cases if c.operation == operation and group in (None, c.group)]


def peers_of(cases: Sequence[Case]) -> list[str]:
    return [peer for peer in PEERS if all(peer in case.times for case in cases)]


def mean_ratio(cases: Iterable[Case], peer: str) -> float:
    return statistics.geometric_mean(case.ratio(peer) for case in cases)


def microseconds(time: float) -> str:
    return f"{time:.1f}" if time < 100 else f"{time:,.0f}"


def section(title: str, head: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    rule = ["---"] + ["---:"] * (len(head) - 1)
    lines = ["| " + " | ".join(row) + " |" for row in (head, rule, *rows)]
    return f"### {title}\n\n" + "\n".join(lines) + "\n\n" if rows else ""


def comparison(title: str, cases: Sequence[Case], extra: dict[str, list[str]]) -> str:
    """Our time, the `extra` columns, then each peer's time and ratio."""
    peers = peers_of(cases)
    head = ["Matrix", "sparsecl, µs", *extra]
    head += [cell for peer in peers for cell in (f"{PEERS[peer]}, µs", "ratio")]
    rows = []
    for i, case in enumerate(cases):
        row = [case.matrix, microseconds(case.ours), *(column[i] for column in extra.values())]
        for peer in peers:
            row += [microseconds(case.times[peer]), f"{case.ratio(peer):.2f}"]
        rows.append(row)

    def add_mean(name: str, over: Sequence[Case]) -> None:
        means = [cell for peer in peers for cell in ("", f"**{mean_ratio(over, peer):.2f}**")]
        rows.append([name, *[""] * (1 + len(extra)), *means])

    if cases and cases[0].operation.startswith("spmv"):
        add_mean("geometric mean", cases)
        varied = [case for case in cases if not case.matrix.startswith("poisson3d")]
        if 0 < len(varied) < len(cases):
            add_mean("without poisson3d", varied)
    return section(title, head, rows)


def tables(cases: Sequence[Case]) -> str:
    copies = select(cases, "driver-copy")

    def rate(case: Case) -> str:
        share = [case.gigabytes_per_second / copy.gigabytes_per_second for copy in copies]
        return f"{case.gigabytes_per_second:,.0f}" + "".join(f" ({s:.0%})" for s in share)

    analyses = {case.matrix: case for case in select(cases, "spmv-analysis")}
    text = ""
    for operation, value in (("spmv", "double"), ("spmv-float", "float")):
        for group in ("large", "real", "other"):
            products = select(cases, operation, group)
            extra = {"GB/s (of copy)": [rate(case) for case in products]}
            if value == "double" and all(case.matrix in analyses for case in products):
                pairs = [(analyses[case.matrix], case) for case in products]
                extra["analysis, products"] = [f"{a.ours / p.ours:.1f}" for a, p in pairs]
                extra["its memory"] = [f"{a.counters['extra_memory']:.1%}" for a, _ in pairs]
            text += comparison(f"SpMV in {value}, {group} set", products, extra)

    text += comparison("One iteration of CG", select(cases, "cg"), {})
    vectors = [[c.operation, microseconds(c.ours), rate(c)] for c in cases if c.group == "vector"]
    text += section("Vectors of 2^26 doubles", ["Operation", "µs", "GB/s (of copy)"], vectors)
    reads = select(cases, "read")
    sizes = {
        "entries": [f"{case.counters['entries']:,.0f}" for case in reads],
        "ns an entry": [f"{1e3 * case.ours / case.counters['entries']:.0f}" for case in reads],
    }
    return text + comparison("Reading Matrix Market", reads, sizes)


def draw_chart(products: Sequence[Case], device: str) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    colours = {"sparsecl": "#1565c0", "cusparse": "#76b900", "viennacl": "#b0b0b0"}
    libraries = ["sparsecl", *peers_of(products)]
    figure = Figure(figsize=(9, 3.4), layout="constrained")
    axes = figure.subplots()
    width = 0.8 / len(libraries)
    for k, library in enumerate(libraries):
        places = [i - 0.4 + (k + 0.5) * width for i in range(len(products))]
        rates = [case.counters["bytes"] / case.times[library] / 1e3 for case in products]
        axes.bar(places, rates, width, label=PEERS.get(library, library), color=colours[library])
    axes.set_xticks(range(len(products)), [case.matrix.split(":")[0] for case in products])
    axes.set_ylabel("GB/s (higher is better)")
    axes.set_title(f"CSR SpMV in double on {device}")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "sparsecl"}):
        figure.savefig(DOCS / "spmv.svg", metadata={"Date": None, "Creator": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["gpu", "cpu"])
    parser.add_argument("results", type=Path)
    arguments = parser.parse_args()

    results = json.loads(arguments.results.read_text(encoding="utf-8"))
    cases = read_cases(results)
    context = results["context"]
    device = context["device"]
    origin = f"{device}, driver {context['driver']}, {context['num_cpus']} host cores.\n\n"

    page = DOCS / "performance.md"
    start, end = f"<!-- {arguments.part} -->\n", f"<!-- end of {arguments.part} -->"
    before, rest = page.read_text(encoding="utf-8").split(start)
    after = rest.split(end)[1]
    page.write_text(before + start + origin + tables(cases) + end + after, encoding="utf-8")
    if arguments.part == "gpu":
        draw_chart(select(cases, "spmv", "large"), device)


if __name__ == "__main__":
    main()
