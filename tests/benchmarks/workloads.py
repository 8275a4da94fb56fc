"""The work that `against.py` times. It uses only what every release of invpac has.

Run with the name of a workload, it prints as JSON the path of invpac, the seconds, any bounds that
did not meet, and the answers. Each answer is a lower and an upper bound.
"""

import json
import sys
from functools import partial
from time import perf_counter

import numpy as np

import invpac
from invpac import Problem, Task, learners, learning_curve, mu


def table(hypotheses, orbits, seed, invariant=0.0):
    """Fair bits on orbits of three points, with this share of the blocks made constant."""
    rng = np.random.default_rng(seed)
    bits = rng.random((hypotheses, orbits, 3)) < 0.5
    bits = np.where(rng.random((hypotheses, orbits, 1)) < invariant, bits[:, :, :1], bits)
    return Problem(bits.reshape(hypotheses, -1), np.arange(3 * orbits) // 3)


def games(hypotheses, orbits, tables, invariant=0.0, time_limit=None):
    problems = [table(hypotheses, orbits, seed, invariant) for seed in range(tables)]
    start = perf_counter()
    results = [mu(problem, time_limit) for problem in problems]
    seconds = (perf_counter() - start) / tables
    if not all(result.verify() for result in results):
        sys.exit("a witness does not verify")
    open_ = [f"{r.lower} to {r.upper}" for r in results if r.lower < r.upper]
    return seconds, "; ".join(open_), [(str(r.lower), str(r.upper)) for r in results]


def curve(n_jobs, orbits=7):
    problem = table(8, orbits, seed=0, invariant=0.5)
    task = Task(problem, problem.hypotheses[0, ::3].repeat(3), [1, 0, 0] * orbits)
    start = perf_counter()
    errors = learning_curve(learners.orbit_minimax, task, [2, 4, 8], 1000, n_jobs=n_jobs).errors
    return perf_counter() - start, "", [(mean, mean) for mean in errors.mean(axis=1).round(6)]


WORKLOADS = {
    "`mu`, 12 hypotheses, 8 orbits of 3, mean of 5 tables": partial(games, 12, 8, 5),
    "`mu`, the same with half the blocks invariant": partial(games, 12, 8, 5, invariant=0.5),
    "`mu`, 10 orbits, within a minute, mean of 2 tables": partial(games, 12, 10, 2, time_limit=60),
    "`mu`, two hypotheses, 150 orbits, within a second": partial(games, 2, 150, 1, time_limit=1),
    "`learning_curve` of `orbit_minimax`, one worker": partial(curve, 1),
    "`learning_curve` of `orbit_minimax`, two workers": partial(curve, 2),
}

if __name__ == "__main__":
    print(json.dumps([invpac.__file__, *WORKLOADS[sys.argv[1]]()]))
