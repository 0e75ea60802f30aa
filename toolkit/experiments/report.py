"""What one or more experiments show: their learners side by side."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import Any

import pandas

from otk.experiments import acquisition, transmission
from otk.experiments.outcomes import SHARES, follows, labels, learners_in, note_differences, varying
from otk.experiments.rows import Rows
from otk.experiments.summary import Contrast, Rates, Summary, Welch, compare, rates_of
from otk.experiments.transmission import Transmission
from otk.learning.learners.protocol import Learner
from otk.prediction.inputs import HiddenInputs
from otk.results import P_VALUE, Column, Part, Presentable, Table, counted, listed

TITLES = {
    "success": "Learned",
    "accuracy": "Accuracy",
    "test_accuracy": "Test accuracy",
    "overlap": "Overlap",
    "test_overlap": "Test overlap",
}
_QUALIFIED: dict[str, str] = {
    "pooled": "success rests on adding up the marks of constraints with equal values",
    "negative": "success rests on negative weights, which are rewards",
    "reversed": "noise reverses fixed rankings some of the time",
} | {rule: f"a word with a hidden input {rule.meaning}" for rule in HiddenInputs}


@dataclass(frozen=True, eq=False, repr=False)
class Report(Presentable):
    """The `learners` of one or more experiments: each is one combination of settings.

    It lists `listed` hard languages and, if `every`, compares all pairs of learners. If it was
    asked why a language is not learned, it shows only the `failures`.
    """

    learners: tuple[Summary, ...]
    listed: int = 10
    every: bool = False
    failures: Presentable | None = None

    @property
    def scored(self) -> tuple[Summary, ...]:
        """The learners that have a success rate, which free variation leaves undefined."""
        return tuple(learner for learner in self.learners if learner.rates)

    @property
    def units(self) -> dict[str, str]:
        """The kinds of learner whose iterations count something other than data, and what."""
        return {e.settings["learner"]: e.unit for e in self.learners if e.unit != Learner.unit}

    @property
    def chains(self) -> dict[str, Transmission]:
        """The chains of generations, by their learners' labels."""
        return {each.label: each.chains for each in self.learners if each.chains}

    def comparisons(self, every: bool = False) -> list[Contrast]:
        """Compare `every` pair, or of more than six learners those that differ in one setting."""
        measured = [learner for learner in self.learners if learner.measures]
        every = every or self.every or len(measured) <= 6
        settings = [learner.settings for learner in measured]
        # A framework brings its own noise, step and start, which are no second difference.
        brought = {
            n for n in ("noise", "plasticity", "initial") if follows(settings, n, "framework")
        }
        return [
            compare(first, second)
            for first, second in combinations(measured, 2)
            if every or len({*varying([first.settings, second.settings])} - brought) <= 1
        ]

    def hardest(self, count: int | None = None) -> list[tuple[str, int, int]]:
        """Return the languages that failed most, each with its successes and runs."""
        counts = pandas.concat(each.by_language[["successes", "runs"]] for each in self.learners)
        totals = counts.groupby(level=0, sort=False).sum().itertuples()
        failed = [(name, int(won), int(tried)) for name, won, tried in totals if won < tried]
        failed.sort(key=lambda language: language[1] / language[2])
        return failed[: self.listed if count is None else count]

    def overview(self) -> Iterator[Part]:
        """Yield the answer and the main table."""
        if self.chains:
            yield "\n".join(each.finding(label) for label, each in self.chains.items())
        yield from self._first_generation()

    def _first_generation(self) -> Iterator[Part]:
        scope = ["What follows is of the first generation alone."] * bool(self.chains)
        yield "\n".join([*scope, self._answer(), *self._qualifications()])
        sizes = {(len(each.by_language), each.runs["run"].nunique()) for each in self.learners}
        title = "Percentages, as means over runs"
        if alike := len(sizes) == 1:
            languages, runs = map(counted, sizes.pop(), ("language", "run"))
            title = f"Percentages for {languages}, as means over {runs}"
        timed = any(each.criterion for each in self.learners)
        title += "; the data needed are a median over all runs" * timed + ":"
        yield filled("learners", title, (_overview(each, not alike) for each in self.learners))
        if remarks := "\n".join(self._remarks()):
            yield remarks

    def parts(self) -> Iterator[Part]:
        if self.failures:
            yield from self.failures.parts()
            return
        if self.chains:
            yield next(self.overview())
            yield from transmission.tables(self.chains)
        yield from self._first_generation()
        pairs = self.comparisons()
        if rows := [_on_success(pair) for pair in pairs if pair.difference is not None]:
            title = "Welch tests on success, two-sided and not corrected for multiple comparisons:"
            if all(pair.p is None for pair in pairs):
                title = "Leads in success; a test needs runs that differ:"
            if any(any(pair.fewer_changes) for pair in pairs):
                title = f"{title[:-1]}. Fewer changes counts the languages where each made fewer:"
            yield filled("comparisons", title, rows)
        if rows := [
            _test(pair, pair.measures[name], name.replace("_", " "))
            for name in reversed(SHARES)
            for pair in pairs
            if name in pair.measures
        ]:
            yield filled("accuracies", "Welch tests on final accuracy:", rows)
        if hardest := self.hardest():
            yield filled("hardest", "The hardest languages:", map(self._hard, hardest))
        yield from acquisition.tables({each.label: each.acquisition for each in self.learners})
        title = "Medians of the successful runs; in Half learned, failures count as endless:"
        yield filled("effort", title, map(_effort, self.learners), detail=True)
        if rows := [_excess(each) for each in self.learners if each.overgeneration.rates]:
            title = "The percentage of what is said that the language lacks, over all inputs alike:"
            # Where every input is heard equally often, it tells no more than the accuracy.
            plain = all(map(_excess_is_error, self.learners))
            yield filled("overgeneration", title, rows, detail=plain)
        yield from self._details()

    def to_dict(self) -> dict[str, Any]:
        document = {
            "learners": [
                each.to_dict()
                | each.acquisition.to_dict()
                | (each.chains.to_dict() if each.chains else {})
                for each in self.learners
            ],
            "comparisons": [asdict(comparison) for comparison in self.comparisons()],
            "hardest": [
                {"language": name, "successes": won, "runs": tried}
                for name, won, tried in self.hardest()
            ],
        }
        return as_json(document | (self.failures.to_dict() if self.failures else {}))

    def to_frame(self, table: str | None = None) -> pandas.DataFrame:
        """Return one row per learner, or the table that `--show` calls `table`."""
        if table:
            return super().to_frame(table)
        rows = [learner.to_dict() for learner in self.learners]
        return pandas.DataFrame(rows).drop(columns=["rates", "settings"])

    def __repr__(self) -> str:
        return f"<Report: {counted(len(self.learners), 'learner')}>"

    @property
    def _comparable(self) -> bool:
        return len({frozenset(each.by_language.index) for each in self.learners}) == 1

    @property
    def _weighted_apart(self) -> bool:
        return len({each.settings.get("frequencies") for each in self.learners}) > 1

    def _answer(self) -> str:
        varied = any(each.unscored for each in self.learners)
        claims = {
            "success": "learned {} of the languages" + " without variation" * varied,
            "overlap": "matched {} of the variable data",
            "test_overlap": "matched {} of the variable test words",
            "test_accuracy": "had an accuracy of {} on the test words",
            "accuracy": "had a final accuracy of {}",
        }
        if not self.scored and any("overlap" in each.measures for each in self.learners):
            del claims["accuracy"]  # which is highest for a learner that ignores the variation
        if any("test_overlap" in each.measures for each in self.learners):
            del claims["test_accuracy"]
        rules = {
            frozenset(each.qualifications.keys() & set(HiddenInputs)) for each in self.learners
        }
        if self._weighted_apart:  # only success counts all words alike
            claims = {"success": claims["success"]}
        lines = [
            _lead(rates, claim, self._comparable and len(rules) == 1)
            for name, claim in claims.items()
            if (rates := {e.label: e.measures[name] for e in self.learners if name in e.measures})
        ]
        return "\n".join(lines) or "These runs have no figure by which to rank the learners."

    def _qualifications(self) -> Iterator[str]:
        for key in dict.fromkeys(key for each in self.learners for key in each.qualifications):
            whose = (
                f'{count:,} of the {counted(len(each.runs), "run")} of "{each.label}"'
                for each in self.learners
                if (count := each.qualifications.get(key))
            )
            yield f"In {listed(whose)}, {_QUALIFIED.get(key, f'the verdict is marked {key}')}."

    def _remarks(self) -> Iterator[str]:
        """Yield what a reader must know before comparing the rows of the main table."""
        if not self._comparable:
            yield "The learners had different languages, which may be why their figures differ."
        if self._weighted_apart:
            yield "Each accuracy is weighted by its learner's own frequencies, so they are unlike."
        unsolvable = self._unsolvable()
        for where, names in unsolvable.items():
            yield f"No grammar generates {_some(names)} in {where}."
        if unsolvable:
            yield "Such languages still count in the means and the tests, of accuracy too."
        if names := [name for each in self.learners for name in each.undecided]:
            yield f"It is not known whether any grammar generates {_some(names)}."
        for name, unit in self.units.items():
            yield f"The learner {name} counts {unit}, not {Learner.unit}."
        if names := [n for each in self.learners for n in each.variable]:
            yield f"There is free variation, and so no success, in {_some(names)}."
            if any("overlap" in learner.measures for learner in self.learners):
                yield "The overlap is 100 if those frequencies are matched."

    def _unsolvable(self) -> dict[str, list[str]]:
        """Return the languages that no grammar generates, by the kind of grammar."""
        found: dict[str, dict[str, None]] = {}
        bounds = {"fixed_rankings", "negative"} & {*varying([e.settings for e in self.learners])}
        for each in self.learners:
            where = [each.settings.get("framework", "ot"), each.settings.get("grammar")]
            where += [f"{name}={v}" for name, v in each.settings.items() if name in bounds]
            if names := each.unsolvable:
                kind = " with ".join(filter(None, where))
                found.setdefault(kind, {}).update(dict.fromkeys(names))
        kinds: dict[tuple[str, ...], list[str]] = {}
        for kind, languages in found.items():
            kinds.setdefault(tuple(languages), []).append(kind)
        return {" or ".join(where): list(names) for names, where in kinds.items()}

    def _hard(self, language: tuple[str, int, int]) -> dict[Column, object]:
        name, won, tried = language
        kinds = [where for where, names in self._unsolvable().items() if name in names]
        return {
            Column("Language"): name,
            Column("Successes", ","): won,
            Column("Runs", ","): tried,
            Column("Learned", ".1f"): 100 * won / tried,
            **self._apart(name),
            Column("No grammar in"): " or ".join(kinds) or None,
        }

    def _apart(self, language: str) -> dict[Column, object]:
        """Return the percentage learned by each learner, if they are few enough to set abreast."""
        few = self.scored if 1 < len(self.scored) <= 3 else ()
        counts = {each.label: each.successes.get(language) for each in few}
        return {
            Column(label, ".1f"): own and 100 * own[0] / own[1] for label, own in counts.items()
        }

    def _details(self) -> Iterator[Table]:
        shares = [Column(TITLES[name], ".3f") for name in SHARES]
        yield Table(
            "languages",
            "Each learner on each language:",
            [
                "Learner",
                "Language",
                Column("Successes", ",.0f"),
                Column("Scored runs", ","),
                *shares,
                "Solvable",
                Column("Overgeneration", ".3f"),
            ],
            lambda: (
                (each.label, *row, None if pandas.isna(solvable) else bool(solvable), excess)
                for each in self.learners
                for *row, solvable, excess in each.by_language.itertuples()
            ),
            detail=True,
        )
        histories = [each.runs["history"] for each in self.learners]
        if any((cells != "").any() for cells in histories):
            yield Table(
                "history",
                "Mean accuracy over time:",
                ["Learner", Column("Data", ","), *shares[:2]],
                lambda: ((e.label, *row) for e in self.learners for row in e.history.itertuples()),
                detail=True,
            )
        if any(cells.str.contains('"words":').any() for cells in histories):
            yield Table(
                "by-word",
                "Each word's mean accuracy over time:",
                ["Learner", "Language", "Input", "Word", Column("Data", ","), shares[0]],
                lambda: (
                    (each.label, *word, *point)
                    for each in self.learners
                    for word, *curve in each.word_history.itertuples()
                    for point in zip(each.word_history.columns, curve, strict=True)
                ),
                detail=True,
            )


