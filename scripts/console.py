"""Results go to standard output; notes and progress go to standard error.

Rich's markup is off and control characters are made visible, so users' text stays text.
"""

import json
import logging
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich.cells import cell_len
from rich.console import Console, RenderableType

from otk.notation import symbols

_GUTTER = "   "
_CONTROLS = {c: f"\\x{c:02x}" for c in (*range(32), *range(127, 160)) if chr(c) not in "\n\t"}


def console(stderr: bool = False) -> Console:
    """Return a console that, when piped, never wraps a line."""
    stream = sys.stderr if stderr else sys.stdout
    width = None if stream.isatty() else 10_000
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, width=width)


def plain(text: object) -> str:
    return str(text).translate(_CONTROLS)


def show(result: RenderableType = "") -> None:
    if isinstance(result, str):
        print(plain(result))
    else:
        console().print(result)


def show_json(document: object) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


def say(text: str) -> None:
    """Print text that holds names or forms, with Praat's trigraphs as symbols."""
    show(_readable(text))


def show_table(header: Sequence[str], rows: Iterable[Iterable[object]], align: str = "") -> None:
    """Print rows under a header. `align` has an l or r per column; the default is left."""
    cells = [[_readable(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    sides, total = align.ljust(len(header)), sum(widths) + len(_GUTTER) * (len(widths) - 1)
    if total > console().width:
        _show_folded(cells, sides)
        return
    lines = [  # rich would take a millisecond a row
        _GUTTER.join(
            " " * spare + cell if side == "r" else cell + " " * spare
            for cell, width, side in zip(row, widths, sides, strict=True)
            for spare in [width - cell_len(cell)]
        ).rstrip()
        for row in cells
    ]
    show("\n".join([lines[0], "─" * total, *lines[1:]]))


def _show_folded(cells: list[list[str]], sides: str) -> None:
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for title, side in zip(cells[0], sides, strict=True):
        table.add_column(title, justify="right" if side == "r" else "left", overflow="fold")
    for row in cells[1:]:
        table.add_row(*row)
    show(table)


def _readable(text: object) -> str:
    return plain("\n".join(map(symbols, str(text).split("\n"))))


def note(text: str) -> None:
    print(plain(text), file=sys.stderr, flush=True)


class NoteHandler(logging.Handler):
    """Shows what the library logs as notes."""

    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a function of (done, total) that reports a slow job: by a bar, or lines if piped."""
    from rich.progress import MofNCompleteColumn, Progress

    errors = console(stderr=True)
    bar = Progress(
        *Progress.get_default_columns(), MofNCompleteColumn(), console=errors, transient=True
    )
    task = bar.add_task(label)
    due = time.monotonic() + (1 if errors.is_terminal else 3)

    def report(done: int, total: int) -> None:
        nonlocal due
        bar.update(task, completed=done, total=total)
        if time.monotonic() < due:
            return
        if errors.is_terminal:
            bar.start()
        else:
            left = bar.tasks[0].time_remaining
            note(f"{label}: {done:,} of {total:,}" + (f", about {left:.0f} s left" if left else ""))
            due = time.monotonic() + 10

    try:
        yield report
    finally:
        if bar.live.is_started:
            bar.stop()
