#!/usr/bin/env python3
"""Turns the benchmarks' JSON into the tables of docs/performance.md and its chart.

Usage: report.py PART... RESULTS.json

Replaces the parts of the page that are marked with those words. Only `gpu` draws the chart, for
which it needs matplotlib. `ranking` prints every row instead, from the worst to the best.
"""

import argparse
import json
from collections.abc import Callable, Sequence
from pathlib import Path

import goal_tables
import graph_tables
import product_tables
import solver_tables
import triangle_tables
from results import Case, read_cases, select
from tables import AUTO, CSR, comparison, microseconds, section

DOCS = Path(__file__).resolve().parent.parent / "docs"
FORMATS = ["coo", "ell", "hyb", "mcsr", "sell", "bsr", "block_ell", "cached_ell"]


class Run:
    def __init__(self, cases: Sequence[Case]) -> None:
        self.cases = cases
        self.by_name = {(case.operation, case.matrix): case for case in cases}

    def rate(self, case: Case, ours: str, counter: str = "bytes") -> str:
        rate = case.rate(ours, counter)
        shares = [rate / copy.rate("sparsecl") for copy in select(self.cases, "driver-copy")]
        return f"{rate:,.0f}" + "".join(f" ({share:.0%})" for share in shares)

    def cost(self, operation: str, product: Case, ours: str) -> str:
        """The time of some set-up, in products."""
        case = self.by_name.get((operation, product.matrix))
        return f"{case.time(ours) / product.time(ours):.1f}" if case and case.named(ours) else ""

    def products(self, ours: str) -> str:
        text = ""
        for operation, value in (("spmv", "double"), ("spmv-float", "float")):
            for group in ("large", "blocks", "real", "other"):
                cases = [case for case in select(self.cases, operation, group) if case.named(ours)]
                extra = {"GB/s (of copy)": [self.rate(case, ours) for case in cases]}
                costs = {"set-up": "convert", "refresh": "refresh"}
                for name, cost in (
                    costs if ours == AUTO else {"analysis": "spmv-analysis"}
                ).items():
                    cells = [self.cost(cost, case, ours) for case in cases]
                    if value == "double" and all(cells):
                        extra[f"{name}, products"] = cells
                if "analysis, products" in extra:
                    analyses = [self.by_name["spmv-analysis", case.matrix] for case in cases]
                    extra["its memory"] = [
                        f"{a.counter(CSR, 'extra_memory'):.1%}" for a in analyses
                    ]
                title = f"{'Optimised' if ours == AUTO else 'CSR'} SpMV in {value}, {group} set"
                text += comparison(title, cases, ours, extra, "" if ours == AUTO else "-csr")
        return text

    def formats(self) -> str:
        rows = []
        for name in FORMATS:
            ours = f"sparsecl-{name}"
            for case in (case for case in select(self.cases, "spmv") if case.named(ours)):
                row = [f"`{name}` {case.matrix}", microseconds(case.time(ours))]
                row += [self.rate(case, ours, "own_bytes")]
                row += [self.cost(cost, case, ours) for cost in ("convert", "refresh")]
                for peer in (f"cusparse-{name}", f"viennacl-{name}"):
                    times = [case.time(peer)] if case.named(peer) else []
                    row += [
                        "".join(f"{microseconds(t)} ({t / case.time(ours):.2f})" for t in times)
                    ]
                rows.append(row)
        head = ["Format, matrix", "µs", "own GB/s (of copy)", "conversion, products"]
        head += ["refresh, products", "cuSPARSE's, µs (ratio)", "ViennaCL's, µs (ratio)"]
        return section("The named formats in double", head, rows)

    def tables(self) -> str:
        text = self.products(AUTO) + self.products(CSR) + self.formats()
        for shape in ("16", "16-float", "4", "64", "16-by-column"):
            cases = select(self.cases, f"spmm{shape}")
            order = "column" if shape.endswith("column") else "row"
            title = f"SpMM with {shape.split('-')[0]} columns, {order}-major"
            title += ", in float" if shape.endswith("float") else ""
            text += comparison(
                title, cases, CSR, {"GB/s (of copy)": [self.rate(c, CSR) for c in cases]}
            )
        vectors = [
            [case.operation, microseconds(case.time("sparsecl")), self.rate(case, "sparsecl")]
            for case in self.cases
            if case.group == "vector"
        ]
        text += section("Vectors of 2^26 doubles", ["Operation", "µs", "GB/s (of copy)"], vectors)
        reads = select(self.cases, "read")
        entries = [case.counter("sparsecl", "entries") for case in reads]
        sizes = {
            "entries": [f"{n:,.0f}" for n in entries],
            "ns an entry": [
                f"{1e3 * c.time('sparsecl') / n:.0f}" for c, n in zip(reads, entries, strict=True)
            ],
        }
        return text + comparison("Reading Matrix Market", reads, "sparsecl", sizes)


def draw_chart(products: Sequence[Case], device: str) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    bars = [
        (AUTO, "sparsecl, optimize()", "#1565c0"),
        (CSR, "sparsecl, CSR", "#90caf9"),
        ("cusparse", "cuSPARSE, best format", "#76b900"),
        ("viennacl", "ViennaCL, best format", "#b0b0b0"),
    ]
    bars = [bar for bar in bars if all(case.named(bar[0]) for case in products)]
    figure = Figure(figsize=(9, 3.4), layout="constrained")
    axes = figure.subplots()
    width = 0.8 / len(bars)
    for k, (prefix, label, colour) in enumerate(bars):
        places = [i - 0.4 + (k + 0.5) * width for i in range(len(products))]
        axes.bar(places, [case.rate(prefix) for case in products], width, label=label, color=colour)
    axes.set_xticks(range(len(products)), [case.matrix.split(":")[0] for case in products])
    axes.set_ylabel("CSR's bytes over the time, GB/s")
    axes.set_title(f"SpMV in double on {device} (higher is better)")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "sparsecl"}):
        figure.savefig(DOCS / "spmv.svg", metadata={"Date": None, "Creator": None})


PARTS: dict[str, Callable[[Sequence[Case]], str]] = {
    "goals": goal_tables.tables,
    "gpu": lambda cases: Run(cases).tables(),
    "products": product_tables.tables,
    "triangles": triangle_tables.tables,
    "solvers": solver_tables.tables,
    "varied": goal_tables.varied_tables,
    "operators": graph_tables.operators,
    "graphs": graph_tables.algorithms,
    "cpu": lambda cases: Run(cases).tables(),
}


def replace_part(part: str, text: str) -> None:
    page = DOCS / "performance.md"
    start, end = f"<!-- {part} -->\n", f"<!-- end of {part} -->"
    before, rest = page.read_text(encoding="utf-8").split(start)
    page.write_text(before + start + text + end + rest.split(end)[1], encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=[*PARTS, "ranking"])
    parser.add_argument("results", type=Path)
    arguments = parser.parse_args()

    results = json.loads(arguments.results.read_text(encoding="utf-8"))
    cases = read_cases(results)
    context = results["context"]
    device = context["device"]
    origin = f"{device}, driver {context['driver']}, {context['num_cpus']} host cores.\n\n"
    for part in arguments.parts:
        if part == "ranking":
            print(origin + goal_tables.ranking(cases), end="")
        else:
            replace_part(part, origin + PARTS[part](cases))
        if part == "gpu":
            draw_chart(select(cases, "spmv", "large"), device)


if __name__ == "__main__":
    main()
