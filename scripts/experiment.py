"""`otk experiment`."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

import otk
from otk.errors import OtkError
from otk.experiments import record
from otk.experiments.agreement import Agreement
from otk.experiments.design import Recording, as_list
from otk.experiments.running import Computing
from otk.learning.settings import Settings
from otk.results import Part, Presentable, counted
from otk.scripts.arguments import AsJson, ReadingOptions, Show, TableFile, saves
from otk.scripts.console import note, progress
from otk.scripts.presenting import present
from otk.scripts.signatures import Group, command_line

SEED_HELP = "Repeats the whole experiment. By default a new one is drawn and shown."
OUTPUT_HELP = "The CSV file for the rows. If it is unfinished, the experiment carries on"
_LISTS = "Settings: each takes one value, or several with commas between"

ComputingOptions = Annotated[dict[str, Any], Group(Computing)]


def _repeated(name: str, metavar: str, help: str) -> Any:
    return typer.Option(
        name, metavar=metavar, help=f"{help} May be repeated.", rich_help_panel=_LISTS
    )


def experiment(
    grammar: Annotated[
        Path,
        typer.Argument(
            metavar="ANALYSIS",
            help="A theory or tableaux. Or the record of an experiment, such as runs.csv.json, "
            "to run it again and compare the rows.",
        ),
    ],
    data: Annotated[
        list[Path] | None,
        typer.Argument(metavar="DATA...", help="The languages: files, or folders of files."),
    ] = None,
    *,
    typology: Annotated[
        bool, typer.Option("--typology", help="Learn every language of the grammar's typology.")
    ] = False,
    limit: Annotated[
        int | None, typer.Option(metavar="N", help="The limit on the typology, as in otk typology.")
    ] = None,
    runs: Annotated[
        int | None, typer.Option(metavar="N", help="Runs per language and learner. By default 10.")
    ] = None,
    seed: Annotated[
        list[str] | None,
        typer.Option(metavar="N", help=f"{SEED_HELP} Several are the runs' own seeds."),
    ] = None,
    computing: ComputingOptions,
    others: Annotated[
        list[Path] | None,
        _repeated("--grammar", "FILE", "Another grammar to compare with ANALYSIS."),
    ] = None,
    settings: Annotated[
        dict[str, Any], Group(Settings, without=["seed"], lists=True, panel=_LISTS)
    ],
    ranking: Annotated[
        list[str] | None, _repeated("--ranking", "RANKING", 'Starting values, as in "A >> B, C".')
    ] = None,
    measuring: Annotated[dict[str, Any], Group(Recording)],
    reading: ReadingOptions,
    output: Annotated[Path | None, *saves(f"{OUTPUT_HELP}. By default runs.csv")] = None,
    table: TableFile = None,
    show: Show = None,
    as_json: AsJson = False,
) -> None:
    """Run a grid of languages, learners, settings and seeds, and save one row per run."""
    if (typology and data) or (limit is not None and not typology):
        raise OtkError("name either DATA, or --typology with its --limit.")
    texts = settings | ({"seed": seed} if seed else {})
    options: dict[str, Any] = {name: _values(name, each) for name, each in texts.items()}
    options |= measuring | reading | {"runs": runs, "ranking": ranking or None}
    whole = [grammar] if grammar.exists() else map(Path, str(grammar).split(","))
    grammars = [*whole, *(others or ())]
    original = record.rows_of(grammar)
    if original and (typology or others):
        raise OtkError("a record is repeated as it stands; leave out --typology and --grammar.")
    output = output or Path(f"{original.stem}-repeated.csv" if original else "runs.csv")
    languages = _typology(grammars[0], limit, reading) if typology else data or None
    with progress("Runs") as report:
        rows = otk.experiment(
            grammar if original else grammars,
            languages,
            output=output,
            progress=report,
            **options,
            **computing,
        )
    seeds = rows.attrs["seed"]
    facts = {"output": str(output), "rows": len(rows), "seed": seeds}
    agreement = Agreement(**rows.attrs["agreement"]) if original else None
    present(_Finished(facts, otk.report(output), agreement), as_json, table, show)
    again = f"--seed {','.join(map(str, as_list('seed', seeds)))}"
    more = command_line("report", output, options={})
    note(f"\n{output} has {counted(len(rows), 'run')} ({again}). For more, run: {more}")
    if agreement and agreement.differing:
        raise typer.Exit(1)


@dataclass(frozen=True)
class _Finished(Presentable):
    facts: dict[str, Any]
    report: "otk.Report"
    agreement: Agreement | None

    def parts(self) -> Iterator[Part]:
        yield from self.report.overview()
        if self.agreement:
            yield from self.agreement.parts()

    def to_dict(self) -> dict[str, Any]:
        found = self.facts | {"learners": [learner.to_dict() for learner in self.report.learners]}
        return found | ({"agreement": self.agreement.to_dict()} if self.agreement else {})


def _typology(grammar: Path, limit: int | None, reading: dict[str, Any]) -> "otk.Typology":
    found = otk.typology(grammar, **(reading if limit is None else {**reading, "limit": limit}))
    languages = found.overt_languages
    note(f"The {found.framework} typology has {len(languages):,} languages that sound different.")
    return found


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
    declared = Settings.declared()[name]
    if text.lower() == "default":
        return declared.default
    try:
        return declared.kind.parse(name.replace("_", " "), text)
    except OtkError:
        if name == "initial" and len(text) < 255 and Path(text).is_file():  # a saved grammar
            return Path(text)
        raise
