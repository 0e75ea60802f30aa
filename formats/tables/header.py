"""Finding a table's header, the columns of forms, and the names of the others."""

import re
from dataclasses import dataclass

from otk.formats.tables import guard
from otk.formats.tables.grid import Grid, unescape
from otk.formats.tables.numbers import is_mark, is_number
from otk.model.titles import claim, is_literal, role, words

DEPTH = 50  # rows of titles and notes that may stand above a header
FORMS = ("input", "output", "hidden", "morphemes")
REWARDS = " (rewards)"  # after a constraint's name
OTSOFT, SPOT, SOFTSTRESS = "OTSoft table", "table with one header row", "SoftStress table"
NO_HEADER = (
    "this table has no header that otk knows. Above the columns write Input, Candidate, Frequency "
    "and the constraints' names, or Word and Count for a list of words, "
    'or name your titles, as in --columns "input=item,output=form".'
)
_FIRST_TWO = {"input": 0, "output": 1}
_GROUP = re.compile(r"(markedness|faithfulness)( constraints?)?|constraints?")


@dataclass(frozen=True)
class Header:
    """Its `rows` of text end at `line`, above the grid's row `body`. Each column has one `title`.

    `forms` are the columns of the input, the output and so on, and they are `titled` or else known
    by their places. The grid's rows `numeric` stand above the body, but hold numbers.
    """

    body: int
    line: int
    rows: list[list[str]]
    titles: list[str]
    forms: dict[str, int]
    titled: list[str] | None
    numeric: list[int]

    @property
    def format(self) -> str:
        said = list(map(words, self.titles))
        if said[:6] == ["input", "output", "hidden", "target p", "h", "p"]:
            return SOFTSTRESS
        if "hidden" in self.forms:
            return "Prickett table" if said[self.forms["hidden"]] == "hr" else "HGR table"
        if "input" not in self.forms:
            return "word list with marks"
        return OTSOFT if len(self.rows) > 1 else "maxent.ot table" if any(said[:3]) else SPOT

    def names(self, grid: Grid, columns: list[int]) -> list[tuple[str, str]]:
        """Take names from the first row that has them all, and abbreviations from the next."""
        rows = [row for row in self.rows if not any(_GROUP.fullmatch(words(t)) for t in row)]
        if self.titled:
            rows = [row for row in rows if row[1] in ("", self.titled[1])]
        labels = [
            [name_in(row[c]) for c in columns] for row in rows if all(row[c] for c in columns)
        ]
        labels = [row for row in labels if len(set(row)) == len(row)]
        names, *short = labels or [[name_in(self.titles[c]) for c in columns]]
        if len(short) > 1:
            cause = "the header has too many rows; keep the constraints' names and abbreviations."
            raise grid.source.error(cause, self.line)
        return list(zip(names, short[0] if short else names, strict=True))

    def called(self, title: str, width: int) -> list[int]:
        """Return the columns with this title, in any row or any case, or the one at this place."""
        for fold in str, str.casefold:
            for row in [self.titles, *self.rows, [f"column {c + 1}" for c in range(width)]]:
                if found := [c for c, t in enumerate(row) if t and fold(name_in(t)) == fold(title)]:
                    return found
        return []


def name_in(title: str) -> str:
    title = title.removesuffix(REWARDS)
    return title[1:-1] if is_literal(title) else unescape(title)


def find(grid: Grid) -> Header | None:
    """Find the header: by its titles in any order, or else by OTSoft's positions."""
    top = next((row for row in range(len(grid.rows))[:DEPTH] if _starts(grid, row)), None)
    if top is None:
        return None
    body = _end(grid, top)
    if body == len(grid.rows):
        raise grid.source.error("the table has a header but no rows below it.", grid.lines[-1])
    numeric = [row for row in range(body) if _is_numeric(grid, row, top)]
    if not set(range(top, body)) - set(numeric):
        numeric = []  # the constraints are called 1, 2, 3
    width = max(3, *(len(grid.cells(row)) for row in range(top, body)))
    rows = [grid.cells(row, width) for row in range(top, body) if row not in numeric]
    titled = next((row for row in reversed(rows) if forms_in(grid, row)), None)
    if titled:  # the UCLA Phonotactic Learner repeats its titles beside the constraints' tiers
        titled = next(row for row in rows if row[:2] == titled[:2])
    fullest = sorted(rows, key=lambda row: (row is not titled, -sum(map(bool, row))))
    names = [next(filter(None, column), "") for column in zip(*fullest, strict=True)]
    forms = forms_in(grid, titled or []) or dict(_FIRST_TWO)
    for kind in {"hidden", "morphemes"} & forms.keys() - grid.source.hints.roles.keys():
        cells = (grid.cells(row, width)[forms[kind]] for row in range(body, len(grid.rows)))
        if kind == "hidden" and forms[kind] != forms["output"] + 1:
            if grid.cells(body, width)[forms["output"]] and all(is_mark(c or "0") for c in cells):
                del forms[kind]  # it is a constraint called Hidden or HR
        elif claim(names[forms[kind]])[1] and (
            "input" in forms or not {"-", "+"} & {*"".join(cells)}
        ):
            del forms[kind]  # the gloss only translates
    return Header(body, grid.lines[body - 1], rows, names, forms, titled, numeric)


