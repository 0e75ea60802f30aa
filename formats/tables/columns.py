"""The role of each column. Its title and its cells must agree, or else the user must choose."""

import re
from collections import defaultdict
from collections.abc import Mapping
from enum import StrEnum
from itertools import chain, count

import numpy as np

from otk.errors import OtkError
from otk.formats.source import Role
from otk.formats.tables import computed, numbers, titles
from otk.formats.tables.grid import Grid
from otk.formats.tables.header import SOFTSTRESS, Header, name_in
from otk.formats.tables.titles import FrequencyTitle
from otk.model.grammar import Floats, Ints

_UNDEFINED = re.compile(r"#[A-Z/0]+[!?]?|NA|NaN|nan|n/a|-?[Ii]nf|\0.*")
_LIKE_MARKS = re.compile(r"(?i).?!?|yes|no|true|false|\W+")


class Numeric(StrEnum):
    """The roles of columns, other than those of forms and those that are left out."""

    FREQUENCY = "frequency"
    TABLEAU_FREQUENCY = "frequency of the tableau"
    CONSTRAINT = "constraint"


class Columns:
    """The columns of the candidates' `rows`, which are given their `roles` in two steps.

    First come the forms, the text and the frequencies, which show where the tableaux are. Then
    `settle` can tell which of the other `numbers` are constraints.
    """

    def __init__(self, grid: Grid, header: Header, rows: list[list[str]], lines: list[int]) -> None:
        self.grid, self.header, self.rows, self.lines = grid, header, rows, lines
        self.titles = header.titles + [""] * (len(rows[0]) - len(header.titles))
        self.names = {title for title in self.titles if not numbers.is_mark(title)}
        # Each distinct cell gets a code, so that a large table is gone through only once.
        self.code = defaultdict[str, int](count().__next__)
        codes = np.fromiter(map(self.code.__getitem__, chain.from_iterable(rows)), np.int32)
        self.codes, texts = codes.reshape(len(rows), -1).T.copy(), list(self.code)
        self.roles = {column: kind for kind, column in header.forms.items()}
        self.left_out: dict[int, str] = {}
        hints = grid.source.hints
        self.literal = {c for title in hints.keep for c in self.called(title)}
        self.literal |= {c for c, title in enumerate(self.titles) if titles.is_literal(title)}
        for column in (c for title in hints.ignore for c in self.called(title)):
            if column in (header.forms["output"], header.forms.get("input")):
                raise self.error(f'"{self.titles[column]}" holds the forms, and must stay.')
            self.roles.pop(column, None)
            self.left_out[column] = "as asked"
        if header.format == SOFTSTRESS:
            self.left_out |= {4: "a weighted sum of the marks", 5: "a predicted probability"}
        self.distinct = {
            c: {texts[n] for n in np.flatnonzero(np.bincount(self.codes[c])).tolist()}
            for c in self._open()
        }
        self.values = numbers.meanings(grid, set[str]().union(*self.distinct.values()))
        self.frequency = self._asked_frequency()
        for column in self._open():
            if self._is_text(column):
                self.left_out[column] = "text"
        if self.frequency is None:
            self.frequency = self._titled_frequency()
        self.numbers = {c: self._numbers(c) for c in self._open() if self.titles[c]}
        if self.frequency is None:
            self.frequency = self._likely_frequency()
        for column in self._open():
            if column not in self.numbers:
                self._untitled(column)

    def called(self, title: str) -> list[int]:
        """Return the columns that have this title, in any row of the header or in any case."""
        rows = [self.titles, *self.header.rows]
        for fold in str, str.casefold:
            for row in rows:
                if found := [c for c, t in enumerate(row) if t and fold(name_in(t)) == fold(title)]:
                    self.grid.source.hints.met.add(title)
                    return found
        return []

    def labels(self, role: str) -> list[str]:
        """Return the cells of the column with this role, which are empty if there is none."""
        column = next((c for c in self.roles if self.roles[c] == role), None)
        return [""] * len(self.rows) if column is None else [r[column].strip() for r in self.rows]

    def having(self, role: str) -> list[int]:
        return sorted(c for c in self.roles if self.roles[c] == role)

    def error(self, cause: str) -> OtkError:
        return self.grid.source.error(cause, self.header.line)

    def unclear(self, column: int, doubt: str) -> OtkError:
        title = argument(name_in(self.titles[column]))
        return self.error(
            f'the column "{self.titles[column]}" {doubt}. Add --ignore {title} to leave it out, '
            f"--frequency {title} if it holds the frequencies, or --keep {title} for a constraint."
        )

    def _open(self) -> list[int]:
        return [
            c for c in range(len(self.titles)) if c not in self.roles and c not in self.left_out
        ]

    def _filled(self, column: int) -> set[str]:
        return set(map(str.strip, self.distinct[column])) - {""}

    def _is_text(self, column: int) -> bool:
        """A column with no number in it is text, unless it may be marks in an unknown notation."""
        title, filled = self.titles[column], self._filled(column)
        if not title or column in self.literal or titles.frequency(title) is not None:
            return False
        if titles.is_remark(title):
            return not filled or not all(map(numbers.is_mark, filled))
        if self._lists_constraints(column):
            return True
        marks = any(map(numbers.is_mark, filled)) or filled <= numbers.DASHES
        if marks or numbers.marks_winners(filled):
            return False
        result = titles.is_harmony(title) or titles.is_result(title)
        spoiled = any(map(_UNDEFINED.fullmatch, filled)) or all(map(_LIKE_MARKS.fullmatch, filled))
        standard = titles.is_standard_constraint(title) and not titles.is_numbering(title)
        return result or not (spoiled or standard)

    def _lists_constraints(self, column: int) -> bool:
        """Whether it names other columns, as beside a list of weights."""
        filled = self._filled(column) if column in self.distinct else set()
        return len(filled) > 1 and filled <= self.names

    def _asked_frequency(self) -> int | None:
        title = self.grid.source.hints.frequency
        found = [c for c in self.called(title) if c in self._open()] if title else []
        if title and len(found) != 1 and self.called(title):
            raise self.error(f'"{title}" is not the title of just one column of numbers.')
        return self._take(found[0], FrequencyTitle.COUNT) if found else None

    def _take(self, column: int, kind: FrequencyTitle) -> int:
        self.roles[column], self.observed = Numeric.FREQUENCY, kind <= FrequencyTitle.SHARE
        return column

    def _usual_place(self) -> int | None:
        """Return where frequencies usually stand: right after the forms."""
        forms = self.header.forms
        step = -1 if forms.get("input", -1) > forms["output"] > 0 else 1
        later = (c for c in self._open()[::step] if (c - forms["output"]) * step > 0)
        return next((c for c in later if c < len(self.header.titles)), None)

    def _titled_frequency(self) -> int | None:
        """Choose the column with the surest title. `settle` must then account for its rivals."""
        place, top = self._usual_place(), self.header.rows[0]
        worked = any(titles.is_harmony(title) for title in self.titles)
        found = []
        for c in (c for c in self._open() if c not in self.literal):
            title, filled = self.titles[c], self._filled(c)
            kind = titles.frequency(title)
            # OTSoft ignores what stands above its first three columns.
            ignored = c == 2 and not top[c] and top[-1] and not titles.is_like_a_constraint(title)
            if numbers.marks_winners(filled):
                kind = FrequencyTitle.WINNER
            elif c == place and kind is None and (not title or ignored):
                kind = FrequencyTitle.COUNT
            elif c != place and (
                kind == FrequencyTitle.BARE or (kind == FrequencyTitle.CHANCE and worked)
            ):
                kind = None
            if kind is not None and (c == place or not self.grid.exported):
                fractional = any((self.values[cell] or 0) % 1 for cell in self.distinct[c])
                found.append((not filled, kind, bool(title), fractional, c != place, c))
        return self._take(min(found)[-1], min(found)[1]) if found else None

    def _likely_frequency(self) -> int | None:
        """Where no title is sure, take one that its cells bear out, and refuse likely ones."""
        place, large = self._usual_place(), computed.large(self.numbers)
        for c in (c for c in self.numbers if c not in self.literal):
            title = self.titles[c]
            bare = titles.frequency(title) == FrequencyTitle.BARE
            hinted = bare or titles.mentions_frequency(title)
            if titles.is_tableau_frequency(title) or titles.is_result(title):
                continue
            if (hinted or "count" in title.lower()) and (c in large or len(self.numbers) == 1):
                del self.numbers[c]
                return self._take(c, FrequencyTitle.COUNT)
            strange = not (self.header.titled and titles.is_like_a_constraint(title))
            if (
                (c == place and (strange or hinted or c in large))
                or (hinted and title[1:])
                or title in "Nn"
            ):
                raise self.unclear(c, "could hold frequencies or violations")
        return None

    def _untitled(self, column: int) -> None:
        filled = [n for n, row in enumerate(self.rows) if row[column].strip()]
        values = np.array([self.values[self.rows[n][column]] for n in filled], float)
        distinct = len(set(values)) == len(self.lines) and self.frequency is not None
        counting = set(np.diff(values)) <= {0, 1} and filled[:1] == [0] and values.max() > 0
        labels = np.isnan(values).all() or distinct or counting
        if filled and column < min(self.header.forms.values()) and labels:
            self.left_out[column] = "row labels"  # as R and pandas write them
        elif filled:
            hint = ", and quote any cell that holds a comma" if self.grid.separator == "," else ""
            raise self.grid.source.error(
                f'"{self.rows[filled[0]][column].strip()[:60]}" stands in column {column + 1}, '
                f"which has no title; name its constraint, or call the column Notes{hint}.",
                self.lines[filled[0]],
            )

    def _numbers(self, column: int) -> Floats:
        """Return a column's numbers, with NaN for an empty cell."""
        title = self.titles[column]
        values = {c: self.values[c] if c.strip() else np.nan for c in self.distinct[column]}
        if len(title) > 1 and column not in self.literal and titles.is_result(title):
            values |= {cell: np.nan for cell in values if _UNDEFINED.fullmatch(cell.strip())}
        if titles.frequency(title) == FrequencyTitle.WINNER:
            values |= numbers.winners(self.distinct[column])
        remedy = f", or add --ignore {argument(name_in(title))}"
        where = f'"{title}" (column {column + 1})'
        return self._decoded(column, values, where, remedy)

    def _decoded(
        self, column: int, values: Mapping[str, float | None], where: str, remedy: str = ""
    ) -> Floats:
        if None in values.values():
            cells = [row[column] for row in self.rows]
            numbers.check(self.grid, cells, values, self.lines, where, remedy)
        by_code = np.empty(len(self.code))
        by_code[[self.code[cell] for cell in values]] = list(values.values())
        return np.asarray(by_code[self.codes[column]])

    def frequencies(self) -> Floats:
        if self.frequency is None:
            return np.zeros(len(self.lines))
        distinct = self.distinct[self.frequency]
        values = {cell: None if "*" in cell else self.values[cell] for cell in distinct}
        values |= numbers.winners(distinct)  # a star would mean ungrammatical, not 1
        if self.grid.separator and not self.grid.exported:
            values |= dict.fromkeys(numbers.maybe_thousands(distinct))
        return self._decoded(self.frequency, values, "the frequencies")

    def settle(
        self, rows: list[int], starts: Ints, frequencies: Floats, weights: Mapping[int, float]
    ) -> None:
        """Give the remaining columns their roles, by these `rows` in the order of the tableaux."""
        cells = {c: column[rows] for c, column in self.numbers.items()}
        first = min(self.header.forms.values())
        for c in [c for c in cells if c not in self.literal and not self.grid.exported]:
            title = self.titles[c]
            if (c < first or len(starts) > 1) and titles.is_numbering(title):
                if _counts_up(self.numbers[c], 2 if c < first else 5):
                    self.left_out[c] = "row labels"
            elif titles.is_tableau_frequency(title) and frequencies.max() <= 1:
                self.roles[c] = Numeric.TABLEAU_FREQUENCY
        cells = {c: cells[c] for c in self._open() if c in cells}
        weights = {c: weight for c, weight in weights.items() if c in cells}
        names = dict(enumerate(self.titles))
        sheet = computed.Sheet(cells, names, frequencies, starts, weights, self.literal)
        verdicts = sheet.verdicts(self.frequency is None or self.observed)
        if self.grid.exported and all(verdict.faint for verdict in verdicts.values()):
            for c in verdicts:
                remedy = f"if it is none, add --ignore {argument(names[c])}."
                self.grid.source.note(f'"{names[c]}" is read as a constraint; {remedy}')
            verdicts = {}
        for c, verdict in sorted(verdicts.items()):
            if not verdict.sure:
                raise self.unclear(c, f"may be no constraint: it looks like {verdict.what}")
            self.left_out[c] = verdict.what
        constraints = [c for c in cells if c not in self.left_out]
        last = max(*self.header.forms.values(), self.frequency or 0)
        for c in (c for c in constraints if c not in self.literal):
            strange = cells[c].all() and not titles.is_like_a_constraint(names[c])
            if strange and c < last < constraints[-1]:
                raise self.unclear(c, "stands apart from the constraints")
            if self.left_out.get(c - 1) == "text" and self._lists_constraints(c - 1):
                raise self.unclear(c, "looks like a list of weights, which belong in a row")
        self.roles |= dict.fromkeys(constraints, Numeric.CONSTRAINT)

    def described(self) -> tuple[Role, ...]:
        roles = self.roles | {c: f"left out: {why}" for c, why in self.left_out.items()}
        return tuple(Role(c + 1, name_in(self.titles[c]), str(roles[c])) for c in sorted(roles))


def _counts_up(values: Floats, least: int) -> bool:
    """Whether a column numbers the rows or the tableaux."""
    steps = np.diff(values[~np.isnan(values)])
    return bool((steps >= 0).all() and (steps > 0).sum() + 1 >= least)


def argument(title: str) -> str:
    """Quote a title as every shell accepts it."""
    return title if re.fullmatch(r"\w[\w.-]*", title) else f'"{title}"'
