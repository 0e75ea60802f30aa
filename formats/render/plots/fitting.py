"""The plots of a fit."""

from collections.abc import Sequence
from itertools import accumulate, count
from typing import Unpack

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from otk.errors import OtkError
from otk.files import AnyPath
from otk.formats.render.plots.canvas import COLOURS, Canvas, Look, drawing
from otk.learning.result import Result
from otk.model.grammar import Floats
from otk.prediction.evaluation import Evaluation
from otk.prediction.frequencies import Frequency
from otk.prediction.harmonies import best_other
from otk.prediction.prediction import Prediction
from otk.statistics.maxent.fit import Fit

_MOST_NAMED = 16
_ROOM = 100  # for dots of full size; more than that are drawn smaller
_ENOUGH = 5  # tokens
_MOST_DOTS = 5_000
_LEADER = {"arrowstyle": "-", "color": "0.6", "lw": 0.5}
_LINE = 0.035  # the height of a name, as a share of the axes


def frequencies(
    result: Fit | Evaluation | Result, path: AnyPath | None = None, **look: Unpack[Look]
) -> Figure:
    """Draw each output's observed share of its input against the predicted one.

    A dot's area grows with its input's tokens. Where inputs have too few tokens for a proportion,
    as in a wug test with a row for each answer, those with the same marks share their dots. Dots
    are named if there are few, and otherwise only by `labels`. If the constraints have weights,
    `harmonies` is drawn beside it, unless you give `ax`; without data it is drawn alone.
    """
    prediction = result.prediction
    weighted = prediction.harmonies is not None
    if not (rows := prediction.frequencies):
        if weighted:
            return harmonies(result, path, **look)
        raise OtkError("there are no observed frequencies to plot; give data too.")
    pooling = np.median(_tokens(rows)) < _ENOUGH and len(prediction.pooled_frequencies) < len(rows)
    rows = prediction.pooled_frequencies if pooling else rows
    with drawing(path, look, 9.5 if weighted else 4.5, 4.5) as canvas:
        axes, tokens = canvas.axes, _tokens(rows)
        if weighted and canvas.own:
            grid = canvas.figure.add_gridspec(1, 2)
            axes.set_subplotspec(grid[0])
            _against_harmony(canvas.figure.add_subplot(grid[1]), prediction)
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


def harmonies(
    result: Fit | Evaluation | Result, path: AnyPath | None = None, **look: Unpack[Look]
) -> Figure:
    """Draw each candidate's probability against its harmony less that of its best rival.

    The observed proportions are drawn too, each at the harmony of its form's best parse.
    """
    with drawing(path, look, 4.5, 4.5) as canvas:
        _against_harmony(canvas.axes, result.prediction)
    return canvas.figure


def _against_harmony(axes: Axes, prediction: Prediction) -> None:
    if (found := prediction.harmonies) is None:
        raise OtkError("only weights give harmonies to plot; use a framework such as maxent or hg.")
    leads, chances = found - best_other(found, prediction.grammar.starts), prediction.chances
    rows = np.flatnonzero(np.isfinite(leads))  # a lone candidate has no rival
    rows = rows[np.argsort(-leads[rows], kind="stable")]
    most = f" (the best {_MOST_DOTS:,})" * (len(rows) > _MOST_DOTS)
    rows = rows[:_MOST_DOTS]
    axes.axvline(0, color="0.7", linewidth=0.8, zorder=1)
    axes.scatter(leads[rows], chances.candidates[rows], 10, "black", lw=0, label=f"Predicted{most}")
    heard = [
        (leads[max(word.parses, key=found.item)], share)
        for word, share in zip(prediction.language.words, prediction.shares, strict=True)
        if len(word.tableaux) == 1
    ]
    if heard:
        x, y = np.array(heard).T
        axes.scatter(x, y, 45, COLOURS[0], alpha=0.5, lw=0, label="Observed", zorder=0.5)
    if not prediction.grammar.strings:  # where every probability may be tiny
        axes.set_ylim(-0.04, 1.04)
    axes.set(xlabel="Harmony minus that of the best rival", ylabel="Probability", box_aspect=1)
    axes.legend(frameon=False, loc="upper left")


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
