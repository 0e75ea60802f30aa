"""Finding a table's header, the columns of forms, and the names of the others."""

from dataclasses import dataclass

from otk.formats.tables import titles
from otk.formats.tables.grid import Grid, unescape
from otk.formats.tables.numbers import is_mark, is_number

DEPTH = 50  # rows of titles and notes that may stand above a header
OTSOFT, SPOT, SOFTSTRESS = "OTSoft table", "table with one header row", "SoftStress table"
NO_HEADER = (
    "this table has no header that otk knows. Above the columns write Input, Candidate, Frequency "
    "and the constraints' names; for data alone, Input, Output, Frequency."
)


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
        words = list(map(titles.words, self.titles))
        if words[:6] == ["input", "output", "hidden", "target p", "h", "p"]:
            return SOFTSTRESS
        if "hidden" in self.forms:
            return "Prickett table" if words[self.forms["hidden"]] == "hr" else "HGR table"
        if len(self.rows) > 1:
            return OTSOFT
        return "maxent.ot table" if any(words[:3]) else SPOT

    def names(self, grid: Grid, columns: list[int]) -> list[tuple[str, str]]:
        """Take names from the first row that has them all, and abbreviations from the next."""
        rows, titled = self.rows, self.titled
        if titled and all(titled[column] for column in columns):
            above = rows.index(titled)
            upper = [row for row in rows[:above] if not any(map(titles.is_grouping, row))]
            rows = [row for row in upper if row[1] in ("", titled[1])] + rows[above:]
        labels = [[row[column] for column in columns] for row in rows]
        labels = [row for row in labels if any(row)]
        complete = [row for row in labels if all(row)]
        if not complete:
            column = columns[labels[-1].index("")]
            raise grid.source.error(
                f"the constraint in column {column + 1} has no name.", self.line
            )
        names = next((row for row in complete if len(set(row)) == len(row)), complete[0])
        below = labels[labels.index(names) + 1 :]
        if len(below) > 1:
            raise grid.source.error(
                f"the header has {len(below) + 1} rows of names; keep only the constraints' names "
                "and their abbreviations.",
                self.line,
            )
        short = below[0] if below and len(set(below[0])) == len(names) else names
        return list(zip(map(name_in, names), map(name_in, short), strict=True))


def name_in(title: str) -> str:
    return title[1:-1] if titles.is_literal(title) else unescape(title)


def find(grid: Grid) -> Header | None:
    """Find the header: by its titles in any order, or else by OTSoft's positions."""
    first = range(len(grid.rows))[:DEPTH]
    top = next((row for row in first if _starts(grid.cells(row))), None)
    if top is None:
        return None
    body = _end(grid, top)
    if body == len(grid.rows):
        raise grid.source.error("the table has a header but no rows below it.", grid.lines[-1])
    numeric = [row for row in range(body) if _is_numeric(grid.cells(row))]
    if not set(range(top, body)) - set(numeric):
        numeric = []  # the constraints are called 1, 2, 3
    width = max(3, *(len(grid.cells(row)) for row in range(top, body)))
    rows = [grid.cells(row, width) for row in range(top, body) if row not in numeric]
    titled = next((row for row in reversed(rows) if forms_in(row)), None)
    fullest = sorted(rows, key=lambda row: (row is not titled, -sum(map(bool, row))))
    names = [next(filter(None, column), "") for column in zip(*fullest, strict=True)]
    forms, line = forms_in(titled or []) or {"input": 0, "output": 1}, grid.lines[body - 1]
    if forms.get("input") == 0 and titles.form(names[0]) == "output":
        raise grid.source.error("the header has no column Input; add one at the left.", line)
    if (hidden := forms.get("hidden")) not in (None, forms["output"] + 1):
        cells = (grid.cells(row, width)[hidden] for row in range(body, len(grid.rows)))
        if grid.cells(body, width)[forms["output"]] and all(is_mark(c or "0") for c in cells):
            del forms["hidden"]  # it is a constraint called Hidden or HR
    if (gloss := forms.get("morphemes")) and titles.is_remark(names[gloss]):
        cells = (grid.cells(row, width)[gloss] for row in range(body, len(grid.rows)))
        if not any("-" in cell or "+" in cell for cell in cells):
            del forms["morphemes"]  # it only translates
    return Header(body, line, rows, names, forms, titled, numeric)


def forms_in(cells: list[str]) -> dict[str, int]:
    """Return the columns of forms that a row of titles names, or nothing if it is no such row."""
    if not any(cells[:3]):
        return {}
    forms: dict[str, int] = {}
    for column, title in enumerate(cells):
        if kind := titles.form(title):
            forms.setdefault(kind, column)
    filled = [column for column, cell in enumerate(cells) if cell]
    kinds = {column: titles.frequency(cells[column]) for column in filled[:10]}
    counted = [c for c, kind in kinds.items() if kind not in (None, titles.FrequencyTitle.BARE)]
    word = forms.pop("word", None)
    if "input" in forms and "output" in forms:
        return forms
    glossed = "morphemes" in forms or titles.is_remark("".join(cells[1:2]))
    if 2 in counted and all(cells[:2]) and not glossed:
        return {"output": 0, "input": 1} if forms.get("input") == 1 else {"input": 0, "output": 1}
    if "input" not in forms and "gloss" in (words := list(map(titles.words, cells))):
        forms.setdefault("morphemes", words.index("gloss"))
    if word is not None:
        forms.setdefault("output", word)
    if "output" in forms and (counted or len(forms) > 1 or _are_counts(cells, filled)):
        return forms
    if len(filled) == 2 and len(counted) == 1 and not forms:
        return {"output": sum(filled) - counted[0]}
    return {}


def _are_counts(cells: list[str], filled: list[int]) -> bool:
    return len(filled) == 2 and titles.words(cells[filled[1]]) in ("n", "weight")


def is_plain(cells: list[str]) -> bool:
    """Whether a row is beyond doubt the header of tableaux or data."""
    return bool(forms_in(cells)) or (len(cells) > 3 and not any(cells[:3]))


def _starts(cells: list[str]) -> bool:
    names = [cell for cell in cells[3:] if cell]
    return is_plain(cells) or (bool(names) and not any(map(is_mark, [cells[2], *names])))


def _is_numeric(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return not forms_in(cells) and 2 * sum(map(is_number, filled)) >= len(filled)


def _end(grid: Grid, top: int) -> int:
    """Return the row after the last one of the header. A candidate's row is never part of it."""
    end = top + 1
    for row in range(len(grid.rows))[top + 1 : top + DEPTH]:
        cells, above = grid.cells(row, 3), grid.cells(end - 1, 3)
        words = [cell for cell in cells[3:] if cell and not is_mark(cell)]
        wordy = words and not any(map(is_mark, cells[2:]))
        titled = forms_in(cells) and not any(map(is_mark, cells))
        if forms_in(above).get("output", 0) > 1 and not (titled or cells == above):
            break  # the forms are not where OTSoft has them, so this may be a candidate
        if (
            cells == above
            or titled
            or (words and not any(cells[:3]))
            or (wordy and cells[1] in ("", above[1]))
        ):
            end = row + 1
        elif cells[1] or any(map(is_mark, cells)) or row > end:
            break
    return end
