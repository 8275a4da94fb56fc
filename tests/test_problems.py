import numpy as np
import pytest
from sympy.combinatorics import Permutation, PermutationGroup

from invpac import Problem, Task, constructions

TABLE = [[0, 1, 1, 0], [1, 1, 0, 0]]


@pytest.mark.parametrize(
    "problem",
    [
        Problem(TABLE, ["b", "b", "a", "c"]),
        Problem(np.array(TABLE, dtype=float), np.array([7, 7, 3, 5])),
        Problem.from_group(TABLE, PermutationGroup(Permutation(0, 1))),
        Problem.from_group(TABLE, [Permutation([1, 0, 2, 3])]),
        Problem.from_group(TABLE, [[1, 0, 2, 3]]),
        Problem.from_functions(
            "abcd",
            [lambda x: x in "bc", lambda x: x < "c"],
            [lambda x: {"a": "b", "b": "a"}.get(x, x)],
        ),
    ],
)
def test_every_way_in_gives_the_same_problem(problem):
    assert problem.hypotheses.tolist() == TABLE
    assert problem.orbits.tolist() == [0, 0, 1, 2]
    assert problem.is_group


def test_generators_are_composed_but_maps_are_not():
    shift = [[1, 2, 3, 0]]
    assert Problem.from_group(TABLE, shift).n_orbits == 1
    maps = Problem.from_maps(TABLE, shift)
    assert not maps.is_group
    assert maps.overlap(0, [0, 1, 2, 3]).tolist() == [True, True, False, True]


def test_a_problem_keeps_its_own_unchangeable_copy():
    table = np.array(TABLE, dtype=np.int8)
    problem = Problem(table)
    table[0, 0] = 1
    assert problem.hypotheses.tolist() == TABLE
    with pytest.raises(ValueError, match="read-only"):
        problem.hypotheses[0, 0] = 1


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Problem([]), "class is empty"),
        (lambda: Problem([0, 1]), r"shape \(2,\)"),
        (lambda: Problem([[]]), r"shape \(1, 0\)"),
        (lambda: Problem([[0, 1], [0]]), r"hypothesis 1 has shape \(1,\)"),
        (lambda: Problem([[0, 1], [0, 0.5]]), "hypothesis 1, point 1 has 0.5"),
        (lambda: Problem([[0, "yes"]]), "hypothesis 0, point 1 has 'yes'"),
        (lambda: Problem([[np.nan]]), "point 0 has nan"),
        (lambda: Problem(TABLE, [0, 0]), "2 entries, but the table has 4"),
        (lambda: Problem(TABLE, [0, 0, None, 1]), "point 2 has None"),
        (lambda: Problem([[0, 1]], [[0], [1]]), r"point 0 has \[0\]"),
        (lambda: Problem.from_group(TABLE, [[0, 0, 2, 3]]), "points 0 and 1 both to 0"),
        (lambda: Problem.from_group(TABLE, [[0, 1, 2, 9]]), "point 3 to 9"),
        (lambda: Problem.from_group(TABLE, [Permutation(0, 5)]), "must list 4 images"),
        (lambda: Problem.from_functions([1, 2], [bool], [lambda x: -x]), "sends 1 to -1"),
        (lambda: Problem.from_functions([1, 1], [bool]), "listed twice"),
        (lambda: Task(Problem(TABLE), [0, 1]), r"4 points, not shape \(2,\)"),
        (lambda: Task(Problem(TABLE), [0, 1, 2, 0]), "point 2 has 2"),
        (lambda: Task(Problem(TABLE), [0] * 4, [1, -2, 1, 1]), "point 1 has -2"),
        (lambda: Task(Problem(TABLE), [0] * 4, [0] * 4), "every weight is 0"),
        (lambda: Task(Problem(TABLE, "aabb"), [0, 0, 0, 1]), "orbit 'b'.*point 2 .* point 3"),
        (lambda: Task(Problem.from_maps(TABLE, [[3] * 4]), [0, 1, 0, 0]), "not invariant"),
        (lambda: constructions.example_2(40), "at most 50,000,000 entries"),
        (lambda: constructions.all_functions(10**6), "at most 50,000,000 entries"),
        (lambda: constructions.theorem_2(0), "d must be a whole number of at least 1"),
        (lambda: constructions.example_4(1, 3), "n must be even"),
    ],
)
def test_bad_input_is_named(build, message):
    with pytest.raises(ValueError, match=message):
        build()


@pytest.mark.parametrize("ignored", [1, None, np.nan, "?", -1])
def test_the_label_of_a_point_without_weight_is_ignored(ignored):
    task = Task(Problem([[0, 0]], [0, 0]), [0, ignored], [5, 0])
    assert (task.setting, task.weights.tolist()) == ("invariant", [1, 0])


@pytest.mark.parametrize(
    ("rows", "setting"),
    [
        ([[0, 0, 0, 1], [0, 1, 0, 0]], "invariant"),
        ([[0, 1, 0, 0], [1, 1, 1, 1]], "relaxed"),
        ([[1, 0, 0, 0]], "agnostic"),
    ],
)
def test_settings(rows, setting):
    assert Task(Problem(rows, "aabb"), [0] * 4, [1, 0, 0, 0]).setting == setting


def test_names_stay_text_in_a_notebook():
    problem = Problem([[0]], ["<i>"], point_names=["<script>"], hypothesis_names=["<b>"])
    html = Task(problem, [0])._repr_html_()
    assert all(f"&lt;{tag}&gt;" in html and f"<{tag}>" not in html for tag in ("i", "script", "b"))
