"""From standings to a tableau: which rows and columns there are, and what each cell says."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from string import ascii_lowercase

from otk.formats.render.standings import Standings
from otk.formats.render.table import Block, Cell, CellColumn, Rule
from otk.model.framework import Framework
from otk.model.grammar import Floats
from otk.model.optima import lw_distance, weights
from otk.notation import indexed
from otk.results import counted

FEW_CONSTRAINTS = 16  # beyond this, those that decide nothing are left out
MOST_STARS = 5  # beyond this, marks are written as numbers
HAND, TICK = "☞", "✓"


def figures(values: Iterable[float], decimals: int = 2) -> list[str]:
    """Write numbers alike, to at most `decimals` unless more are needed to tell them apart."""
    exact = [round(float(value), 6) for value in values]
    distinct = {0.0, *filter(math.isfinite, exact)}
    for places in range(7):
        rounded = {round(value, places) for value in distinct}
        if rounded == distinct or (places >= decimals and len(rounded) == len(distinct)):
            break
    style = f"z.{places}f" if max(map(abs, distinct)) < 1e15 else "z.4g"
    return ["" if math.isnan(value) else f"{value:{style}}".replace("-", "−") for value in exact]


def count(mark: float) -> str:
    return f"{mark:z.10g}".replace("-", "−").replace("inf", "∞")


def can_be_stars(marks: Floats) -> bool:
    return set(marks.flat) <= set(range(MOST_STARS + 1))


def written(marks: float, starred: bool, zero: bool = False) -> str:
    """Write a cell's marks as stars, or as a number, which is 0 only if `zero` says so."""
    return "*" * int(marks) if starred else count(marks) * bool(marks or zero)


