"""The tables of SpMV, SpMM, vector operations and the reader."""

from collections.abc import Sequence

from results import Case, select
from tables import AUTO, CSR, comparison, microseconds, section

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


def tables(every: Sequence[Case]) -> str:
    return Run(every).tables()
