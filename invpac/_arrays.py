"""Array helpers that several layers share."""

from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


def binary(values: ArrayLike, what: str, axes: tuple[str, ...]) -> Array:
    """Return `values` as a fresh int8 array, or name the first entry that is not 0 or 1."""
    array = np.asarray(values)
    if array.dtype.kind in "US":  # one string turns its numeric neighbours into strings too
        array = np.asarray(values, dtype=object)
    ones = array == 1
    wrong = ~(ones | (array == 0))
    if wrong.any():
        index = tuple(np.argwhere(wrong)[0])
        place = ", ".join(f"{axis} {i}" for axis, i in zip(axes, index, strict=True))
        raise ValueError(f"{what} must be 0 or 1, but {place} has {array.item(index)!r}")
    return ones.astype(np.int8)


def whole(value: Any, name: str, least: int = 0) -> int:
    """Return `value` if it is a whole number of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}")
    return int(value)


def distinct_rows(*tables: Array) -> tuple[Array, Array]:
    """Group the equal rows of 0/1 tables laid side by side.

    Returns one row of each group and each row's group. Groups are numbered in lexicographic
    order, so the numbering does not depend on the order of the rows.
    """
    packed = np.ascontiguousarray(np.hstack([np.packbits(table, axis=1) for table in tables]))
    keys = packed.view(f"V{packed.shape[1]}").ravel()
    _, first, group = np.unique(keys, return_index=True, return_inverse=True)
    return first, group


def bits(codes: ArrayLike, width: int) -> Array:
    """The binary digits of each code, least significant first: shape [code, width]."""
    return (np.asarray(codes)[..., None] >> np.arange(width) & 1).astype(np.int8)


def frozen(array: Array) -> Array:
    """Make `array` read-only, so that what is cached about it stays true."""
    array.flags.writeable = False
    return array
