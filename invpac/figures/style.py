"""Sizes and colours. Figures are narrow with large type, so that a phone can show them whole."""

from typing import Any

import matplotlib.pyplot as plt
from cycler import cycler
from matplotlib.container import Container

COLOURS = {
    "blue": "#0072B2",
    "red": "#D55E00",
    "green": "#009E73",
    "purple": "#CC79A7",
    "orange": "#E69F00",
    "sky": "#56B4E9",
    "black": "#222222",
    "grey": "#777777",
    "pale": "#E6E6E6",
}
"""Okabe and Ito's colour-blind safe palette, and two greys."""

_WIDTH = 5.6
_STYLE: dict[Any, Any] = {
    "figure.dpi": 125,
    "figure.facecolor": "white",  # opaque, so that the dark theme cannot swallow the ink
    "font.size": 11.5,
    "axes.titlesize": 11.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=list(COLOURS.values())[:7]),
    "legend.frameon": False,
    "legend.fontsize": 11,
    "image.cmap": "cividis",
}


def canvas(rows: int = 1, columns: int = 1, height: float = 3.4, **options: Any) -> Any:
    """Start a figure in the book's style, and return its axes as `plt.subplots` would."""
    plt.rcParams.update(_STYLE)
    return plt.subplots(rows, columns, figsize=(_WIDTH, height), layout="constrained", **options)[1]


def finish() -> None:
    """Put one legend under the current figure, for whatever has a label, and fix the layout."""
    figure = plt.gcf()
    found = [e for ax in figure.axes for e in zip(*ax.get_legend_handles_labels(), strict=True)]
    found.sort(key=lambda entry: not isinstance(entry[0], Container))  # measurements first
    entries = {label: handle for handle, label in found}
    if entries and not figure.legends:
        columns = 2 if max(map(len, entries)) <= 26 else 1
        figure.set_figheight(figure.get_figheight() + 0.24 * -(-len(entries) // columns))
        figure.legend(entries.values(), entries, loc="outside lower center", ncols=columns)
    # The layout solver's last bits vary from run to run, and could change a stored pixel.
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    for ax in figure.axes:
        left, bottom, width, height = (round(v, 4) for v in ax.get_position(original=True).bounds)
        ax.set_position((left, bottom, width, height))
        ax.set_in_layout(True)


def show() -> None:
    """Finish the current figure with its legend, and show it."""
    finish()
    plt.show()
