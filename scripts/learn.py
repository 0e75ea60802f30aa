"""`otk learn`."""

import shlex
from dataclasses import asdict, astuple, fields, replace
from pathlib import Path
from typing import Annotated, Any

import typer

import otk
from otk.errors import OtkError
from otk.files import PICTURES, check_outputs, check_suffix
from otk.learning.settings import Learner, Settings
from otk.results import counted
from otk.scripts.console import progress, show, show_json, show_table
from otk.scripts.options import (
    SETTING_HELP,
    AsJson,
    DataFile,
    GrammarFile,
    check_savable,
    joined,
    load,
    save,
)
from otk.scripts.tables import show_frequencies, show_values

HISTORY_POINTS = 400
EVALUATIONS = 5_000_000  # shared among the inputs, to predict their frequencies
SECONDS_TO_DECIDE = 0.5


def _setting(name: str, panel: str = "Learner") -> Any:
    return typer.Option(help=SETTING_HELP[name], rich_help_panel=panel)


def _file(help: str) -> Any:
    return typer.Option(metavar="FILE", help=help, rich_help_panel="Output")


def learn(
    context: typer.Context,
    grammar: GrammarFile,
    data: DataFile = None,
    learner: Annotated[str, _setting("learner")] = Settings.learner,
    framework: Annotated[str | None, _setting("framework")] = None,
    parser: Annotated[str, _setting("parser")] = Settings.parser,
    update: Annotated[str, _setting("update")] = Settings.update,
    plasticity: Annotated[float | None, _setting("plasticity")] = None,
    noise: Annotated[float | None, _setting("noise")] = None,
    initial: Annotated[list[str] | None, _setting("initial")] = None,
    iterations: Annotated[int | None, _setting("iterations")] = None,
    seed: Annotated[int | None, _setting("seed")] = None,
    order: Annotated[str, _setting("order", "Finer points")] = Settings.order,
    stages: Annotated[int | None, _setting("stages", "Finer points")] = None,
    decrement: Annotated[float, _setting("decrement", "Finer points")] = Settings.decrement,
    plasticity_noise: Annotated[float, _setting("plasticity_noise", "Finer points")] = 0.0,
    chews: Annotated[int, _setting("chews", "Finer points")] = Settings.chews,
    leak: Annotated[float | None, _setting("leak", "Finer points")] = None,
    fixed_rankings: Annotated[bool, _setting("fixed_rankings", "Finer points")] = True,
    sigma: Annotated[float | None, _setting("sigma", "Finer points")] = None,
    output: Annotated[Path | None, _file("Save the learned grammar.")] = None,
    history: Annotated[Path | None, _file("Save the values over time, as CSV.")] = None,
    plot: Annotated[Path | None, _file("Draw the values over time: .png, .svg or .pdf.")] = None,
    trace: Annotated[
        int, typer.Option(metavar="N", help="Explain the first N errors.", rich_help_panel="Output")
    ] = 0,
    as_json: AsJson = False,
) -> None:
    """Learn a grammar's ranking or weights from data."""
    from otk.formats.render import plots
    from otk.formats.render.trace import explain, write_history
    from otk.learning.prediction import TRIALS, predict
    from otk.model.frequencies import Frequency
    from otk.model.language import match

    options = {f.name: context.params[f.name] for f in fields(Settings) if f.name in context.params}
    options["initial"] = joined(initial)
    settings = Settings(**options)
    check_outputs([output, history, plot], grammar, data)
    if plot:
        check_suffix(plot, PICTURES)
    if settings.learner == Learner.FIT and (history or plot or trace):
        raise OtkError("the learner fit takes all the data at once, so it has no history or trace.")
    loaded, attested = load(grammar, data)
    language = match(loaded, attested)
    settings = settings.resolved(loaded, language)
    check_savable(loaded, output)

    from otk.learning.learners import run  # last, so that bad input never waits for numba

    with progress("Learning") as report:
        points = HISTORY_POINTS if history or plot else 0
        result = run(loaded, language, settings, history=points, trace=trace, progress=report)
    save(result.grammar, output)
    if history and result.history:
        write_history(result.history, history)
    if plot and result.history:
        plots.history(result.history, plot)

    account = explain(result.grammar, result.trace, settings) if trace else None
    solvable = _solvable(result) if result.success is False else None
    frequencies: tuple[Frequency, ...] = ()
    if language.varies:
        noisy = Settings(noise=settings.noise, seed=settings.seed)
        trials = min(max(EVALUATIONS // len(loaded.tableaux), 2000), TRIALS)
        frequencies = predict(result.grammar, language, noisy, trials).frequencies
    if as_json:
        extra = {"frequencies": list(map(asdict, frequencies)), "solvable": solvable}
        show_json(result.to_dict() | extra | ({"trace": account} if trace else {}))
        return
    files = [str(path) for path in (grammar, data) if path]
    if account:
        show(f"{account}\n")
    show_values(result.values)
    show()
    if language.varies:
        show("The data vary freely, so compare the frequencies:\n")
        show_frequencies(frequencies)
        show()
    else:
        _show_verdict(result, solvable, files)
    if settings.learner != Learner.FIT:
        errors = counted(result.errors, "error")
        show(f"{errors} in {settings.iterations:,} data{_milestones(result)}.")
    command = ["otk", "learn", *files, *_options(settings, loaded.leak)]
    show(f"To repeat this run: {shlex.join(command)}")


def _solvable(result: "otk.Result") -> bool | None:
    from otk.analysis.solving import exists

    grammar = result.grammar
    if not result.settings.fixed_rankings:
        grammar = replace(grammar, fixed_rankings=())
    return exists(grammar, result.language, SECONDS_TO_DECIDE)


def _show_verdict(result: "otk.Result", solvable: bool | None, files: list[str]) -> None:
    words = len(result.language.words)
    if result.success:
        show(f"Success: the grammar gets every word right ({words} of {words}).")
        return
    show(f"Not learned: the grammar gets {len(result.mistakes)} of {words} words wrong.\n")
    rows = map(astuple, result.mistakes)
    show_table(["Input", "Expected", "Produced", "Its parse"], rows)
    ranked = result.grammar.framework == otk.Framework.OT
    kind = "ranking" if ranked else "positive weighting"
    verdict = {
        True: "A grammar for these data exists, so the learner is at fault. To see it",
        False: f"No {kind} generates these data. To see why",
        None: f"To find out whether any {kind} generates these data",
    }[solvable]
    command = ["otk", "solve", *files, "--framework", "ot" if ranked else "hg"]
    show(f"\n{verdict}: {shlex.join(command)}")


def _milestones(result: "otk.Result") -> str:
    first = (
        "" if result.first_correct is None else f"; first correct after {result.first_correct:,}"
    )
    return first + (f"; last error at {result.last_error:,}" if result.errors else "")


def _options(settings: Settings, leak: float) -> list[str]:
    """Spell out the main settings, and any other that is not at its default."""
    always = ("framework", "parser", "update", "plasticity", "noise", "iterations", "seed")
    defaults = replace(Settings(), leak=leak)
    words = []
    for name, value in asdict(settings).items():
        if name not in settings.unused and (name in always or value != getattr(defaults, name)):
            option = name.replace("_", "-")
            text = str(value).removesuffix(".0")
            words += [f"--no-{option}"] if value is False else [f"--{option}", text]
    return words
