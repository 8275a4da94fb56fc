"""Array helpers that several layers share."""

from fractions import Fraction
from numbers import Integral, Rational
from operator import index
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]

MOST_ENTRIES = 50_000_000  # in one array that the library is asked to make: 400 MB of floats


def must_fit(entries: float, what: str, most: int = MOST_ENTRIES) -> None:
    """Refuse to make `what` if it would have too many entries."""
    if entries > most:
        raise ValueError(f"{what} would be too large: it may have at most {most:,} entries")


def fraction(value: Any) -> Fraction:
    """A number as an exact fraction. A float counts as the decimal that it prints as."""
    if isinstance(value, Integral | np.bool_):
        return Fraction(int(value))
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    return Fraction(str(value))


def binary(values: ArrayLike, what: str, axes: tuple[str, ...]) -> Array:
    """Return `values` as a fresh int8 array, or name the first entry that is not 0 or 1."""
    array = np.asarray(values)
    if array.dtype.kind in "US":  # one string turns its numeric neighbours into strings too
        array = np.asarray(values, dtype=object)
    ones = array == 1
    wrong = array != ones  # which is 1 at a 1, and 0 at anything else
    if np.count_nonzero(wrong):
        index = tuple(np.argwhere(wrong)[0])
        place = ", ".join(f"{axis} {i}" for axis, i in zip(axes, index, strict=True))
        raise ValueError(f"{what} must be 0 or 1, but {place} has {array.item(index)!r}")
    return ones.astype(np.int8)


def whole(value: Any, name: str, least: int = 0) -> int:
    """Return `value` if it is a whole number of at least `least`."""
    if isinstance(value, bool) or not hasattr(value, "__index__") or index(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}")
    return index(value)


def distinct_rows(*tables: Array) -> tuple[Array, Array]:
    """Group the equal rows of 0/1 tables laid side by side.

    Returns one row of each group and each row's group. Groups are numbered in lexicographic
    order, so the numbering does not depend on the order of the rows.
    """
    return grouped_rows(np.hstack([np.packbits(table, axis=1) for table in tables]))


def grouped_rows(table: Array) -> tuple[Array, Array]:
    """The first row of each group whose bytes are the same, and each row's group."""
    keys = np.ascontiguousarray(table).view(f"V{table.shape[1] * table.itemsize}").ravel()
    _, first, group = np.unique(keys, return_index=True, return_inverse=True)
    return first, group


def bits(codes: ArrayLike, width: int) -> Array:
    """The binary digits of each code, least significant first: shape [code, width]."""
    shifted = np.asarray(codes)[..., None] >> np.arange(width)
    return (shifted & 1).astype(np.int8)


def frozen(array: Array) -> Array:
    """Make `array` read-only, so that what is cached about it stays true."""
    array.flags.writeable = False
    return array


class Unchangeable:
    """An object that refuses assignment, and whose arrays are read-only, in copies too."""

    def _set(self, **values: Any) -> None:
        """Give the object its attributes, while it is being built."""
        for value in values.values():
            if isinstance(value, np.ndarray):
                frozen(value)
        vars(self).update(values)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._set(**state)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a {type(self).__name__} cannot be changed: make a new one")

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"a {type(self).__name__} cannot be changed: make a new one")
