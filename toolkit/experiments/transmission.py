"""What becomes of languages that are handed down: their stability, changes and end states."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas

from otk.experiments.figures import by_learner, records
from otk.results import Column, Table, counted, finite, percent

_COUNT, _PERCENT = ",", ".1f"
_TABLES = {
    "stability": (
        "Each language, as passed on by the learners that heard it and kept by the chains that "
        "began with it:",
        {
            "language": Column("Language"),
            "heard": Column("Heard", _COUNT),
            "stability": Column("Passed on (%)", _PERCENT),
            "chains": Column("Chains", _COUNT),
            "faithful": Column("Faithful at the end (%)", _PERCENT),
        },
    ),
    "transitions": (
        "What learners heard and what they spoke, with the commonest changes first:",
        {
            "heard": Column("Heard"),
            "spoken": Column("Spoken"),
            "times": Column("Times", _COUNT),
            "percent": Column("Of those that heard it (%)", _PERCENT),
        },
    ),
    "end-states": (
        "The languages in which the chains ended:",
        {
            "language": Column("Language"),
            "began": Column("Began", _COUNT),
            "ended": Column("Ended", _COUNT),
            "percent": Column("Of the chains (%)", _PERCENT),
        },
    ),
}


@dataclass(frozen=True, eq=False)
class Transmission:
    """One learner's chains. Its `rows` are those of all generations."""

    rows: pandas.DataFrame

    @property
    def generations(self) -> int:
        return int(self.rows["generation"].max())

    @cached_property
    def transitions(self) -> pandas.DataFrame:
        """How often each language was `heard` and each then `spoken`, with the changes first."""
        times = self._steps.groupby(["heard", "spoken"], sort=False).size()
        shares = 100 * times / times.groupby("heard").transform("sum")
        table = pandas.DataFrame({"times": times, "percent": shares}).reset_index()
        table["same"] = table["heard"] == table["spoken"]
        return table.sort_values(["same", "times"], ascending=[True, False], ignore_index=True)

    @cached_property
    def stability(self) -> pandas.DataFrame:
        """Each first language, the least stable first, and then those that arose on the way."""
        steps = self._steps.groupby("heard", sort=False)["kept"]
        ends = self._last.groupby("language")["faithful"]
        table = pandas.DataFrame({"heard": steps.size(), "stability": 100 * steps.mean()})
        table["chains"] = ends.size().reindex(table.index, fill_value=0)
        table["faithful"] = 100 * ends.mean()
        table = table.rename_axis("language").reset_index()
        table = table.sort_values("heard", ascending=False, kind="stable")
        first = table["chains"] > 0
        ordered = table[first].sort_values(["faithful", "stability"]), table[~first]
        return pandas.concat(ordered, ignore_index=True)

    @cached_property
    def end_states(self) -> pandas.DataFrame:
        """How many of the finished chains `began` and `ended` in each language."""
        ended = self._last["end_language"].value_counts()
        began = self._last["language"].value_counts().reindex(ended.index, fill_value=0)
        table = {"began": began, "ended": ended, "percent": 100 * ended / ended.sum()}
        return pandas.DataFrame(table).rename_axis("language").reset_index()

    def faithful(self, language: str | None = None) -> "pandas.Series[float]":
        """Return, by generation, the percent of finished chains that speak their first language."""
        rows = self.rows.merge(self._last[["language", "run"]])
        rows = rows if language is None else rows[rows["language"] == language]
        return 100 * rows.groupby("generation")["faithful"].mean().dropna()

    def finding(self, label: str) -> str:
        kept, ends = finite(self._last["faithful"].mean()), self.end_states
        chains = f'the {counted(len(self._last), "chain")} of "{label}"'
        after = f"After {counted(self.generations, 'generation')}, {chains}"
        spoken = f"{after} spoke {counted(len(ends), 'language')}"
        if kept is None:
            return f"{spoken}."
        which = " of those that began without variation" * self._last["faithful"].hasnans
        return f"{spoken}, and {percent(kept)}{which} had the one that they began with."

    def to_dict(self) -> dict[str, Any]:
        return {
            "generations": self.generations,
            "faithful": self.faithful().tolist(),
            "stability": records(self.stability),
            "transitions": records(self.transitions.drop(columns="same")),
            "end_states": records(self.end_states),
        }

    @cached_property
    def _last(self) -> pandas.DataFrame:
        """The last generation, which the unfinished chains lack."""
        return self.rows[self.rows["generation"] == self.generations]

    @cached_property
    def _steps(self) -> pandas.DataFrame:
        keys = ["language", "run", "generation"]
        rows = self.rows[[*keys, "faithful"]].assign(spoken=self.rows["end_language"])
        teachers = rows[keys].assign(generation=rows["generation"] + 1, heard=rows["spoken"])
        steps = rows.merge(teachers, how="left", on=keys)
        first = steps["generation"] == 1
        steps["heard"] = steps["heard"].mask(first, steps["language"])
        # A first language with variation that no learner's winners match is neither kept nor lost.
        unspoken = first & ~steps["heard"].isin(steps["spoken"])
        same = (steps["heard"] == steps["spoken"]).astype(float)
        return steps.assign(kept=same.mask(unspoken, steps["faithful"])).dropna(subset="heard")


def tables(chains: Mapping[str, Transmission]) -> Iterator[Table]:
    """Yield the tables of these learners' chains."""
    for name, (title, columns) in _TABLES.items():
        frames = {label: getattr(each, name.replace("-", "_")) for label, each in chains.items()}
        yield by_learner(name, title, columns, frames)
