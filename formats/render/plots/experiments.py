"""The plots of an experiment."""

from typing import Unpack

from matplotlib.figure import Figure

from otk.experiments.summary import Report
from otk.files import AnyPath
from otk.formats.render.plots.canvas import COLOURS, Look, drawing
from otk.formats.render.plots.lines import LABEL_INCHES, labelled_lines, log_data

_SUCCESS = "Languages learned (%)"


def success(report: Report, path: AnyPath | None = None, **look: Unpack[Look]) -> Figure:
    """Draw each learner's mean success, its confidence interval, and a dot for every run."""
    learners = report.scored
    with drawing(path, look, 6, 1.1 + 0.3 * len(learners)) as canvas:
        axes = canvas.axes
        for place, learner in enumerate(learners):
            axes.barh(place, learner.mean or 0, 0.7, color="#bcd9ec")
            axes.plot(
                learner.rates,
                [place - 0.2] * len(learner.rates),
                ".",
                color=COLOURS[0],
                alpha=0.5,
                clip_on=False,
            )
            if learner.interval:
                axes.plot(learner.interval, [place + 0.1] * 2, "|-", color="black")
            axes.text(102, place, f"{learner.mean:.1f}", va="center")
        axes.set_yticks(range(len(learners)), [canvas.label(learner.label) for learner in learners])
        axes.set(xlim=(0, 100), ylim=(len(learners) - 0.5, -0.5))
        axes.set_xlabel(f"{_SUCCESS}\nBars: means. Dots: runs. Lines: 95% confidence intervals.")
    return canvas.figure


def curves(report: Report, path: AnyPath | None = None, **look: Unpack[Look]) -> Figure:
    """Draw each learner's success against the data it has seen."""
    lines = [(learner.label, *learner.curve) for learner in report.scored]
    with drawing(path, look, 7.5, max(4, LABEL_INCHES * len(lines) + 1)) as canvas:
        axes = canvas.axes
        axes.set(xlabel="Data seen", ylabel=_SUCCESS, ylim=(-1, 101))
        labelled_lines(axes, [(canvas.label(name), x, y) for name, x, y in lines])
        log_data(axes, 1, max(data[-1] for _, data, _ in lines))
    return canvas.figure
