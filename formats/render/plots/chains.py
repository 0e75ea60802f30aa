"""The plots of languages that are handed down the generations."""

from collections import Counter
from typing import Unpack

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from otk.errors import OtkError
from otk.experiments.report import Report
from otk.experiments.transmission import Transmission
from otk.files import AnyPath
from otk.formats.render.plots.canvas import COLOURS, Look, drawing
from otk.formats.render.plots.lines import LABEL_INCHES, data_axis, labelled_lines
from otk.model.grammar import Floats

MOST_LANGUAGES = 20
MOST_PANELS = 8
_CELL_INCHES = 0.3
_REST = "all the rest"


def stability(
    report: Report, path: AnyPath | None = None, *, axis: str = "linear", **look: Unpack[Look]
) -> Figure:
    """Draw how many chains speak their first language, generation by generation.

    Each learner has a line. So has each language of a lone learner, if there are few.
    """
    chains = _chains(report)
    curves = {label: each.faithful() for label, each in chains.items()}
    first, *others = chains.values()
    if not others and len(languages := first.rows["language"].unique()) <= MOST_LANGUAGES:
        curves = {language: first.faithful(language) for language in languages}
    if not (curves := {name: curve for name, curve in curves.items() if len(curve)}):
        raise OtkError("these chains began with free variation, so none is faithful; use --plot.")
    with drawing(path, look, 7.5, max(4, LABEL_INCHES * len(curves) + 1)) as canvas:
        axes = canvas.axes
        axes.set(xlabel="Generation", ylabel="Chains with their first language (%)", ylim=(-1, 101))
        lines = [(canvas.label(name), [0, *c.index], [100, *c]) for name, c in curves.items()]
        labelled_lines(axes, lines)
        data_axis(axes, 0, max(each.generations for each in chains.values()), axis)
    return canvas.figure


def transitions(report: Report, path: AnyPath | None = None, **look: Unpack[Look]) -> Figure:
    """Draw what each language becomes in one generation, and below it where the chains end.

    The diagonal is each language's stability. Of many, those that change most are drawn.
    """
    chains = _chains(report)
    if len(chains) > MOST_PANELS:
        raise OtkError(f"this plot holds up to {MOST_PANELS} learners; draw them with --curves.")
    names, total = _most_changed(chains)
    columns = names + [_REST] * (total > len(names))
    top = max(_ends(each, names, columns).max() for each in chains.values())
    side = max(2.4, _CELL_INCHES * len(columns))
    with drawing(path, look, 1.35 * side * len(chains), 1.3 * (side + 1.2)) as canvas:
        frame, width, strip = canvas.axes, 1 / len(chains), 1 / (side + 1.2)
        frame.set_axis_off()
        texts = [canvas.label(name, 40) for name in columns]
        for place, (label, each) in enumerate(chains.items()):
            above = frame.inset_axes((place * width, 1.2 * strip, 0.94 * width, 0.97 - 1.2 * strip))
            below = frame.inset_axes((place * width, 0, 0.94 * width, strip), sharex=above)
            _matrix(above, each, names, columns)
            _bars(below, _ends(each, names, columns), top)
            above.set_title(canvas.label(label, int(12 * side)), fontsize=9)
            above.set_yticks(range(len(names)), texts[: len(names)])
            below.set_xticks(
                range(len(columns)), texts, rotation=60, ha="right", rotation_mode="anchor"
            )
            above.tick_params(labelbottom=False, labelleft=not place)
            below.tick_params(labelleft=not place)
            some = f" (the {len(names)} of {total:,} most often lost or gained)" * (
                _REST in columns
            )
            below.set_xlabel(look.get("xlabel") or f"Language spoken{some}")
            if not place:
                above.set_ylabel(look.get("ylabel") or "Language heard (rows sum to 100%)")
                below.set_ylabel("Chains that\nend in it (%)")
    return canvas.figure


def _chains(report: Report) -> dict[str, Transmission]:
    if not report.chains:
        raise OtkError("these runs are not chains; repeat the experiment with --generations 20.")
    return report.chains


def _most_changed(chains: dict[str, Transmission]) -> tuple[list[str], int]:
    """Return the languages to draw, the commonest at the end first, and the number of all."""
    changes, ends = Counter[str](), Counter[str]()
    for each in chains.values():
        for heard, spoken, times in each.transitions[["heard", "spoken", "times"]].to_numpy():
            changes.update(dict.fromkeys((heard, spoken), times * (heard != spoken)))
        ends.update(dict(each.end_states[["language", "percent"]].to_numpy()))
    names = [name for name, _ in changes.most_common(MOST_LANGUAGES)]
    return sorted(names, key=lambda name: -ends[name]), len(changes)


def _matrix(axes: Axes, chains: Transmission, names: list[str], columns: list[str]) -> None:
    cells = np.zeros((len(names), len(columns)))
    for heard, spoken, share in chains.transitions[["heard", "spoken", "percent"]].to_numpy():
        if heard in names:
            cells[names.index(heard), names.index(spoken) if spoken in names else -1] += share
    axes.imshow(cells, cmap="Blues", vmin=0, vmax=100, aspect="auto")
    for y, x in np.argwhere(cells):
        share = cells[y, x]
        text = "<1" if share < 1 else ">99" if 99 < share < 100 - 1e-9 else f"{share:.0f}"
        colour = "white" if share > 55 else "black"
        axes.text(x, y, text, ha="center", va="center", fontsize=7, color=colour)


def _ends(chains: Transmission, names: list[str], columns: list[str]) -> Floats:
    shares = np.zeros(len(columns))
    for name, share in chains.end_states[["language", "percent"]].to_numpy():
        shares[names.index(name) if name in names else -1] += share
    return shares


def _bars(axes: Axes, shares: Floats, top: float) -> None:
    bars = axes.bar(range(len(shares)), shares, color=COLOURS[0])
    axes.bar_label(
        bars, [f"{share:.2g}" if 0 < share < 10 else f"{share:.0f}" for share in shares], fontsize=7
    )
    axes.set(xlim=(-0.5, len(shares) - 0.5), ylim=(0, 1.18 * top))
