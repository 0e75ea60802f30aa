"""The plot of one run."""

from typing import Unpack

import numpy as np
from matplotlib.figure import Figure

from otk.errors import OtkError
from otk.files import AnyPath
from otk.formats.render.plots.canvas import Look, drawing
from otk.formats.render.plots.lines import LABEL_INCHES, labelled_lines, log_data
from otk.learning.result import History
from otk.model.grammar import Floats

_LEAST_DATA_FOR_A_RATE = 20


def history(history: History | None, path: AnyPath | None = None, **look: Unpack[Look]) -> Figure:
    """Draw each constraint's value, and the error rate, against the data seen."""
    if history is None:
        raise OtkError("this run recorded no history; ask for one with otk.learn(history=500).")
    height = max(3.5, LABEL_INCHES * len(history.names))
    with drawing(path, look, 7, height + 2) as canvas:
        above, below = canvas.axes, canvas.strip_below(1.3 / (height + 2))
        lines = zip(history.names, history.values.T, strict=True)
        labelled_lines(
            above, [(canvas.label(name), history.data, values) for name, values in lines]
        )
        above.set_ylabel("Value")
        edges, rates = error_rates(history)
        below.stairs(100 * rates, edges, fill=True, color="0.6")
        below.set(xlabel="Data seen", ylabel="Errors per 100 data", ylim=(0, None))
        log_data(below, 0, history.data[-1])
    return canvas.figure


def error_rates(history: History) -> tuple[Floats, Floats]:
    """Return the edges of stretches of data, each long enough for a steady rate, and the rates."""
    data, kept = history.data, [0]
    for point in range(1, len(data)):
        start = data[kept[-1]]
        if data[point] - start >= max(_LEAST_DATA_FOR_A_RATE, start / 4):
            kept.append(point)
    kept[max(1, len(kept) - 1) :] = [len(data) - 1]  # the last stretch takes in what is left
    return data[kept].astype(float), np.diff(history.errors[kept]) / np.diff(data[kept])
