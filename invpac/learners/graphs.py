"""The one-inclusion graph of a class, and an orientation of least maximum out-degree."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, maximum_flow

from invpac._arrays import Array, binary


def row_codes(table: Array) -> Array:
    """Each 0/1 row as an integer whose bit i is column i."""
    if table.shape[-1] < 63:
        return table @ (1 << np.arange(table.shape[-1]))
    packed = np.packbits(table, axis=-1, bitorder="little")
    return np.array([int.from_bytes(row.tobytes(), "little") for row in packed], dtype=object)


def one_inclusion_graph(labelings: ArrayLike) -> tuple[Array, Array]:
    """The distinct rows of a 0/1 table, and the pairs of them that differ in exactly one column.

    Returns `vertices` [vertex, point] and `edges` [edge, end]. Each edge lists first the vertex
    that has the 1. Neither depends on the order of the rows.

    >>> vertices, edges = one_inclusion_graph([[1, 1], [0, 0], [1, 0], [0, 0]])
    >>> vertices.tolist(), edges.tolist()
    ([[0, 0], [1, 0], [1, 1]], [[1, 0], [2, 1]])
    """
    if np.ndim(labelings) != 2:
        raise ValueError(f"labelings must be a table, not of shape {np.shape(labelings)}")
    table = binary(labelings, "a label", ("labeling", "point"))
    codes, first = np.unique(row_codes(table), return_index=True)
    upper, point = np.nonzero(table[first])
    below = codes[upper] - (1 << point.astype(codes.dtype))
    lower = codes.searchsorted(below)
    return table[first], np.column_stack([upper, lower])[codes[lower] == below]


@dataclass(frozen=True, eq=False)
class Orientation:
    """A direction for each edge. A learner follows the arrow, and errs if the truth is its tail."""

    arrows: Array
    """Each edge as (tail, head), in the order given."""
    degree: int
    """The largest number of arrows that leave one vertex."""
    dense: Array
    """Vertices that span more than `degree - 1` edges each, so that no orientation does better."""

    def verify(self, edges: ArrayLike) -> bool:
        """Check that this orients `edges`, with out-degree `degree`, and that less cannot be."""
        pairs, arrows = np.reshape(edges, (-1, 2)).tolist(), self.arrows.tolist()
        dense = set(self.dense.tolist())
        inside = sum(a in dense and b in dense for a, b in pairs)
        return bool(
            list(map(sorted, pairs)) == list(map(sorted, arrows))
            and np.bincount(self.arrows[:, 0], minlength=1).max() == self.degree
            and (self.degree == 0 or inside > (self.degree - 1) * len(dense))
        )


def orient(edges: ArrayLike) -> Orientation:
    """Orient the edges of a simple graph so that the largest out-degree is least.

    Start with the edges as given. Reversing a path moves one unit of out-degree from its start to
    its end, so one maximum flow finds every reversal that brings the degrees down to a target. If
    the target is too low, the vertices that the flow cannot drain show by how much.

    >>> orient([[0, 1], [0, 2], [0, 3]]).degree
    1
    """
    arrows = np.array(edges, dtype=np.int32).reshape(-1, 2)
    if not len(arrows):
        return Orientation(arrows, 0, np.arange(0))
    n = int(arrows.max()) + 1
    source, sink, everyone = n, n + 1, np.arange(n, dtype=np.int32)
    dense = np.flatnonzero(np.bincount(arrows.ravel()))
    degree = -(-len(arrows) // len(dense))
    while (excess := np.bincount(arrows[:, 0], minlength=n) - degree).max() > 0:
        tails = np.concatenate([arrows[:, 0], np.where(excess > 0, source, everyone)])
        heads = np.concatenate([arrows[:, 1], np.where(excess > 0, everyone, sink)])
        capacity = np.concatenate([np.ones(len(arrows)), np.abs(excess)]).astype(np.int32)
        network = csr_array((capacity, (tails, heads)), shape=(n + 2, n + 2))
        best = maximum_flow(network, source, sink)
        turned = best.flow[arrows[:, 0], arrows[:, 1]] > 0
        arrows[turned] = arrows[turned, ::-1]
        if best.flow_value < excess.clip(0).sum():
            reached = breadth_first_order(network - best.flow > 0, source, True, False)
            dense = np.sort(reached[1:])
            degree = -(-int(np.isin(arrows, dense).all(axis=1).sum()) // len(dense))
    return Orientation(arrows, degree, dense)
