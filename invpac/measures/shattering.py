"""VC, VC_o and VC_ao. All three ask for the largest shattered set, under different rules."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from invpac._arrays import Array, distinct_rows
from invpac.measures.clock import Clock
from invpac.measures.result import Result
from invpac.measures.search import Search
from invpac.measures.symmetry import checked_symmetries, pair_classes
from invpac.measures.witnesses import Shattered
from invpac.problem import Problem

_MOST_SYMMETRIC = 1000  # points; past this, sorting pairs into classes costs more than it saves
_STRIP = 2**22  # table entries that the greedy pass reads between two looks at the clock


def vc(
    problem: Problem, time_limit: float | None = None, *, symmetries: Any = ()
) -> Result[int, Shattered]:
    """The VC dimension: the most points on which the class realises every labeling.

    After `time_limit` seconds the result holds bounds. `symmetries` is a SymPy group, or a list of
    generators, that maps the class onto itself. It is verified, and only speeds up the search.

    >>> result = vc(Problem([[0, 0], [0, 1], [1, 0], [1, 1]]))
    >>> result, result.witness.points, result.verify()
    (vc = 2, (0, 1), True)
    """
    return _measure("vc", problem, time_limit, symmetries)


def vc_o(
    problem: Problem, time_limit: float | None = None, *, symmetries: Any = ()
) -> Result[int, Shattered]:
    """Definition 4: the most disjoint orbits shattered by hypotheses that are constant on each.

    The arguments are those of `vc`; symmetries must also map orbits to orbits.

    >>> vc_o(Problem([[0, 0], [0, 1]], orbits=[0, 0]))
    vc_o = 0
    """
    return _measure("vc_o", problem, time_limit, symmetries)


def vc_ao(
    problem: Problem, time_limit: float | None = None, *, symmetries: Any = ()
) -> Result[int, Shattered]:
    """Definition 5: the largest shattered set of points whose orbits are disjoint.

    The arguments are those of `vc`; symmetries must also map orbits to orbits.

    >>> vc_ao(Problem([[0, 0], [0, 1], [1, 0], [1, 1]], orbits=[0, 0]))
    vc_ao = 1
    """
    return _measure("vc_ao", problem, time_limit, symmetries)


def _measure(
    name: str, problem: Problem, time_limit: float | None, symmetries: Any
) -> Result[int, Shattered]:
    clock = Clock(name, time_limit)
    moves = checked_symmetries(problem, symmetries, keep_orbits=name != "vc")
    # zero[x, h] and one[x, h] say whether h can serve x's label 0, and its label 1.
    one = problem.hypotheses.view(bool).T
    zero = ~one
    if name == "vc_o":
        zero, one = zero & ~problem.varies.T, one & ~problem.varies.T
    points, stand_in = _useful_points(name, problem, zero, one)
    if not len(points):
        return Result(name, problem, 0, 0, Shattered((), (0,)))
    zero, one = zero[points], one[points]
    rows = distinct_rows(zero.T, one.T)[0]
    zero, one = zero[:, rows], one[:, rows]

    def clash(a: Array, b: Array) -> Array:
        return a == b if name == "vc" else problem.overlap(points[a], points[b])

    # Shattering k points takes 2^k hypotheses, among them one with k zeros and one with k ones.
    upper = min(len(rows).bit_length() - 1, int(zero.sum(0).max()), int(one.sum(0).max()))
    if name != "vc":
        upper = min(upper, len(np.unique(problem.orbits[points])))
    best = [0]
    with clock:
        for best in _greedy(zero, one, clash, clock):  # noqa: B007 - the last one is kept
            pass
        if len(best) < upper:
            symmetric = len(moves) and len(points) <= _MOST_SYMMETRIC
            classes = pair_classes(stand_in[moves[:, points]]) if symmetric else None
            search = Search(zero, one, clash, classes, clock)
            while len(best) < upper and (larger := search.find(len(best) + 1)):
                best = larger
        upper = len(best)
    best = sorted(best, key=lambda i: points[i])
    usable = np.flatnonzero((zero[best] | one[best]).all(axis=0))
    codes = (1 << np.arange(len(best))) @ one[best][:, usable]
    hypotheses = rows[usable[np.unique(codes, return_index=True)[1]]]
    witness = Shattered(tuple(points[best].tolist()), tuple(hypotheses.tolist()))
    return Result(name, problem, len(best), upper, witness, clock.stopped)


def _useful_points(name: str, problem: Problem, zero: Array, one: Array) -> tuple[Array, Array]:
    """Keep one of each set of interchangeable points, among those that can take both labels.

    Returns the points kept, and for every useful point the position of its stand-in among them.
    """
    live = np.flatnonzero(zero.any(axis=1) & one.any(axis=1))
    stand_in = np.zeros(problem.n_points, dtype=int)
    if not len(live):
        return live, stand_in
    zero, one = zero[live], one[live]
    flip = (zero.argmax(axis=1) > one.argmax(axis=1))[:, None]  # a column equals its complement
    kind = distinct_rows(np.where(flip, one, zero), np.where(flip, zero, one))[1]
    if name != "vc":
        # Equal columns in different orbits exclude different points, unless they exclude none.
        orbit = problem.orbits[live]
        kinds_in = np.bincount(np.unique(orbit * len(live) + kind) // len(live))
        kind = kind + len(live) * (orbit + 1) * ((kinds_in[orbit] > 1) | (not problem.is_group))
    _, first, group = np.unique(kind, return_index=True, return_inverse=True)
    order = np.argsort(first)
    stand_in[live] = np.argsort(order)[group]
    return live[first[order]], stand_in


def _greedy(
    zero: Array, one: Array, clash: Callable[[Array, Array], Array], clock: Clock
) -> Iterator[list[int]]:
    """Grow a shattered set, always by the point that leaves the smallest cell largest."""
    chosen: list[int] = []
    cell = np.zeros(zero.shape[1], dtype=int)  # each hypothesis's labeling so far, or -1
    free = np.arange(len(zero))
    while len(free):
        order = np.argsort(cell, kind="stable")[(cell < 0).sum() :]
        starts = cell[order].searchsorted(np.arange(1 << len(chosen)))
        smallest = np.full(len(free), len(order))
        step = max(1, _STRIP // len(order))
        for at in range(0, len(free), step):
            clock.tick()
            strip = slice(at, at + step)
            for side in (zero, one):
                sizes = np.add.reduceat(side[free[strip]][:, order], starts, axis=1, dtype=np.int32)
                smallest[strip] = np.minimum(smallest[strip], sizes.min(axis=1))
        if not smallest.any():
            return
        x = free[smallest.argmax()]
        cell = np.where((cell >= 0) & (zero[x] | one[x]), 2 * cell + one[x], -1)
        free = free[(smallest > 0) & ~clash(x, free)]
        chosen = [*chosen, int(x)]
        yield chosen
