"""Finding a table's header, and what each column holds."""

import re
from dataclasses import dataclass

from otk.formats.tables.grid import Grid, unescape
from otk.formats.tables.numbers import is_mark

DEPTH = 50  # rows of titles and notes that may stand above a header
OTSOFT, SPOT, SOFTSTRESS = "OTSoft table", "table with one header row", "SoftStress table"

# Titles are matched in lower case, without spaces or punctuation.
_INPUT = re.compile(r"(input|underlying)(form|rep|representation)?s?|in|urs?")
_OUTPUT = re.compile(
    r"(output|surface|overt|cand|candidate)(form|rep|representation|candidate)?s?|out|srs?"
)
_HIDDEN = re.compile(r"hidden(structure|rep|representation|form)?s?|hrs?")
_FREQUENCY = re.compile(
    r"(obs|observed|token|type|raw|rel|relative|corpus|target|output)?"
    r"(freqs?|frequency|frequencies|counts?|probs?|probability|probabilities|proportion)"
    r"|obs|observed|observations|tokens|winners?|optimal|optimum|attested|targetp"
)
# These count only in the frequencies' usual place, since they could name constraints.
_FREQUENCY_IN_PLACE = re.compile(
    r"[nfp]?|pr|num|number|total|wins?|data|actual|prop|rate"
    r"|(?!\*).*(freq|frec|fréq|häufig|anzahl|count|prob|percent|observ|token|winner).*"
)
_CONSTRAINT = re.compile(
    r"\*.+|(no|max|dep|id|ons|align|agree|parse|faith|ocp|ftbin|wsp|c(on|onstraint)?\W?\d).*", re.I
)
_NOTES = re.compile(r"(note|comment|remark|gloss|meaning|translation|source|example)(s|es)?")


@dataclass(frozen=True)
class Header:
    """Where things are: `body` is the first row below the header, and the rest are columns."""

    body: int
    input: int | None
    output: int
    hidden: int | None
    frequency: int | None
    constraints: dict[int, tuple[str, str]]  # the name and the abbreviation
    ignored: set[int]
    format: str


def plain(title: str) -> str:
    return re.sub(r"[^\w*]|_", "", title).lower()


def find(grid: Grid) -> Header | None:
    """Find the header: by its titles in any order, or else by OTSoft's positions."""
    top = next((row for row in range(len(grid.rows))[:DEPTH] if _starts(grid.cells(row))), None)
    if top is None:
        return None
    body = _end(grid, top)
    if body == len(grid.rows):
        raise grid.source.error("the table has a header but no rows below it.", grid.lines[-1])
    width = max(3, *(len(grid.cells(row)) for row in range(top, body)))
    rows = [grid.cells(row, width) for row in range(top, body)]
    titled = next((row for row in reversed(rows) if roles_in(row)), None)
    titles, line = titled or rows[-1], grid.lines[body - 1]
    roles = roles_in(titles) or {"input": 0, "output": 1}
    if roles.get("input") == 0 and _OUTPUT.fullmatch(plain(titles[0])):
        raise grid.source.error("the header has no column Input; add one at the left.", line)
    if "hidden" in roles and not _is_hidden_structure(grid, body, roles):
        del roles["hidden"]
    _place_frequency(grid, line, rows, titles, roles)
    format, ignored = _format(titles, roles, len(rows)), set()
    if format == SOFTSTRESS:
        ignored = {4, 5}  # its harmonies and probabilities
    others = [column for column in range(width) if column not in roles.values()]
    ignored |= {column for column in others if _is_notes(grid, body, rows, column)}
    others = [column for column in others if any(row[column] for row in rows)]
    if any(column > max(roles.values()) for column in others if column not in ignored):
        ignored |= set(range(min(roles.values())))  # row numbers, as R and pandas write them
    elif not titles[0] and 0 not in roles.values():
        ignored.add(0)
    columns = [column for column in others if column not in ignored]
    if titled and all(titled[column] for column in columns):
        above = rows.index(titled)
        rows = [row for row in rows[:above] if row[1] in ("", titled[1])] + rows[above:]
    return Header(
        body=body,
        input=roles.get("input"),
        output=roles["output"],
        hidden=roles.get("hidden"),
        frequency=roles.get("frequency"),
        constraints=_constraints(grid, line, rows, columns),
        ignored=ignored,
        format=format,
    )


def is_frequency(title: str) -> bool:
    """Whether a column in the frequencies' usual place is called like them."""
    return bool(_FREQUENCY_IN_PLACE.fullmatch(plain(title)))


