"""The tables of sparse products, their values alone, and transposes."""

from collections.abc import Sequence

from results import Case, select
from tables import CSR, comparison

SETS = {
    "product": "product set",
    "memory": "a larger matrix",
    "real": "real set",
    "other": "others",
}


def megabytes(cases: Sequence[Case], of: str, counter: str = "own_bytes") -> list[str]:
    """For the fastest of the implementations `of`."""
    return [f"{case.counter(of, counter) / 1e6:,.1f}" if case.named(of) else "" for case in cases]


def least_megabytes(case: Case, of: str) -> str:
    sizes = [case.figure(name, "own_bytes") for name in case.named(of)]
    return f"{min(sizes) / 1e6:,.1f}" if sizes else ""


def tables(every: Sequence[Case]) -> str:
    text = ""
    for group, name in SETS.items():
        cases = select(every, "spgemm", group)
        memory = {
            "result, MB": megabytes(cases, CSR, "result_bytes"),
            "workspace, MB": megabytes(cases, CSR),
            "cuSPARSE's, MB": megabytes(cases, "cusparse"),
            "its least, MB": [least_megabytes(case, "cusparse") for case in cases],
        }
        text += comparison(f"Sparse products, {name}", cases, CSR, memory)
    text += comparison("Sparse products in float", select(every, "spgemm-float"), CSR, {})
    for group, name in SETS.items():
        cases = select(every, "spgemm-reuse", group)
        memory = {
            "result, MB": megabytes(cases, CSR, "result_bytes"),
            "plan, MB": megabytes(cases, CSR),
            "cuSPARSE's, MB": megabytes(cases, "cusparse"),
        }
        text += comparison(f"Values alone, {name}", cases, CSR, memory)
    for group, name in SETS.items():
        text += comparison(f"Transposes, {name}", select(every, "transpose", group), CSR, {})
    return text
