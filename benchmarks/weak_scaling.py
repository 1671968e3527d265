#!/usr/bin/env python3
"""Prints the model of results/ranks.md from two outputs of sparsecl_ranks, which lie beside it:
one_rank.txt has the measured times, and cubes.txt the messages that were counted on 8 ranks."""

import math
import re
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

RESULTS = Path(__file__).resolve().parent / "results"
TIMES = (RESULTS / "one_rank.txt").read_text(encoding="utf-8")
COUNTS = (RESULTS / "cubes.txt").read_text(encoding="utf-8")

# The network is assumed, in microseconds: a message's latency, and what it costs its sender.
LATENCY = 2.0
OVERHEAD = 1.0
GATHERED_ROWS = 8192


class Exchange(NamedTuple):
    times: float
    messages: float
    size: float


def number(text: str, name: str) -> float:
    return float(re.findall(rf"^{name}: (\S+)", text, re.MULTILINE)[0])


def through_host(size: float) -> float:
    """The measured time of an exchange without the network, between the sizes that were timed."""
    found = re.findall(r"exchange of (\d+) bytes: (\S+)", TIMES)
    spans = list(pairwise((float(at), float(time)) for at, time in found))
    (low, first), (high, second) = next((s for s in spans if size <= s[1][0]), spans[-1])
    return first + (second - first) * max(size - low, 0) / (high - low)


def spread_levels(gpus: int) -> int:
    """Those with more rows than one rank gathers. Beyond the counted ones, each has a tenth."""
    rows = [int(count) * gpus / 8 for count in re.findall(r"level \d+: (\d+) rows", COUNTS)]
    while rows[-1] > GATHERED_ROWS:
        rows.append(rows[-1] / 10)
    return sum(count > GATHERED_ROWS for count in rows)


def messages_of(phase: str, gpus: int, bandwidth: float) -> float:
    """The time of what was counted. Beyond 8 ranks, a cube has six faces with 26 neighbours, not
    three with 7, and each further spread level has exchanges of the median size."""
    found = re.findall(rf"{phase} exchange: (\d+) times (\d+) messages (\d+)", COUNTS)
    exchanges = sorted((Exchange(*map(float, each)) for each in found), key=lambda e: e.size)
    growth = spread_levels(gpus) / spread_levels(8)
    further = (growth - 1) * sum(each.times for each in exchanges)
    exchanges.append(Exchange(further, 7, exchanges[len(exchanges) // 2].size))
    faces, neighbours = (1, 1.0) if gpus == 8 else (2, 26 / 7)
    total = sum(
        times
        * (
            through_host(faces * size)
            + faces * size / bandwidth
            + LATENCY
            + neighbours * messages * OVERHEAD
        )
        for times, messages, size in exchanges
    )
    rounds = LATENCY * math.log2(gpus)
    all_reduces = number(COUNTS, f"{phase} all-reduces") * (
        number(TIMES, "sums out and in") + rounds
    )
    return total + growth * (all_reduces + number(COUNTS, f"{phase} checks") * rounds)


def main() -> None:
    serial_iterations = number(TIMES, "serial multigrid iterations")
    counted_iterations = number(COUNTS, "iterations")
    serial_set_up = number(TIMES, "serial multigrid set-up")
    serial_solve = number(TIMES, "serial multigrid solve")
    print("| GPUs | Iterations | At 25 GB/s, ms | efficiency | At 12.5 GB/s, ms | efficiency |")
    print("| ---: " * 6 + "|")
    for gpus in (1, 8, 64, 1024):
        iterations = serial_iterations + (counted_iterations - serial_iterations) * math.log(
            gpus, 8
        )
        row = f"| {gpus:,} | {iterations:.0f} |"
        for bandwidth in (25e3, 12.5e3):  # bytes a microsecond
            set_up, iteration = serial_set_up, serial_solve / serial_iterations
            if gpus > 1:
                set_up = number(TIMES, "set-up with index maps")
                set_up += messages_of("set-up", gpus, bandwidth)
                iteration += messages_of("solve", gpus, bandwidth) / counted_iterations
            solve = iterations * iteration
            efficiency = (serial_set_up + serial_solve) / (set_up + solve)
            row += f" {set_up / 1e3:.0f} + {solve / 1e3:.0f} | {efficiency:.0%} |"
        print(row)


if __name__ == "__main__":
    main()
