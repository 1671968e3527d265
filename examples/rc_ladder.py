"""From Python: a ladder of resistors and capacitors, whose input voltage is swept in frequency."""

import numpy as np
import scipy.sparse as sp
import sparsecl

SECTIONS = 1000

# Nodal analysis with unit resistors. The far end is open, and the near one is driven by 1 V.
conductance = sp.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(SECTIONS, SECTIONS), format="lil")
conductance[-1, -1] = 1
source = np.zeros(SECTIONS)
source[0] = 1

solver = None
error = 0.0
for omega in np.logspace(-7, -5, 5):
    admittance = conductance.tocsr() + 1j * omega * sp.identity(SECTIONS)
    if solver is None:
        solver = sparsecl.Solver(admittance, solver="lu")
    else:
        solver.refresh(admittance)  # keeps the analysis of the pattern
    voltages, report = solver.solve(source)
    if not report.converged:
        raise SystemExit(report.advice)
    print(f"omega {omega:.1e}: the far end has {abs(voltages[-1]):.4f} V")

    decay = np.arccosh(1 + 0.5j * omega)
    error = max(
        error, abs(voltages[-1] * np.cosh(decay * (SECTIONS + 0.5)) / np.cosh(decay / 2) - 1)
    )
print(f"error: {error:.2e}")
