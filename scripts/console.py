"""Results go to standard output; notes and progress go to standard error.

Rich's markup is off and control characters are made visible, so users' text stays text.
"""

import json
import logging
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console, RenderableType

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


def show_table(header: Sequence[str], rows: Iterable[Sequence[object]], align: str = "") -> None:
    """Print rows under a header. `align` has an l or r per column; the default is left."""
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for title, side in zip(header, align.ljust(len(header)), strict=True):
        table.add_column(plain(title), justify="right" if side == "r" else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(plain, row))
    show(table)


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
