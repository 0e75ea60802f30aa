"""The plot of one run."""

from typing import Unpack

from matplotlib.figure import Figure

from otk.errors import OtkError
from otk.files import AnyPath
from otk.formats.render.plots.canvas import Look, drawing
from otk.formats.render.plots.lines import LABEL_INCHES, labelled_lines, log_data
from otk.learning.history import History
from otk.learning.result import Result


def history(
    run: Result | History | None, path: AnyPath | None = None, **look: Unpack[Look]
) -> Figure:
    """Draw each constraint's value, and below them the accuracy, against the data seen."""
    past = run.history if isinstance(run, Result) else run
    if past is None:
        raise OtkError("this run recorded no history; ask for one with otk.learn(history=400).")
    height = max(3.5, LABEL_INCHES * len(past.names))
    with drawing(path, look, 7, height + 2) as canvas:
        above, below = canvas.axes, canvas.strip_below(1.3 / (height + 2))
        lines = zip(past.names, past.values.T, strict=True)
        labelled_lines(above, [(canvas.label(name), past.data, values) for name, values in lines])
        above.set_ylabel("Value")
        below.set(xlabel="Data seen", ylabel="Accuracy (%)", ylim=(-3, 103), yticks=[0, 50, 100])
        log_data(below, 0, past.data[-1])
        if past.test_accuracy is None:
            below.plot(past.data, 100 * past.accuracy, color="black", linewidth=1.2)
        else:
            curves = {"Training words": past.accuracy, "Test words": past.test_accuracy}
            labelled_lines(
                below, [(canvas.label(k), past.data, 100 * v) for k, v in curves.items()]
            )
    return canvas.figure
