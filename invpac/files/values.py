"""What cells mean: the two classes, however they are spelt, and weights."""

import re
from collections import Counter

import numpy as np

from invpac._arrays import Array
from invpac.files.sheet import Sheet, shown

_MISSING = {"", "na", "n/a", "#n/a", "nan", "<na>", "null", "?"}
_TRUE = {"true", "yes", "wahr", "vrai"}
_FALSE = {"false", "no", "falsch", "faux"}
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def meaning(text: str) -> float | str:
    """A number if the text is one, with a point or a comma; otherwise the text in lower case."""
    word = text.casefold().replace("−", "-")
    return float(word.replace(",", ".")) if _NUMBER.fullmatch(word) else word


def read_classes(sheet: Sheet, columns: list[int], ignored: Array) -> tuple[Array, str]:
    """Turn some columns into 0 and 1, and say which class became which.

    `ignored` [row] marks where the first of the columns does not count.
    """
    cells = sheet.cells[:, columns]
    cells[ignored, 0] = len(sheet.texts)
    uses = np.zeros(len(sheet.texts) + 1, dtype=int)
    np.add.at(uses, cells, 1)
    means = {c: meaning(sheet.texts[c]) for c in np.flatnonzero(uses[:-1]).tolist()}
    # Words for true and false stand for the file's numbers: 1 and 0, or 1 and -1.
    false = -1.0 if -1 in means.values() and 0 not in means.values() else 0.0
    means = {c: 1.0 if m in _TRUE else false if m in _FALSE else m for c, m in means.items()}

    def refuse(codes: list[int], why: str) -> None:
        if codes:
            i, j = divmod(int(np.isin(cells, codes).argmax()), len(columns))
            raise sheet.refuse(i, columns[j], why)

    refuse([c for c, m in means.items() if m in _MISSING], "is a missing value; give a class")
    scores = [c for c, m in means.items() if isinstance(m, float) and not m.is_integer()]
    refuse(scores, "is a score, not a class; threshold the predictions first")
    totals: Counter[float | str] = Counter()
    for code, value in means.items():
        totals[value] += int(uses[code])
    classes = sorted((m for m, _ in totals.most_common(2)), key=lambda m: (isinstance(m, str), m))
    spelt = [shown(next(sheet.texts[c] for c, m in means.items() if m == k)) for k in classes]
    others = [c for c, m in means.items() if m not in classes]
    refuse(others, f"is a third class, beside {' and '.join(spelt)}")
    one = 1.0 if classes == [false] else classes[-1]
    is_one = np.zeros(len(sheet.texts) + 1, dtype=np.int8)
    is_one[[c for c, m in means.items() if m == one]] = 1
    plain = set(classes) <= {0, 1, -1} and classes != [-1, 0]
    return is_one[cells], "" if plain else f"Class {spelt[-1]} is read as label 1."


def read_weights(sheet: Sheet, j: int) -> Array:
    """One column as numbers that are not negative."""
    texts = sheet.column(j)
    # The marks that the column uses where they can only be decimal marks.
    sure = {m for text in set(texts) if not _THOUSANDS.fullmatch(text) for m in ".," if m in text}
    weights = np.empty(len(texts))
    for i, text in enumerate(texts):
        if _THOUSANDS.fullmatch(text) and text[-4] not in (sure or "."):
            raise sheet.refuse(i, j, "may be a decimal or thousands; write it without a separator")
        value = meaning(text.removesuffix("%").strip())
        if isinstance(value, str) or not 0 <= value < np.inf:
            raise sheet.refuse(i, j, "is not a weight; give a number that is 0 or more")
        weights[i] = value / 100 if text.endswith("%") else value
    return weights
