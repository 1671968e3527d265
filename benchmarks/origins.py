"""Says on which machines, and beside which versions of the peers, a page's figures were taken."""

from collections.abc import Sequence
from typing import Any

from results import VERSION, Case, library_of

Origin = dict[str, Any]
# A case, and the name of an implementation.
Figure = tuple[Case, str]


def machine(origin: Origin, figures: Sequence[Figure]) -> str:
    libraries = {library_of(name) for _, name in figures}
    peers = [
        f"{peer} {version}"
        for key, version in origin.items()
        if (peer := key.removeprefix(VERSION)) != key and peer.lower() in libraries
    ]
    text = "{device}, driver {driver}, {num_cpus} host cores, {date}".format(**origin)
    text += f"; {', '.join(peers)}." if peers else "."
    return text + (f" {origin['remark']}" if "remark" in origin and "cusparse" in libraries else "")


def scope(own: Sequence[Figure], others: Sequence[Figure]) -> str:
    """The operations, by their sets."""
    shared = {(case.group, case.operation) for case, _ in others}
    by_set: dict[str, list[str]] = {}
    for group, operation in dict.fromkeys((case.group, case.operation) for case, _ in own):
        part = " in part" if (group, operation) in shared else ""
        by_set.setdefault(group, []).append(f"`{operation}`{part}")
    return "; ".join(f"{', '.join(names)} on the {group} set" for group, names in by_set.items())


def describe(origins: Sequence[Origin], every: Sequence[Case]) -> str:
    """For the figures that have been read from the cases."""
    cited = [(case, name) for case in every for name in case.runs if name in case.cited]
    by_origin: dict[int, list[Figure]] = {}
    for case, name in cited:
        by_origin.setdefault(case.runs[name].get("origin", 0), []).append((case, name))
    largest = max(by_origin, key=lambda place: len(by_origin[place]))
    rest = machine(origins[largest], by_origin[largest])
    if len(by_origin) == 1:
        return rest
    lines = []
    for place, own in sorted(by_origin.items()):
        if place != largest:
            others = [figure for other in by_origin.keys() - {place} for figure in by_origin[other]]
            lines.append(f"- For {scope(own, others)}: {machine(origins[place], own)}")
    return "\n".join([*lines, f"- For the rest: {rest}"])
