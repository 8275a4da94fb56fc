"""Linear programs with exact answers: HiGHS finds the vertex, and integers confirm it.

Every program is: minimise x[0] subject to A x ≤ b and x ≥ 0, with whole numbers in A and b. Its
dual is: maximise -b·y subject to -Aᵀ y ≤ (1, 0, ..., 0) and y ≥ 0.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from math import lcm
from signal import SIG_IGN, SIGINT, signal
from typing import Any, TypeVar

import numpy as np
from joblib.externals.loky import ProcessPoolExecutor, wait
from scipy.optimize import linprog
from scipy.sparse import csr_array

from invpac._arrays import Array
from invpac.measures.clock import Clock

_QUICK = 20_000  # a program with fewer entries is solved well within a second
_ZERO = 1e-9

T = TypeVar("T")


def solve(matrix: csr_array, limits: Array, clock: Clock) -> tuple[Array, Array]:
    """An optimal vertex of the program and of its dual, in floating point."""
    return _within(clock, matrix.nnz, _solve, matrix, limits)


def certify(
    matrix: csr_array, limits: Array, x: Array, y: Array, clock: Clock
) -> tuple[list[Fraction], list[Fraction]]:
    """The same two vertices as fractions, checked to be feasible and to have equal values."""
    cost = np.eye(1, len(x), dtype=int)[0]
    sides = [(matrix, limits, x), (csr_array(-matrix.T), cost, y)]

    def optimal(primal: list[Fraction], dual: list[Fraction]) -> bool:
        value = -sum(b * weight for b, weight in zip(limits.tolist(), dual, strict=True) if weight)
        feasible = _feasible(matrix, limits, primal) and _feasible(*sides[1][:2], dual)
        return feasible and primal[0] == value

    primal, dual = _rounded(x), _rounded(y)
    if not optimal(primal, dual):  # the denominators are too large to guess
        primal, dual = (_within(clock, 4 * matrix.nnz, _vertex, *side) for side in sides)
        if not optimal(primal, dual):
            raise ArithmeticError("the solver's optimum could not be confirmed in exact arithmetic")
    return primal, dual


def _within(clock: Clock, size: int, work: Callable[..., T], *arguments: Any) -> T:
    """Do long work in another process, which the time limit and Ctrl-C can stop at once."""
    clock.tick()
    if size < _QUICK:
        return work(*arguments)
    job = _worker().submit(work, *arguments)
    try:
        while not wait([job], timeout=0.1).done:
            clock.tick()
    finally:
        if not job.done():
            _worker().shutdown(wait=False, kill_workers=True)
            _worker.cache_clear()
    return job.result()


@cache
def _worker() -> ProcessPoolExecutor:
    """One process, which leaves Ctrl-C to its parent and ends after ten idle seconds."""
    return ProcessPoolExecutor(1, timeout=10, initializer=signal, initargs=(SIGINT, SIG_IGN))


def _solve(matrix: csr_array, limits: Array) -> tuple[Array, Array]:
    method = "highs-ds" if matrix.nnz < _QUICK / 4 else "highs-ipm"
    answer = linprog(np.eye(1, matrix.shape[1])[0], A_ub=matrix, b_ub=limits, method=method)
    if not answer.success:
        raise ArithmeticError(f"HiGHS failed: {answer.message}")
    return answer.x, -answer.ineqlin.marginals


def _rounded(values: Array) -> list[Fraction]:
    distinct, position = np.unique(values.round(12), return_inverse=True)
    fractions = [Fraction(value).limit_denominator(10**5) for value in distinct.tolist()]
    return [fractions[i] for i in position.tolist()]


def _feasible(matrix: csr_array, limits: Array, point: list[Fraction]) -> bool:
    scale = lcm(*{value.denominator for value in point})
    scaled = np.array([v.numerator * (scale // v.denominator) for v in point], dtype=object)
    entries = matrix.tocoo()
    totals = np.zeros(len(limits), dtype=object)
    np.add.at(totals, entries.row, entries.data.astype(object) * scaled[entries.col])
    return bool((scaled >= 0).all() and (totals <= limits.astype(object) * scale).all())


def _vertex(matrix: csr_array, limits: Array, near: Array) -> list[Fraction]:
    """The exact solution of the constraints that are tight at `near`."""
    from sympy import QQ
    from sympy.polys.matrices import DomainMatrix

    tight = np.flatnonzero(np.abs(matrix @ near - limits) < _ZERO)
    free = np.flatnonzero(near > _ZERO)
    system = matrix[tight][:, free]
    # Elimination fills in least when it starts with the variables that occur least.
    order = np.argsort(np.bincount(system.indices, minlength=len(free)), kind="stable")
    free, entries = free[order], system[:, order].tocoo()
    cells = zip(entries.row.tolist(), entries.col.tolist(), entries.data.tolist(), strict=True)
    equations = {(i, j): QQ(a) for i, j, a in cells if a}
    equations |= {(i, len(free)): QQ(b) for i, b in enumerate(limits[tight].tolist()) if b}
    augmented = DomainMatrix.from_dok(equations, (len(tight), len(free) + 1), QQ)
    reduced, pivots = augmented.rref(method="GJ")
    solved = reduced.to_dok()
    point = [Fraction(0)] * len(near)
    for i, j in enumerate(pivots[: len(free)]):
        if j < len(free) and (value := solved.get((i, len(free)))):
            point[free[j]] = Fraction(int(value.numerator), int(value.denominator))
    return point
