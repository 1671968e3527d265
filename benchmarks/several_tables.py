"""The tables of several right sides, of eigenvalues, and of batches."""

from collections.abc import Sequence

from results import Case, select
from tables import section

SEARCHES = {
    "sparsecl-coordinates": "`eigenpairs`, given the coordinates",
    "sparsecl": "`eigenpairs`, without them",
    "cupy-lobpcg": "CuPy's `lobpcg` with Jacobi",
    "cupy-eigsh": "CuPy's `eigsh`, with a lumped mass",
}
BATCH_METHODS = {
    "sparsecl-default": "`batch_solver`",
    "sparsecl-cg-jacobi": "The same by CG with Jacobi",
    "sparsecl-cg-ilu0": "The same by CG with ILU(0)",
    "sparsecl-bicgstab-jacobi": "The same by BiCGStab with Jacobi",
    "stacked-default": "Stacked, by `linear_solver`",
    "stacked-cg-jacobi": "Stacked, by CG with Jacobi",
    "stacked-bicgstab-jacobi": "Stacked, by BiCGStab with Jacobi",
    "cublas-lu": "cuBLAS's batched LU",
}


def milliseconds(case: Case, name: str) -> str:
    if name not in case.runs:
        return ""
    time = case.figure(name, "real_time") / 1e3
    text = f"{time:.2f}" if time < 10 else f"{time:,.1f}"
    has_iterations = "iterations" in case.runs[name]
    return f"{text} ({case.figure(name, 'iterations'):.0f})" if has_iterations else text


def right_sides(cases: Sequence[Case]) -> str:
    ways = "sparsecl-alone", "sparsecl-together"
    rows = [
        [
            case.matrix,
            *(milliseconds(case, way) for way in ways),
            f"**{case.time(ways[0]) / case.time(ways[1]):.2f}**",
        ]
        for case in cases
    ]
    head = ["System", "One after another", "Together", "Ratio"]
    return section("Sixteen right sides in ms (iterations)", head, rows)


def modes(cases: Sequence[Case]) -> str:
    rows = [
        [
            title,
            milliseconds(case, name),
            f"{case.figure(name, 'residual'):.1e}",
            *(f"{case.figure(name, end):.6g}" for end in ("lowest", "highest")),
        ]
        for case in cases
        for name, title in SEARCHES.items()
        if name in case.runs
    ]
    head = ["Search", "ms (iterations)", "Worst residual", "First eigenvalue", "Tenth"]
    return section("The ten lowest modes", head, rows)


def batches(cases: Sequence[Case]) -> str:
    rows = [
        [title, *(milliseconds(case, name) for case in cases)]
        for name, title in BATCH_METHODS.items()
    ]
    ratios = (case.time("stacked") / case.time("sparsecl-default") for case in cases)
    rows.append(["The best stacked time over the first", *(f"**{each:.2f}**" for each in ratios)])
    head = ["Method", *(case.matrix.replace("x", " systems of ") for case in cases)]
    return section("Batches in ms (iterations)", head, rows)


def tables(every: Sequence[Case]) -> str:
    return (
        right_sides(select(every, "sides16"))
        + modes(select(every, "modes10"))
        + batches(select(every, "batch"))
    )
