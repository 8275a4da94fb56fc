"""Linear programs with exact answers: HiGHS finds the optimum, and fractions confirm it.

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
from scipy.sparse import csr_array, eye_array, hstack

from invpac._arrays import Array
from invpac.measures.clock import PRECISION, Clock, OutOfReach

_QUICK = 20_000  # a program with fewer entries is solved well within a second
_ZERO = Fraction(1, 10**9)  # what a floating-point solution cannot tell from 0
_ZOOM = 2**12  # the precision gained in each round of refinement
_FAR = 2**24  # bounds and costs are clipped here in a zoomed program
_ROUNDS = 100

T = TypeVar("T")


def solve(matrix: csr_array, limits: Array, clock: Clock) -> tuple[Array, Array]:
    """An optimal vertex of the program and of its dual, in floating point."""
    return _within(clock, matrix.nnz, _solve, matrix, limits)


def certify(matrix: csr_array, limits: Array, x: Array, y: Array, clock: Clock) -> list[Array]:
    """Optimal solutions of both programs in fractions: feasible, and with equal values.

    Rounding to small denominators usually works. If not, solve the tight constraints exactly. If
    floating point cannot even tell which are tight, refine the solutions and try again.
    """
    cost = np.eye(1, len(x), dtype=int)[0]
    sides = [(matrix, limits), (csr_array(-matrix.T), cost)]

    def optimal(pair: list[Array]) -> bool:
        equal = pair[0][0] == -(limits.astype(object) @ pair[1])
        return equal and all(_feasible(*s, point) for s, point in zip(sides, pair, strict=True))

    if optimal(pair := [_rounded(x), _rounded(y)]):
        return pair
    near, zoom = [_exactly(x), _exactly(y)], 1
    for _ in range(_ROUNDS):
        if optimal(pair := _within(clock, 4 * matrix.nnz, _projected, sides, near, _ZERO / zoom)):
            return pair
        zoom *= _ZOOM
        near = _within(clock, matrix.nnz, _refined, sides, near, zoom)
    raise OutOfReach(PRECISION)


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
        raise OutOfReach(PRECISION)
    return answer.x, -answer.ineqlin.marginals


def _refined(sides: list[tuple[csr_array, Array]], near: list[Array], zoom: int) -> list[Array]:
    """Solve the program again, magnified about the solutions so far, and add the corrections."""
    (matrix, limits), (x, y) = sides[0], near
    room = zoom * np.concatenate([x, _slack(matrix, limits, x)])
    prices = zoom * np.concatenate([_slack(*sides[1], y), y])
    answer = linprog(
        prices.clip(-_FAR, _FAR).astype(float),
        A_eq=hstack([matrix, eye_array(len(limits))]),
        b_eq=np.zeros(len(limits)),
        bounds=[(-float(min(space, _FAR)), None) for space in room],
        options={"presolve": False},  # it gives up on numbers this far apart
    )
    if not answer.success:
        raise OutOfReach(PRECISION)
    return [x + _exactly(answer.x[: len(x)]) / zoom, y - _exactly(answer.eqlin.marginals) / zoom]


def _projected(
    sides: list[tuple[csr_array, Array]], near: list[Array], zero: Fraction
) -> list[Array]:
    """Move each solution so that the constraints within `zero` of it hold with equality."""
    from sympy import QQ
    from sympy.polys.matrices import DomainMatrix

    points = []
    for (matrix, limits), start in zip(sides, near, strict=True):
        tight = np.flatnonzero(_slack(matrix, limits, start) < zero)
        point = np.array([value if value > zero else Fraction(0) for value in start])
        free = np.flatnonzero(point)
        system = matrix[tight][:, free]
        # Elimination fills in least when it starts with the variables that occur least.
        order = np.argsort(np.bincount(system.indices, minlength=len(free)), kind="stable")
        free, entries = free[order], system[:, order].todok()
        cells = {(int(i), int(j)): QQ(int(a)) for (i, j), a in entries.items() if a}
        gaps = _slack(matrix[tight], limits[tight], point)
        cells |= {(i, len(free)): QQ(*gap.as_integer_ratio()) for i, gap in enumerate(gaps) if gap}
        reduced, pivots = DomainMatrix.from_dok(cells, (len(tight), len(free) + 1), QQ).rref(
            method="GJ"
        )
        for (i, j), step in reduced.to_dok().items():
            if pivots[i] < j == len(free):
                point[free[pivots[i]]] += Fraction(int(step.numerator), int(step.denominator))
        points.append(point)
    return points


def _exactly(values: Array) -> Array:
    return np.array([Fraction(value) for value in values.tolist()])


def _rounded(values: Array) -> Array:
    distinct, position = np.unique(values.round(12), return_inverse=True)
    return np.array([value.limit_denominator(10**5) for value in _exactly(distinct)])[position]


def _slack(matrix: csr_array, limits: Array, point: Array) -> Array:
    """b - A x, computed in whole numbers over a common denominator."""
    scale = lcm(*{value.denominator for value in point})
    scaled = np.array([v.numerator * (scale // v.denominator) for v in point], dtype=object)
    entries, totals = matrix.tocoo(), limits.astype(object) * scale
    np.subtract.at(totals, entries.row, entries.data.astype(object) * scaled[entries.col])
    return np.array([Fraction(total, scale) for total in totals], dtype=object)


def _feasible(matrix: csr_array, limits: Array, point: Array) -> bool:
    return all(value.numerator >= 0 for value in (*point, *_slack(matrix, limits, point)))