def letter(place: int) -> str:
    """Return a, b, ... z, aa, ab and so on."""
    return (letter(place // 26 - 1) if place >= 26 else "") + ascii_lowercase[place % 26]


@dataclass(frozen=True)
class Violations:
    """The usual tableau: the `shown` rows, with their marks.

    Rows that the user has `picked`, and `columns` that the user has chosen, need no explaining.
    Whatever else the data add is shown if it is at odds with the winners, or to `annotate`.
    """

    standings: Standings
    shown: Sequence[int]
    picked: bool = False
    columns: Sequence[int] | None = None
    numbers: bool = False
    annotate: bool = False
    slashes: bool = False

    def block(self) -> Block:
        grammar, tableau = self.standings.grammar, self.standings.tableau
        input, texts = indexed(tableau.input, [tableau.candidates[row] for row in self.rows])
        forms = [Cell(t, bold=r in self.ticked) for t, r in zip(texts, self.rows, strict=True)]
        if self.slashes and input:
            input = f"/{input.strip('/|')}/"
        columns = [
            CellColumn("", [Cell(self.label(row)) for row in self.rows], "right", Rule.NONE),
            CellColumn(input, forms, "left", Rule.DOUBLE),
        ]
        for k, following in zip(self.constraints, [*self.constraints[1:], None], strict=True):
            tied = following is not None and self.stratum[k] == self.stratum[following]
            rule = Rule.DASHED if tied and self.ranked else Rule.SOLID
            cells = [self.cell(row, k) for row in self.rows]
            columns.append(CellColumn(grammar.names[k], cells, rule=rule))
        if totals := dict(self.totals()):
            columns[-1] = replace(columns[-1], rule=Rule.DOUBLE)
            columns += [
                CellColumn(name, [*map(Cell, own)], "right") for name, own in totals.items()
            ]
        if not self.ranked:
            values = figures(weights(grammar.rankings, grammar.framework)[self.constraints])
            above = ["", "weight", *values, *[""] * len(totals)]
            columns = [
                replace(column, cells=[Cell(text), *column.cells])
                for column, text in zip(columns, above, strict=True)
            ]
        return Block(columns, list(self.notes()), weighted=not self.ranked)

    @property
    def ranked(self) -> bool:
        return self.standings.grammar.framework == Framework.OT

    @cached_property
    def rows(self) -> Sequence[int]:
        return self.shown

    @cached_property
    def letters(self) -> dict[int, str]:
        return {row: letter(place) for place, row in enumerate(self.shown)}

    @cached_property
    def stratum(self) -> dict[int, int]:
        """Each constraint's stratum, from the highest constraint down."""
        return {int(k): s for s, stratum in enumerate(self.standings.strata) for k in stratum}

    @cached_property
    def ticked(self) -> set[int]:
        return self.standings.observed if self.annotate or self.standings.disputed else set()

    @cached_property
    def violated(self) -> list[int]:
        marks = self.standings.tableau.marks[self.rows]
        placed = {
            k for k, own in self.standings.positions.items() if any(own[r] for r in self.rows)
        }
        found = [k for k in self.stratum if marks[:, k].any() or k in placed]
        return found or list(self.stratum)[:1]

    @cached_property
    def constraints(self) -> list[int]:
        if self.columns is not None:
            return list(self.columns)
        deepest = self.depth if len(self.violated) > FEW_CONSTRAINTS else math.inf
        return [k for k in self.violated if self.stratum[k] <= deepest] or self.violated[:1]

    @cached_property
    def depth(self) -> float:
        """The lowest stratum that the reader needs. After an error, the remedy may lie anywhere."""
        return max(self.decided.values()) if self.standings.loser is None else math.inf

    @cached_property
    def starred(self) -> bool:
        counting = [k for k in self.constraints if k not in self.standings.positions]
        marks = self.standings.tableau.marks[self.rows][:, counting]
        return self.ranked and not self.numbers and can_be_stars(marks)

    @cached_property
    def fatal(self) -> dict[int, int]:
        """For each row that loses in a ranking, the constraint that rules it out."""
        standings, marks = self.standings, self.standings.tableau.marks
        return {
            row: next(
                int(k)
                for k in standings.strata[s]
                if marks[row, k] > marks[standings.winners[0], k]
            )
            for row in self.rows
            if self.ranked and (s := standings.fatal_stratum(row)) < len(standings.strata)
        }

    @cached_property
    def decided(self) -> dict[int, float]:
        """For each row, the last stratum that matters: a sole winner's is its last rival's."""
        last: dict[int, float] = {row: self.stratum[k] for row, k in self.fatal.items()}
        sole = len(self.standings.optimal) == 1
        winner = max(last.values(), default=math.inf) if sole else math.inf
        return {row: last.get(row, winner) for row in self.rows}

    def signs(self, row: int) -> str:
        return HAND * (row in self.standings.winners) + TICK * (row in self.ticked)

    def label(self, row: int) -> str:
        return f"{self.signs(row)} {self.letters[row]}.".lstrip()

    def text(self, row: int, k: int, starred: bool, zero: bool) -> str:
        if k in self.standings.positions:
            return self.standings.positions[k][row]
        return written(self.standings.tableau.marks[row, k], starred, zero)

    def cell(self, row: int, k: int) -> Cell:
        marks = self.standings.tableau.marks
        fatal = self.fatal.get(row) == k
        text = self.text(row, k, self.starred, self.numbers or fatal)
        if fatal:
            stars = self.starred and k not in self.standings.positions
            excess = int(marks[self.standings.winners[0], k]) + 1 if stars else len(text)
            text = f"{text[:excess]}!{text[excess:]}"
        return Cell(text, shaded=self.stratum[k] > self.decided[row])

    def totals(self) -> Iterator[tuple[str, list[str]]]:
        """Yield the columns that follow the constraints."""
        standings, maxent = self.standings, self.standings.grammar.framework.is_maxent
        if not self.ranked:
            yield "H", figures(standings.harmonies[self.rows])
        if maxent:
            yield "p", [f"{p:.3f}" for p in standings.probabilities[self.rows]]
        if len(standings.words) > 1 or (maxent and standings.words):
            shares = dict.fromkeys(standings.observed, 0.0)
            for word, parses in zip(standings.words, standings.parses, strict=True):
                shares[parses[0]] += word.weight / sum(word.weight for word in standings.words)
            yield "Obs.", [f"{shares[row]:.3f}" if shares.get(row) else "" for row in self.rows]
        if self.measured and standings.loser is not None:
            yield "LW", [self.distance(row, standings.loser) for row in self.rows]

    @property
    def measured(self) -> bool:
        """Whether there are LW distances, which matter when there are parses to choose from."""
        choice = any(len(parses) > 1 for parses in self.standings.parses)
        return self.ranked and (choice or self.annotate)

    def distance(self, row: int, loser: int) -> str:
        if row not in self.standings.observed:
            return ""
        marks = self.standings.tableau.marks
        return count(lw_distance(marks[loser] - marks[row], self.standings.grammar.rankings))

    def notes(self) -> Iterator[str]:
        standings, names = self.standings, self.standings.grammar.names
        if self.ticked:
            yield self._observed_note()
        if standings.loser in self.letters:
            loser = self.letters[standings.loser]
            distances = f" LW: how far the highest W is below the highest L, against {loser}."
            yield f"The winner {loser} is not observed.{distances * self.measured}"
        if set(standings.optimal) - set(standings.winners):
            yield "The unchanged form wins a tie."
        if self.ranked and any(map(len, standings.disagreements(self.rows))):
            yield "Constraints divided by dashes disagree here, and their marks are added up."
        order = [self.stratum[k] for k in self.constraints]
        if self.ranked and order != sorted(order):
            yield "The columns are not in the order of the ranking."
        missing = set(range(len(standings.places))) - set(self.shown)
        kinds = {"optimal": set(standings.winners), "observed": self.ticked}
        among = [f"{n:,} {kind}" for kind, rows in kinds.items() if (n := len(rows & missing))]
        if among or (missing and (self.annotate or not self.picked)):
            detail = f" ({', '.join(among)})" if among else ""
            yield f"{len(missing):,} of {len(standings.places):,} candidates left out{detail}."
        hidden = [k for k in self.violated if k not in self.constraints]
        if deciding := [names[k] for k in hidden if k in self.fatal.values() or not self.ranked]:
            yield f"Left out, though they count here: {', '.join(deciding)}."
        elif hidden and (self.annotate or self.columns is None):
            yield f"Left out: {counted(len(hidden), 'constraint')} with no say here."

    def _observed_note(self) -> str:
        standings = self.standings
        if all(len(parses) == 1 for parses in standings.parses):
            return f"{TICK} observed."
        forms = []
        for word, parses in zip(standings.words, standings.parses, strict=True):
            facts = [f"best: {self.letters[parses[0]]}"] if parses[0] in self.letters else []
            if standings.grammar.framework.is_maxent:
                facts.append(f"p = {standings.probabilities[parses].sum():.3f} in all")
            forms.append(word.output + (f" ({'; '.join(facts)})" if facts else ""))
        return f"{TICK} parses of the observed {', '.join(forms)}."
