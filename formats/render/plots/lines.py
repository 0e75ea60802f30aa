"""Curves against the data seen, named at their ends."""

import itertools
from collections.abc import Iterable, Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from otk.errors import OtkError
from otk.formats.render.axis import Axis
from otk.formats.render.plots.canvas import COLOURS
from otk.formats.render.plots.layering import spread

LABEL_INCHES = 0.16


def data_axis(axes: Axes, first: int, last: int, axis: str) -> None:
    if axis == Axis.LOG:
        axes.set_xscale("symlog", linthresh=1, linscale=0.3)
    elif axis == Axis.LINEAR:
        axes.locator_params("x", integer=True, nbins=6)
    else:
        raise OtkError(f'the axis is {" or ".join(Axis)}, not "{axis}".')
    axes.set_xlim(first, max(last, first + 1))
    axes.xaxis.set_major_formatter("{x:,.0f}")


def labelled_lines(
    axes: Axes,
    lines: Sequence[tuple[str, ArrayLike, ArrayLike]],
    styles: Iterable[tuple[str, str]] | None = None,
) -> None:
    """Draw lines with their names at the right, in the order of their ends: no legend to decode.

    `styles` has the dashes and the colour of each line.
    """
    styles = styles or itertools.cycle(itertools.product(("-", "--", ":", "-."), COLOURS))
    ends = []
    for (name, x, y), (dashes, colour) in zip(lines, styles, strict=False):
        axes.plot(x, y, dashes, color=colour, linewidth=1.2)
        ends.append((np.asarray(y)[-1], name, colour))
    ends.sort(key=lambda end: end[0])
    low, high = axes.get_ylim()
    gap = min(LABEL_INCHES * axes.figure.dpi / axes.bbox.height, 1 / len(ends))
    heights = spread([(y - low) / (high - low) for y, _, _ in ends], [gap] * len(ends))
    steps = gap * np.arange(len(ends))
    for (y, name, colour), height in zip(
        ends, np.clip(heights, steps, 1 - steps[::-1]), strict=True
    ):
        axes.annotate(
            name,
            (1, y),
            (1.05, height),
            xycoords=("axes fraction", "data"),
            textcoords="axes fraction",
            color=colour,
            va="center",
            arrowprops={
                "arrowstyle": "-",
                "color": colour,
                "lw": 0.5,
                "relpos": (0, 0.5),
                "patchA": None,
            },
        )
