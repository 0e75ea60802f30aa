"""What an experiment shows: the analyses of Jarosz (2013) and Jou (2023), for any learners."""

import math
from dataclasses import asdict, dataclass, field
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np

from otk.errors import OtkError
from otk.experiments.outcomes import COLUMNS, Key, Outcomes
from otk.files import AnyPath
from otk.model.grammar import Floats
from otk.results import Displayable

if TYPE_CHECKING:
    import pandas

_NAMED = ("learner", "framework", "parser", "update", "order")  # their values speak for themselves


@dataclass(frozen=True, eq=False)
class Summary:
    """One learner's results. Success is in percent, and undefined figures are None.

    Run n of all languages gives one of the `rates`: the share of them that it learned. The medians
    are over successful runs, but for `half_learned`, where a failed run counts as endless.
    """

    label: str
    settings: dict[str, str]
    names: tuple[str, ...] = field(repr=False)
    table: Floats = field(repr=False)  # (runs, COLUMNS)

    def _column(self, name: str, successful: bool = False) -> Floats:
        """Return a column for the runs that have a verdict, or just for the successful ones."""
        success = self.table[:, COLUMNS.index("success")]
        return self.table[success >= (1 if successful else 0), COLUMNS.index(name)]

    @property
    def unscored(self) -> int:
        """The number of runs on languages with free variation."""
        return len(self.table) - len(self._column("success"))

    @cached_property
    def rates(self) -> tuple[float, ...]:
        _, run = np.unique(self._column("run"), return_inverse=True)
        return tuple((100 * np.bincount(run, self._column("success")) / np.bincount(run)).tolist())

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
        from scipy.special import stdtrit

        if self.mean is None or self.sd is None:
            return None
        half = float(stdtrit(len(self.rates) - 1, 0.975)) * self.sd / math.sqrt(len(self.rates))
        return max(self.mean - half, 0.0), min(self.mean + half, 100.0)

    def median(self, column: str) -> float | None:
        """Return the successful runs' median errors, changes, first_correct or last_error."""
        return _median(self._column(column, successful=True))

    @cached_property
    def _learned_at(self) -> Floats:
        return np.sort(np.where(self._column("success"), self._column("first_correct"), np.inf))

    @property
    def half_learned(self) -> float | None:
        """The data by which half of all runs had first been right, and went on to succeed."""
        return _median(self._learned_at)

    @property
    def curve(self) -> tuple[list[int], list[float]]:
        """Data seen, and the percent of runs that had been right by then and went on to succeed."""
        at = self._learned_at
        if self.settings.get("learner") == "fit":  # it has all the data at once: a level line
            at = np.sort(np.where(np.isnan(at), 0, at))
        elif np.isnan(at).any():
            raise OtkError("success against data seen needs the column first_correct.")
        ends = np.concatenate([[10], at[np.isfinite(at)], self._column("last_error")])
        given = self.settings.get("iterations", "")
        end = max(np.nanmax(ends), int(given) if given.isdecimal() else 0)
        seen = np.unique(np.geomspace(1, end, 200).round().astype(int))
        return seen.tolist(), (100 * at.searchsorted(seen, side="right") / len(at)).tolist()

    @cached_property
    def successes(self) -> dict[str, tuple[int, int]]:
        """Each language's number of successful runs, and of all runs."""
        language = self._column("language").astype(int)
        won, tried = np.bincount(language, self._column("success")), np.bincount(language)
        return {self.names[i]: (int(won[i]), int(tried[i])) for i in np.flatnonzero(tried)}

    @cached_property
    def changes(self) -> Floats:
        """Each language's median number of grammar changes in successful runs, or NaN."""
        language, changes = (self._column(c, successful=True) for c in ("language", "changes"))
        changes = changes[np.lexsort((changes, language))]
        found, counts = np.unique(language.astype(int), return_counts=True)
        starts = counts.cumsum() - counts
        medians = np.full(len(self.names), np.nan)
        medians[found] = (changes[starts + (counts - 1) // 2] + changes[starts + counts // 2]) / 2
        return medians

    def to_dict(self) -> dict[str, Any]:
        return {
            "label": self.label,
            "languages": len(np.unique(self.table[:, 0])),
            "runs": len(np.unique(self.table[:, 1])),
            "unscored": self.unscored,
            "mean": self.mean,
            "sd": self.sd,
            "interval": self.interval,
            **{f"median_{column}": self.median(column) for column in COLUMNS[3:]},
            "half_learned": self.half_learned,
            "rates": self.rates,
            "settings": self.settings,
        }


@dataclass(frozen=True)
class Comparison:
    """Two learners, by Welch's two-sided test on their rates and by Jou's comparison of medians.

    `fewer_changes` counts the languages on which the first, and the second, has the lower median
    of grammar changes; `margins` are the mean differences in those two groups.
    """

    first: str
    second: str
    difference: float
    t: float | None
    df: float | None
    p: float | None
    fewer_changes: tuple[int, int]
    margins: tuple[float | None, float | None]
    equal_changes: int


def compare(first: Summary, second: Summary) -> Comparison:
    from scipy.special import stdtr

    difference = (first.mean or 0.0) - (second.mean or 0.0)
    t = df = p = None
    if first.sd is not None and second.sd is not None and first.sd + second.sd:
        m, n = len(first.rates), len(second.rates)
        a, b = first.sd**2 / m, second.sd**2 / n
        t = difference / math.sqrt(a + b)
        df = (a + b) ** 2 / (a**2 / (m - 1) + b**2 / (n - 1))
        p = float(2 * stdtr(df, -abs(t)))
    gaps = second.changes - first.changes
    ahead, behind = gaps[gaps > 0], -gaps[gaps < 0]
    lead, lag = (float(group.mean()) if len(group) else None for group in (ahead, behind))
    medians = (len(ahead), len(behind)), (lead, lag), int((gaps == 0).sum())
    return Comparison(first.label, second.label, difference, t, df, p, *medians)


@dataclass(frozen=True, eq=False, repr=False)
class Report(Displayable):
    """The `learners` of one or more experiments: each is one combination of settings."""

    learners: tuple[Summary, ...]

    @property
    def scored(self) -> tuple[Summary, ...]:
        """The learners that have a success rate, which free variation leaves undefined."""
        return tuple(learner for learner in self.learners if learner.rates)

    def comparisons(self, every: bool = False) -> list[Comparison]:
        """Compare `every` pair, or of more than six learners those that differ in one setting."""
        return [
            compare(first, second)
            for first, second in combinations(self.scored, 2)
            if every or len(self.scored) <= 6 or len(_differing([first, second])) <= 1
        ]

    def hardest(self, count: int = 10) -> list[tuple[str, int, int]]:
        """Return the languages that failed most, each with its successes and runs."""
        totals: dict[str, tuple[int, int]] = {}
        for learner in self.scored:
            for name, (won, tried) in learner.successes.items():
                before = totals.get(name, (0, 0))
                totals[name] = before[0] + won, before[1] + tried
        failed = [(name, won, tried) for name, (won, tried) in totals.items() if won < tried]
        return sorted(failed, key=lambda language: language[1] / language[2])[:count]

    def to_dict(self, hardest: int = 10, every: bool = False) -> dict[str, Any]:
        return {
            "learners": [learner.to_dict() for learner in self.learners],
            "comparisons": [asdict(comparison) for comparison in self.comparisons(every)],
            "hardest": [
                {"language": name, "successes": won, "runs": tried}
                for name, won, tried in self.hardest(hardest)
            ],
        }

    def to_frame(self) -> "pandas.DataFrame":
        """Return one row per learner."""
        import pandas

        rows = [learner.to_dict() for learner in self.learners]
        return pandas.DataFrame(rows).drop(columns=["rates", "settings"])

    def __repr__(self) -> str:
        languages = len(self.learners[0].names)
        return f"<Report: {len(self.learners)} learners, {languages} languages>"


def report(*runs: "AnyPath | pandas.DataFrame") -> Report:
    """Analyse the rows of one or more experiments, given as CSV files or data frames."""
    if not runs:
        raise OtkError("name the runs to report on.")
    outcomes = Outcomes()
    for place, source in enumerate(runs, 1):
        outcomes.read(source, place)
    names, labels = tuple(outcomes.languages), _labels(list(outcomes.learners))
    return Report(
        tuple(
            Summary(label, {k: v for k, v in key if v and k != "file"}, names, table)
            for label, (key, table) in zip(labels, outcomes.learners.items(), strict=True)
        )
    )


def _labels(keys: list[Key]) -> list[str]:
    """Name each learner by the settings that tell it from the rest, and its file if need be."""
    learners = [dict(key) for key in keys]
    gradual = learners[0]["learner"] in ("gla", "")
    shown = _varying([{**each, "file": ""} for each in learners])
    shown = shown or (["framework", "parser"] if gradual else ["learner", "framework"])
    if len({tuple(each.get(name) for name in shown) for each in learners}) < len(learners):
        shown.append("file")
    return [
        " ".join(each[n] if n in _NAMED else f"{n}={each[n]}" for n in shown if each.get(n))
        or "default"
        for each in learners
    ]


def _differing(learners: list[Summary]) -> list[str]:
    return _varying([learner.settings for learner in learners])


def _varying(settings: list[dict[str, str]]) -> list[str]:
    names = dict.fromkeys(name for each in settings for name in each)
    return [name for name in names if len({each.get(name) for each in settings}) > 1]


def _median(values: Floats) -> float | None:
    known = values[~np.isnan(values)]
    middle = float(np.median(known)) if len(known) else math.inf
    return middle if middle < math.inf else None