def summarise(sources: Sequence[Rows]) -> tuple[Summary, ...]:
    found = [each for n, source in enumerate(sources, 1) for each in learners_in(source, n)]
    note_differences(sources)
    names = labels([settings for settings, _ in found])
    return tuple(_summary(label, *each) for label, each in zip(names, found, strict=True))


def _summary(label: str, settings: dict[str, str], rows: pandas.DataFrame) -> Summary:
    given = {name: value for name, value in settings.items() if value and name != "file"}
    runs = rows[~(rows["generation"] > 1)]
    chains = Transmission(rows) if rows["generation"].notna().all() else None
    return Summary(rates_of(runs, "success"), label, given, runs, settings["file"], chains)


def as_json(document: dict[str, Any]) -> dict[str, Any]:
    """Return a document as it reads back from JSON, with lists in place of tuples."""
    return dict(json.loads(json.dumps(document)))


def filled(
    name: str, title: str, records: Iterable[dict[Column, object]], detail: bool = False
) -> Table:
    """Return a table of these records, without the columns that would be empty."""
    rows = list(records)
    columns = dict.fromkeys(column for row in rows for column in row)
    kept = [column for column in columns if any(row.get(column) is not None for row in rows)]
    return Table(name, title, kept, [[row.get(column) for column in kept] for row in rows], detail)


