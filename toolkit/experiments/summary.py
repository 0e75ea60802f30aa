"""One learner's figures, and two learners compared, as by Jarosz (2013) and Jou (2023)."""

import json
import math
import warnings
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas

from otk.errors import OtkError
from otk.experiments.acquisition import Acquisition
from otk.experiments.figures import halfway
from otk.experiments.outcomes import COUNTS, SHARES
from otk.experiments.transmission import Transmission
from otk.learning.learners import LEARNERS
from otk.learning.learners.protocol import Learner
from otk.results import finite

MEASURES = ("success", *SHARES)
SIGNIFICANT = 0.05


@dataclass(frozen=True)
class Rates:
    """A measure in percent. Run n of all the languages gives one of the `rates`."""

    rates: tuple[float, ...]

    @cached_property
    def mean(self) -> float | None:
        return float(np.mean(self.rates)) if self.rates else None

    @cached_property
    def sd(self) -> float | None:
        """The sample standard deviation of the rates."""
        if len(self.rates) < 2:
            return None
        return float(np.std(self.rates, ddof=1)) if len(set(self.rates)) > 1 else 0.0

    @property
    def interval(self) -> tuple[float, float] | None:
        """Student's 95% confidence interval for the mean, on these languages."""
        if self.mean is None or self.sd is None:
            return None
        from scipy.special import stdtrit  # scipy.stats would take longer than many experiments

        half = float(stdtrit(len(self.rates) - 1, 0.975)) * self.sd / math.sqrt(len(self.rates))
        return max(self.mean - half, 0.0), min(self.mean + half, 100.0)

    def exceeds(self, other: "Rates") -> bool:
        """Whether its mean is the higher by more than chance would explain."""
        test, ours, theirs = _welch(self, other), len(self.rates), len(other.rates)
        # If neither varies, Welch has no answer, and a permutation test has this one.
        p = 2 / math.comb(ours + theirs, ours) if self.sd == other.sd == 0 else test.p
        return (test.difference or 0) > 1e-9 and p is not None and p < SIGNIFICANT

    def figures(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("mean", "sd", "interval", "rates")}


def rates_of(runs: pandas.DataFrame, measure: str) -> tuple[float, ...]:
    totals = runs.groupby("run")[measure].agg(["sum", "count"])
    return tuple((100 * totals["sum"] / totals["count"]).dropna().tolist())


