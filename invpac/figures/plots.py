"""Curves. Markers are measurements, solid lines are exact, and broken lines are bounds."""

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter
from numpy.typing import ArrayLike

from invpac.figures.style import COLOURS, canvas, show

_MARKERS = {"blue": "s", "red": "o", "green": "^", "purple": "D", "orange": "v", "sky": "P"}
# A learner keeps its colour from chapter to chapter. The first prefix that fits wins.
_LEARNERS = {
    "ERM-INV": "purple",
    "ERM": "blue",
    "DA": "red",
    "Theorem 4": "green",
    "Theorem 7": "orange",
    "one-inclusion": "orange",
    "orbit minimax": "sky",
}


class Plot:
    """One pair of labelled axes. `log` names the logarithmic ones: "", "x", "y" or "xy"."""

    def __init__(
        self,
        xlabel: str = "training points $m$",
        ylabel: str = "mean error",
        log: str = "",
        ax: Any = None,
    ) -> None:
        self.ax = canvas() if ax is None else ax
        self.ax.set(xlabel=xlabel, ylabel=ylabel)
        self.ax.grid(color=COLOURS["pale"], linewidth=0.6)
        self.ax.set_axisbelow(True)
        self.ax.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))
        if "x" in log:
            self.ax.set_xscale("log", base=2)
            self.ax.xaxis.set_major_formatter(FuncFormatter(lambda x, _: f"{x:g}"))
        if "y" in log:
            self.ax.set_yscale("log", nonpositive="mask")
            self.ax.yaxis.set_minor_formatter(NullFormatter())
        self._used: list[str] = []
        self._dashes = cycle(["--", "-.", (0, (6, 2, 1, 2, 1, 2))])

    def measured(
        self, data: Any, label: str, x: ArrayLike | None = None, colour: str | None = None
    ) -> None:
        """Draw means with 95% normal intervals, from a learning curve or a table [x, trial]."""
        trials = np.asarray(getattr(data, "errors", data), dtype=float)
        spread = 1.96 * trials.std(axis=1) / np.sqrt(max(trials.shape[1] - 1, 1))
        x = data.sizes if x is None else x
        style = self._marker(label, colour)
        self.ax.errorbar(x, trials.mean(axis=1), spread, capsize=2, label=label, **style)

    def points(self, x: ArrayLike, y: ArrayLike, label: str, colour: str | None = None) -> None:
        """Draw values that were computed exactly, one marker each."""
        self.ax.plot(x, y, label=label, **self._marker(label, colour))

    def exact(self, x: ArrayLike, y: ArrayLike, label: str = "", colour: str = "black") -> None:
        """Draw a closed form as a solid line."""
        self.ax.plot(x, y, color=COLOURS[colour], linewidth=1.3, label=label)

    def bound(self, x: ArrayLike, y: ArrayLike, label: str, colour: str = "black") -> None:
        """Draw a bound, with the constant from its proof, as a broken line."""
        style = next(self._dashes)
        self.ax.plot(x, y, color=COLOURS[colour], linestyle=style, linewidth=1.3, label=label)

    def slope(self, x: ArrayLike, y: ArrayLike, label: str) -> None:
        """Draw a rate whose constant is unknown, dotted and labelled as a slope."""
        self.ax.plot(x, y, ":", color=COLOURS["grey"], linewidth=1.8, label=f"slope of {label}")

    def show(self) -> None:
        """Add the legend and show the figure."""
        show()

    def _marker(self, label: str, colour: str | None) -> dict[str, Any]:
        usual = [hue for prefix, hue in _LEARNERS.items() if label.startswith(prefix)][:1]
        colour = colour or next(hue for hue in [*usual, *COLOURS] if hue not in self._used)
        self._used.append(colour)
        # Hollow markers of different shapes stay visible where two learners coincide.
        return {
            "color": COLOURS[colour],
            "marker": _MARKERS.get(colour, "X"),
            "markerfacecolor": "none",
            "markeredgewidth": 1.5,
            "markersize": 6.5,
            "linestyle": (0, (1, 2)),
            "linewidth": 0.9,
            "zorder": 3,
        }