def _lead(rates: dict[str, Rates], claim: str, comparable: bool) -> str:
    """Name the best learner, or all those that chance alone may have put behind it."""
    top = max(rates.values(), key=lambda each: each.mean or 0)
    best = {name: e.mean or 0 for name, e in rates.items() if not (comparable and top.exceeds(e))}
    figures = list(dict.fromkeys(f"{extreme(best.values()):.1f}%" for extreme in (min, max)))
    claim, names = claim.format(" to ".join(figures)), listed(f'"{label}"' for label in best)
    if len(best) == 1:
        return f"The learner {names} {claim}{', which is the most' * (len(rates) > 1)}."
    who = "Every learner" if len(best) == len(rates) else f"The learners {names}"
    return f"{who} {claim}{'; these runs do not show which is best' * (len(figures) > 1)}."


def _some(languages: list[str]) -> str:
    return listed(dict.fromkeys(languages), 10)


def _overview(learner: Summary, sized: bool) -> dict[Column, object]:
    figures = learner.to_dict()
    row: dict[Column, object] = {
        Column("Learner"): learner.label,
        Column("Languages", ","): figures["languages"] if sized else None,
        Column("Runs", ","): figures["runs"] if sized else None,
        Column("Learned", ".2f"): learner.mean,
        Column("SD", ".2f"): learner.sd,
        Column("95% interval", "s"): _interval(learner),
        Column("Ceiling", ".2f"): learner.ceiling,
        **{Column(TITLES[name], ".2f"): figures[name] for name in SHARES},
    }
    if criterion := learner.criterion:
        needed = "never" if learner.data_to_criterion is None else learner.data_to_criterion
        row[Column(f"Data to {100 * criterion:g}%", ",.0f")] = needed
    return row