@dataclass(frozen=True, eq=False)
class Summary(Rates):
    """One learner's results. Its own `rates` are of success, and undefined figures are None.

    If it has `chains`, its `runs` are their first generation, which alone heard the languages.
    """

    label: str
    settings: dict[str, str]
    runs: pandas.DataFrame = field(repr=False)
    file: str = ""
    chains: Transmission | None = field(default=None, repr=False)

    @cached_property
    def acquisition(self) -> Acquisition:
        """The order in which it acquires words, and its times by the languages' R-volumes."""
        unknown = self._learned_at.hasnans  # as with speech errors, or a user's own learner
        return Acquisition(self.runs, self._reached_at if unknown else self._learned_at)

    @cached_property
    def measures(self) -> dict[str, Rates]:
        """Success and the accuracies, as far as the rows have them."""
        found = {name: Rates(rates_of(self.runs, name)) for name in MEASURES}
        return {name: each for name, each in found.items() if each.rates}

    @cached_property
    def overgeneration(self) -> Rates:
        """The chance of saying a form that the language lacks, with all inputs counting alike."""
        whole = not self.runs["overgeneration"].hasnans  # some languages would pass for all
        return Rates(rates_of(self.runs, "overgeneration") if whole else ())

    @property
    def unit(self) -> str:
        """What its iterations count."""
        return LEARNERS.get(self.settings.get("learner", ""), Learner).unit

    @property
    def unscored(self) -> int:
        """The number of runs on languages with free variation."""
        return len(self.runs) - len(self._scored)

    @cached_property
    def qualifications(self) -> dict[str, int]:
        """For each thing that qualifies a verdict, the number of runs that it applies to."""
        return dict(Counter(" ".join(self.runs["qualifications"]).split()))

    def median(self, column: str) -> float | None:
        """Return the successful runs' median errors, changes, first_correct or last_error."""
        return finite(self._successful[column].dropna().median())

    @property
    def half_learned(self) -> float | None:
        """The data by which half of all runs had first been right, and went on to succeed."""
        return finite(self._learned_at.dropna().median())

    @property
    def criterion(self) -> float | None:
        """The accuracy that the runs were held against."""
        if self.runs["criterion"].nunique() > 1:
            raise OtkError(f"the runs of {self.label} have several criteria; report them apart.")
        return finite(self.runs["criterion"].max())

    @property
    def data_to_criterion(self) -> float | None:
        """The data by which half of all runs had reached the criterion for good."""
        return finite(halfway(self._reached_at))

    @property
    def reached(self) -> float | None:
        """The percentage of runs that reached the criterion and kept it."""
        return finite(100 * (self._reached_at < math.inf).mean())

    @cached_property
    def by_language(self) -> pandas.DataFrame:
        """A row for each language. `solvable` is 0 if no grammar of this kind generates it."""
        return self.runs.groupby("language", sort=False).agg(
            successes=("success", "sum"),
            runs=("success", "count"),
            **{name: (name, "mean") for name in SHARES},
            solvable=("solvable", "min"),
            overgeneration=("overgeneration", "mean"),
        )

    @property
    def successes(self) -> dict[str, tuple[int, int]]:
        """Each language's number of successful runs, and of all runs."""
        counts = self.by_language[["successes", "runs"]].itertuples()
        return {name: (int(won), int(tried)) for name, won, tried in counts if tried}

    @property
    def variable(self) -> list[str]:
        """The languages with free variation, on which no run is a success or a failure."""
        return list(self.by_language.index[self.by_language["runs"] == 0])

    @property
    def unsolvable(self) -> list[str]:
        """The languages that no grammar of this learner's kind generates."""
        return list(self.by_language.index[self.by_language["solvable"] == 0])

    @property
    def ceiling(self) -> float | None:
        """The success rate if only those runs had failed whose words no grammar generates."""
        if self._scored["solvable"].isna().all():
            return None
        best = self._scored.assign(success=self._scored["solvable"] != 0)
        return Rates(rates_of(best, "success")).mean

    @property
    def undecided(self) -> list[str]:
        """The languages never learned, of which it is not known whether they could have been."""
        own = self.by_language
        searched = (own["runs"] > 0) & own["accuracy"].notna()  # the first release did neither
        return list(own.index[searched & own["solvable"].isna()])

    @cached_property
    def changes(self) -> "pandas.Series[float]":
        """Each language's median number of grammar changes in its successful runs."""
        return self._successful.groupby("language")["changes"].median()

    @property
    def curve(self) -> tuple[list[int], list[float]]:
        """Data seen, and the percent of runs that had been right by then and went on to succeed.

        A learner that does not count them, since it has all the data at once, gets a level line.
        """
        return self._cumulative(self._learned_at.fillna(0))

    @property
    def criterion_curve(self) -> tuple[list[int], list[float]]:
        """Data seen, and the percent of runs that had reached the criterion for good by then."""
        return self._cumulative(self._reached_at)

    @cached_property
    def history(self) -> pandas.DataFrame:
        """The runs' mean accuracy and test accuracy, indexed by the data seen."""
        names = ("accuracy", "test_accuracy")
        moments = sorted({moment for _, run in self._histories for moment in run["data"]})
        # A run that has stopped keeps its last accuracy.
        series = {
            name: [np.interp(moments, r["data"], r[name]) for _, r in self._histories if name in r]
            for name in names
        }
        means = {name: np.mean(runs, axis=0) for name, runs in series.items() if runs}
        return pandas.DataFrame(means, index=moments, columns=list(names), dtype=float)

    @cached_property
    def word_history(self) -> pandas.DataFrame:
        """Each word's mean accuracy: a row for each language, input and word, a column a moment."""
        moments, curves = self.history.index, dict[tuple[str, ...], list[Any]]()
        for language, run in self._histories:
            for input, word, curve in run.get("words", ()):
                own = curves.setdefault((language, input, word), [])
                own.append(np.interp(moments, run["data"], curve))
        means = [np.mean(each, axis=0) for each in curves.values()]
        return pandas.DataFrame(means, index=list(curves), columns=moments)

    def to_dict(self) -> dict[str, Any]:
        own = "criterion data_to_criterion reached ceiling unsolvable undecided half_learned"
        measures = {name: self.measures.get(name) for name in SHARES}
        measures["overgeneration"] = self.overgeneration
        return {
            "label": self.label,
            "languages": len(self.by_language),
            "runs": self.runs["run"].nunique(),
            "unscored": self.unscored,
            **self.figures(),
            **{
                f"{name}{suffix}": each and getattr(each, figure)
                for name, each in measures.items()
                for suffix, figure in (("", "mean"), ("_sd", "sd"))
            },
            **{f"median_{column}": self.median(column) for column in COUNTS},
            **{name: getattr(self, name) for name in own.split()},
            "qualifications": self.qualifications,
            "settings": self.settings,
        }

    @cached_property
    def _scored(self) -> pandas.DataFrame:
        return self.runs[self.runs["success"].notna()]

    @cached_property
    def _successful(self) -> pandas.DataFrame:
        return self.runs[self.runs["success"] == 1]

    @property
    def _learned_at(self) -> "pandas.Series[float]":
        return self._scored["first_correct"].where(self._scored["success"] == 1, math.inf)

    @cached_property
    def _reached_at(self) -> "pandas.Series[float]":
        # Free variation caps the accuracy, so such languages count only if there are no others.
        runs = self._scored if len(self._scored) else self.runs
        return runs["data_to_criterion"][runs["criterion"].notna()].fillna(math.inf)

    @cached_property
    def _histories(self) -> list[tuple[str, dict[str, Any]]]:
        cells = zip(self.runs["language"], self.runs["history"], strict=True)
        return [(language, json.loads(cell)) for language, cell in cells if cell]

    def _cumulative(self, at: "pandas.Series[float]") -> tuple[list[int], list[float]]:
        given = self.settings.get("iterations", "")
        ends = [10, *at[at < math.inf], *self.runs["last_error"].dropna()]
        end = max(*ends, int(given) if given.isdecimal() else 0)
        seen = np.unique(np.geomspace(1, end, 200).round().astype(int))
        return seen.tolist(), (100 * np.sort(at).searchsorted(seen, "right") / len(at)).tolist()


