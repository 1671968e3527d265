"""The README's chart of SpMV."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure
from results import Case
from tables import AUTO, CSR


def draw(products: Sequence[Case], device: str, path: Path) -> None:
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
        figure.savefig(path, metadata={"Date": None, "Creator": None})