def _excess(learner: Summary) -> dict[Column, object]:
    own = learner.overgeneration
    return {
        Column("Learner"): learner.label,
        Column("Overgeneration", ".2f"): own.mean,
        Column("SD", ".2f"): own.sd,
        Column("95% interval", "s"): _interval(own),
    }


def _excess_is_error(learner: Summary) -> bool:
    return not ((learner.runs["overgeneration"] + learner.runs["accuracy"] - 1).abs() > 1e-4).any()


def _interval(rates: Rates) -> str | None:
    """Runs that all agree show none, as an interval of no width would claim certainty."""
    return "{:.2f} to {:.2f}".format(*rates.interval) if rates.interval and rates.sd else None


def _effort(learner: Summary) -> dict[Column, object]:
    titles = "Errors", "Changes", "First correct", "Last error"
    figures = {title: learner.median(Column(title).key) for title in titles}
    figures["Half learned"] = learner.half_learned
    cells: dict[Column, object] = {Column(title, ",.7g"): v for title, v in figures.items()}
    reached = Column("Reached criterion (%)", ".1f")
    return {Column("Learner"): learner.label, **cells, reached: learner.reached}


def _on_success(pair: Contrast) -> dict[Column, object]:
    fewer = "{} vs {}".format(*pair.fewer_changes) if any(pair.fewer_changes) else None
    return _test(pair, pair) | {Column("Fewer changes", "s"): fewer}


def _test(pair: Contrast, test: Welch, measure: str | None = None) -> dict[Column, object]:
    return {
        Column("Learner"): pair.first,
        Column("Against"): pair.second,
        Column("Measure"): measure,
        Column("Lead", "+z.2f"): test.difference,
        Column("t", "z.2f"): test.t,
        Column("df", ".1f"): test.df,
        P_VALUE: test.p,
    }
