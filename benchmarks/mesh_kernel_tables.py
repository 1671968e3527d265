"""The tables of SpMV, SpGEMM and the triangular solve on the mesh set."""

from collections.abc import Sequence

from results import Case, select
from tables import AUTO, CSR, comparison, microseconds, section

OPERATIONS = {
    "spmv": ("SpMV after `optimize()`", AUTO),
    "spgemm": ("SpGEMM", CSR),
    "spgemm-reuse": ("SpGEMM with new values in a known pattern", CSR),
    "trsv": ("Lower solve", CSR),
}
FORMATS = ["csr", "coo", "ell", "hyb", "mcsr"]


def in_each_format(every: Sequence[Case], operation: str, title: str) -> str:
    rows = [
        [case.matrix, *(microseconds(case.time(f"sparsecl-{name}")) for name in FORMATS)]
        for case in select(every, operation, "mesh")
    ]
    return section(f"{title}, µs", ["Matrix", *map(str.upper, FORMATS)], rows)


def tables(every: Sequence[Case]) -> str:
    text = ""
    for operation, (title, ours) in OPERATIONS.items():
        cases = [case for case in select(every, operation, "mesh") if case.named("cusparse")]
        extra = {
            "entries": [f"{case.entries:,}" for case in cases],
            "cuSPARSE's best": [case.best("cusparse").partition("-")[2] for case in cases],
        }
        text += comparison(title, cases, ours, extra)
    text += in_each_format(every, "spgemm-in-place", "SpGEMM with both factors in one format")
    return text + in_each_format(every, "trsv-in-place", "Lower solve in place")
