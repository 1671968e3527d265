"""The tables of the portable back end beside the device's own."""

from collections.abc import Sequence
from statistics import geometric_mean

from results import Case, select
from tables import in_means, microseconds, section

# With the goal for the mean, if there is one.
OPERATIONS = {
    "spmv": ("SpMV after `optimize()`", "1.1"),
    "spmv-csr": ("SpMV in CSR", ""),
    "spgemm": ("SpGEMM", "1.4"),
    "trsv": ("Lower solve", "3"),
    "trsv-analysis": ("The analysis of a triangle", ""),
    "ilu0": ("ILU(0)", ""),
    "amg": ("Multigrid's set-up and solve", "1.2"),
    "direct-factorise": ("A direct factorisation", ""),
    "direct-solve": ("A solve with its factors", ""),
}


def ratio(case: Case) -> float:
    return case.time("portable") / case.time("native")


def summary(every: Sequence[Case]) -> str:
    rows = []
    for operation, (title, goal) in OPERATIONS.items():
        if cases := in_means(select(every, operation)):
            worst = max(cases, key=ratio)
            mean = geometric_mean(map(ratio, cases))
            rows.append([title, goal, f"**{mean:.2f}**", f"{ratio(worst):.2f} (`{worst.matrix}`)"])
    head = ["Operation", "goal", "geometric mean", "highest"]
    return section("The portable back end's time over the native one's", head, rows)


def tables(every: Sequence[Case]) -> str:
    def row(case: Case) -> list[str]:
        times = (microseconds(case.time(name)) for name in ("native", "portable"))
        return [case.matrix, *times, f"{ratio(case):.2f}"]

    head = ["Matrix", "native, µs", "portable, µs", "ratio"]
    return "".join(
        section(title, head, [row(case) for case in select(every, operation)])
        for operation, (title, _) in OPERATIONS.items()
    )
