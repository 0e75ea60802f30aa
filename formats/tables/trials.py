"""An experiment's table: a row for each response, or for each speaker's count of one.

Only the columns with a role are read. The others are the experimenter's own, and no constraints.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from otk.formats.source import Contents, Role
from otk.formats.tables import guard, numbers
from otk.formats.tables.doubts import Doubts, quoted
from otk.formats.tables.grid import Grid, unescape
from otk.formats.tables.header import Header, name_in
from otk.model.data import MISSING, Data, Datum, in_two_groups, morphemes_in
from otk.model.letters import unbracketed
from otk.model.titles import OF_TRIALS, claim, is_vague, names_shares, words
from otk.results import counted, listed

_UNRATED = re.compile(r"|NA|[-–—]")
# These name the forms only among trials: beside tableaux, an item is more often a number.
_FORMS = {"output": ["response", "answer"], "input": ["stimulus", "item", "word"]}


class Trials:
    """A table's `titles`, the `cells` below each, and the column that has each of the `roles`."""

    def __init__(self, grid: Grid) -> None:
        self.grid, self.source, self.lines = grid, grid.source, grid.lines[1:]
        self.titles = grid.cells(0)
        self.header = Header(1, grid.lines[0], [self.titles], self.titles, {}, None, [])
        hints, self.doubts = self.source.hints, Doubts(self.source)
        self.roles = {kind: c for kind, t in hints.roles.items() for c in self.called([t])[:1]}
        self.named = set(self.roles)
        self.ignored = self.called(hints.ignore)
        spoken = {*self.roles.values(), *self.ignored, *self.called(hints.keep)}
        free = {c: title for c, title in enumerate(self.titles) if c not in spoken}
        claims = [(2 * claim(t)[1], c, claim(t)[0]) for c, t in free.items() if t != "correct"]
        for kind, titles in _FORMS.items():
            said = {c: words(title) for c, title in free.items()}
            claims += [(1 + 2 * (t == "word"), c, kind) for c, t in said.items() if t in titles]
        for _, c, kind in sorted(claims):
            if kind and c not in self.roles.values():
                self.roles.setdefault(kind, c)
        if list(self.roles) == ["rating"] and len(self.titles) == 2:
            self.roles["output"] = 1 - self.roles["rating"]  # whatever it is called, it was rated
        self.cells: list[list[str]] = []

    def called(self, titles: Iterable[str]) -> list[int]:
        return [c for title in titles for c in self.header.called(title, len(self.titles))]

    def others(self) -> list[int]:
        taken = {*self.roles.values(), *self.ignored}
        return [c for c in range(len(self.titles)) if c not in taken]

    def column(self, kind: str) -> list[str]:
        return self.cells[self.roles[kind]] if kind in self.roles else [""] * len(self.lines)

    def load(self) -> None:
        columns = zip_longest(*self.grid.rows, fillvalue="")
        self.cells = [list(map(str.strip, column[1:])) for column in columns]

    def lengthen(self) -> list[int]:
        """Give a row to each cell under one of the grammar's candidates, or else of its inputs."""
        tableaux = self.source.beside.tableaux if self.source.beside else ()
        counts = "input" in self.roles
        forms = (f for t in tableaux for f in (t.overt_forms if counts else [t.input]))
        known = set(map(unbracketed, forms))
        wide = [c for c in self.others() if unbracketed(self.titles[c]) in known]
        cells = [(n, c) for n in range(len(self.lines)) for c in wide if self.cells[c][n]]
        if cells:
            added = [self.titles[c] for _, c in cells], [self.cells[c][n] for n, c in cells]
            kinds = ("output", "frequency") if counts else ("input", "output")
            self.roles |= {kind: len(self.cells) + n for n, kind in enumerate(kinds)}
            self.named |= {*kinds}
            self.cells = [*([column[n] for n, _ in cells] for column in self.cells), *added]
            self.lines = [self.lines[n] for n, _ in cells]
        return wide

    def could_be_marks(self, c: int) -> bool:
        """Whether a column has one number for each candidate, and tells some rivals apart."""
        if not all(numbers.is_mark(cell or "0") for cell in set(self.cells[c])):
            return False
        rows = set(
            zip(
                filled_down(self.column("input")), self.column("output"), self.cells[c], strict=True
            )
        )
        by_input = {(input, cell) for input, _, cell in rows}
        return len(rows) == len({r[:2] for r in rows}) and len(by_input) > len({r[0] for r in rows})

    def are_tableaux(self) -> bool:
        if grammar := self.source.beside:
            names = {name for c in grammar.constraints for name in (c.name, c.abbreviation)}
            if not names.isdisjoint(name_in(self.titles[c]) for c in self.others()):
                return True
            if self.roles.keys().isdisjoint(OF_TRIALS):  # but trials repeat themselves
                pairs = zip(filled_down(self.column("input")), self.column("output"), strict=True)
                return not self.others() or len(set(pairs)) == len(self.lines)
            return False
        anonymous = "speaker" not in self.roles
        return any(
            self.could_be_marks(c)
            for c in self.others()
            if "frequency" in self.roles or (anonymous and guard.is_familiar(self.titles[c]))
        )

    def check_counts(self) -> None:
        """Ask about a frequency that may be the word's own, and about counts under a new title."""
        inputs, suspects = self.column("input"), []
        if "frequency" not in self.roles and "rating" not in self.roles:
            rows = set(zip(self.column("speaker"), inputs, self.column("output"), strict=True))
            if any(inputs) and len({row[:2] for row in rows}) < len(rows) == len(inputs):
                whole = (c for c in self.others() if all(map(str.isdigit, self.cells[c])))
                own = guard.COVARIATE, guard.NUMBERING
                suspects = [c for c in whole if guard.kind(self.titles[c]) not in own]
        elif "frequency" in self.roles.keys() - self.named:
            title, counts = self.titles[c := self.roles["frequency"]], self.column("frequency")
            items = inputs if any(inputs) else self.column("output")
            pairs = set(zip(items, counts, strict=True))
            lexical = len(pairs) == len(set(items)) < len(items) and len(set(counts)) > 1
            suspects = [c] if lexical or (is_vague(title) and words(title) != "n") else []
        for c in suspects:
            name = quoted(self.titles[c], f"column {c + 1}")
            self.doubts.add(
                self.header.line,
                f"the column {name} may say how often each response was given. Add --frequency "
                f"{name} if it does, or else --ignore {name}.",
            )

    def check_filled(self, given: list[bool]) -> None:
        for kind in (kind for kind in ("input", "speaker", "group") if kind in self.roles):
            for line, cell, wanted in zip(self.lines, self.column(kind), given, strict=True):
                if wanted and (not cell or (cell in MISSING and kind != "input")):
                    self.doubts.row(line, f"this row names no {kind}")
        for beyond in self.cells[len(self.titles) : max(map(len, self.grid.rows))]:
            for line in (line for line, cell in zip(self.lines, beyond, strict=True) if cell):
                self.doubts.row(line, "this row has more cells than there are titles")

    def frequencies(self) -> Sequence[float]:
        if "frequency" not in self.roles:
            return [1.0] * len(self.lines)
        cells = self.column("frequency")
        distinct = set(cells)
        values = numbers.frequencies(self.grid, distinct, numbers.meanings(self.grid, distinct))
        for line, cell in zip(self.lines, cells, strict=True):
            if values[cell] is None:
                raise self.source.error(f"{numbers.complaint(cell, 'the frequencies')}.", line)
        return [float(values[cell] or 0) for cell in cells]

    def data(self) -> Data:
        hints = self.source.hints
        skipped = [f"line {line}" in hints.ignore for line in self.lines]
        hints.met.update(f"line {n}" for n, skip in zip(self.lines, skipped, strict=True) if skip)
        outputs = self.column("output")
        given = [not (skip or o in MISSING) for skip, o in zip(skipped, outputs, strict=True)]
        if "frequency" in self.roles:  # counts are often laid out like tableaux
            for c in (self.roles[k] for k in ("input", "speaker", "group") if k in self.roles):
                self.cells[c] = filled_down(self.cells[c])
        for column in (self.cells[c] for c in self.roles.values()):
            numbers.refuse_spoiled(self.grid, column, self.lines)
        self.check_counts()
        self.check_filled(given)
        if {"speaker", "group"} <= self.roles.keys():
            named = self.column("speaker"), self.column("group")
            check_groups(self.doubts, self.lines, *named, self.titles[self.roles["group"]])
        self.doubts.ask()
        if missing := [n for n, form in zip(self.lines, outputs, strict=True) if form in MISSING]:
            rows = counted(len(missing), "row")
            self.source.note(f"left out {rows} with no response, the first on line {missing[0]}.")
        inputs, outputs, speakers, groups = (
            _names(self.column(kind)) for kind in ("input", "output", "speaker", "group")
        )
        glosses = self.column("morphemes")
        translates = "input" in self.roles and "morphemes" in self.roles.keys() - self.named
        if translates and claim(self.titles[self.roles["morphemes"]])[1]:
            glosses = [""] * len(glosses)
            del self.roles["morphemes"]
        parts = {gloss: morphemes_in(unescape(gloss)) for gloss in set(glosses)}
        rated = ratings(self.grid, self.column("rating"), self.lines)
        weights, lines = self.frequencies(), self.lines
        columns = given, inputs, outputs, weights, lines, glosses, speakers, groups, rated
        data = [
            Datum(input or None, output, weight, None, line, parts[gloss], speaker, group, rating)
            for wanted, input, output, weight, line, gloss, speaker, group, rating in zip(
                *columns, strict=True
            )
            if wanted
        ]
        titles = (t for c, t in enumerate(self.titles) if c == self.roles.get("frequency"))
        return Data(data, self.source.name, shares=any(map(names_shares, titles)))


