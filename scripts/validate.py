"""otk validate"""

import re
from typing import Annotated

import typer

import otk
from otk.errors import OtkError
from otk.scripts.console import progress, show, show_json, show_table
from otk.scripts.options import (
    SETTING_HELP,
    AsJson,
    DataFile,
    GrammarFile,
    Noise,
    Seed,
    joined,
)

SHOWN = 3  # disagreements for each check


def validate(
    grammar: GrammarFile,
    data: DataFile = None,
    framework: Annotated[
        str | None,
        typer.Option(
            metavar="NAMES",
            help="Frameworks, separated by commas, or all. By default all for winners and steps, "
            "and ot, hg and the file's own for whole runs.",
        ),
    ] = None,
    update: Annotated[
        str | None,
        typer.Option(
            metavar="NAMES",
            help="Update rules, separated by commas, or all. By default all for steps, and "
            "symmetric-all for whole runs.",
        ),
    ] = None,
    plasticity: Annotated[float, typer.Option(help=SETTING_HELP["plasticity"])] = 0.02,
    noise: Noise = None,
    initial: Annotated[list[str] | None, typer.Option(help=SETTING_HELP["initial"])] = None,
    iterations: Annotated[
        int | None, typer.Option(help="Data in each run. By default, what Praat manages in time.")
    ] = None,
    stages: Annotated[int, typer.Option(help=SETTING_HELP["stages"])] = 1,
    decrement: Annotated[float, typer.Option(help=SETTING_HELP["decrement"])] = 0.1,
    plasticity_noise: Annotated[float, typer.Option(help=SETTING_HELP["plasticity_noise"])] = 0.0,
    chews: Annotated[int, typer.Option(help=SETTING_HELP["chews"])] = 1,
    runs: Annotated[int, typer.Option(help="Runs of each learner in each program.")] = 60,
    timeout: Annotated[float, typer.Option(help="Seconds to wait for an answer from Praat.")] = 60,
    seed: Seed = None,
    as_json: AsJson = False,
) -> None:
    """Check otk against the real Praat, on your own files."""
    with progress("Checking") as report:
        validation = otk.validate(
            grammar,
            data,
            framework=_names(framework),
            update=_names(update),
            plasticity=plasticity,
            noise=noise,
            initial=joined(initial),
            iterations=iterations,
            stages=stages,
            decrement=decrement,
            plasticity_noise=plasticity_noise,
            chews=chews,
            runs=runs,
            timeout=timeout,
            seed=seed,
            progress=report,
        )
    if as_json:
        show_json(validation.to_dict())
    else:
        _describe(validation)
    if validation.verdict == "disagree":
        raise typer.Exit(1)
    if validation.verdict == "not run":
        raise OtkError("some checks could not be run; if Praat was slow, raise --timeout.")


def _names(text: str | None) -> str | list[str] | None:
    if text is None or text == "all":
        return text
    return re.split(r",(?! high)", text)  # Praat's own names for four rules hold a comma


def _describe(validation: "otk.crosscheck.Validation") -> None:
    checks = validation.checks
    show_table(["Check", "Verdict", "Compared"], [(c.name, c.verdict, c.summary) for c in checks])
    sections = {
        **{
            f"Disagreements in {c.name} ({len(c.disagreements):,})": c.disagreements[:SHOWN]
            for c in checks
        },
        "Deliberate differences, not counted": validation.differences,
        "Notes": validation.notes,
    }
    for title, lines in sections.items():
        if lines:
            show(f"\n{title}:\n" + "\n".join(f"- {line}" for line in lines))
    outcome = {"agree": "agree", "disagree": "DISAGREE"}.get(
        validation.verdict, "could not be compared in full"
    )
    show(
        f"\notk {otk.__version__} and Praat {validation.praat} {outcome} (false-alarm rate at most "
        f"{validation.false_alarm_rate:.1%}, seed {validation.seed})."
    )
