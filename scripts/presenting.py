"""The one way in which a command shows its result: as JSON, as a screen of text, or in a file."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import otk
from otk.results import ALL, Part, Presentable, Table, counted, is_detail, tables_in
from otk.scripts.console import console, note, say, show, show_json, show_table

SCREEN = 45  # lines
WIDTH = 120
MAIN_ROWS = 16
LEAST_ROWS = 4
MOST_COLUMNS = 12


def present(
    result: Presentable, as_json: bool, table: Path | None, wanted: Sequence[str] | None
) -> None:
    """Print the result, and then save its tables if asked. The `wanted` tables come in full."""
    names = [name.strip().lower() for text in wanted or () for name in text.split(",")]
    try:
        if as_json:
            show_json(result.to_dict())
        else:
            _screen(list(result.parts()), [] if table else names)
    finally:  # a pipe that is closed early must not cost the file
        if table:
            otk.write_table(result, table, names)
            saved("the tables", table)


def _screen(parts: list[Part], names: Sequence[str]) -> None:
    if names:
        chosen = tables_in(parts, names)
        _print(parts if ALL in names else [*(p for p in parts[:1] if isinstance(p, str)), *chosen])
        return
    parts = [part for part in parts if not is_detail(part)]
    _print(parts, _allowances(parts))


def save(grammar: "otk.Grammar", path: Path) -> None:
    """Save the grammar that a command has found, without its data."""
    otk.write(replace(grammar.without_strings(), data=None), path)
    saved("the grammar", path)


def saved(what: str, path: Path) -> None:
    note(f"Saved {what} in {path}.")


def _print(parts: Sequence[Part], allowances: Mapping[str, int] | None = None) -> None:
    for place, part in enumerate(parts):
        if place:
            show()
        if isinstance(part, str):
            say(part)
            continue
        if part.title:
            say(part.title)
        most = allowances[part.name] if allowances else None
        rows = part.shown(most and most + 3)
        if most and len(rows) > most + 2:
            del rows[most:]
        header = [column.title for column in part.columns]
        kept = len(header) if most is None else _columns_that_fit([header, *rows])
        sides = "".join("r" if column.style else "l" for column in part.columns)
        show_table(header[:kept], [row[:kept] for row in rows], sides[:kept])
        left = {"more row": len(part.rows) - len(rows), "more column": len(header) - kept}
        if more := [counted(number, noun) for noun, number in left.items() if number]:
            show(f"... and {' and '.join(more)}; to see all, add --show {part.name}.")


def _columns_that_fit(cells: Sequence[Sequence[str]]) -> int:
    """A table of a few columns is folded to fit, but one of many is cut."""
    widths = (max(map(len, column)) + 3 for column in zip(*cells, strict=True))
    fitting = sum(total <= min(console().width, WIDTH) for total in accumulate(widths))
    return len(cells[0]) if len(cells[0]) <= MOST_COLUMNS else max(fitting, 3)


def _allowances(parts: Sequence[Part]) -> dict[str, int]:
    """Share a screen's rows among the tables, after the main one has had its own."""
    sizes = {part.name: len(part.shown(SCREEN)) for part in parts if isinstance(part, Table)}
    room = SCREEN - sum(4 if isinstance(part, Table) else 2 + part.count("\n") for part in parts)
    for rows in range(SCREEN, LEAST_ROWS - 1, -1):
        most = {name: rows if place else max(rows, MAIN_ROWS) for place, name in enumerate(sizes)}
        if sum(min(most[name], size) for name, size in sizes.items()) <= room:
            break
    return most
