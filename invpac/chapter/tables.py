"""Small tables, shown in a notebook or saved for a paper."""

import csv
import io
from collections.abc import Iterable, Sequence
from html import escape
from os import PathLike
from pathlib import Path

from IPython.display import display

from invpac.chapter.prose import literal, rounded
from invpac.files.writing import shielded

Rows = list[list[object]]

# What plain LaTeX would take for a command, or could not print.
_LATEX = {
    **{mark: "\\" + mark for mark in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{mark: f"${mark}$" for mark in "<>|"},
    **{mark: f"{{{mark}}}" for mark in "[*"},
    **{"μ": r"$\mu$", "ε": r"$\varepsilon$", "δ": r"$\delta$", "η": r"$\eta$", "γ": r"$\gamma$"},
    **{"Δ": r"$\Delta$", "λ": r"$\lambda$", "ν": r"$\nu$", "π": r"$\pi$", "σ": r"$\sigma$"},
    **{"≤": r"$\le$", "≥": r"$\ge$", "≈": r"$\approx$", "∞": r"$\infty$", "√": r"$\surd$"},
    **{"−": "$-$", "′": "$'$", "\n": " "},
}


def table(
    header: Sequence[str],
    rows: Iterable[Iterable[object]],
    *,
    save: str | PathLike[str] | None = None,
    overwrite: bool = False,
) -> None:
    """Show a small table, and save it if asked. Text stays text in every format.

    Parameters
    ----------
    header
        The columns' names.
    rows
        One entry for each column. Floats round to three significant digits, and keep all in CSV.
    save
        A file to write as well: `.csv`, or `.tex` for a LaTeX `tabular`.
    overwrite
        Whether that file may replace one that exists.
    """
    cells: Rows = [list(header), *map(list, rows)]
    for number, row in enumerate(cells):
        if len(row) != len(header):
            raise ValueError(f"row {number} has {len(row)} entries, but the header {len(header)}")
    lines = [[rounded(cell) for cell in row] for row in cells]
    if save is not None:
        suffix = Path(save).suffix.lower()
        if suffix not in (".csv", ".tex"):
            raise ValueError(f"a table is saved as .csv or .tex, not as {str(save)!r}")
        data = as_csv(cells) if suffix == ".csv" else _as_latex(lines).encode("utf-8")
        with open(save, "wb" if overwrite else "xb") as file:
            file.write(data)
    bundle = {
        "text/html": as_html(lines),
        "text/markdown": _as_markdown(lines),
        "text/plain": as_text(lines),
    }
    display(bundle, raw=True)


def as_csv(rows: Rows) -> bytes:
    """A CSV file in which no text can be taken for a spreadsheet's formula."""
    text = io.StringIO()
    for row in rows:
        csv.writer(text).writerow(shielded(c) if isinstance(c, str) else c for c in row)
    return text.getvalue().encode("utf-8-sig")  # the mark tells Excel the encoding


def _as_latex(lines: list[list[str]]) -> str:
    marks = str.maketrans(_LATEX)
    head, *body = (" & ".join(cell.translate(marks) for cell in line) + r" \\" for line in lines)
    start = r"\begin{tabular}{" + "l" * len(lines[0]) + "}"
    return "\n".join([start, head, r"\hline", *body, r"\end{tabular}", ""])


def as_html(lines: list[list[str]]) -> str:
    head = "".join(f"<th>{escape(cell)}</th>" for cell in lines[0])
    body = ["".join(f"<td>{escape(cell)}</td>" for cell in line) for line in lines[1:]]
    rows = "".join(f"<tr>{row}</tr>" for row in [head, *body])
    return f'<div class="invpac-table tex2jax_ignore mathjax_ignore"><table>{rows}</table></div>'


def _as_markdown(lines: list[list[str]]) -> str:
    head, *body = ("| " + " | ".join(map(literal, line)) + " |" for line in lines)
    return "\n".join([head, "|" + "---|" * len(lines[0]), *body])


def as_text(lines: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
