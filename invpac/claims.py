"""Checks that name the claim they test. The book's build gathers them into the claims page."""

from dataclasses import dataclass
from hashlib import sha256
from html import escape
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logsumexp

from invpac._arrays import Array

FALSE_ALARM = 1e-6
_ROUNDING = 1e-9  # floating-point slack, far below any effect that a chapter measures

RESULTS = {
    "shao": [
        *(f"Theorem {n}" for n in range(1, 11)),
        *(f"Example {n}" for n in range(1, 7)),
        *(f"Lemma {n}" for n in range(1, 5)),
        "Proposition 1",
    ],
    "elesedy": [
        "Proposition 3.1",
        *(f"Example {n}" for n in ("3.2", "3.3", "3.4")),
        "Theorem 4.1",
        "Example 4.2",
        "Theorem 5.2",
        "Corollary C.2",
        "Proposition C.3",
    ],
}
# Statements without a result's number, which may have checks but need none.
REMARKS = {"shao": ["Definition 8"], "elesedy": ["Assumption 2"]}


class CheckFailed(AssertionError):
    """What a chapter computed contradicts what it says."""


@dataclass(frozen=True)
class Claim:
    """A numbered statement of one paper, and the verdict that its checks support.

    `paper` is "shao" or "elesedy"; `verdict` is "consistent", "corrected" or "false". Each method
    is a check. It raises `CheckFailed`, or shows one line and records it in the notebook.
    """

    paper: str
    item: str
    verdict: str = "consistent"

    def __post_init__(self) -> None:
        if self.item not in RESULTS.get(self.paper, []) + REMARKS.get(self.paper, []):
            raise ValueError(f"paper {self.paper!r} has no item {self.item!r}")
        if self.verdict not in ("consistent", "corrected", "false"):
            raise ValueError(f"a verdict is consistent, corrected or false, not {self.verdict!r}")

    def exact(self, statement: str, holds: ArrayLike) -> None:
        """Check a computation without sampling error: one truth value, or one per instance."""
        self._record(statement, _all(holds), "exact on these instances")

    def argued(self, statement: str, holds: ArrayLike) -> None:
        """Check the computed key step of an argument that the chapter gives in prose."""
        if self.verdict == "false":
            raise ValueError("the verdict 'false' needs an executed counterexample")
        self._record(statement, _all(holds), "argued")

    def simulated(
        self,
        statement: str,
        values: Any,
        *,
        equals: ArrayLike | None = None,
        at_least: ArrayLike | None = None,
        at_most: ArrayLike | None = None,
        within: tuple[float, float] = (0.0, 1.0),
    ) -> None:
        """Check the expectation of independent trials, with a false-alarm chance below 1e-6.

        `values` is a learning curve, a vector of trials or a table [row, trial]; the targets are
        numbers, or one number per row. `within` is a range that holds every possible value. It
        must be known before the trials are seen, and a tighter one makes a sharper check.
        """
        if equals is not None:
            at_least = at_most = equals
        if at_least is None and at_most is None:
            raise ValueError("give equals, at_least or at_most")
        rows = np.atleast_2d(np.asarray(getattr(values, "errors", values), dtype=float))
        low, high = within
        holds = bool(((rows >= low - _ROUNDING) & (rows <= high + _ROUNDING)).all())
        tests: list[tuple[Array, float]] = []
        if at_most is not None:
            tests += zip(rows - low, np.broadcast_to(at_most, len(rows)) - low, strict=True)
        if at_least is not None:
            tests += zip(high - rows, high - np.broadcast_to(at_least, len(rows)), strict=True)
        threshold = np.log(len(tests) / FALSE_ALARM)
        holds = holds and all(_log_winnings(row, mean) < threshold for row, mean in tests)
        self._record(statement, holds, "simulated")

    def _record(self, statement: str, holds: bool, evidence: str) -> None:
        if not holds:
            raise CheckFailed(f"{self.item}: {statement}")
        from IPython.display import display

        anchor = "check-" + sha256(f"{self}{statement}".encode()).hexdigest()[:8]
        record = {**vars(self), "evidence": evidence, "statement": statement, "anchor": anchor}
        title = self.item if self.verdict == "consistent" else f"{self.item} ({self.verdict})"
        note = evidence + "; false alarm below one in a million" * (evidence == "simulated")
        html = (
            f'<p class="invpac-check {self.verdict}" id="{anchor}">✓ <b>{title}.</b> '
            f"{escape(statement)} <small>({note})</small></p>"
        )
        bundle = {"text/html": html, "text/plain": f"✓ {title}. {statement} ({note})"}
        display(bundle, metadata={"invpac_check": record}, raw=True)


def _all(holds: ArrayLike) -> bool:
    truths = np.asarray(holds)
    if truths.dtype != bool or truths.size == 0:
        raise ValueError(f"a check needs at least one truth value, and nothing else, not {holds!r}")
    return bool(truths.all())


def _log_winnings(values: Array, mean: float) -> float:
    """The log wealth of a gambler who bets that non-negative `values` average more than `mean`.

    Each trial multiplies her wealth by 1 - s + s * value / mean, for a stake s in (0, 1). If the
    expectation is at most `mean`, no stake wins on average, and by Markov's inequality her wealth
    reaches 1/α with probability at most α. She spreads her money over stakes, so the test adapts
    to the variance without estimating it.
    """
    if not mean > -_ROUNDING:
        return np.inf
    stakes = np.geomspace(1e-3, 0.99, 16)[:, None]
    growth = np.log1p(stakes * (values / (mean + 2 * _ROUNDING) - 1).clip(-1)).sum(axis=1)
    return float(logsumexp(growth) - np.log(len(stakes)))
