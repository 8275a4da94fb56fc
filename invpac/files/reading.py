"""From a sheet's columns to a problem or a task."""

import re
from typing import Any
from unicodedata import normalize

import numpy as np

from invpac._arrays import Array
from invpac.files.sheet import Sheet, read_sheet, shown
from invpac.files.values import meaning, read_classes, read_weights
from invpac.problem import Problem
from invpac.task import Task

RESERVED = ("point", "orbit", "label", "weight")
UNNAMED = re.compile(r"|Unnamed: \d+(\.\d+)?|\.\.\.\d+")  # no name, or what pandas or R makes up
NO_ORBIT = ("", "NA", "nan", "NaN", "#N/A")


def load(source: Any) -> Problem | Task:
    """Read a problem file, given by its path, or a pandas DataFrame with the same columns.

    There is one row per point. The column `orbit` is required; `point`, `label` and `weight` are
    optional; each other column is one hypothesis's predictions. With labels the result is a `Task`,
    and otherwise a `Problem`. What is wrong or ambiguous raises `ValueError` and names the cell.
    """
    return load_with_notes(source)[0]


def load_with_notes(source: Any) -> tuple[Problem | Task, list[str]]:
    """Like `load`, with a sentence for each reading that the user should know of."""
    sheet = read_sheet(source)
    notes: list[str] = []
    role, hypotheses = _columns(sheet, notes)
    orbits = _orbits(sheet, role["orbit"])
    weights = read_weights(sheet, role["weight"]) if "weight" in role else np.ones(len(orbits))
    labelled = "label" in role
    columns = [role["label"], *hypotheses] if labelled else hypotheses
    table, note = read_classes(sheet, columns, ignored=(weights == 0) & labelled)
    if not sheet.complete:
        raise ValueError("the predictions are spelt in thousands of ways; use two")
    problem = Problem(
        np.ascontiguousarray(table[:, int(labelled) :].T),
        orbits,
        point_names=sheet.column(role["point"]) if "point" in role else None,
        hypothesis_names=[sheet.header[j] for j in hypotheses],
    )
    notes += [note] * bool(note)
    if not labelled:
        notes += ["Without a label column, the weights are not used."] * ("weight" in role)
        return problem, notes
    _check_invariance(sheet, role["label"], problem, table[:, 0], weights)
    return Task(problem, table[:, 0], weights), notes


def _columns(sheet: Sheet, notes: list[str]) -> tuple[dict[str, int], list[int]]:
    """The position of each reserved column, and of the hypotheses."""
    position: dict[str, int] = {}
    row_names = None
    for j, name in enumerate(sheet.header):
        key = name.casefold() if name.casefold() in RESERVED else name
        unnamed = UNNAMED.fullmatch(name)
        if unnamed or (not position and key not in RESERVED):
            texts = set(sheet.column(j))
            numbered = all(re.fullmatch(r"\d+([.,]0*(e\+\d+)?)?|\d\.\d+e\+\d+", t) for t in texts)
            distinct = len(texts) == len(sheet.rows)
            if texts == {""} and unnamed:
                continue
            if unnamed and not position and (distinct or len(texts) > 2):
                row_names = row_names if numbered else j
                continue
            if unnamed:
                raise sheet.refuse(0, j, "stands in a column without a name; name or delete it")
            if numbered and distinct and len(texts) > 2:
                notes.append(f"Column {shown(name)} is read as row numbers.")
                continue
        if position.setdefault(key, j) != j:
            raise ValueError(
                f"{sheet.heading}, column {j + 1}: the name {shown(name)} is repeated "
                f"from column {position[key] + 1}"
            )
    role = {key: position.pop(key) for key in RESERVED if key in position}
    if not position:
        raise ValueError("the class is empty: no column holds a hypothesis's predictions")
    if row_names is not None:
        role.setdefault("point", row_names)
    return role, list(position.values())


def gist(name: str) -> float | str:
    """What is left of a name without the differences that are usually slips of the hand."""
    return meaning(normalize("NFKC", name).rstrip("."))


def _orbits(sheet: Sheet, j: int) -> list[str]:
    orbits = sheet.column(j)
    spelling: dict[float | str, str] = {}
    for name in dict.fromkeys(orbits):
        if name in sheet.shielded:
            continue
        if name in NO_ORBIT:
            raise sheet.refuse(orbits.index(name), j, "is a missing value; give the point's orbit")
        if (first := spelling.setdefault(gist(name), name)) != name:
            advice = "spell them alike, or put one in single quotes if they are two orbits"
            raise sheet.refuse(orbits.index(name), j, f"looks like {shown(first)}; {advice}")
    return orbits


def _check_invariance(
    sheet: Sheet, j: int, problem: Problem, labels: Array, weights: Array
) -> None:
    """`Task` checks this too, but only here can the error name the lines."""
    first: dict[int, int] = {}
    for i in np.flatnonzero(weights).tolist():
        other = first.setdefault(problem.orbits[i], i)
        if labels[other] != labels[i]:
            orbit = shown(problem.orbit_names[problem.orbits[i]])
            raise sheet.refuse(
                i,
                j,
                f"differs from the label on {sheet.unit} {sheet.rows[other]}, but the natural "
                f"points of orbit {orbit} must share one label",
            )
