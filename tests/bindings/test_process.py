"""Threads, signals and forks."""

import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.sparse as sp
import sparsecl
from problems import distance, dominant


def test_ctrl_c_from_another_thread_stops_a_solve_and_leaves_the_solver_whole() -> None:
    size = 3_000_000  # and CG needs half as many iterations
    line = sp.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(size, size), format="csr")
    solver = sparsecl.Solver(line, solver="cg", precond="none", max_iterations=200_000)
    wave = np.sin(np.arange(1, size + 1) * np.pi * (size // 2) / (size + 1))
    solver.solve(line @ wave)  # compiles the kernels
    # The timer's thread can only run if the solve has released the GIL.
    threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
    start = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        solver.solve(np.ones(size))
    assert time.monotonic() - start < 10
    assert distance(solver.solve(line @ wave)[0], wave) < 1e-6


def test_threads_share_a_context() -> None:
    def error(seed: int) -> float:
        a, b = dominant(seed, 50), np.ones(50)
        return distance(sparsecl.solve(a, b, precond="jacobi")[0], np.linalg.solve(a, b))

    with ThreadPoolExecutor(4) as pool:
        assert max(pool.map(error, range(40))) < 1e-6


def test_a_context_is_chosen_by_index_or_name() -> None:
    assert sparsecl.Context(0).name == sparsecl.devices()[0]
    with pytest.raises(sparsecl.DeviceError, match="no such card"):
        sparsecl.Context("no such card")


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_is_refused_and_does_not_hang() -> None:
    a = sparsecl.Matrix(np.eye(2))
    if (child := os.fork()) == 0:
        signal.alarm(20)
        try:
            a @ np.ones(2)
        except sparsecl.DeviceError:
            del a
            os._exit(0)
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0


def test_a_call_that_waits_its_turn_takes_ctrl_c_and_an_exit_ends_a_daemons_solve() -> None:
    script = """
import signal, threading, time, numpy as np, scipy.sparse as sp, sparsecl
line = sp.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(3_000_000,) * 2, format="csr")
solver = sparsecl.Solver(line, solver="cg", precond="none", max_iterations=10**6)
threading.Thread(target=solver.solve, args=[np.ones(line.shape[0])], daemon=True).start()
time.sleep(1)
threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
try:
    solver.method
except KeyboardInterrupt:
    print("interrupted")
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120)
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, b"interrupted\n", b"")
