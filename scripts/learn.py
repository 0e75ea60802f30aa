"""`otk learn`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import otk
from otk.api.learning import unsaved
from otk.errors import OtkError
from otk.files import PICTURES, TABLES
from otk.formats.render import plots
from otk.learning.measuring import Measures
from otk.learning.result import Result
from otk.learning.settings import Settings
from otk.scripts import console
from otk.scripts.arguments import (
    OUTPUT,
    AsJson,
    DataAxis,
    DataFile,
    GrammarFile,
    PlotFile,
    ReadingOptions,
    Show,
    TableFile,
    ValueOptions,
    saves,
)
from otk.scripts.presenting import present, save, saved
from otk.scripts.signatures import Group, command_line

MOMENTS = 400
Explained = Annotated[
    int, typer.Option(metavar="N", help="Explain the first N errors.", rich_help_panel=OUTPUT)
]


def learn(
    grammar: GrammarFile,
    data: DataFile = None,
    *,
    settings: Annotated[dict[str, Any], Group(Settings, without=["initial"])],
    values: ValueOptions,
    measures: Annotated[dict[str, Any], Group(Measures)],
    reading: ReadingOptions,
    output: Annotated[Path | None, *saves("Save the learned grammar")] = None,
    history: Annotated[
        Path | None, *saves("Save the values and accuracy over time", (*TABLES, *PICTURES))
    ] = None,
    plot: PlotFile = None,
    axis: DataAxis = None,
    trace: Explained = 0,
    table: TableFile = None,
    show: Show = None,
    as_json: AsJson = False,
) -> None:
    """Learn a grammar's ranking or weights from data."""
    learner = Settings.of(settings).algorithm
    if history and not learner.gradual:
        raise OtkError(f"the learner {learner.name} takes all the data at once, so has no history.")
    pictured = history is not None and history.suffix.lower() in PICTURES
    if axis and not (pictured or (plot and learner.plot == "history")):
        raise OtkError("--axis is for learning curves; add --history FILE.png.")
    scale: dict[str, Any] = {"axis": axis} if axis else {}
    shown = any(name in str(show) for name in ("history", "by-word"))
    options = settings | values | measures | reading
    with console.progress("Learning") as report:
        moments = MOMENTS if history or plot or shown else 0
        result = unsaved(grammar, data, moments, trace, output, report, options)
    present(result, as_json, table, show)
    if not as_json:
        _conclude(result, grammar, data, options, reading, bool(values))
    if output:
        save(result.grammar, output)
    if history and pictured:
        plots.history(result, history, **scale)
    elif history and result.history:
        otk.write_table(result.history, history, "history")
    if history:
        saved("the history", history)
    if plot:
        kind = result.settings.algorithm.plot
        getattr(plots, kind)(result, plot, **(scale if kind == "history" else {}))
        saved("the plot", plot)


def _conclude(
    result: Result,
    grammar: Path,
    data: Path | None,
    options: dict[str, Any],
    reading: dict[str, Any],
    valued: bool,
) -> None:
    """Print the trace, and the commands that may come next."""
    if result.measuring.trace:
        console.show(f"\n{result.trace}")
    console.show()
    if result.success is False and not (result.varies or result.grammar.lexicon):
        kind = "ot" if result.grammar.framework == otk.Framework.OT else "hg"
        space = {"framework": kind, "negative": bool(result.negative) or None}
        solve = command_line("solve", grammar, data, options=space | reading)
        console.show(f"To see what the data require: {solve}")
    if not valued and result.settings.initial is not None:
        options["initial"] = result.settings.initial  # the learner chose it
    repeated = _spelled(result.settings) | options
    console.show(f"To repeat this run: {command_line('learn', grammar, data, options=repeated)}")


def _spelled(settings: Settings) -> dict[str, Any]:
    """Return the main settings, and any other that is not at its default or the file's own."""
    usual = {name: each.default for name, each in Settings.declared().items()}
    usual |= {"parser": None, "update": None, "stages": 1, "cooling": 0}
    usual |= {"leak": settings.leak, "initial": settings.initial}
    return {name: v for name, v in settings.to_dict().items() if v != usual[name]}
