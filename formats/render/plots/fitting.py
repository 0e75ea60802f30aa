"""The plot of a fit."""

from collections.abc import Sequence
from itertools import accumulate, count
from typing import Unpack

import numpy as np
from matplotlib.figure import Figure

from otk.errors import OtkError
from otk.files import AnyPath
from otk.formats.render.plots.canvas import COLOURS, Canvas, Look, drawing
from otk.learning.result import Result
from otk.model.grammar import Floats
from otk.prediction.evaluation import Evaluation
from otk.prediction.frequencies import Frequency
from otk.statistics.maxent.fit import Fit

_MOST_NAMED = 16
_ROOM = 100  # for dots of full size; more than that are drawn smaller
_ENOUGH = 5  # tokens
_LEADER = {"arrowstyle": "-", "color": "0.6", "lw": 0.5}
_LINE = 0.035  # the height of a name, as a share of the axes


def frequencies(
    result: Fit | Evaluation | Result, path: AnyPath | None = None, **look: Unpack[Look]
) -> Figure:
    """Draw each output's observed share of its input against the predicted one.

    A dot's area grows with its input's tokens. Where inputs have too few tokens for a proportion,
    as in a wug test with a row for each answer, those with the same marks share their dots. Dots
    are named if there are few, and otherwise only by `labels`.
    """
    prediction = result.prediction
    if not (rows := prediction.frequencies):
        raise OtkError("there are no observed frequencies to plot; give data too.")
    pooling = np.median(_tokens(rows)) < _ENOUGH and len(prediction.pooled_frequencies) < len(rows)
    rows = prediction.pooled_frequencies if pooling else rows
    with drawing(path, look, 4.5, 4.5) as canvas:
        axes, tokens = canvas.axes, _tokens(rows)
        axes.plot([0, 1], [0, 1], color="0.7", linewidth=0.8, zorder=1)
        places = [row.predicted for row in rows], [row.observed for row in rows]
        areas = (8 + 72 * tokens / tokens.max()) * np.clip(
            _ROOM / tokens.sum() * tokens.max(), 0.1, 1
        )
        axes.scatter(*places, areas, COLOURS[0], alpha=0.6, linewidths=0)
        few = len(rows) <= _MOST_NAMED
        _name(canvas, [row for row in rows if row.output in canvas.labels or (few and row.count)])
        axes.set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.04), aspect="equal")
        axes.set_xlabel("Predicted probability")
        axes.set_ylabel("Observed proportion" + ", pooling inputs with equal marks" * int(pooling))
    return canvas.figure


def _name(canvas: Canvas, rows: Sequence[Frequency]) -> None:
    """Put each name beside its dot, on the side that has room, or else lower down with a line."""
    taken: list[tuple[float, float]] = []
    for row in sorted(rows, key=lambda row: -row.observed):
        x, y = row.predicted, row.observed
        sides = [side for side in (1, -1) if 0.05 < x + 0.2 * side < 1]
        side, height = next(
            (side, y - lines * _LINE)
            for lines in count()
            for side in sides
            if not any(
                abs(x + 0.15 * side - a) < 0.25 and abs(y - lines * _LINE - b) < 0.99 * _LINE
                for a, b in taken
            )
        )
        taken.append((x + 0.15 * side, height))
        canvas.axes.annotate(
            canvas.label(row.output),
            (x, y),
            (x + (0.03 if height == y else 0.06) * side, height),
            ha="left" if side > 0 else "right",
            va="center",
            arrowprops=None if height == y else {**_LEADER, "relpos": (side < 0, 0.5)},
        )


def _tokens(rows: Sequence[Frequency]) -> Floats:
    """Return, for each row, the tokens of its input. A row without a count follows its input's."""
    return np.array(list(accumulate(rows, _total, initial=0.0))[1:])


def _total(earlier: float, row: Frequency) -> float:
    return row.count / row.observed if row.count else earlier
