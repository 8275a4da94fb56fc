"""The paper's definitions, transcribed with no thought for speed. The fast code must agree."""

from itertools import combinations, combinations_with_replacement, product

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import dok_array


def orbit_of(problem, x):
    return set(problem.orbit(problem.orbits[x]).tolist())


def largest(candidates, good):
    """The size of the largest good subset. Subsets of good sets are good, so it stops early."""
    k = 0
    while any(good(subset) for subset in combinations(candidates, k + 1)):
        k += 1
    return k


def shatters(rows, points):
    return len({tuple(h[x] for x in points) for h in rows}) == 2 ** len(points)


def vc(problem):
    rows = problem.hypotheses.tolist()
    return largest(range(problem.n_points), lambda points: shatters(rows, points))


def _across_orbits(problem, invariant):
    rows = problem.hypotheses.tolist()
    G = [orbit_of(problem, x) for x in range(problem.n_points)]

    def good(X):
        if any(G[a] & G[b] for a, b in combinations(X, 2)):
            return False
        if invariant:
            return shatters([h for h in rows if all(h[z] == h[x] for x in X for z in G[x])], X)
        return shatters(rows, X)

    return largest(range(problem.n_points), good)


def vc_o(problem):
    return _across_orbits(problem, invariant=True)


def vc_ao(problem):
    return _across_orbits(problem, invariant=False)


def pairs(problem, phi):
    """Equation 3's set B: the possible labelings of phi, each with its natural points."""
    rows = problem.hypotheses.tolist()
    found = set()
    for xs in product(*(problem.orbit(orbit).tolist() for orbit in phi)):
        for h in rows:
            f = tuple(h[x] for x in xs)
            if len(set(zip(phi, f, strict=True))) == len(set(phi)):
                found.add((f, xs))
    return sorted(found)


def flip(f, i):
    return (*f[:i], 1 - f[i], *f[i + 1 :])


def dim(problem):
    def good(phi):
        options = {f: [] for f in product((0, 1), repeat=len(phi))}
        for f, xs in pairs(problem, phi):
            options[f].append(xs)
        corners, chosen = list(options), {}

        def fill(j):
            if j == len(corners):
                return True
            f = corners[j]
            for xs in options[f]:
                if all(chosen[flip(f, i)][i] == xs[i] for i in range(len(f)) if f[i]):
                    chosen[f] = xs
                    if fill(j + 1):
                        return True
            return False

        return all(options.values()) and fill(0)

    return largest(range(problem.n_orbits), good)


def mu_on(problem, phi):
    """Equation 11: one variable for each edge, and one constraint for each member of B."""
    B = pairs(problem, phi)
    vertices = {(f, x) for f, xs in B for x in xs}
    edges, entries, limits = {}, {}, np.zeros(len(B))
    for row, (f, xs) in enumerate(B):
        entries[row, 0] = -1
        for i, x in enumerate(xs):
            if phi.count(phi[i]) == 1 and (flip(f, i), x) in vertices:
                edge = edges.setdefault((min(f, flip(f, i)), x), len(edges) + 1)
                entries[row, edge] = -1 if f[i] else 1
                limits[row] -= f[i]
    matrix = dok_array((len(B), len(edges) + 1))
    for place, value in entries.items():
        matrix[place] = value
    bounds = [(0, None)] + [(0, 1)] * len(edges)
    return linprog([1] + [0] * len(edges), matrix, limits, bounds=bounds).fun


def mu(problem, t=None):
    orbits = range(problem.n_orbits)
    if t is None:
        return max(mu_on(problem, phi) for k in orbits for phi in combinations(orbits, k + 1))
    return max(mu_on(problem, phi) for phi in combinations_with_replacement(orbits, t))


def least_out_degree(edges):
    return min(
        max(np.bincount([edge[end] for edge, end in zip(edges, ends, strict=True)]))
        for ends in product((0, 1), repeat=len(edges))
    )


def eta_class(problem, X, eta):
    """Definition 8's H^η(X), as labelings of the distinct points of the multiset X."""
    points = sorted(set(X))
    G = {x: orbit_of(problem, x) for x in points}
    return {
        tuple(h[x] for x in points)
        for h in problem.hypotheses.tolist()
        if sum(any(h[z] != h[x] for z in G[x]) for x in X) <= eta * len(X)
        and all(h[x] == h[z] for x in points for z in points if G[x] & G[z])
    }


def vc_of(labelings):
    return largest(range(len(next(iter(labelings)))), lambda X: shatters(labelings, X))