def read(grid: Grid) -> Contents | None:
    """Read a table that names speakers, groups or ratings, or that lists trials beside a grammar.

    Return None for any other table, and for tableaux that have such columns.
    """
    table, source = Trials(grid), grid.source
    roles, hints = table.roles, source.hints
    about_trials = not roles.keys().isdisjoint(OF_TRIALS)
    if not (about_trials or (source.beside and "output" in roles)) or not table.lines:
        return None
    if "hidden" in roles or table.called(hints.keep) or not all(table.titles[1:3]):
        return None
    source.check_size(len(table.lines), max(map(len, grid.rows)))
    table.load()
    wide = [] if "output" in roles else table.lengthen()
    if "output" not in roles and "speaker" in roles:
        raise source.error(
            'no column is titled Output; name the forms, as in --columns "input=item,output=form".',
            table.header.line,
        )
    if "output" not in roles or table.are_tableaux():
        return None
    named = (*hints.roles.values(), *hints.ignore)
    hints.met.update(title for title in named if table.called([title]))
    data = table.data()
    said = {c: kind for kind, c in roles.items()} | dict.fromkeys(wide, "responses")
    if unused := [table.titles[c] for c in table.others() if c not in said and table.titles[c]]:
        source.note(f"did not use {listed(unused, 12)}.")
    described = (Role(c + 1, t, said.get(c, "not used")) for c, t in enumerate(table.titles))
    return Contents("table of responses", data, tuple(described))


def check_groups(
    doubts: Doubts, lines: list[int], speakers: list[str], groups: list[str], title: str
) -> None:
    """Ask about a speaker in two groups, unless the user has named the column."""
    if "group" not in doubts.source.hints.roles and (two := in_two_groups(speakers, groups)):
        doubts.add(lines[two[0]], f'{two[1]} add --columns "group={title}".')


def ratings(grid: Grid, cells: list[str], lines: list[int]) -> list[float | None]:
    """Return the number in each cell of a column of ratings, or None where there is none."""
    values = numbers.meanings(grid, {c for c in cells if not _UNRATED.fullmatch(c)})
    for line, cell in zip(lines, cells, strict=True):
        if cell in values and (values[cell] is None or "*" in cell):
            cause = numbers.complaint(cell, "the ratings").removesuffix(" for 0")
            raise grid.source.error(f"{cause}.", line)
    return list(map(values.get, cells))


def filled_down(cells: list[str]) -> list[str]:
    above = ""
    return [above := cell or above for cell in cells]


def _names(cells: list[str]) -> list[str]:
    names = {cell: unescape(cell) for cell in set(cells)}
    return [names[cell] for cell in cells]
