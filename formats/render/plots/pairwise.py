"""The picture of a grammar's pairwise probabilities."""

from typing import Unpack

import numpy as np
from matplotlib.figure import Figure

from otk.errors import OtkError
from otk.files import AnyPath
from otk.formats.render.plots.canvas import Look, drawing
from otk.learning.result import Result
from otk.model.grammar import Grammar

_MOST_NUMBERED = 20  # with more constraints, the cells are too small for their numbers


def pairs(learned: Result | Grammar, path: AnyPath | None = None, **look: Unpack[Look]) -> Figure:
    """Draw the probability that each constraint dominates each other, in the likeliest order."""
    grammar = learned.grammar if isinstance(learned, Result) else learned
    if getattr(grammar, "pairs", None) is None:
        raise OtkError('there are no pairwise probabilities; learn them with learner="edl".')
    order = [grammar.positions[name] for name in grammar.values]
    count, table = len(order), np.array(grammar.pairs)[np.ix_(order, order)]
    np.fill_diagonal(table, np.nan)
    slant = 45 if count <= _MOST_NUMBERED else 90
    side = max(2.2, count * (0.36 if count <= _MOST_NUMBERED else 0.17))
    with drawing(path, look, 1.25 * side, side) as canvas:
        axes, names = canvas.axes, [canvas.label(name) for name in grammar.values]
        image = axes.imshow(table, cmap="Blues", vmin=0, vmax=1)
        axes.set_xticks(
            range(count), names, rotation=slant, ha="right", va="center", rotation_mode="anchor"
        )
        axes.set_yticks(range(count), names)
        axes.tick_params(length=0, pad=6)
        axes.spines[:].set_visible(False)
        bar = axes.inset_axes((1.04, 0, 0.15 / side, 1))
        canvas.figure.colorbar(image, bar, label="P(row dominates column)")
        for (row, column), p in np.ndenumerate(table if count <= _MOST_NUMBERED else table[:0]):
            if row != column:
                shade = "white" if p > 0.6 else "black"
                axes.text(column, row, f"{p:.2f}", color=shade, size=7, ha="center", va="center")
    return canvas.figure
