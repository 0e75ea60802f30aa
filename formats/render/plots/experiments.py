"""The plots of an experiment."""

import math
from collections import Counter
from itertools import cycle, product
from typing import Any, Unpack

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogFormatter

from otk.errors import OtkError
from otk.experiments.report import TITLES, Report
from otk.experiments.summary import Rates
from otk.files import AnyPath
from otk.formats.render.plots.canvas import COLOURS, Look, drawing
from otk.formats.render.plots.lines import LABEL_INCHES, data_axis, labelled_lines

MOST_WORDS = 20
_TEST = " (test)"

Line = tuple[str, str, Any, Any]  # a name, what follows it in the label, and the points


def success(report: Report, path: AnyPath | None = None, **look: Unpack[Look]) -> Figure:
    """Draw each learner's mean success and accuracy, with confidence intervals and every run."""
    learners = [learner for learner in report.learners if learner.measures]
    names = [name for name in TITLES if any(name in learner.measures for learner in learners)]
    if not names:
        raise OtkError("these runs have no success or accuracy to plot.")
    step = 0.8 / len(names)
    with drawing(path, look, 6, 1.1 + (0.1 + 0.2 * len(names)) * len(learners)) as canvas:
        axes, keys = canvas.axes, dict[str, Any]()
        for place, learner in enumerate(learners):
            for name, own in learner.measures.items():
                row = names.index(name)
                y = place - 0.4 + step * (row + 0.5)
                keys[TITLES[name]] = _bar(axes, own, y, step, COLOURS[row])
            if learner.unsolvable:
                ceiling = [learner.ceiling or 0] * 2, [place - 0.45, place - 0.35 + step]
                (keys["Ceiling"],) = axes.plot(*ceiling, ":", color="black")
        axes.set_yticks(range(len(learners)), [canvas.label(learner.label) for learner in learners])
        axes.set(xlim=(0, 100), ylim=(len(learners) - 0.5, -0.5))
        key = "Bars: means. Dots: runs. Lines: 95% confidence intervals."
        axes.set_xlabel(f"Percent{_whose(report)}. {key}")
        where: Any = {"loc": "lower center", "bbox_to_anchor": (0.5, 1), "frameon": False}
        axes.legend(keys.values(), keys, ncols=len(keys), **where)
    return canvas.figure


def curves(
    report: Report,
    path: AnyPath | None = None,
    *,
    by_word: bool = False,
    axis: str = "log",
    **look: Unpack[Look],
) -> Figure:
    """Draw the learners' accuracy against the data seen, or `by_word` that of the slowest words.

    Runs without a history are drawn by how many had reached the criterion. The `axis` of the data
    is "log" or "linear".
    """
    measure, lines = ("Accuracy (%)", _words(report)) if by_word else _learners(report)
    with drawing(path, look, 7.5, max(4, LABEL_INCHES * len(lines) + 1)) as canvas:
        axes = canvas.axes
        others = "".join(f" (for {name}, {unit})" for name, unit in report.units.items())
        axes.set(xlabel=f"Data seen{_whose(report)}{others}", ylabel=measure, ylim=(-1, 101))
        named = [(canvas.label(name) + more, x, y) for name, more, x, y in lines]
        labelled_lines(axes, named, _paired(lines))
        data_axis(axes, min(x[0] for *_, x, _ in lines), max(x[-1] for *_, x, _ in lines), axis)
    return canvas.figure


