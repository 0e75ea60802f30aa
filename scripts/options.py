"""The arguments and options that commands share, so that each has one name and one help text."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

import otk
from otk.errors import OtkError
from otk.learning.settings import Learner, Order, Parser, Update
from otk.model.framework import Framework
from otk.scripts.console import note

SETTING_HELP = {
    "learner": f"One of {', '.join(Learner)}.",
    "framework": f"One of {', '.join(Framework)}. By default the file's own.",
    "parser": f"One of {', '.join(Parser)}.",
    "update": f"One of {', '.join(Update)}.",
    "plasticity": "The size of a learning step.",
    "noise": "Standard deviation of the evaluation noise. By default 2; 0 for MaxEnt and EDCD.",
    "initial": "Starting values: 10 for all, or by name or pattern, as in '100; Max*=0'. "
    "By default the file's own.",
    "iterations": "The number of data. By default 1000000, or one pass in file order.",
    "order": f"How the data are presented: {', '.join(Order)}.",
    "stages": "Split the data into this many stages of falling plasticity.",
    "decrement": "What each stage multiplies the plasticity by.",
    "plasticity_noise": "Standard deviation of a step, relative to the plasticity.",
    "chews": "How often each datum is processed.",
    "leak": "Praat's leak. By default the file's own.",
    "fixed_rankings": "Honour the grammar's fixed rankings.",
    "sigma": "Standard deviation of the Gaussian prior in batch MaxEnt.",
    "seed": "Repeats a run exactly. By default a new one is drawn and shown.",
}

GrammarFile = Annotated[
    Path, typer.Argument(metavar="GRAMMAR", help="Constraints and tableaux, in any format.")
]
DataFile = Annotated[
    Path | None,
    typer.Argument(metavar="DATA", help="The attested forms, unless GRAMMAR has frequencies."),
]
FrameworkName = Annotated[
    str | None, typer.Option("--framework", metavar="NAME", help=SETTING_HELP["framework"])
]
Theory = Annotated[
    str | None,
    typer.Option(
        "--framework",
        metavar="NAME",
        help="ot (rankings) or hg (positive weights). By default, the kind that the file has.",
    ),
]
Values = Annotated[
    list[str] | None,
    typer.Option(
        "--initial",
        metavar="VALUES",
        help="The ranking or weights, by name or pattern, as in '0; Onset=2; Max*=1'. "
        "By default the file's own.",
    ),
]
Seconds = Annotated[float, typer.Option("--seconds", help="Stop a search after this long.")]
Noise = Annotated[float | None, typer.Option("--noise", help=SETTING_HELP["noise"])]
Seed = Annotated[int | None, typer.Option("--seed", help=SETTING_HELP["seed"])]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as one JSON document.")]


def joined(initial: list[str] | None) -> str | None:
    """Make one text of an `--initial` that was given several times."""
    return "; ".join(initial) if initial else None


def load(grammar: Path, data: Path | None) -> "tuple[otk.Grammar, otk.Data | None]":
    """Read a command's GRAMMAR and DATA. Without DATA, the data are the grammar file's, if any."""
    loaded = otk.read(grammar, otk.Grammar)
    return loaded, otk.read(data, otk.Data) if data else loaded.data


def check_savable(grammar: "otk.Grammar", output: Path | None) -> None:
    """Refuse, before the work is done, an `--output` that could not keep the grammar's values."""
    from otk.formats import encode, format_for
    from otk.formats.source import blaming

    if output:
        with blaming(output):
            if format_for(output) != "praat":
                raise OtkError("a table has no place for the values; name a .txt file instead.")
            encode(replace(grammar, data=None))


def save(grammar: "otk.Grammar", output: Path | None) -> None:
    if output:
        otk.write(replace(grammar, data=None), output)
        note(f"Saved the grammar in {output}.")
