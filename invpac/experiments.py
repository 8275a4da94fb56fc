"""Learning curves: run a learner on many samples and record each predictor's exact error."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from joblib import Parallel, delayed

from invpac._arrays import Array, frozen, whole
from invpac._progress import progress_bar
from invpac.learners import Learner
from invpac.task import Prior, Task

_MOST_ENTRIES = 50_000_000  # of one sample, and of the table of errors: 400 MB each
_BATCHES = 100


@dataclass(frozen=True, eq=False)
class Curve:
    """The outcome of `learning_curve`."""

    sizes: Array
    """The sample sizes."""
    errors: Array
    """The exact true error of each trial's predictor: [size, trial]."""

    @property
    def mean(self) -> Array:
        """The mean error at each size."""
        return self.errors.mean(axis=1)

    def __repr__(self) -> str:
        means = ", ".join(f"{m}: {e:.3g}" for m, e in zip(self.sizes, self.mean, strict=True))
        return f"Curve({self.errors.shape[1]} trials; mean error by size {{{means}}})"


def learning_curve(
    learner: Learner,
    task: Task | Prior,
    sizes: Iterable[int],
    trials: int = 1000,
    seed: int = 0,
    n_jobs: int | None = 1,
) -> Curve:
    """Measure a learner's true error at each sample size, in independent trials.

    `task` is a `Task`, or a prior: a function from a NumPy generator to a `Task`, called once per
    trial. A trial draws one sample and gives the learner its first m points. Trial i depends only
    on `seed` and i, so two learners meet the same data, and `n_jobs` (joblib's) changes nothing.

    >>> from invpac import constructions, learners
    >>> learning_curve(learners.erm, constructions.waterbirds(d=2), sizes=[1, 2], trials=10)
    Curve(10 trials; mean error by size {1: 0, 2: 0})
    """
    sizes = [whole(m, "a sample size") for m in sizes]
    trials, seed = whole(trials, "trials", least=1), whole(seed, "seed")
    if not sizes:
        raise ValueError("sizes is empty")
    if not (isinstance(task, Task) or callable(task)):
        raise TypeError(f"task must be a Task, or a function that draws one, not {task!r}")
    if max(*sizes, trials * len(sizes)) > _MOST_ENTRIES:
        raise ValueError(f"a sample size, and trials times sizes, may be at most {_MOST_ENTRIES:,}")
    batches = np.array_split(np.arange(trials), min(trials, _BATCHES))
    jobs = (delayed(_run)(learner, task, sizes, seed, batch) for batch in batches)
    done = []
    with progress_bar("learning curve", trials, "trial") as bar:
        for errors in Parallel(n_jobs=n_jobs, return_as="generator")(jobs):
            done.append(errors)
            bar.update(errors.shape[1])
    return Curve(frozen(np.array(sizes)), frozen(np.hstack(done)))


def tailored_curve(
    learner: Learner,
    task_for: Callable[[int], Task | Prior],
    sizes: Iterable[int],
    trials: int = 1000,
    seed: int = 0,
) -> Curve:
    """Like `learning_curve`, with a task made for each sample size, as lower bounds make them."""
    curves = [learning_curve(learner, task_for(m), [m], trials, seed) for m in sizes]
    return Curve(np.hstack([c.sizes for c in curves]), np.vstack([c.errors for c in curves]))


def _run(learner: Learner, task: Task | Prior, sizes: list[int], seed: int, trials: Array) -> Array:
    errors = np.empty((len(sizes), len(trials)))
    for column, trial in enumerate(trials.tolist()):
        data, coins = (
            np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(trial, stream)))
            for stream in range(2)
        )
        drawn = task if isinstance(task, Task) else task(data)
        x, y = drawn.sample(max(sizes), data)
        for row, m in enumerate(sizes):
            predictions = learner(drawn.problem, x[:m].copy(), y[:m].copy(), coins)
            errors[row, column] = drawn.error(predictions)
    return errors
