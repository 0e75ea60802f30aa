"""An experiment's figures beside those of a paper."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pandas

from otk.errors import OtkError, nearest
from otk.experiments.design import Design
from otk.experiments.papers import Study
from otk.experiments.report import Report, as_json, filled
from otk.experiments.rows import read_columns
from otk.experiments.summary import compare
from otk.files import AnyPath
from otk.results import Column, Part, Presentable, Table, counted, finite


@dataclass(frozen=True, eq=False, repr=False)
class Replication(Presentable):
    """A paper's design as otk ran it. The `report` has its learners, in the paper's order.

    `cases` gives the name here of each language that the paper discusses, and `successes` the
    paper's own counts, with a row for each language and a column for each learner.
    """

    paper: str
    study: Study
    design: Design
    report: Report
    output: str | None
    generated: bool
    cases: Mapping[str, str]
    successes: pandas.DataFrame | None

    @property
    def cells(self) -> list[dict[str, Any]]:
        """Each learner's success, beside the published one."""
        named = "learner", "framework", "parser", "plasticity", "noise", "iterations"
        return [
            {
                "label": cell.label,
                **{name: settings.to_dict()[name] for name in named},
                "mean": ours.mean,
                "sd": ours.sd,
                "published_mean": cell.mean,
                "published_sd": cell.sd,
                "difference": (ours.mean or 0) - cell.mean,
            }
            for cell, settings, ours in zip(
                self.study.cells, self.design.settings[0], self.report.learners, strict=True
            )
        ]

    @property
    def departures(self) -> list[str]:
        """The ways in which this was not the paper's design."""
        study, design = self.study, self.design
        usual, given = study.cells[0].settings.get("iterations"), design.learners[0].iterations
        sizes = {
            ("language", ""): (len(design.targets), study.languages),
            ("run", ""): (design.runs, None if study.caveat else study.runs),
            ("datum per run", "data per run"): (given or 0, usual),
        }
        found = ["languages generated from random rankings"] * self.generated
        if given and not usual:
            found.append(f"{counted(given, 'iteration')} instead of otk's default")
        return found + [
            f"{counted(ours, *noun)} instead of {theirs:,}"
            for noun, (ours, theirs) in sizes.items()
            if theirs not in (ours, None)
        ]

    def to_dict(self) -> dict[str, Any]:
        study, design, learners = self.study, self.design, self.report.learners
        document = {
            "paper": self.paper,
            "languages": len(design.targets),
            "generated": self.generated,
            "runs": design.runs,
            "iterations": design.settings[0][0].iterations,
            "seed": design.seeds[0],
            "output": self.output,
            "departures": self.departures,
            "caveat": study.caveat,
            "cells": self.cells,
        }
        if study.cases:
            document["cases"] = [
                {
                    "case": case,
                    "language": name,
                    "successes": [learner.successes[name][0] for learner in learners],
                    "runs": design.runs,
                    "published_successes": study.cases[case],
                    "published_runs": study.runs,
                }
                for case, name in self.cases.items()
            ]
            document["correlations"] = self._correlations()
        if study.medians:
            ours = vars(compare(*learners))
            document["medians"] = {name: ours[name] for name in study.medians}
            document["published_medians"] = study.medians
        return as_json(document)

    def parts(self) -> Iterator[Part]:
        document = self.to_dict()
        gap = max(abs(cell["difference"]) for cell in document["cells"])
        lines = [
            f"{self.paper}: our figures differ from the published ones by {gap:.2f} points at most "
            f"({counted(document['languages'], 'language')}, {counted(document['runs'], 'run')}, "
            f"seed {document['seed']}).",
            self.departures and f"Not the paper's design: {'; '.join(self.departures)}.",
            self.study.caveat,
        ]
        yield "\n".join(str(line) for line in lines if line)
        columns = {
            "label": Column("Learner"),
            "plasticity": Column("Plasticity", "g"),
            "noise": Column("Noise", "g"),
            "iterations": Column("Iterations", ","),
            "mean": Column("Ours", ".2f"),
            "sd": Column("SD", ".2f"),
            "published_mean": Column("Published", ".2f"),
            "published_sd": Column("Its SD", ".2f"),
            "difference": Column("Difference", "+z.2f"),
        }
        rows = ({c: cell[key] for key, c in columns.items()} for cell in document["cells"])
        yield filled("cells", "Percent of languages learned, with the SD across runs:", rows)
        if rows_of_cases := list(self._further(document)):
            labels = [cell.label for cell in self.study.cells]
            titles = [*labels, *(f"Published {label}" for label in labels)]
            yield Table("cases", "", ["Figure", *(Column(t, ".6g") for t in titles)], rows_of_cases)

    def __repr__(self) -> str:
        return f"<Replication: {self.paper}>"

    def _further(self, document: dict[str, Any]) -> Iterator[tuple[object, ...]]:
        for case in document.get("cases", ()):
            ours = (f"{won} of {case['runs']}" for won in case["successes"])
            theirs = (f"{won} of {case['published_runs']}" for won in case["published_successes"])
            yield f"Successes on {case['case']}", *ours, *theirs
        if self.study.medians:
            both = document["medians"], document["published_medians"]
            yield "Languages with fewer changes", *(n for s in both for n in s["fewer_changes"])
            yield "Mean lead on those", *(n and round(n, 2) for s in both for n in s["margins"])
            yield "Languages with equal changes", *(s["equal_changes"] for s in both for _ in "12")
        if found := document.get("correlations"):
            rounded = (r and round(r, 2) for r in found)
            yield "Correlation across languages", *rounded, *[None] * len(found)

    def _correlations(self) -> list[float | None] | None:
        """Pearson's r across languages, which is undefined if either side is constant."""
        if self.successes is None:
            return None
        pairs = zip(self.report.learners, self.successes.items(), strict=True)
        return [
            finite(ours.by_language[["successes"]].join(theirs).corr().to_numpy()[0, 1])
            for ours, (_, theirs) in pairs
        ]


def read_successes(path: AnyPath, study: Study, languages: Collection[str]) -> pandas.DataFrame:
    """Read the paper's successes for each of these languages."""

    def count(cell: str) -> int:
        if not (cell.isdecimal() and int(cell) <= study.runs):
            raise ValueError(f"a language needs counts from 0 to {study.runs}.")
        return int(cell)

    counts = {f"{cell.settings['parser']}_of_{study.runs}": count for cell in study.cells}
    rows = read_columns(path, str(path), {"language": str, **counts}, ["language", *counts])
    if (twice := rows["language"].duplicated()).any():
        raise OtkError(
            "this language already has a row; keep one.", path, int(rows.index[twice][0])
        )
    rows = rows.set_index("language")
    for name in languages:
        if name not in rows.index:
            cause = f'has no row for "{name}"; the nearest are {nearest(name, rows.index)}.'
            raise OtkError(cause, path)
    return rows