@dataclass(frozen=True)
class Welch:
    """The first learner's lead in points, and Welch's two-sided test of it, if the runs vary."""

    difference: float | None = None
    t: float | None = None
    df: float | None = None
    p: float | None = None


@dataclass(frozen=True, kw_only=True)
class Contrast(Welch):
    """Two learners compared on success, on the other `measures`, and by Jou's medians.

    `fewer_changes` counts the languages on which the first, and the second, has the lower median
    of grammar changes; `margins` are the mean differences in those two groups.
    """

    first: str
    second: str
    fewer_changes: tuple[int, int]
    margins: tuple[float | None, float | None]
    equal_changes: int
    measures: dict[str, Welch]


def compare(first: Summary, second: Summary) -> Contrast:
    shared = [name for name in first.measures if name in second.measures]
    tests = {name: _welch(first.measures[name], second.measures[name]) for name in shared}
    gaps = second.changes - first.changes
    ahead, behind = gaps[gaps > 0], -gaps[gaps < 0]
    return Contrast(
        **vars(tests.pop("success", Welch())),
        first=first.label,
        second=second.label,
        fewer_changes=(len(ahead), len(behind)),
        margins=(finite(ahead.mean()), finite(behind.mean())),
        equal_changes=int((gaps == 0).sum()),
        measures=tests,
    )


def _welch(first: Rates, second: Rates) -> Welch:
    difference = (first.mean or 0.0) - (second.mean or 0.0)
    if first.sd is None or second.sd is None or not first.sd + second.sd:
        return Welch(difference)
    from scipy.stats import ttest_ind

    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # one may be constant
        test = ttest_ind(first.rates, second.rates, equal_var=False)
    return Welch(difference, float(test.statistic), float(test.df), float(test.pvalue))
