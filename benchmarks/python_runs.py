"""What the benchmarks that are written in Python share."""

import os
import subprocess
import time
from pathlib import Path
from typing import Any

import numpy as np

Run = dict[str, Any]


def read_system(path: Path) -> tuple[tuple[Any, Any, Any], Any]:
    """The values, the columns and the row offsets, and b, as meshes/write.py left them."""
    with open(path, "rb") as file:
        rows, entries = map(int, np.fromfile(file, np.int64, 4)[:2])
        offsets, columns = (np.fromfile(file, np.int32, size) for size in (rows + 1, entries))
        values, b = (np.fromfile(file, np.float64, size) for size in (entries, rows))
    return (values, columns, offsets), b


def machine() -> dict[str, Any]:
    """The context of a run on NVIDIA's first card."""
    query = ["nvidia-smi", "--id=0", "--query-gpu=name,driver_version", "--format=csv,noheader"]
    device, driver = subprocess.check_output(query, text=True).strip().split(", ")
    date = time.strftime("%Y-%m-%d")
    return {"device": device, "driver": driver, "num_cpus": os.cpu_count(), "date": date}
