"""What every chapter needs from its notebook: a guard on parameters, glue, and small tables."""

import ast
import os
from collections.abc import Iterable, Sequence
from html import escape
from textwrap import fill
from typing import Any

from IPython import get_ipython
from IPython.display import display

Rule = range | tuple[float, float] | list[Any] | type


def accept(**rules: Rule) -> None:
    """Stop at once unless the chapter's parameters are spelt right and lie in range.

    A rule is a `range` of whole numbers, a pair (least, greatest) of reals, a list of choices, or
    `str` for any text. `seed` needs no rule. Call this in the cell after the parameters.
    """
    shell = get_ipython()
    rules = {"seed": range(2**1024), **rules}
    accepted = "; ".join(f"{name}: {_describe(rule)}" for name, rule in rules.items())
    # papermill only warns about an unknown name, so we read the cell that it injected.
    injected = [cell for cell in shell.user_ns["In"] if cell.startswith("# Parameters\n")]
    for node in ast.walk(ast.parse("\n".join(injected[-1:]))):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node.id not in rules:
            raise ValueError(f"this chapter has no parameter {node.id!r}. It accepts {accepted}")
    for name, rule in rules.items():
        value = shell.user_ns[name]
        if not _obeys(value, rule):
            raise ValueError(f"{name} = {value!r} is out of range. This chapter accepts {accepted}")


def _obeys(value: Any, rule: Rule) -> bool:
    if isinstance(rule, range):
        return type(value) is int and value in rule
    if isinstance(rule, tuple):
        return type(value) in (int, float) and rule[0] <= value <= rule[1]
    if isinstance(rule, list):
        return any(type(value) is type(choice) and value == choice for choice in rule)
    return isinstance(value, str | os.PathLike)


def _describe(rule: Rule) -> str:
    if isinstance(rule, range):
        end = "up" if rule.stop > 2**64 else f"to {rule[-1]}"
        steps = f" in steps of {rule.step}" * (rule.step > 1)
        return f"a whole number from {rule.start} {end}{steps}"
    if isinstance(rule, tuple):
        return f"a number from {rule[0]} to {rule[1]}"
    return "one of " + ", ".join(map(repr, rule)) if isinstance(rule, list) else "text"


def glue(**values: object) -> None:
    """Hand computed values to the prose, where the role `glue:text` shows them by name.

    Floats keep three significant digits. This writes MyST-NB's record directly, so that a
    downloaded chapter runs without Sphinx.
    """
    prefix = "application/papermill.record/"
    for name, value in values.items():
        text = f"{value:.3g}" if isinstance(value, float) else str(value)
        metadata = {"scrapbook": {"name": name, "mime_prefix": prefix}}
        display({prefix + "text/plain": repr(text)}, metadata=metadata, raw=True)


def table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Show a small table. Floats keep three significant digits, and text stays text."""
    lines = [list(header)]
    lines += [[f"{c:.3g}" if isinstance(c, float) else str(c) for c in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    plain = "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
    body = "".join(
        "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in line) + "</tr>"
        for tag, line in zip(["th"] + ["td"] * len(lines), lines, strict=False)
    )
    html = f'<div class="invpac-table tex2jax_ignore mathjax_ignore"><table>{body}</table></div>'
    display({"text/html": html, "text/plain": plain}, raw=True)


def paragraphs(texts: Sequence[str]) -> None:
    """Show computed sentences as prose. Text stays text."""
    body = "".join(f"<p>{escape(text)}</p>" for text in texts)
    html = f'<div class="invpac-words tex2jax_ignore mathjax_ignore">{body}</div>'
    display({"text/html": html, "text/plain": "\n\n".join(map(fill, texts))}, raw=True)
