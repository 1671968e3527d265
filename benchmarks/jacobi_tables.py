"""The tables of a CG iteration with Jacobi through linear_solver, in two numberings."""

from collections.abc import Sequence
from statistics import geometric_mean

from results import Case, select
from tables import AUTO, comparison, microseconds, section

SETS = {"mesh": "mesh set", "numbering": "model problems", "real": "real set"}
RENUMBERED = "+renumbered"
GOAL = 1.15


def set_up(every: Sequence[Case], case: Case) -> str:
    """In milliseconds."""
    found = [each for each in select(every, "cg-jacobi-setup") if each.matrix == case.matrix]
    return "".join(f"{each.time(AUTO) / 1e3:.2f}" for each in found)


def pairs(every: Sequence[Case], group: str) -> list[tuple[Case, Case]]:
    """Each system as it comes, and renumbered."""
    cases = {case.matrix: case for case in select(every, "cg-jacobi", group)}
    return [
        (case, other) for name, case in cases.items() if (other := cases.get(name + RENUMBERED))
    ]


def slowdowns(every: Sequence[Case], group: str) -> dict[str, float]:
    return {case.matrix: other.time(AUTO) / case.time(AUTO) for case, other in pairs(every, group)}


def numberings(every: Sequence[Case], group: str) -> str:
    ratio = slowdowns(every, group)
    rows = [
        [
            case.matrix,
            microseconds(case.time(AUTO)),
            microseconds(other.time(AUTO)),
            f"{ratio[case.matrix]:.2f}",
            set_up(every, case),
            set_up(every, other),
        ]
        for case, other in pairs(every, group)
    ]
    if rows:
        rows.append(["geometric mean", "", "", f"**{geometric_mean(ratio.values()):.2f}**", "", ""])
    head = ["Matrix", "as it comes, µs", "renumbered, µs", "times as long"]
    head += ["set-up, ms", "renumbered, ms"]
    return section(f"In a random numbering, {SETS[group]}", head, rows)


def tables(every: Sequence[Case]) -> str:
    text = ""
    for group, name in SETS.items():
        cases = [case for case in select(every, "cg-jacobi", group) if case.named("cusparse")]
        extra = {"set-up, ms": [set_up(every, case) for case in cases]}
        text += comparison(f"An iteration, {name}", cases, AUTO, extra) + numberings(every, group)
    return text


def summary(every: Sequence[Case]) -> str:
    rows = []
    for group, name in SETS.items():
        if ratio := slowdowns(every, group):
            worst = max(ratio, key=ratio.__getitem__)
            mean = geometric_mean(ratio.values())
            rows.append([name, f"{GOAL:g}", f"**{mean:.2f}**", f"{ratio[worst]:.2f} (`{worst}`)"])
    title = "A CG iteration's time in a random numbering, over that in a good one"
    return section(title, ["Systems", "goal", "geometric mean", "highest"], rows)
