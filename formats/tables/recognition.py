"""Telling tables of tableaux from other files, and saying why a table is not one."""

import re
from dataclasses import replace
from typing import Any

from otk.formats.source import Contents, Source
from otk.formats.tables import body, delimited, header, trials, workbook
from otk.formats.tables.doubts import quoted
from otk.formats.tables.grid import POINTERS, Grid, collector_paused, unescape
from otk.formats.tables.numbers import is_mark, is_number
from otk.model.titles import role, words

_OTHERWISE_SEPARATED = re.compile(r'^[| "]*input[| "]+(output|candidate)s?[| "]+\w', re.I | re.M)
_R_BLANK = {"-2147483648", "-2147483648.0"}  # how R hands over NA among whole numbers
_LETTER = re.compile(r"\(?[a-z][.)]")  # before a candidate
_TRAILER = re.compile(r"\[(?i:end of tableaux|minimal weight)\]")


def open_grid(source: Source) -> Grid:
    if source.frame is not None:
        return Grid.of(source, enumerate(_frame_rows(source.frame), 1), None)
    return delimited.read(source) if source.is_text else _sheet(source, workbook.read(source))


def rows_of(source: Source) -> list[tuple[int, list[str]]]:
    """Return the line and the cells of each row that is not empty, in any kind of table."""
    grid = open_grid(source)
    return [(line, list(map(unescape, grid.cells(row)))) for row, line in enumerate(grid.lines)]


def _top(grid: Grid) -> list[list[str]]:
    return [grid.cells(row) for row in range(len(grid.rows))[: 2 * header.DEPTH]]


def _sheet(source: Source, sheets: dict[str, Grid]) -> Grid:
    """Return the one sheet that has a table. A cover sheet may have columns, but no header."""
    wide = [name for name, grid in sheets.items() if any(len(row) > 1 for row in _top(grid))]
    headed = [
        name
        for name in wide
        if any(header.is_plain(sheets[name], row) for row in _top(sheets[name]))
    ]
    found = headed or wide or [name for name, grid in sheets.items() if grid.rows]
    if not found:
        raise source.error("has no sheet with a table.")
    if any(sheets[name].rows != sheets[found[0]].rows for name in found):
        raise source.error(
            f"has tables on the sheets {', '.join(map(quoted, found))}; choose one, as in "
            f"--sheet {quoted(found[0])}."
        )
    if sum(bool(grid.rows) for grid in sheets.values()) > 1:
        source.note(f'read the sheet "{found[0]}".')
    return sheets[found[0]]


def _frame_rows(frame: Any) -> list[list[str]]:
    """Return the cells that the frame would have in a file. An index counts if it has a name."""
    frame = frame.reset_index(drop=not any(frame.index.names))
    names = [re.sub(r"^Unnamed: \d+$", "", str(title)) for title in frame.columns]
    cells = frame.astype(object).where(frame.notna(), "").to_numpy().tolist()
    return [names, *(["" if c in _R_BLANK else c for c in map(str, row)] for row in cells)]


@collector_paused()
def read(source: Source) -> Contents | None:
    """Read tableaux with their frequencies, or frequencies alone. None if the file is no table."""
    grid = open_grid(source)
    top = _top(grid)
    _refuse_relatives(grid, top)
    if top and all(len(cells) == 1 for cells in top):
        titled = _is_title(grid, top[0][0])
        if source.is_text and not titled:
            return _other_text(source)
        rows = [["Output", "Frequency"], *grid.rows[titled:]]
        grid = replace(grid, rows=rows, lines=[1, *grid.lines[titled:]])
    elif not _is_table(grid, top):
        return _other_text(source)
    reading = trials.read(grid) or _tableaux(grid)
    place = " in a workbook" if source.frame is None and not source.is_text else ""
    return replace(reading, format=reading.format + place)


def _tableaux(grid: Grid) -> Contents:
    grid = _from_handout(_unstacked(_without_trailer(grid)))
    layout = header.find(grid)
    if layout is None:
        raise grid.source.error(header.NO_HEADER, grid.lines[0] if grid.lines else None)
    return body.read(grid, layout)


def _other_text(source: Source) -> Contents | None:
    if found := _OTHERWISE_SEPARATED.search(source.text):
        line = source.text.count("\n", 0, found.start()) + 1
        raise source.error("the columns must be separated by tabs or commas.", line)
    return None


