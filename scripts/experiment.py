"""otk experiment"""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

import otk
from otk.errors import OtkError
from otk.learning.settings import Settings
from otk.scripts.console import note, progress, show_json
from otk.scripts.options import SETTING_HELP, AsJson, GrammarFile
from otk.scripts.report import show_success

Values = list[str] | None
Jobs = Annotated[int | None, typer.Option(help="The number of cores to use. By default all.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on the Dask cluster at this address.")
]
SEED_HELP = "Repeats the whole experiment. By default a new one is drawn and shown."
OUTPUT_HELP = "The CSV file for the rows. If it is unfinished, the experiment carries on."

_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


def _list(name: str, more: str = "") -> Any:
    panel = "Settings: each takes one value, or several with commas between"
    return typer.Option(metavar="LIST", help=SETTING_HELP[name] + more, rich_help_panel=panel)


def experiment(
    context: typer.Context,
    grammar: GrammarFile,
    data: Annotated[
        list[Path] | None,
        typer.Argument(metavar="DATA", help="The languages: files, or folders of files."),
    ] = None,
    typology: Annotated[
        bool, typer.Option("--typology", help="Learn every language of the grammar's typology.")
    ] = False,
    limit: Annotated[
        int | None, typer.Option(help="The limit on the typology, as in otk typology.")
    ] = None,
    runs: Annotated[
        int | None, typer.Option(help="Runs per language and learner. By default 10.")
    ] = None,
    seed: Annotated[
        Values, typer.Option(metavar="N", help=f"{SEED_HELP} Several are the runs' own seeds.")
    ] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    output: Annotated[Path, typer.Option(metavar="FILE", help=OUTPUT_HELP)] = Path("runs.csv"),
    as_json: AsJson = False,
    learner: Annotated[Values, _list("learner")] = None,
    framework: Annotated[Values, _list("framework")] = None,
    parser: Annotated[Values, _list("parser")] = None,
    update: Annotated[Values, _list("update")] = None,
    plasticity: Annotated[Values, _list("plasticity")] = None,
    noise: Annotated[Values, _list("noise")] = None,
    initial: Annotated[Values, _list("initial")] = None,
    iterations: Annotated[Values, _list("iterations")] = None,
    order: Annotated[Values, _list("order")] = None,
    stages: Annotated[Values, _list("stages")] = None,
    decrement: Annotated[Values, _list("decrement")] = None,
    plasticity_noise: Annotated[Values, _list("plasticity_noise")] = None,
    chews: Annotated[Values, _list("chews")] = None,
    leak: Annotated[Values, _list("leak")] = None,
    fixed_rankings: Annotated[Values, _list("fixed_rankings", " True or false.")] = None,
    sigma: Annotated[Values, _list("sigma")] = None,
) -> None:
    """Run a grid of languages, learners, settings and seeds, and save one row per run."""
    from otk.experiments.design import SETTINGS, Design, grid
    from otk.experiments.running import carry_out, languages_for
    from otk.files import check_writable

    given = context.params
    learners = grid({name: _values(name, given[name]) for name in SETTINGS if given.get(name)})
    seeds = _values("seed", seed) if seed else None
    if (typology and data) or (limit is not None and not typology):
        raise OtkError("name either DATA, or --typology with its --limit.")
    check_writable(output, grammar)
    loaded = otk.read(grammar, otk.Grammar)
    source = _typology(loaded, limit) if typology else data or None
    with progress("Checking languages") as report:
        languages = languages_for(loaded, source, output, report)
        design = Design.checked(loaded, languages, learners, runs, seeds)
    with progress("Runs") as report:
        design = carry_out(design, output, jobs=jobs, scheduler=scheduler, progress=report)
    summary = otk.report(output)
    if as_json:
        learned = [each.to_dict() for each in summary.learners]
        seeded = design.seeds if len(design.seeds) > 1 else design.seeds[0]
        show_json({"output": str(output), "rows": len(design), "seed": seeded, "learners": learned})
    else:
        show_success(summary)
    note(
        f"{len(design):,} runs are in {output} (--seed {','.join(map(str, design.seeds))}). "
        f"For more, run: otk report {output}"
    )


def _typology(grammar: "otk.Grammar", limit: int | None) -> "dict[str, otk.Data]":
    found = otk.typology(grammar) if limit is None else otk.typology(grammar, limit=limit)
    languages = found.overt_languages
    note(f"The {grammar.framework} typology has {len(languages):,} languages that sound different.")
    return languages


def _values(name: str, texts: list[str]) -> list[Any]:
    """Split lists at commas, but for those inside a value, as in `Align(Ft,L)=50`."""
    values = []
    for text in texts:
        pending: list[str] = []
        errors = []
        for piece in text.split(","):
            pending.append(piece)
            try:
                values.append(_value(name, ",".join(pending).strip()))
            except OtkError as error:
                errors.append(error)
            else:
                pending, errors = [], []
        if errors:
            raise errors[0]
    return values


def _value(name: str, text: str) -> Any:
    if text.lower() == "default":
        return getattr(Settings(), name)
    value: Any = text
    if name == "fixed_rankings":
        if text.lower() not in _TRUTHS:
            raise OtkError(f'--fixed-rankings takes true or false, not "{text}".')
        value = _TRUTHS[text.lower()]
    for kind in (float, int):
        with suppress(ValueError):
            value = kind(text)
    return getattr(Settings(**{name: value}), name)
