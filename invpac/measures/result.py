"""What a measure returns."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Generic, TypeVar

from invpac.measures.witnesses import Cube, Equilibrium, Shattered
from invpac.problem import Problem

Number = TypeVar("Number", int, Fraction)
Witness = TypeVar("Witness", bound=Shattered | Cube | Equilibrium)


@dataclass(frozen=True, eq=False)
class Result(Generic[Number, Witness]):
    """Bounds on a measure, which are equal unless the search stopped early."""

    name: str
    """The measure: "vc", "vc_o", "vc_ao", "dim" or "mu"."""
    problem: Problem
    """The problem that was measured."""
    lower: Number
    """The value that the witness attains."""
    upper: Number
    """A value that the measure does not exceed."""
    witness: Witness
    """The evidence for `lower`."""
    stopped: str = ""
    """Why the search stopped early, if it did."""

    @property
    def value(self) -> Number:
        """The exact value. Raises `RuntimeError` if only bounds are known."""
        if self.lower != self.upper:
            raise RuntimeError(f"only bounds are known: {self}. Use .lower and .upper")
        return self.lower

    def verify(self) -> bool:
        """Check from the definition, with none of the search's code, that the witness is right.

        This proves `lower`. For μ it also proves that the witness's own orbits give no more. That
        no other set does better rests on the search, which has no short certificate.
        """
        return self.witness.proves(self.name, self.problem, self.lower)

    def __repr__(self) -> str:
        if self.lower == self.upper:
            return f"{self.name} = {self.lower}"
        return f"{self.lower} ≤ {self.name} ≤ {self.upper} ({self.stopped})"
