"""The one way in which a command shows its result: as JSON, as a screen of text, or in a file."""

from collections.abc import Sequence
from pathlib import Path

import otk
from otk.results import ALL, Part, Presentable, Table, counted, tables_in
from otk.scripts.console import note, say, show, show_json, show_table

SCREEN = 45  # lines
LEAST_ROWS = 6


def present(
    result: Presentable, as_json: bool, table: Path | None, wanted: Sequence[str] | None
) -> None:
    """Save the result's tables if asked, and print it. The `wanted` tables come in full."""
    names = [name.strip().lower() for text in wanted or () for name in text.split(",")]
    if table:
        otk.write_table(result, table, names)
        note(f"Saved {table}.")
    if as_json:
        show_json(result.to_dict())
        return
    parts = list(result.parts())
    if names and not table:
        chosen = tables_in(parts, names)
        _print(parts if ALL in names else [*(p for p in parts[:1] if isinstance(p, str)), *chosen])
        return
    details = [part.name for part in parts if isinstance(part, Table) and part.detail]
    parts = [part for part in parts if not (isinstance(part, Table) and part.detail)]
    _print(parts, _rows_each(parts))
    if details:
        note(f"\nThere is more to see with --show {','.join(details)}.")


def _print(parts: Sequence[Part], most: int | None = None) -> None:
    for place, part in enumerate(parts):
        if place:
            show()
        if isinstance(part, str):
            say(part)
            continue
        if part.title:
            say(part.title)
        sides = "".join("r" if column.style else "l" for column in part.columns)
        rows = part.shown(None if most is None or len(part.rows) <= most + 2 else most)
        show_table([column.title for column in part.columns], rows, sides)
        if left := len(part.rows) - len(rows):
            show(f"... and {counted(left, 'more row')}; to see all, add --show {part.name}.")


def _rows_each(parts: Sequence[Part]) -> int:
    """Return how many rows the longest tables may have, for all to fit on a screen."""
    sizes = [len(part.rows) for part in parts if isinstance(part, Table)]
    room = SCREEN - sum(4 if isinstance(part, Table) else 2 + part.count("\n") for part in parts)
    fitting = (n for n in range(SCREEN, 0, -1) if sum(min(n, size) for size in sizes) <= room)
    return max(next(fitting, 0), LEAST_ROWS)
