"""Why an experiment's runs failed on one language: where they ended, and what would have worked."""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from os import PathLike
from typing import Any, NamedTuple

import numpy as np

from otk.analysis.diagnosis import Diagnoser, Diagnosis, Parses, settled_on
from otk.analysis.limits import SECONDS
from otk.errors import OtkError, nearest
from otk.experiments import record as records
from otk.experiments.design import Target
from otk.experiments.rows import Rows, parse
from otk.experiments.summary import Summary
from otk.learning.measuring import held_out
from otk.model.grammar import Grammar, structure
from otk.model.language import Word
from otk.model.optima import wrong_outputs
from otk.results import Column, Part, Presentable, Table, counted, listed
from otk.spreadsheets import from_text

DESCRIBED = 3  # groups, the largest; the tables of the others appear when they are asked for

Opener = Callable[[str, str], Sequence[Target]]  # from a file of rows and a language's name


class Ending(NamedTuple):
    """A failed run, with the `grammar` that it ended with and the `words` that it heard."""

    learner: str
    seed: int
    grammar: Grammar
    words: tuple[Word, ...]
    wrong: tuple[Word, ...]
    negative: bool | None


@dataclass(frozen=True, eq=False)
class Failure:
    """The `runs` of one framework that get the same words wrong and parse every word alike."""

    runs: tuple[Ending, ...]
    diagnosis: Diagnosis

    @property
    def learners(self) -> dict[str, int]:
        return dict(Counter(run.learner for run in self.runs).most_common())

    @property
    def wrong(self) -> list[int]:
        return list(map(self.runs[0].words.index, self.runs[0].wrong))

    def to_dict(self) -> dict[str, Any]:
        first, found = self.runs[0], self.diagnosis
        names, forms = _names(first.words), first.grammar.candidates
        return {
            "runs": len(self.runs),
            "learners": self.learners,
            "seeds": [run.seed for run in self.runs],
            "framework": str(first.grammar.framework),
            "wrong": [names[w] for w in self.wrong],
            "parses": {names[w]: forms[best[0]] for w, best in enumerate(found.settled)},
            "needed": found.needed and {names[w]: forms[c] for w, c in enumerate(found.needed)},
            "changed": [names[w] for w in found.changed],
            "complete": found.complete,
            "arguments": [
                need._asdict() | {"evidence": [pair.to_dict() for pair in need.evidence]}
                for need in found.needs
            ],
        }

    def summary(self, number: int) -> str:
        wrong = listed(word.output for word in self.runs[0].wrong)
        runs = counted(len(self.runs), "run")
        verdict = self.diagnosis.verdict(self.runs[0].grammar.candidates, self.wrong)
        return f"Group {number}, with {runs}, is wrong on {wrong}.\n{verdict}"

    def contrast(self, earlier: Sequence["Failure"]) -> Iterator[str]:
        """Say what sets it apart from the first earlier group with the same wrong words."""
        first = self.runs[0]
        for number, other in enumerate(earlier, 1):
            if (other.runs[0].words, other.wrong) == (first.words, self.wrong):
                pairs = zip(self.diagnosis.settled, other.diagnosis.settled, strict=True)
                if unlike := [(own[0], theirs[0]) for own, theirs in pairs if own != theirs]:
                    own = structure(first.grammar.candidates[unlike[0][0]])
                    theirs = structure(other.runs[0].grammar.candidates[unlike[0][1]])
                    count = counted(len(unlike), "parse")
                    yield f"It differs from group {number} in {count}, as in {own} for {theirs}."
                return

    def tables(self, number: int) -> Iterator[Table]:
        first, found, detail = self.runs[0], self.diagnosis, number > DESCRIBED
        wrong = self.wrong

        def shown(candidate: int | None) -> str | None:
            return None if candidate is None else structure(first.grammar.candidates[candidate])

        def parses() -> Iterator[list[object]]:
            for w in [*wrong, *(w for w in found.changed if w not in wrong)]:
                word, needed = first.words[w], found.needed[w] if found.needed else None
                runs = self.runs if w in wrong else ()
                made = Counter(c for run in runs for c in wrong_outputs(run.grammar, word))
                instead = max(made, key=made.__getitem__, default=None)
                yield [word.output, *map(shown, (found.settled[w][0], needed, instead))]

        columns = ["Word", "Settled on", "Needed", "Wrong output"]
        yield Table(f"parses-{number}", "", columns, parses, detail)
        if found.needs:
            yield Table(
                f"arguments-{number}",
                "What that analysis requires, and how many of these runs lack it:",
                ["Argument", Column("Runs", ","), "Winner", "Loser"],
                [
                    (demand, runs, shown(pair.winner_number), shown(pair.loser_number))
                    for demand, (pair, *_), runs in found.needs
                ],
                detail,
            )


