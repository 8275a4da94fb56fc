"""The time limit and the progress bar of one search."""

from math import inf
from numbers import Real
from time import monotonic
from typing import Any, Self

from invpac._progress import PATIENCE, progress_bar

TIME = "the time limit ran out"
MEMORY = "an exact answer would need too much memory"
PRECISION = "a linear program was too ill-conditioned to solve exactly"


class OutOfReach(Exception):
    """A search must stop and settle for bounds. The message is one of the three above."""


class Clock:
    """A context that swallows `OutOfReach`, and keeps its reason in `stopped`."""

    def __init__(self, name: str, time_limit: float | None) -> None:
        if time_limit is not None and not (isinstance(time_limit, Real) and time_limit >= 0):
            raise ValueError(f"time_limit must be None or at least 0 seconds, not {time_limit!r}")
        self.name, self.stopped = name, ""
        self._limit = inf if time_limit is None else float(time_limit)
        self._start = monotonic()
        self._bar: Any = None

    def left(self, share: float = 1.0) -> float | None:
        """A share of the remaining seconds, or None if there is no limit."""
        if self._limit == inf:
            return None
        return share * max(0.0, self._limit - (monotonic() - self._start))

    def tick(self) -> None:
        """Raise `OutOfReach` once time is up. A search calls this every few milliseconds."""
        spent = monotonic() - self._start
        if spent >= self._limit:
            raise OutOfReach(TIME)
        if spent >= PATIENCE:
            if self._bar is None:
                total = None if self._limit == inf else -int(-self._limit)
                self._bar = progress_bar(self.name, total, "s", delay=0)
            self._bar.update(int(spent) - self._bar.n)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if self._bar is not None:
            self._bar.close()
        if isinstance(error, OutOfReach):
            self.stopped = str(error)
        return isinstance(error, OutOfReach)
