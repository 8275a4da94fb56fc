"""Every learner and prior gives the same curve wherever its trials run."""

import multiprocessing
import os
import pickle
import tempfile
from functools import partial

import joblib
import numpy as np
import pytest
from strategies import EXPORTED_LEARNERS, LEARNERS, PRIORS

from invpac import Problem, Task, constructions, experiments, learners, learning_curve
from invpac.experiments import tailored_curve
from invpac.learners import augmented
from invpac.learners.sharing import shared, sharing


def curves(n_jobs=None):
    """Each starts from a new problem, so that the workers solve their own graphs and programs."""
    found = {
        name: learning_curve(learner, constructions.hidden_label_prior(4), sizes, 4, 0, n_jobs)
        for name, (learner, sizes) in LEARNERS.items()
    }
    for name, prior in PRIORS.items():
        found[name] = learning_curve(learners.da, prior(), [3], 4, 0, n_jobs)
    found["a large program"] = learning_curve(
        learners.orbit_minimax, Task(constructions.example_2(5), [0] * 20), [4], 2, 0, n_jobs
    )
    return {name: curve.errors.tolist() for name, curve in found.items()}


@pytest.fixture(scope="module")
def serial():
    return curves()


def ran_here(pid, problem, x, y, rng):
    """A learner whose error on a task of zeros is 1 in the process `pid`, and 0 in any other."""
    return np.full(problem.n_points, os.getpid() == pid)


def share_run_here(**options):
    task = Task(constructions.example_3(1), [0])
    return tailored_curve(partial(ran_here, os.getpid()), lambda m: task, [1], 4, **options).mean[0]


def test_every_exported_learner_is_listed():
    assert set(LEARNERS) >= EXPORTED_LEARNERS


def test_joblibs_default_backend(serial):
    assert curves(n_jobs=2) == serial


@pytest.mark.parametrize("backend", ["multiprocessing", "threading"])
def test_joblibs_other_backends_even_with_a_lambda(backend):
    def errors():
        prior = constructions.hidden_label_prior(4)
        return learning_curve(lambda *given: learners.orbit_minimax(*given), prior, [3], 8).errors

    with joblib.parallel_config(backend=backend, n_jobs=2):
        spread = errors()
    assert np.array_equal(spread, errors())


def test_a_dask_cluster(serial):
    from distributed import Client

    with (
        Client(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ),
        joblib.parallel_config(backend="dask"),
    ):
        assert share_run_here(n_jobs=-1) == 0
        assert curves(n_jobs=-1) == serial


def test_inside_a_multiprocessing_pool(serial):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(curves) == serial


def test_the_number_of_jobs_defers_to_joblibs_context():
    assert (share_run_here(), share_run_here(n_jobs=2)) == (1, 0)
    with joblib.parallel_config(n_jobs=2):
        assert (share_run_here(), share_run_here(n_jobs=1)) == (0, 1)


def test_priors_and_learners_survive_plain_pickle():
    for learner, sizes in LEARNERS.values():
        pair = learner, constructions.hidden_label_prior(3)
        copies = pickle.loads(pickle.dumps(pair))
        assert np.array_equal(*(learning_curve(*p, sizes, 2).errors for p in (pair, copies)))
    for make in PRIORS.values():
        prior = make()
        a, b = (p(np.random.default_rng(0)) for p in (prior, pickle.loads(pickle.dumps(prior))))
        assert (a.fractions, a.labels.tolist()) == (b.fractions, b.labels.tolist())


def test_workers_share_their_games_and_leave_no_file(monkeypatch, tmp_path):
    games, rounds, solve = [], [], augmented.Game

    def counted(*arguments):
        games.append(None)
        return solve(*arguments)

    def as_if_elsewhere(jobs):
        rounds.append(None)
        results = [work(*pickle.loads(pickle.dumps(given))) for work, given, _ in jobs]
        return pickle.loads(pickle.dumps(results))

    def run(n_jobs):
        games.clear()
        prior = constructions.hidden_label_prior(12)
        return learning_curve(learners.orbit_minimax, prior, [3, 6], 100, 0, n_jobs), len(games)

    monkeypatch.setattr(augmented, "Game", counted)
    monkeypatch.setattr(experiments, "Parallel", lambda *_, **__: as_if_elsewhere)
    monkeypatch.setattr(experiments, "_ROUND", 0)  # one trial a worker in each round
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (alone, needed), (spread, solved) = run(1), run(2)
    assert np.array_equal(alone.errors, spread.errors)
    assert len(rounds) > 40
    assert 0 < needed <= solved < 1.1 * needed
    assert not list(tmp_path.iterdir())


def test_results_pass_only_between_equal_problems_and_arguments(tmp_path):
    calls = []

    def work(problem, argument):
        calls.append(None)
        return len(calls)

    def problem(bit=1, orbits="aaabbb"):
        return Problem([[0, 0, 1] * 2, [0, 1, bit] * 2], orbits)

    asked = [(problem(), 0), (problem(), 0), (problem(), 1)]
    asked += [(problem(bit=0), 0), (problem(orbits="aabbbb"), 0)]
    with sharing(tmp_path):
        assert [shared(work, *call) for call in asked] == [1, 1, 2, 3, 4]
    assert shared(work, problem(), 0) == 5
    with sharing(tmp_path / "on another machine"):
        assert [shared(work, problem(), 0) for _ in range(2)] == [6, 7]
