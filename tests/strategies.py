"""Small random problems. Hypothesis draws a seed, because its own tables are mostly zeros."""

import numpy as np
from hypothesis import strategies as st

from invpac import Problem

seeds = st.integers(0, 2**32)


def random_problem(seed, orbits=4, size=3, hypotheses=10):
    """A problem with constant orbits, repeated rows and twin orbits often enough to matter."""
    rng = np.random.default_rng(seed)
    rows, blocks = rng.integers(1, hypotheses + 1), []
    for _ in range(rng.integers(1, orbits + 1)):
        block = rng.random((rows, rng.integers(1, size + 1))) < rng.choice([0.2, 0.5, 0.5, 0.8])
        invariant = rng.random(rows) < rng.choice([0, 0, 0.6, 1])
        block[invariant] = block[invariant, :1]
        blocks.append(blocks[-1][:, ::-1] if blocks and rng.random() < 0.25 else block)
    ids = np.repeat(range(len(blocks)), [block.shape[1] for block in blocks])
    order = rng.permutation(len(ids))
    return Problem(np.hstack(blocks)[:, order], ids[order])


def random_maps(seed, points=6, hypotheses=24):
    rng = np.random.default_rng(seed)
    table = rng.integers(2, size=(rng.integers(1, hypotheses + 1), points))
    moved = rng.random((rng.integers(1, 3), points)) < 0.35
    return Problem.from_maps(
        table, np.where(moved, rng.integers(points, size=moved.shape), range(points))
    )


def problems(**sizes):
    return seeds.map(lambda seed: random_problem(seed, **sizes))


def non_groups(**sizes):
    return seeds.map(lambda seed: random_maps(seed, **sizes))