def volumes(report: Report, path: AnyPath | None = None, **look: Unpack[Look]) -> Figure:
    """Draw each language's R-volume against the data by which half of its runs had learned it."""
    found = {e.label: e.acquisition for e in report.learners if len(e.acquisition.volumes)}
    if not found:
        raise OtkError(
            "these runs lack R-volumes or learning times; repeat the experiment with --typology, "
            "on OT's languages, and with a learner that counts its errors, such as gla."
        )
    times = [time for each in found.values() for time in each.volumes["time"]]
    longest = max([10, *filter(math.isfinite, times)])
    ticks = [0, *(10**power for power in range(int(math.log10(longest)) + 1))]
    never = 3 * longest
    with drawing(path, look, 6, 4.2) as canvas:
        axes = canvas.axes
        looks = zip(cycle("os^Dv"), cycle(COLOURS))
        for (label, each), (marker, colour) in zip(found.items(), looks, strict=False):
            rho = each.correlation["rho"]
            name = canvas.label(label) + ("" if rho is None else f" (rho = {rho:z.2f})")
            points = each.volumes["rankings"], each.volumes["time"].clip(upper=never)
            axes.plot(*points, marker, color=colour, alpha=0.6, markersize=4, label=name)
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:,.6g}")  # the default needs mathematical text
        axes.xaxis.set_minor_formatter(LogFormatter())
        axes.set_yscale("symlog", linthresh=1, linscale=0.3)
        axes.set_yticks(ticks, [f"{tick:,}" for tick in ticks])
        if math.inf in times:
            axes.set_yticks([*ticks, never], [*(f"{tick:,}" for tick in ticks), "never"])
            axes.axhline(never / 1.6, color="grey", linewidth=0.5, linestyle=":")
        axes.tick_params("y", which="minor", left=False)
        axes.set_ylim(min(*times, longest) / 2 - 0.3, never * 1.4)
        axes.set_xlabel("Rankings that generate the language (R-volume)")
        axes.set_ylabel(f"Data until half learned{_whose(report)}")
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return canvas.figure


def _whose(report: Report) -> str:
    return " in the first generation" * bool(report.chains)


def _bar(axes: Axes, own: Rates, y: float, height: float, colour: str) -> object:
    dots = own.rates, [y - height / 4] * len(own.rates)
    axes.plot(*dots, ".", color=colour, alpha=0.6, markersize=4, clip_on=False)
    if own.interval:
        axes.plot(own.interval, [y + height / 8] * 2, "|-", color="black", clip_on=False)
    axes.text(102, y, f"{own.mean:.1f}", va="center")
    return axes.barh(y, own.mean or 0, 0.9 * height, color=colour, alpha=0.3)


def _paired(lines: list[Line]) -> list[tuple[str, str]] | None:
    """Draw a learner's curve for the test words dashed, in the colour of its other curve."""
    if all(more != _TEST for _, more, *_ in lines):
        return None
    looks = cycle(product([("-", "--"), ("-.", ":")], COLOURS))
    own = dict(zip(dict.fromkeys(name for name, *_ in lines), looks, strict=False))
    return [(own[name][0][more == _TEST], own[name][1]) for name, more, *_ in lines]


def _learners(report: Report) -> tuple[str, list[Line]]:
    """Return the most telling measure that the runs have, and its lines."""
    kinds = {"accuracy": "", "test_accuracy": _TEST}
    timed = [each for each in report.learners if each.criterion]
    if (ends := [each.history.index for each in report.learners if len(each.history)]) and all(
        len(each.history) for each in timed
    ):
        lines: list[Line] = []
        span = [0, max(moments[-1] for moments in ends)]
        for each in report.learners:
            for name in (name for name in kinds if name in each.measures):
                if len(each.history):
                    x, y = each.history.index.tolist(), (100 * each.history[name]).tolist()
                else:  # it has all the data at once
                    x, y = span, [each.measures[name].mean or 0] * 2
                lines.append((each.label, kinds[name], x, y))
        return "Accuracy (%)", lines
    if len(criteria := {each.criterion or 0 for each in timed}) == 1:
        title = f"Runs that have reached {100 * criteria.pop():g}% accuracy for good (%)"
        return title, [(each.label, "", *each.criterion_curve) for each in timed]
    if not report.scored:
        raise OtkError("these runs have no curves; repeat the experiment with --history 20.")
    return "Languages learned (%)", [(each.label, "", *each.curve) for each in report.scored]


def _words(report: Report) -> list[Line]:
    lines: list[Line] = []
    for each in report.learners:
        table = each.word_history
        homophones = Counter((language, word) for language, _, word in table.index)
        for (language, input, word), *curve in table.itertuples():
            context = [f"from {input}"] * (homophones[language, word] > 1)
            context += [language] * (len(each.by_language) > 1)
            context += [each.label] * (len(report.learners) > 1)
            more = f" ({', '.join(context)})" if context else ""
            lines.append((word, more, table.columns.tolist(), [100 * share for share in curve]))
    if not lines:
        raise OtkError("these runs have no curves by word; repeat the experiment with --by-word.")
    return sorted(lines, key=lambda line: sum(line[3]) / len(line[3]))[:MOST_WORDS]
