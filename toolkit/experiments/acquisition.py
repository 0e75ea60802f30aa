"""When things are learned: the order of a language's words, and languages by their R-volume."""

import json
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas

from otk.experiments.figures import by_learner, halfway, records
from otk.results import P_VALUE, Column, Table, finite

_LANGUAGE = {"language": Column("Language")}
_AGES = _LANGUAGE | {
    "input": Column("Input"),
    "word": Column("Word"),
    "age": Column("Median age", ",.0f"),
    "acquired": Column("Acquired (%)", ".1f"),
    "place": Column("Mean place", ".1f"),
}
_ORDER = _LANGUAGE | {
    "runs": Column("Runs", ","),
    "words": Column("Words", ","),
    "agreement": Column("Kendall's W", ".2f"),
}
_VOLUMES = _LANGUAGE | {
    "rankings": Column("Rankings", ",.0f"),
    "learned": Column("Learned", ".1f"),
    "time": Column("Half learned", ",.0f"),
}
_CORRELATION = {
    "languages": Column("Languages", ","),
    "rho": Column("Spearman's rho", "z.2f"),
    "p": P_VALUE,
}


@dataclass(frozen=True, eq=False)
class Acquisition:
    """One learner's `runs`, and the data by which each was `learned_at`: endless if it failed."""

    runs: pandas.DataFrame
    learned_at: "pandas.Series[float]"

    @cached_property
    def ages(self) -> pandas.DataFrame:
        """Each language's words in the order of acquisition, with their mean place in a run's."""
        rows = []
        for language, ages in self._ages.items():
            places = _places(ages).mean()
            rows += sorted(
                (
                    (language, *word, halfway(own), 100 * (own < math.inf).mean(), places.get(word))
                    for word, own in ((word, ages[word].dropna()) for word in ages.columns)
                ),
                key=lambda row: (row[3], row[5] or 0),
            )
        return pandas.DataFrame(rows, columns=list(_AGES))

    @cached_property
    def order(self) -> pandas.DataFrame:
        """How far each language's runs agree on that order: Kendall's W, corrected for ties."""
        rows = []
        for language, ages in self._ages.items():
            places = _places(ages)
            spread = places.var(axis=1).mean()
            agreement = places.mean().var() / spread if len(places) > 1 and spread > 0 else math.nan
            rows.append((language, *places.shape, agreement))
        return pandas.DataFrame(rows, columns=list(_ORDER))

    @cached_property
    def volumes(self) -> pandas.DataFrame:
        """Each language's R-volume, and the data by which half of its runs had learned it."""
        runs = self.runs.assign(time=self.learned_at, learned=100 * self.runs["success"])
        if not (runs["first_correct"].notna() | runs["criterion"].notna()).any():
            runs = runs[:0]  # this learner does not count its data
        table = (
            runs.dropna(subset=["rankings", "time"])
            .groupby("language", sort=False)
            .agg({"rankings": "max", "learned": "mean", "time": halfway})
        )
        return table.sort_values("rankings", ascending=False, kind="stable").reset_index()

    @cached_property
    def correlation(self) -> dict[str, Any]:
        """Spearman's, of R-volume with learning time. Languages never half learned tie for last."""
        ranks, rho, p = self.volumes[["rankings", "time"]].rank(), math.nan, math.nan
        if len(ranks) > 2 and (ranks.nunique() > 1).all():
            from scipy.stats import spearmanr

            rho, p = spearmanr(ranks["rankings"], ranks["time"])
        # The p value is an approximation, which a few languages cannot bear.
        return {
            "languages": len(ranks),
            "rho": finite(rho),
            "p": finite(p) if len(ranks) > 9 else None,
        }

    def to_dict(self) -> dict[str, Any]:
        found: dict[str, Any] = {}
        if len(self.ages):
            found |= {"ages": records(self.ages), "order": records(self.order)}
        if len(self.volumes):
            found |= {"volumes": records(self.volumes), "volume_correlation": self.correlation}
        return found

    @cached_property
    def _ages(self) -> dict[str, pandas.DataFrame]:
        """For each language, a row a run and a column a word, which is empty if it was held out."""
        found: dict[str, list[dict[tuple[str, str], float]]] = {}
        for language, cell in zip(self.runs["language"], self.runs["ages"], strict=True):
            if cell:
                ages = {(i, w): math.inf if at is None else at for i, w, at in json.loads(cell)}
                found.setdefault(language, []).append(ages)
        return {language: pandas.DataFrame(runs, dtype=float) for language, runs in found.items()}


def tables(learners: Mapping[str, Acquisition]) -> Iterator[Table]:
    """Yield the tables for which these learners' rows have the figures."""
    if aged := {label: each for label, each in learners.items() if len(each.ages)}:
        title = "The words in order of acquisition; no age means that most runs never acquired it:"
        yield by_learner("ages", title, _AGES, {label: e.ages for label, e in aged.items()})
        title = "How far the runs agree on that order, from 0 to 1:"
        yield by_learner("order", title, _ORDER, {label: e.order for label, e in aged.items()})
    if sized := {label: each for label, each in learners.items() if len(each.volumes)}:
        title = "R-volume against learning time; below 0, languages with more rankings come sooner:"
        found = {label: pandas.DataFrame([each.correlation]) for label, each in sized.items()}
        undefined = all(each.correlation["rho"] is None for each in sized.values())
        yield by_learner("correlation", title, _CORRELATION, found, detail=undefined)
        title = (
            "Each language's R-volume, and the data by which half of its runs were first correct "
            "or, where that is not recorded, at the criterion:"
        )
        found = {label: each.volumes for label, each in sized.items()}
        yield by_learner("volumes", title, _VOLUMES, found, detail=True)


def _places(ages: pandas.DataFrame) -> pandas.DataFrame:
    """Rank, within each run, the words that all the runs heard."""
    return ages.dropna(axis=1).rank(axis=1)
