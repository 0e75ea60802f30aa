"""The role of each column, which its title gives. What is doubtful is asked about."""

import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import chain, count
from operator import itemgetter

import numpy as np

from otk.formats.source import Role
from otk.formats.tables import guard, numbers
from otk.formats.tables.doubts import Doubts, quoted
from otk.formats.tables.grid import Grid
from otk.formats.tables.header import FORMS, REWARDS, SOFTSTRESS, Header, name_in
from otk.model.grammar import Floats, Ints
from otk.model.titles import OF_TRIALS, claim, is_literal, is_vague, role

ASKED, CONSTRAINT, FREQUENCY, OF_TABLEAU = (
    "as asked",
    "constraint",
    "frequency",
    "tableau-frequency",
)
_UNDEFINED = re.compile(r"#[A-Z/0]+[!?]?|NA|NaN|nan|n/a|-?[Ii]nf|\0.*")
_LIKE_MARKS = re.compile(r"(?i).?!?|yes|no|true|false|\W+")


class Columns:
    """The columns of the candidates' `rows`, which are given their `roles` in two steps.

    First come the forms, the text and the frequencies, which show where the tableaux are. Then
    `settle` can tell which of the other `numbers` are constraints.
    """

    def __init__(
        self, grid: Grid, header: Header, rows: list[list[str]], lines: list[int], doubts: Doubts
    ) -> None:
        self.grid, self.header, self.rows, self.lines, self.doubts = (
            grid,
            header,
            rows,
            lines,
            doubts,
        )
        self.titles = header.titles + [""] * (len(rows[0]) - len(header.titles))
        self.roles = {c: kind for kind, c in header.forms.items()}
        self.left_out = dict[int, str]()
        hints = grid.source.hints
        self.kept = {c for title in hints.keep for c in self.called(title)}
        self.kept |= {c for c, t in enumerate(self.titles) if is_literal(t) or t.endswith(REWARDS)}
        for kind, title in hints.roles.items():
            if (found := self.called(title)) and kind not in FORMS:
                if len(found) > 1 or found[0] in self.roles:
                    raise grid.source.error(f'"{title}" is not the title of just one free column.')
                self.roles[found[0]] = kind
        for c in (c for title in hints.ignore for c in self.called(title)):
            if self.roles.pop(c, "") in ("input", "output"):
                raise grid.source.error(f'"{self.titles[c]}" holds the forms, and must stay.')
            self.left_out[c] = ASKED
        if header.format == SOFTSTRESS:
            self.left_out |= {4: guard.HARMONY, 5: guard.RESULT}
        # Each distinct cell gets a code, so that a large table is gone through only once.
        self.code = defaultdict[str, int](count().__next__)
        start = min({*range(len(self.titles) + 1)} - {*header.forms.values()})
        cells = chain.from_iterable(map(itemgetter(slice(start, None)), rows))
        codes = np.fromiter(map(self.code.__getitem__, cells), np.int32).reshape(len(rows), -1)
        self.codes, texts = dict(enumerate(codes.T.copy(), start)), list(self.code)
        self.distinct = {
            c: {texts[n] for n in np.flatnonzero(np.bincount(self.codes[c])).tolist()}
            for c in self.codes
            if self.roles.get(c) not in FORMS and c not in self.left_out
        }
        self.values = numbers.meanings(grid, set[str]().union(*self.distinct.values()))
        for c in self._open():
            if c not in self.kept and self._is_of_trials(c):
                self.roles[c] = role(self.titles[c])
            elif c not in self.kept and (why := self._holds_no_marks(c)):
                self.left_out[c] = why
                if why == guard.NUMBERING and c >= start > 0 and guard.is_familiar(self.titles[c]):
                    self.doubt(c, "may only number the rows")
        if not self.having(FREQUENCY):
            self._find_frequency()
        for c in self._open():
            if not self.titles[c]:
                row = next(n for n, row in enumerate(rows) if row[c].strip() or n == len(rows) - 1)
                comma = " (quote any cell that holds a comma)" * (grid.separator == ",")
                cause = f'has no title, but holds "{rows[row][c].strip()[:60]}"{comma}'
                self.doubt(c, cause, lines[row], keep=False)
        read = [*self._open(), *self.having(OF_TABLEAU)]
        self.numbers = {c: marks for c in read if (marks := self._numbers(c)) is not None}

    def called(self, title: str) -> list[int]:
        if found := self.header.called(title, len(self.titles)):
            self.grid.source.hints.met.add(title)
        return found

    def having(self, role: str) -> list[int]:
        return sorted(c for c in self.roles if self.roles[c] == role)

    def labels(self, role: str) -> list[str]:
        """Return the cells of the column with this role, which are empty if there is none."""
        for c in self.having(role):
            return list(map(str.strip, map(itemgetter(c), self.rows)))
        return [""] * len(self.rows)

    def name(self, c: int) -> str:
        """Return what an option calls a column."""
        name = name_in(self.titles[c])
        return quoted(name if self.header.called(name, 0) == [c] else "", f"column {c + 1}")

    def doubt(self, c: int, cause: str, line: int = 0, keep: bool = True) -> None:
        """Ask about a column, and go on without it."""
        name, self.left_out[c] = self.name(c), "in doubt"
        self.roles.pop(c, None)
        others = (
            f", --frequency {name} if it holds the frequencies, or --keep {name} for a constraint"
        )
        if not keep:
            others = "" if self.having(FREQUENCY) else others.partition(", or")[0]
        what = f'the column "{self.titles[c]}"' if self.titles[c] else f"column {c + 1}"
        cause = f"{what} {cause}. Add --ignore {name} to leave it out{others}."
        self.doubts.add(line or self.header.line, cause)

    def _open(self) -> list[int]:
        return [c for c in self.distinct if c not in self.roles and c not in self.left_out]

    def _filled(self, c: int) -> set[str]:
        return set(map(str.strip, self.distinct[c])) - {""}

    def _is_of_trials(self, c: int) -> bool:
        """Whether it has speakers, groups or ratings. A constraint called Subject has a 0."""
        kind, filled = role(self.titles[c]), self._filled(c)
        if kind not in OF_TRIALS or self.having(kind) or not filled:
            return False
        named = not any(map(numbers.is_mark, filled))
        return kind == "rating" or named or all(self.values[x] != 0 for x in self.distinct[c])

    def _holds_no_marks(self, c: int) -> str:
        """Say what a column is, if it is text or numbers the rows, as R and pandas do."""
        title, filled = self.titles[c], self._filled(c)
        kind, marks = guard.kind(title), [numbers.is_mark(cell) for cell in filled]
        left = c < min(self.header.forms.values())
        if role(title) == FREQUENCY or numbers.marks_winners(filled):
            return ""
        if kind in (guard.NUMBERING, guard.COVARIATE) or (left and not title):
            cells = [self.values[row[c]] or 0 for row in self.rows if row[c].strip()]
            steps = np.diff(cells)
            counting = set(steps) <= {0, 1} and steps.sum() >= (1 if left else 4)
            if counting or (left and not title and min(cells, default=1) == 0 and steps.all()):
                return guard.NUMBERING
        if not title:
            empty = not filled and c != self._usual_place()
            return guard.NUMBERING if empty or (left and not any(marks)) else ""
        if kind == guard.REMARK:
            return "" if filled and all(marks) else guard.REMARK
        if len(filled) > 1 and not any(marks) and filled <= set(self.titles):
            return guard.REMARK  # it lists the constraints
        if any(marks) or filled <= numbers.DASHES:
            return ""
        spoiled = any(map(_UNDEFINED.fullmatch, filled)) or all(map(_LIKE_MARKS.fullmatch, filled))
        return guard.REMARK if kind or not (spoiled or guard.is_standard(title)) else ""

    def _usual_place(self) -> int | None:
        """Return where frequencies usually stand: right after the forms."""
        forms = self.header.forms
        step = -1 if forms.get("input", -1) > forms["output"] > 0 else 1
        later = (c for c in self._open()[::step] if (c - forms["output"]) * step > 0)
        return next((c for c in later if c < len(self.header.titles)), None)

    def _find_frequency(self) -> None:
        """Take the column with the surest title. `settle` then asks about its rivals."""
        place, top, free = self._usual_place(), self.header.rows[0], self._open()
        worked = any(guard.kind(self.titles[c]) == guard.HARMONY for c in free)
        found, known = [], len(free) == 1 or "hidden" in self.header.forms
        for c in (c for c in free if c not in self.kept):
            title, (kind, rank) = self.titles[c], claim(self.titles[c])
            cells = {self.values[cell] or 0 for cell in self.distinct[c]}
            vague = is_vague(title) and not (known or (c == place and cells - {0, 1, 2, 3, 4}))
            # OTSoft ignores what stands above its first three columns.
            otsoft = c == 2 and not top[c] and top[-1] and not guard.is_familiar(title)
            if numbers.marks_winners(self._filled(c)) or (c == place and (otsoft or not title)):
                rank = rank if kind == FREQUENCY else 3
            elif kind != FREQUENCY or (c != place and worked and rank == 4) or vague:
                continue
            found.append((not self._filled(c), rank, any(n % 1 for n in cells), c != place, c))
        if found:
            self.roles[min(found)[-1]] = FREQUENCY
        for c in (c for c in free if not found and c not in self.kept and self.titles[c]):
            title = self.titles[c]
            strange = not ((self.header.titled and guard.is_familiar(title)) or guard.kind(title))
            if role(title) == FREQUENCY or (c == place and strange and not role(title)):
                self.doubt(c, "could hold frequencies or violations")

    def _numbers(self, c: int) -> Floats | None:
        title = self.titles[c]
        values = {cell: self.values[cell] for cell in self.distinct[c]}
        if title[1:] and c not in self.kept and guard.kind(title) == guard.RESULT:
            values |= {cell: 0 for cell in values if _UNDEFINED.fullmatch(cell.strip())}
        if role(title) == FREQUENCY:
            values |= numbers.winners(self.distinct[c])
        return self._decoded(c, values)

    def frequencies(self) -> Floats:
        for c in self.having(FREQUENCY):
            values = numbers.frequencies(self.grid, self.distinct[c], self.values)
            if (cells := self._decoded(c, values)) is not None:
                return cells
        return np.zeros(len(self.lines))

    def _decoded(self, c: int, values: Mapping[str, float | None]) -> Floats | None:
        if None in values.values():
            row = next(n for n, row in enumerate(self.rows) if values[row[c]] is None)
            where = f'"{self.titles[c]}" (column {c + 1})'
            where = "the frequencies" if self.roles.get(c) == FREQUENCY else where
            cause = numbers.complaint(self.rows[row][c].strip(), where)
            remedy = "" if "--decimal" in cause else f" Or add --ignore {self.name(c)}."
            self.doubts.add(self.lines[row], f"{cause}.{remedy}")
            self.left_out[c] = "in doubt"
            return None
        by_code = np.empty(len(self.code))
        by_code[[self.code[cell] for cell in values]] = list(values.values())
        return np.asarray(by_code[self.codes[c]])

    def settle(self, rows: list[int], starts: Ints, counts: Floats, weights: set[int]) -> None:
        """Give the remaining columns their roles, by these `rows` in the order of the tableaux."""
        order = np.array(rows)
        for c in (c for c in self._open() if c not in self.kept):
            if role(self.titles[c]) == OF_TABLEAU and counts.max() <= 1:
                self.roles[c] = OF_TABLEAU
        cells = {c: self.numbers[c].take(order) for c in self._open()}
        names = {c: self.titles[c] for c in cells if c not in self.kept}
        for c, verdict in guard.judge(cells, names, counts, starts, weights).items():
            self.left_out[c] = verdict.what
            if not verdict.sure:
                self.doubt(c, f"may be no constraint: it looks like {verdict.what}")
        last = max([*self.header.forms.values(), *self.having(FREQUENCY)])
        for c in (free := self._open()):
            apart = c in names and c < last < free[-1] and not guard.is_familiar(names[c])
            if apart and "0" not in self.distinct[c] and cells[c].max() > 1:
                self.doubt(c, "stands apart from the constraints")
        self.roles |= dict.fromkeys(self._open(), CONSTRAINT)

    def described(self) -> tuple[Role, ...]:
        roles = self.roles | {c: f"left out: {why}" for c, why in self.left_out.items()}
        roles |= dict.fromkeys(self.having(OF_TABLEAU), "frequency of the tableau")
        shown = (c for c in sorted(roles) if self.titles[c] or c < len(self.header.titles))
        return tuple(Role(c + 1, name_in(self.titles[c]), roles[c]) for c in shown)
