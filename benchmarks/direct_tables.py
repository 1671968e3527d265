"""The tables of the direct solvers."""

from collections.abc import Sequence
from statistics import geometric_mean

from results import Case, select
from tables import section

STEPS = {"first": "First answer", "factorise": "Factorise", "solve": "Solve"}


def milliseconds(case: Case, library: str) -> str:
    time = case.time(library) / 1e3
    return f"{time:.1f}" if time < 100 else f"{time:,.0f}"


def ratios(every: Sequence[Case], step: str) -> dict[str, float]:
    cases = select(every, f"direct-{step}")
    return {c.matrix: c.time("cudss") / c.time("sparsecl") for c in cases if c.named("cudss")}


def beside_cudss(every: Sequence[Case]) -> str:
    rows: dict[str, list[str]] = {}
    means = ["geometric mean", ""]
    for step in STEPS:
        if not (ratio := ratios(every, step)):
            return ""
        for case in select(every, f"direct-{step}"):
            rows.setdefault(case.matrix, [case.matrix, f"{case.rows:,}"]).extend(
                [
                    milliseconds(case, "sparsecl"),
                    milliseconds(case, "cudss"),
                    f"{ratio[case.matrix]:.2f}",
                ]
            )
        means += ["", "", f"**{geometric_mean(ratio.values()):.2f}**"]
    head = [
        "System",
        "Rows",
        *(cell for name in STEPS.values() for cell in (name, "cuDSS", "ratio")),
    ]
    return section("Times in ms", head, [*rows.values(), means])


def factors_of(case: Case) -> list[str]:
    entries = case.counter("sparsecl", "entries")
    size = case.counter("sparsecl", "factor_bytes")
    row = [
        case.matrix,
        f"{entries / 1e6:,.0f}",
        f"{size / 1e6:,.0f}",
        f"{case.counter('sparsecl', 'peak_bytes') / size:.2f}",
        f"{case.counter('sparsecl', 'error'):.0e}",
        f"{case.counter('cudss', 'error'):.0e}" if case.named("cudss") else "",
    ]
    for host in ("cholmod", "umfpack"):
        if case.named(host):
            fill = entries / case.counter(host, "entries")
            return [*row, f"{milliseconds(case, host)} ({host.upper()})", f"{fill:.2f}"]
    return row


def tables(every: Sequence[Case]) -> str:
    head = ["System", "Entries, millions", "Factors, MB", "Peak", "Backward error", "cuDSS's"]
    head += ["The host's first answer, ms", "Fill"]
    rows = [factors_of(case) for case in select(every, "direct-first")]
    width = max(map(len, rows), default=0)
    rows = [row + [""] * (width - len(row)) for row in rows]
    return beside_cudss(every) + section("The factors", head[:width], rows)


def headline(every: Sequence[Case]) -> str:
    first, factorise, solve = (ratios(every, step) for step in STEPS)
    return (
        f"The direct solvers give a first answer on [{len(first)} generated systems]"
        f"(benchmarks/results/direct.md) **{geometric_mean(first.values()):.1f}x** as fast as "
        f"cuDSS ({min(first.values()):.1f}x at the least). They factorise again "
        f"{geometric_mean(factorise.values()):.1f}x as fast, and solve "
        f"{geometric_mean(solve.values()):.1f}x.\n\n"
    )
