"""The tables of triangular solves, their analysis, and the factorisations built on them."""

from collections.abc import Sequence

from results import Case, select
from tables import CSR, comparison, microseconds

SETS = ["solve", "real", "other"]


def times(cases: Sequence[Case], of: str) -> list[str]:
    return [microseconds(case.time(of)) if case.named(of) else "" for case in cases]


def tables(every: Sequence[Case]) -> str:
    text = ""
    for group in SETS:
        for operation, part in (("trsv", "Lower"), ("trsv-upper", "Upper")):
            cases = select(every, operation, group)
            analyses = select(every, f"{operation}-analysis", group)
            levels = {"by levels, µs": times(cases, "sparsecl-levels")}
            text += comparison(f"{part} solves, {group} set", cases, CSR, levels)
            text += comparison(f"Their analysis ({part.lower()}, {group} set)", analyses, CSR, {})
        text += comparison(f"ILU(0), {group} set", select(every, "ilu0", group), CSR, {})
    return text + comparison("Lower solves in float", select(every, "trsv-float"), CSR, {})