def _is_title(grid: Grid, cell: str) -> bool:
    """Whether the first cell of a single column is its title, and not a word."""
    hints, name = grid.source.hints, quoted(cell)
    if cell in (*hints.keep, hints.roles.get("output")):
        hints.met.add(cell)
        return cell not in hints.keep
    if grid.separator and cell in ("word", "words", "form", "forms", "out", "sr", "surface"):
        cause = f'{name} may be a title or a word. Add --columns "output={cell}" or --keep {name}.'
        raise grid.source.error(cause, grid.lines[0])
    return grid.source.frame is not None or (role(cell) == "output" and cell.isalnum())


def _is_table(grid: Grid, top: list[list[str]]) -> bool:
    """Tell a table from a list of forms, some of which may hold a comma."""
    wide = [cells for cells in top if len(cells) > 1]
    if grid.separator is None or not wide:
        return bool(wide)
    numeric = sum(any(map(is_mark, cells[1:])) for cells in wide)
    titled = any(header.forms_in(grid, cells) or not any(cells[:2]) for cells in wide)
    titled |= len(top[0]) > 1 and "speaker" in trials.Trials(grid).roles
    regular = len(top) > 2 and len(top[0]) > 3 and len(set(map(len, top))) == 1
    return grid.separator == "\t" or titled or regular or 2 * numeric > len(top)


def _refuse_relatives(grid: Grid, top: list[list[str]]) -> None:
    """Name the files that lie beside tableaux and are easily taken for them."""
    if not top:
        return
    first, error = top[0], grid.source.error
    if first[0].startswith("Input: ") and len(first) > 1:
        raise error("is the MaxEnt Grammar Tool's output; give the file that was its input.")
    if {"winner", "loser"} <= set(map(words, first)):
        raise error("compares winners with losers; give each candidate a row with its own marks.")
    names = [cells[0] for cells in top[1:]]
    if len(first) > 2 and not first[0] and first[1 : 2 * header.DEPTH] == names:
        raise error("is a table of a priori rankings, not tableaux; give it as --apriori.")
    numbers = all(len(cells) == 3 and all(map(is_number, cells[1:])) for cells in top[1:] or top)
    if numbers and len(first) == 3 and (is_number(first[1]) or words(first[1]) == "mu"):
        raise error("is a table of priors, not tableaux; give it to `otk fit` as --priors.")


def _without_trailer(grid: Grid) -> Grid:
    """Cut off the sections with which OT-Help and its relatives set up their own learners."""
    if grid.separator and not _TRAILER.search(grid.source.text):
        return grid  # a quick look, for the sake of large tables
    firsts = [cells[0].strip().lower() for cells in grid.rows]
    end = next((row for row, cell in enumerate(firsts) if _TRAILER.fullmatch(cell)), None)
    if end is None:
        return grid
    if unused := [cell for cell in firsts[end:] if re.match(r"\[(?!end of)", cell)]:
        grid.source.note(f"the settings under {', '.join(unused[:9])} are not used.")
    return replace(grid, rows=grid.rows[:end], lines=grid.lines[:end])


def _unstacked(grid: Grid) -> Grid:
    """Turn tableaux that each have a header, with the input in its corner, into one table."""
    if len(grid.rows) < 2:
        return grid
    first, second = grid.cells(0, 3), grid.cells(1, 2)
    stacked = first[0] and not first[1] and first[2] and role(first[2]) != "frequency"
    if not (stacked and second[0] and is_number(second[1] or "0")):
        return grid
    rows = [["", "", "", *first[2:]]]
    for row, cells in enumerate(grid.rows):
        rows.append(cells[:1] if grid.cells(row)[1:] == first[1:] else ["", *cells])
    return replace(grid, rows=rows, lines=[grid.lines[0], *grid.lines])


def _from_handout(grid: Grid) -> Grid:
    """Turn tableaux as they are printed, with /input/ above the candidates, into one table."""
    first = grid.cells(0) if grid.rows else []
    input, *names = list(filter(None, first)) or [""]
    start = len(first) - len(names)
    if not (re.fullmatch("/.+/", input) and names) or any(map(is_mark, names)):
        return grid
    if len(grid.rows) < 2 or not all(is_mark(cell or "0") for cell in grid.cells(1)[start:]):
        return grid
    rows = [["Input", "Output", *names]]
    for row in range(len(grid.rows)):
        cells = grid.cells(row, start)
        label = [cell for cell in cells[:start] if cell and not _LETTER.fullmatch(cell)]
        form = " ".join(sorted(label, key=lambda cell: cell not in POINTERS))
        rows.append([form] if cells[start:] == names else ["", form, *cells[start:]])
    return replace(grid, rows=rows, lines=[grid.lines[0], *grid.lines])
