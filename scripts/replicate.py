"""otk replicate"""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import otk
from otk.errors import OtkError
from otk.scripts.console import note, progress, show, show_json, show_table
from otk.scripts.experiment import OUTPUT_HELP, SEED_HELP, Jobs, Scheduler
from otk.scripts.options import AsJson
from otk.scripts.report import figure

if TYPE_CHECKING:
    from otk.experiments.design import Design
    from otk.experiments.papers import Study


def replicate(
    paper: Annotated[str, typer.Argument(metavar="PAPER", help="jarosz-2013 or jou-2023.")],
    languages: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The paper's languages. By default, random ones."),
    ] = None,
    successes: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Jou's successes per language, to correlate with ours."),
    ] = None,
    runs: Annotated[
        int | None, typer.Option(help="Runs per language and learner. By default the paper's.")
    ] = None,
    iterations: Annotated[
        int | None, typer.Option(help="The number of data in a run. By default the paper's.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help=SEED_HELP)] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help=f"{OUTPUT_HELP} By default PAPER.csv.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Run a paper's whole design, and print our figures beside the published ones."""
    from otk import grammars
    from otk.experiments import papers
    from otk.experiments.design import Design
    from otk.experiments.running import carry_out, languages_for
    from otk.files import check_writable

    chosen = papers.Paper.named(paper)
    study, is_jou = papers.STUDIES[chosen], chosen == papers.Paper.JOU
    if successes and not (is_jou and languages):
        raise OtkError("--successes goes with jou-2023 and her --languages.")
    output = output or Path(f"{chosen}.csv")
    check_writable(output, successes)
    learners = list(study.published)
    if iterations is not None:
        learners = [replace(learner, iterations=iterations) for learner in learners]
    grammar = grammars.metrical(study.trochaic)
    with progress("Checking languages") as report:
        found = languages_for(grammar, languages or _stand_ins(study, grammar), output, report)
        design = Design.checked(
            grammar, found, learners, study.runs if runs is None else runs, seed
        )
    for name, language in zip(design.names, design.languages, strict=True):
        if language.varies:
            raise OtkError(f'"{name}" has free variation, so it is not one of the paper\'s.')
    theirs = papers.read_successes(successes, design.names) if successes else None
    with progress("Runs") as report:
        design = carry_out(design, output, jobs=jobs, scheduler=scheduler, progress=report)
    summary = otk.report(output)
    document = {
        "paper": chosen,
        "languages": len(design.names),
        "generated": not languages,
        "runs": design.runs,
        "iterations": learners[0].iterations,
        "seed": design.seeds[0],
        "output": str(output),
        "departures": _departures(study, design, generated=not languages),
        "cells": papers.cells(study, summary),
    }
    if is_jou:
        document |= papers.jou_details(summary, _cases(design), theirs)
    (show_json if as_json else _show)(document)
    note(f"{len(design):,} runs are in {output}. For more, run: otk report {output}")


def _jous() -> "dict[str, otk.Data]":
    from otk import distributions

    return {"Lang 55": distributions.lang55(), "Lang 3": distributions.lang3()}


def _stand_ins(study: "Study", grammar: "otk.Grammar") -> "dict[str, otk.Data]":
    """The same random languages every time, and the two that Jou prints."""
    from otk import distributions

    known = {n.lower().replace(" ", ""): d for n, d in _jous().items()} if study.trochaic else {}
    count = study.languages - len(known)
    note(
        f"Without --languages, these are not the paper's languages: {count} are generated from "
        f"random rankings, as by otk generate --count {count} --seed {study.year}."
    )
    return known | distributions.generate(grammar, count, seed=study.year)


def _cases(design: "Design") -> dict[str, str]:
    """Find Lang 55 and Lang 3 by their words, whatever their files are called."""
    names: dict[frozenset[str], str] = {}
    for name, language in zip(design.names, design.languages, strict=True):
        names.setdefault(frozenset(word.output for word in language.words), name)
    words = {case: frozenset(datum.output for datum in data) for case, data in _jous().items()}
    return {case: names[forms] for case, forms in words.items() if forms in names}


def _departures(study: "Study", design: "Design", generated: bool) -> list[str]:
    sizes = {
        "languages": (len(design.names), study.languages),
        "runs": (design.runs, study.runs),
        "data per run": (design.settings[0][0].iterations, next(iter(study.published)).iterations),
    }
    return ["languages generated from random rankings"] * generated + [
        f"{ours:,} {name} instead of {theirs:,}"
        for name, (ours, theirs) in sizes.items()
        if ours != theirs
    ]


def _show(document: dict[str, Any]) -> None:
    def rate(mean: float, sd: float | None) -> str:
        return f"{mean:.2f}" + ("" if sd is None else f" ({sd:.2f})")

    show(
        "{paper}: {languages} languages, {runs} runs of {iterations:,} data, seed {seed}".format(
            **document
        )
    )
    if document["departures"]:
        show(f"Not the paper's design: {'; '.join(document['departures'])}.")
    show("\nPercent of languages learned: mean (SD) across runs\n")
    rows = [
        (
            f"{cell['parser']}/{cell['framework']}".upper(),
            f"{cell['plasticity']:g}",
            f"{cell['noise']:g}",
            rate(cell["mean"], cell["sd"]),
            rate(cell["published_mean"], cell["published_sd"]),
            f"{cell['difference']:+z.2f}",
        )
        for cell in document["cells"]
    ]
    show_table(
        ["Learner", "Plasticity", "Noise", "Ours", "Published", "Difference"], rows, "lrrrrr"
    )
    if "cases" in document:
        _show_jou(document)


def _show_jou(document: dict[str, Any]) -> None:
    rows = [
        (
            f"Successes on {case['case']}",
            *(f"{won} of {case['runs']}" for won in case["successes"]),
            *(f"{won} of {case['published_runs']}" for won in case["published_successes"]),
        )
        for case in document["cases"]
    ]
    both = document["medians"], document["published_medians"]
    rows += [
        ("Languages with fewer changes", *(str(n) for side in both for n in side["fewer_changes"])),
        ("Mean lead on those", *(figure(n) for side in both for n in side["margins"])),
        ("Languages with equal changes", *(str(s["equal_changes"]) for s in both for _ in "12")),
    ]
    show("\nHer two case studies, and median grammar changes in successful runs\n")
    show_table(["", "RIP", "ERC", "Her RIP", "Her ERC"], rows, "lrrrr")
    if document["correlations"]:
        rip, erc = map(figure, document["correlations"])
        show(f"\nCorrelation with her successes per language: r = {rip} for RIP, {erc} for ERC")
