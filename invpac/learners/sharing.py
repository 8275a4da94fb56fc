"""Results that cost more to work out than to read, passed between workers through a folder."""

import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar
from uuid import uuid4

from invpac.problem import Problem, per_problem

Value = TypeVar("Value")

_folder: ContextVar[Path | None] = ContextVar("folder", default=None)


@contextmanager
def sharing(folder: Path | None) -> Iterator[None]:
    """Within this block, `shared` uses the folder. Only this user may be able to write there."""
    token = _folder.set(folder)
    try:
        yield
    finally:
        _folder.reset(token)


def shared(work: Callable[..., Value], problem: Problem, *arguments: Any) -> Value:
    """`work(problem, *arguments)`, unless a worker has already done it for an equal problem.

    Arguments are told apart by their `repr`. A worker that cannot reach the folder, as on another
    machine, does all its own work.
    """
    if (folder := _folder.get()) is None:
        return work(problem, *arguments)
    call = repr((work.__module__, work.__name__, _digest(problem), arguments))
    path = folder / sha256(call.encode()).hexdigest()
    with suppress(OSError):
        return pickle.loads(path.read_bytes())
    value = work(problem, *arguments)
    with suppress(OSError):
        draft = folder / uuid4().hex  # so that nobody reads half a result
        draft.write_bytes(pickle.dumps(value))
        draft.replace(path)
    return value


@per_problem(maxsize=1)
def _digest(problem: Problem) -> str:
    table, members = problem.hypotheses, problem.members
    parts = table.shape, table.tobytes(), members.indptr.tobytes(), members.indices.tobytes()
    return sha256(pickle.dumps((*parts, problem.orbits.tobytes()))).hexdigest()
