"""A slider over frames that are drawn in advance, so that it works offline and without a kernel."""

from base64 import b64encode
from collections.abc import Callable, Iterable
from html import escape
from io import BytesIO
from typing import Any

import matplotlib.pyplot as plt
from PIL import Image

from invpac.figures.style import finish

_ON_INPUT = (
    "const box = this.closest('.invpac-slider'), frames = box.querySelectorAll('img');"
    "frames.forEach((frame, i) => frame.style.display = i == this.value ? '' : 'none');"
    "box.querySelector('output').value = frames[this.value].dataset.value;"
    "this.setAttribute('aria-valuetext', frames[this.value].dataset.value);"
)


def slider(draw: Callable[[Any], str], values: Iterable[Any], label: str, start: int = 0) -> None:
    """Show one frame per value, behind a slider.

    `draw(value)` draws a figure without showing it, and returns its alt text. Frame number
    `start` appears first, and is the still that the PDF prints.
    """
    from IPython.display import display

    values = list(values)
    start = range(len(values))[start]
    names = [escape(f"{v:.3g}" if isinstance(v, float) else str(v)) for v in values]
    alts, frames = zip(*((draw(value), _snapshot()) for value in values), strict=True)
    hidden = ' style="display: none"'
    images = "".join(
        f'<img src="data:image/png;base64,{frame}" alt="{escape(alt)}" data-value="{name}"'
        f"{hidden * (i != start)}>"
        for i, (frame, alt, name) in enumerate(zip(frames, alts, names, strict=True))
    )
    html = (
        f'<div class="invpac-slider"><label>{escape(label)} <input type="range" min="0" '
        f'max="{len(values) - 1}" value="{start}" aria-valuetext="{names[start]}" '
        f'autocomplete="off" oninput="{_ON_INPUT}"></label> <output>{names[start]}</output>'
        f"<div>{images}</div></div>"
    )
    display({"text/html": html, "image/png": frames[start]}, raw=True)


def _snapshot() -> str:
    """Close the current figure and return it as a base64 PNG, in 64 colours to keep pages light."""
    finish()
    figure, full, small = plt.gcf(), BytesIO(), BytesIO()
    figure.savefig(full, format="png", pil_kwargs={"compress_level": 0})
    plt.close(figure)
    image = Image.open(full).convert("RGB").quantize(64, Image.Quantize.MAXCOVERAGE)
    image.save(small, format="png", dpi=(figure.dpi, figure.dpi))
    return b64encode(small.getvalue()).decode()
