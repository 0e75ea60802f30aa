"""The plot of one run."""

from collections.abc import Iterator
from typing import Unpack

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from otk.errors import OtkError
from otk.files import AnyPath
from otk.formats.render.plots.canvas import Look, drawing
from otk.formats.render.plots.lines import LABEL_INCHES, data_axis, labelled_lines
from otk.learning.history import History
from otk.learning.result import Result
from otk.model.grammar import Floats, Ints

_LEAST_DATA_FOR_A_RATE = 20


def history(
    run: Result | History | None,
    path: AnyPath | None = None,
    *,
    axis: str = "log",
    **look: Unpack[Look],
) -> Figure:
    """Draw each constraint's value, and below them accuracy and errors, against the data seen.

    The `axis` of the data is "log" or "linear".
    """
    past = run.history if isinstance(run, Result) else run
    if past is None:
        raise OtkError("this run recorded no history; ask for one with otk.learn(history=400).")
    height = max(3.5, LABEL_INCHES * len(past.names))
    with drawing(path, look, 7, height + 2) as canvas:
        above, below = canvas.axes, canvas.strip_below(1.3 / (height + 2))
        lines = zip(past.names, past.values.T, strict=True)
        labelled_lines(above, [(canvas.label(name), past.data, values) for name, values in lines])
        above.set_ylabel("Value")
        below.set(xlabel=past.unit.capitalize(), ylabel="Per 100 data")
        data_axis(below, 0, past.data[-1], axis)
        rates = list(_rates(past))
        below.set_ylim(-3, 103 * max(1, *(y.max() for *_, y in rates)))  # a chew can err too
        labelled_lines(below, [(canvas.label(name), x, 100 * y) for name, x, y in rates])
    return canvas.figure


def _rates(past: History) -> Iterator[tuple[str, ArrayLike, Floats]]:
    yield "Accuracy", past.data, past.accuracy
    if past.errors is not None:
        edges, rates = error_rates(past.data, past.errors)
        yield "Errors", np.repeat(edges, 2)[1:-1], np.repeat(rates, 2)
    if past.test_accuracy is not None:
        yield "Test accuracy", past.data, past.test_accuracy


def error_rates(data: Ints, errors: Ints) -> tuple[Ints, Floats]:
    """Return the edges of stretches of data, each long enough for a steady rate, and the rates."""
    kept = [0]
    for point in range(1, len(data)):
        start = data[kept[-1]]
        if data[point] - start >= max(_LEAST_DATA_FOR_A_RATE, start / 4):
            kept.append(point)
    kept[max(1, len(kept) - 1) :] = [len(data) - 1]  # the last stretch takes in what is left
    return data[kept], np.diff(errors[kept]) / np.diff(data[kept])
