"""The charts of the README and the performance page."""

from collections.abc import Sequence
from pathlib import Path

import mesh_tables
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from results import Case, select
from tables import AUTO, CSR

OURS, OURS_PALE, NVIDIA, OTHER = "#1565c0", "#90caf9", "#76b900", "#9e9e9e"
# A label, a colour, and a height for each group, or None where it failed.
Series = tuple[str, str, list[float | None]]


def draw_bars(axes: Axes, groups: Sequence[str], series: Sequence[Series]) -> None:
    width = 0.8 / len(series)
    for k, (label, colour, heights) in enumerate(series):
        places = [i - 0.4 + (k + 0.5) * width for i in range(len(groups))]
        axes.bar(places, [height or 0 for height in heights], width, label=label, color=colour)
        for place, height in zip(places, heights, strict=True):
            if height is None:
                axes.text(place, 0, " fails", rotation=90, ha="center", va="bottom", size=8)
    axes.set_xticks(range(len(groups)), groups)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)


def save(figure: Figure, path: Path) -> None:
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "sparsecl"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})


def draw_spmv(every: Sequence[Case], device: str, path: Path) -> None:
    products = select(every, "spmv", "large")
    series: list[Series] = [
        (label, colour, [case.rate(prefix) for case in products])
        for prefix, label, colour in (
            (AUTO, "sparsecl, optimize()", OURS),
            (CSR, "sparsecl, CSR", OURS_PALE),
            ("cusparse", "cuSPARSE, best format", NVIDIA),
            ("viennacl", "ViennaCL, best format", OTHER),
        )
        if all(case.named(prefix) for case in products)
    ]
    figure = Figure(figsize=(9, 3.4), layout="constrained")
    axes = figure.subplots()
    draw_bars(axes, [case.matrix.split(":")[0] for case in products], series)
    axes.set_ylabel("CSR's bytes over the time, GB/s")
    axes.set_title(f"SpMV in double on {device} (higher is better)")
    save(figure, path)


def draw_time_to_solution(
    meshes: Sequence[Case], direct: Sequence[Case], device: str, path: Path
) -> None:
    figure = Figure(figsize=(10, 3.3), layout="constrained")
    figure.suptitle(f"Time to solution in double on {device}, set-up included (lower is better)")
    left, right = figure.subplots(1, 2, width_ratios=(5, 4))

    systems = [s for s in mesh_tables.systems(meshes) if s.steps["mesh-setup"].named("hypre")]
    series: list[Series] = [
        (label, colour, [min((x.total for x in s.solutions(name)), default=None) for s in systems])
        for name, label, colour in (
            ("sparsecl", "sparsecl", OURS),
            ("hypre", "hypre", OTHER),
            ("amgx", "AmgX", NVIDIA),
        )
    ]
    draw_bars(left, [s.name for s in systems], series)
    left.set(title="Multigrid, to a residual of 1e-8", ylabel="ms")

    answers = select(direct, "direct-first")
    series = [
        (label, colour, [case.time(name) / 1e3 for case in answers])
        for name, label, colour in (("sparsecl", "sparsecl", OURS), ("cudss", "cuDSS", NVIDIA))
    ]
    draw_bars(right, [case.matrix for case in answers], series)
    right.set(title="Direct solvers, to a first answer")
    for axes in left, right:
        axes.margins(y=0.25)
        axes.legend(frameon=False, ncols=3, loc="upper left")
        for label in axes.get_xticklabels():
            label.set(rotation=30, ha="right", rotation_mode="anchor")
    save(figure, path)