def roles_in(cells: list[str]) -> dict[str, int]:
    """Return the columns that a row of titles names, or nothing if it is no such row."""
    if not any(cells[:3]):
        return {}
    titles = list(map(plain, cells))
    patterns = {"input": _INPUT, "output": _OUTPUT, "hidden": _HIDDEN, "frequency": _FREQUENCY}
    roles: dict[str, int] = {}
    for column, title in enumerate(titles):
        for role, pattern in patterns.items():
            if pattern.fullmatch(title):
                roles.setdefault(role, column)
    if "input" in roles and "output" in roles:
        return roles
    if len(filled := [column for column, cell in enumerate(cells) if cell]) == 2:
        for form, count in (filled, reversed(filled)):
            if roles.get("frequency") == count and "input" not in roles:
                return {"output": form, "frequency": count}
    elif roles.get("frequency") == 2 and all(cells[:2]):
        if roles.get("input") == 1:
            return {"output": 0, "input": 1, "frequency": 2}
        return {"input": 0, "output": 1, "frequency": 2}
    return {}


def _starts(cells: list[str]) -> bool:
    names = [cell for cell in cells[3:] if cell]
    if roles_in(cells) or (names and not any(cells[:3])):
        return True
    return bool(names) and not any(map(is_mark, [cells[2], *names]))


def _end(grid: Grid, top: int) -> int:
    """Return the row after the last one of the header. A candidate's row is never part of it."""
    end = top + 1
    for row in range(len(grid.rows))[top + 1 : top + DEPTH]:
        cells, above = grid.cells(row, 3), grid.cells(end - 1, 3)
        words = [cell for cell in cells[3:] if cell and not is_mark(cell)]
        wordy = words and not any(map(is_mark, cells[2:]))
        if (
            cells == above
            or (roles_in(cells) and not any(map(is_mark, cells)))
            or (words and not any(cells[:3]))
            or (wordy and cells[1] in ("", above[1]))
        ):
            end = row + 1
        elif cells[1] or any(map(is_mark, cells)) or row > end:
            break
    return end


def _is_hidden_structure(grid: Grid, body: int, roles: dict[str, int]) -> bool:
    """Tell a column of hidden structures from a constraint called Hidden or HR."""
    column = roles["hidden"]
    if column == roles["output"] + 1:
        return True
    first = grid.cells(body, max(roles.values()) + 1)
    return not (first[roles["output"]] and is_mark(first[column] or "0"))


def _place_frequency(
    grid: Grid, line: int, rows: list[list[str]], titles: list[str], roles: dict[str, int]
) -> None:
    """Look for frequencies in their usual place, right after the forms."""
    step = -1 if roles.get("input", -1) > roles["output"] > 0 else 1
    column = roles["output"] + step
    while column in (roles.get("hidden"), roles.get("input")):
        column += step
    if not 0 <= column < len(titles) or "input" not in roles:
        return
    title = titles[column]
    if is_frequency(title) and (title or "frequency" not in roles):
        roles["frequency"] = column
    elif "frequency" in roles or _NOTES.fullmatch(plain(title)):
        return
    elif len(rows) > 1 and not rows[0][column] and rows[0][-1]:
        roles["frequency"] = column  # OTSoft ignores what stands above its first three columns
    elif not (roles_in(titles) and _CONSTRAINT.fullmatch(title)):
        raise grid.source.error(
            f'it is unclear whether the column "{title}" holds frequencies or violations. The '
            "columns must be Input, Candidate, Frequency (which may be empty), then constraints.",
            line,
        )


def _is_notes(grid: Grid, body: int, rows: list[list[str]], column: int) -> bool:
    if not any(_NOTES.fullmatch(plain(row[column])) for row in rows):
        return False
    cells = {row[column].strip() for row in grid.rows[body:] if len(row) > column} - {""}
    return not cells or not all(map(is_mark, cells))


def _constraints(
    grid: Grid, line: int, rows: list[list[str]], columns: list[int]
) -> dict[int, tuple[str, str]]:
    """Take names from the first row that has them all, and abbreviations from the next."""
    if not columns:
        return {}
    labels = [[row[column] for column in columns] for row in rows]
    labels = [row for row in labels if any(row)]
    complete = [row for row in labels if all(row)]
    if not complete:
        column = columns[labels[-1].index("")]
        raise grid.source.error(f"the constraint in column {column + 1} has no name.", line)
    names = next((row for row in complete if len(set(row)) == len(row)), complete[0])
    below = labels[labels.index(names) + 1 :]
    if len(below) > 1:
        raise grid.source.error(
            f"the header has {len(below) + 1} rows of names; keep only the constraints' names "
            "and their abbreviations.",
            line,
        )
    short = below[0] if below and len(set(below[0])) == len(names) else names
    return {
        column: (unescape(name), unescape(abbreviation))
        for column, name, abbreviation in zip(columns, names, short, strict=True)
    }


def _format(titles: list[str], roles: dict[str, int], height: int) -> str:
    if list(map(plain, titles[:6])) == ["input", "output", "hidden", "targetp", "h", "p"]:
        return SOFTSTRESS
    if "hidden" in roles:
        return "Prickett table" if plain(titles[roles["hidden"]]) == "hr" else "HGR table"
    if height == 1 and not any(titles[:3]):
        return SPOT
    return "maxent.ot table" if height == 1 else OTSOFT