def forms_in(grid: Grid, cells: list[str]) -> dict[str, int]:
    """Return the columns of forms that a row of titles names, or nothing if it is no such row."""
    hints, folded = grid.source.hints, [cell.casefold() for cell in cells]
    places = {f"column {c + 1}": c for c in range(len(cells)) if not any(map(is_mark, cells))}
    places = (places if len(cells) > 1 and cells[-1] else {}) | {t: c for c, t in enumerate(folded)}
    named = {r: places[t.casefold()] for r, t in hints.roles.items() if t.casefold() in places}
    if not (any(cells[:3]) or "output" in named):
        return {}
    found, taken = dict(named), {*named.values()}
    taken |= {c for c, title in enumerate(cells) if title in (*hints.keep, *hints.ignore)} - {0, 1}
    for (kind, _), c in sorted((claim(title), c) for c, title in enumerate(cells)):
        if kind and c not in taken:
            found.setdefault(kind, c)
    forms = {kind: c for kind, c in found.items() if kind in FORMS}
    if "output" in forms and ("input" in forms or "output" in named):
        return forms
    counted = found.get("frequency")
    wordy = not any(map(is_mark, cells))
    plain = [t and guard.kind(t) != guard.REMARK and role(t) != "morphemes" for t in cells[:2]]
    placed = (counted == 2 and wordy) or (forms.get("output") == 1 and counted != 0 and cells[2:])
    if placed and all(plain) and forms.get("output", 0) < 2 and cells[0] not in hints.ignore:
        return {"output": 0, "input": 1} if forms.get("input") == 1 else forms | _FIRST_TWO
    if "output" in forms:
        return forms if wordy and (len(found) > 1 or any(cells[forms["output"] + 1 :])) else {}
    beside = counted == 1 or (counted == 0 and len(cells) == 2)
    return {"output": 1 - (counted or 0)} if beside and wordy and all(plain) and not forms else {}


def is_plain(grid: Grid, cells: list[str]) -> bool:
    """Whether a row is beyond doubt the header of tableaux or data."""
    return bool(forms_in(grid, cells)) or (len(cells) > 3 and not any(cells[:3]))


def _starts(grid: Grid, row: int) -> bool:
    cells = grid.cells(row)
    names = [cell for cell in cells[3:] if cell]
    return is_plain(grid, cells) or (bool(names) and not any(map(is_mark, [cells[2], *names])))


def _is_numeric(grid: Grid, row: int, top: int) -> bool:
    cells = grid.cells(row)
    filled = [cell for cell in cells if cell and (row <= top or cell not in grid.cells(top))]
    return (
        bool(filled)
        and not forms_in(grid, cells)
        and 2 * sum(map(is_number, filled)) >= len(filled)
    )


def _end(grid: Grid, top: int) -> int:
    """Return the row after the last one of the header. A candidate's row is never part of it."""
    end = top + 1
    for row in range(len(grid.rows))[top + 1 : top + DEPTH]:
        cells, above = grid.cells(row, 3), grid.cells(end - 1, 3)
        forms, marks = forms_in(grid, above), any(map(is_mark, cells))
        names = [cell for cell in cells[3:] if cell and not is_mark(cell)]
        again = cells == above or (list(forms) == ["output"] and cells[:2] == above[:2])
        titled = not (forms and "output" in grid.source.hints.roles) and forms_in(grid, cells)
        if again or (titled and not marks and (len(titled) > 1 or not forms)):
            end = row + 1
        elif forms.get("output", 1) != 1:
            break  # the forms are not where OTSoft has them, so this may be a candidate
        elif names and (not any(cells[:3]) or (not marks and cells[1] in ("", above[1]))):
            end = row + 1
        elif cells[1] or marks or row > end:
            break
    return end