@dataclass(frozen=True, eq=False, repr=False)
class Failures(Presentable):
    """Those of a `language`'s `runs` that failed, in `groups` from the largest down."""

    language: str
    runs: int
    groups: tuple[Failure, ...]

    def parts(self) -> Iterator[Part]:
        runs = f"{counted(self.runs, 'run')} on {self.language}"
        if not self.groups:
            yield f"Of the {runs}, none failed."
            return
        failed = sum(len(group.runs) for group in self.groups)
        yield f"Of the {runs}, {failed:,} failed, in {counted(len(self.groups), 'way')}."
        counts = (Column(title, ",") for title in ("Group", "Runs", "Wrong", "To reparse"))
        yield Table(
            "failures",
            "The runs of a group get the same words wrong, and parse every word alike:",
            [*counts, "Search", "Learners"],
            [
                (
                    number,
                    len(group.runs),
                    len(group.runs[0].wrong),
                    len(group.diagnosis.changed) if group.diagnosis.needed else None,
                    "complete" if group.diagnosis.complete else "cut short",
                    listed((f"{name} ({n:,})" for name, n in group.learners.items()), 3),
                )
                for number, group in enumerate(self.groups, 1)
            ],
        )
        for number, group in enumerate(self.groups, 1):
            if number <= DESCRIBED:
                yield "\n".join([group.summary(number), *group.contrast(self.groups[: number - 1])])
            yield from group.tables(number)

    def to_dict(self) -> dict[str, Any]:
        return {"failures": [group.to_dict() for group in self.groups]}

    def __repr__(self) -> str:
        return f"<Failures on {self.language}: {counted(len(self.groups), 'group')}>"


def explain(
    language: str, sources: Sequence[Rows], learners: Sequence[Summary], opener: Opener
) -> Failures:
    """Group the failed runs on a language, and diagnose each group in a share of the time."""
    if not all(isinstance(source, str | PathLike) for source in sources):
        raise OtkError("why needs the experiment's record; give it the file that output= wrote.")
    verdicts = [v for e in learners for v in e.runs["success"][e.runs["language"] == language]]
    if not verdicts:
        names = dict.fromkeys(name for each in learners for name in each.runs["language"])
        similar = nearest(language, list(names))
        raise OtkError(f'no language is called "{language}"; the nearest are {similar}.')
    if any(map(math.isnan, verdicts)):
        cause = f'"{language}" has free variation, so no run fails; compare its overlap instead.'
        raise OtkError(cause)
    opened = cache(opener)
    kinds: dict[object, Diagnoser] = {}
    groups = defaultdict[tuple[Diagnoser, tuple[Word, ...], Parses], list[Ending]](list)
    for end in (end for each in learners for end in _endings(each, language, opened)):
        grammar = end.grammar
        kind = grammar.tableaux, grammar.framework, grammar.fixed_rankings, end.words, end.negative
        diagnoser = kinds.setdefault(kind, Diagnoser(grammar, end.words, end.negative))
        groups[diagnoser, end.wrong, settled_on(grammar, end.words)].append(end)
    found, deadline = list[Failure](), time.monotonic() + SECONDS / 2
    for (diagnoser, _, settled), ends in sorted(groups.items(), key=lambda g: -len(g[1])):
        share = (deadline - time.monotonic()) / min(len(groups) - len(found), 4)
        values = np.array([end.grammar.rankings for end in ends])
        found.append(Failure(tuple(ends), diagnoser.diagnose(settled, values, max(share, 0.05))))
    return Failures(language, len(verdicts), tuple(found))


def _endings(learner: Summary, language: str, opener: Opener) -> Iterator[Ending]:
    runs, settings, file = learner.runs, learner.settings, learner.file
    lines = runs.index[(runs["language"] == language) & (runs["success"] == 0)]
    if lines.empty:
        return
    target = next(
        t for t in opener(file, language) if t.grammar_name == settings.get("grammar", "")
    )
    if any(word.morphemes for word in target.language.words):
        raise OtkError("the rows do not keep a learned lexicon; repeat a run with otk learn.", file)
    start = target.grammar
    if settings.get("fixed_rankings") != "true":
        start = replace(start, fixed_rankings=())
    share = records.required(file)["design"].get("measures", {}).get("hold_out")
    negative = {"true": True, "false": False}.get(settings.get("negative", ""))
    for seed, forms, values in _final(file, set(lines), start.names):
        heard = target.language
        if share:
            heard, _ = held_out(start, heard, share, seed)
        grammar = start.with_values(values, settings.get("framework"))
        # The row has the run's own verdict on each form, but several words may share a form.
        named = [w for w in heard.words if f"; {w.output}; " in f"; {forms}; "]
        wrong = [word for word in named if wrong_outputs(grammar, word)] or named
        if not wrong:
            raise OtkError(f'"{language}" has none of the wrong words "{forms}".', file)
        yield Ending(learner.label, seed, grammar, heard.words, tuple(wrong), negative)


def _final(
    file: str, lines: Collection[int], constraints: Sequence[str]
) -> Iterator[tuple[int, str, list[float]]]:
    """Yield the seed, the wrong words and the final values on each of these lines."""
    rows = parse(file, file, ["language"])
    header = next(rows)
    titles = ["seed", "wrong_words", *(f"value_{name}" for name in constraints)]
    if missing := [title for title in titles if title not in header.cells]:
        cause = f"lacks {listed(missing, 3)}; use the file as today's otk experiment writes it."
        raise OtkError(cause, file, header.number)
    places = list(map(header.cells.index, titles))
    for row in (row for row in rows if row.number in lines):
        seed, forms, *values = (from_text(row.cells[at].strip()) for at in places)
        try:
            yield int(seed), forms, [float(value.replace(",", ".")) for value in values]
        except ValueError:
            raise OtkError("a seed or value is no number; restore it.", file, row.number) from None


def _names(words: Sequence[Word]) -> list[str]:
    """Name each word by its form, with its input if other words have that form."""
    counts = Counter(word.output for word in words)
    return [w.output if counts[w.output] == 1 else f"{w.input} → {w.output}" for w in words]
