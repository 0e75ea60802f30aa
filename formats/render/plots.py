"""Plots of learning, of experiments and of rankings, as PNG, SVG or PDF."""

import itertools
import logging
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from otk.errors import OtkError
from otk.files import AnyPath, replacing
from otk.formats.render import drawing
from otk.formats.render.layering import spread
from otk.formats.render.notation import symbols
from otk.formats.render.text import wrap
from otk.learning.result import History
from otk.model.grammar import Floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from otk.analysis.solution import Solution
    from otk.experiments.summary import Report

SUFFIXES = (".png", ".svg", ".pdf")

_LEAST_DATA_FOR_A_RATE = 20
_LABEL_INCHES = 0.16
_SUCCESS = "Languages learned (%)"
# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")


def check(path: AnyPath, *inputs: AnyPath | None) -> None:
    """Refuse, before any work is done, a plot that could not be saved."""
    drawing.check(path, *inputs, suffixes=SUFFIXES)


def history(history: History | None, path: AnyPath) -> None:
    """Draw each constraint's value, and the error rate, against the data seen."""
    if history is None:
        raise OtkError("this run recorded no history; ask for one with otk.learn(history=500).")
    height = max(3.5, _LABEL_INCHES * len(history.names))
    with _figure(path, 7, height + 2) as figure:
        above, below = figure.subplots(
            2, sharex=True, height_ratios=[height, 1.3], gridspec_kw={"hspace": 0.6 / height}
        )
        lines = zip(history.names, history.values.T, strict=True)
        _labelled_lines(above, [(name, history.data, values) for name, values in lines])
        above.set_ylabel("Value")
        edges, rates = error_rates(history)
        below.stairs(100 * rates, edges, fill=True, color="0.6")
        below.set(xlabel="Data seen", ylabel="Errors per 100 data", ylim=(0, None))
        _log_data(below, 0, history.data[-1])


def error_rates(history: History) -> tuple[Floats, Floats]:
    """Return the edges of stretches of data, each long enough for a steady rate, and the rates."""
    data, kept = history.data, [0]
    for point in range(1, len(data)):
        start = data[kept[-1]]
        if data[point] - start >= max(_LEAST_DATA_FOR_A_RATE, start / 4):
            kept.append(point)
    kept[max(1, len(kept) - 1) :] = [len(data) - 1]  # the last stretch takes in what is left
    return data[kept].astype(float), np.diff(history.errors[kept]) / np.diff(data[kept])


def success(report: "Report", path: AnyPath) -> None:
    """Draw each learner's mean success, its confidence interval, and a dot for every run."""
    learners = report.scored
    with _figure(path, 6, 1.1 + 0.3 * len(learners)) as figure:
        axes = figure.subplots()
        for place, learner in enumerate(learners):
            axes.barh(place, learner.mean or 0, 0.7, color="#bcd9ec")
            axes.plot(
                learner.rates,
                [place - 0.2] * len(learner.rates),
                ".",
                color=_COLOURS[0],
                alpha=0.5,
                clip_on=False,
            )
            if learner.interval:
                axes.plot(learner.interval, [place + 0.1] * 2, "|-", color="black")
            axes.text(102, place, f"{learner.mean:.1f}", va="center")
        axes.set_yticks(range(len(learners)), [_label(learner.label) for learner in learners])
        axes.set(xlim=(0, 100), ylim=(len(learners) - 0.5, -0.5))
        axes.set_xlabel(f"{_SUCCESS}\nBars: means. Dots: runs. Lines: 95% confidence intervals.")


def curves(report: "Report", path: AnyPath) -> None:
    """Draw each learner's success against the data it has seen."""
    lines = [(learner.label, *learner.curve) for learner in report.scored]
    with _figure(path, 7.5, max(4, _LABEL_INCHES * len(lines) + 1)) as figure:
        axes = figure.subplots()
        axes.set(xlabel="Data seen", ylabel=_SUCCESS, ylim=(-1, 101))
        _labelled_lines(axes, lines)
        _log_data(axes, 1, max(data[-1] for _, data, _ in lines))


def hasse(solution: "Solution", path: AnyPath) -> None:
    """Draw the rankings that every grammar for the data must have."""
    from otk.formats.render.hasse import draw

    if not solution.strata:
        raise OtkError("a Hasse diagram needs data that some ranking generates, under OT.")
    with _figure(path, 1, 1) as figure:
        draw(figure, solution)


@contextmanager
def _figure(path: AnyPath, width: float, height: float) -> Iterator["Figure"]:
    """Yield a figure, and save it. Pyplot is left alone, and so is a notebook's own state."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    check(path)
    style: dict[Any, object] = {
        "text.parse_math": False,  # dollar signs in names are text,
        "text.usetex": False,  # and so are backslashes
        "font.size": 9,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "pdf.fonttype": 42,  # publishers refuse the default, Type 3
        "svg.fonttype": "none",
    }
    with rc_context(style), warnings.catch_warnings(record=True) as complaints:
        figure = Figure((width, height))
        yield figure
        with replacing(path) as scratch:
            dpi = min(200, 8000 / max(figure.get_size_inches()))
            figure.savefig(scratch, dpi=dpi, bbox_inches="tight")
    if any("missing from" in str(complaint.message) for complaint in complaints):
        logging.getLogger("otk").info("The plot's font lacks some letters; SVG keeps them as text.")


def _label(text: str) -> str:
    return "\n".join(wrap(symbols(text), 50))


def _log_data(axes: "Axes", first: int, last: int) -> None:
    axes.set_xscale("symlog", linthresh=1, linscale=0.3)
    axes.set_xlim(first, max(last, first + 1))
    axes.xaxis.set_major_formatter("{x:,.0f}")


def _labelled_lines(axes: "Axes", lines: Sequence[tuple[str, ArrayLike, ArrayLike]]) -> None:
    """Draw lines with their names at the right, in the order of their ends: no legend to decode."""
    styles = itertools.cycle(itertools.product(("-", "--", ":", "-."), _COLOURS))
    ends = []
    for (name, x, y), (dashes, colour) in zip(lines, styles, strict=False):
        axes.plot(x, y, dashes, color=colour, linewidth=1.2)
        ends.append((np.asarray(y)[-1], symbols(name), colour))
    ends.sort(key=lambda end: end[0])
    low, high = axes.get_ylim()
    gap = min(_LABEL_INCHES * axes.figure.dpi / axes.bbox.height, 1 / len(ends))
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
