"""The tables of SpMV, SpGEMM and the triangular solve on the mesh set."""

from collections.abc import Sequence

from results import Case, select
from tables import AUTO, CSR, comparison

OPERATIONS = {
    "spmv": ("SpMV after `optimize()`", AUTO),
    "spgemm": ("SpGEMM", CSR),
    "spgemm-reuse": ("SpGEMM with new values in a known pattern", CSR),
    "trsv": ("Lower solve", CSR),
}


def tables(every: Sequence[Case]) -> str:
    text = ""
    for operation, (title, ours) in OPERATIONS.items():
        cases = [case for case in select(every, operation, "mesh") if case.named("cusparse")]
        extra = {
            "entries": [f"{case.entries:,}" for case in cases],
            "cuSPARSE's best": [case.best("cusparse").partition("-")[2] for case in cases],
        }
        text += comparison(title, cases, ours, extra)
    return text
