"""Whether the rows of a repeated experiment are those of the original."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from otk.experiments import record, rows
from otk.files import AnyPath
from otk.results import Column, Part, Presentable, Table, counted, listed, paragraph

SHOWN = 20  # the most rows whose differences are kept
TOLERANCE = 1e-9  # processors round their last digits differently


@dataclass(frozen=True)
class Agreement(Presentable):
    """`agree` is None if nothing differs, but the original lacks some of the rows.

    `columns` counts the rows that differ in each, and `cells` has the first few such rows.
    """

    agree: bool | None
    original: str
    rows: int
    compared: int = 0
    differing: int = 0
    columns: dict[str, int] = field(default_factory=dict)
    cells: list[list[str]] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)  # columns that only one of the files has
    versions: list[str] = field(default_factory=list)  # those that have changed

    def parts(self) -> Iterator[Part]:
        yield paragraph(self.verdict())
        if self.cells:
            titles = map(Column, ("Row", "Language", "Column", "Original", "Repeated"))
            title = "The first difference in each of the first rows that differ:"
            yield Table("differences", title, list(titles), self.cells)

    def verdict(self) -> Iterator[str]:
        these = counted(self.compared, "row")
        if not self.compared:
            yield f"Nothing was compared, since there are no rows in {self.original}."
        elif self.differing:
            yield f"The repetition differs from {self.original} in {self.differing:,} of {these}."
            counts = [f"{name} ({count:,})" for name, count in self.columns.items()]
            yield f"The columns that differ are {listed(counts, 10)}."
            if self.versions:
                yield f"The software has changed: {', '.join(self.versions)}."
        else:
            yield f"The rows agree with {self.original}: {these} compared, and none differs."
        if 0 < self.compared < self.rows:
            yield f"It lacks the other {self.rows - self.compared:,}, so they were not checked."
        if self.unchecked:
            yield f"Only one of the files has {listed(self.unchecked, 10)}, which went unchecked."

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def compare(original: Path, repeated: AnyPath, total: int) -> Agreement:
    """Match the rows by their numbers, so that the original may be unfinished or sorted anew."""
    if not original.is_file():
        return Agreement(None, str(original), total)
    old, new = (rows.parse(path, str(path), ["row"]) for path in (original, repeated))
    theirs, ours = next(old).cells, next(new).cells
    shared = [(name, theirs.index(name), at) for at, name in enumerate(ours) if name in theirs]
    again = {line.cells[0]: line.cells for line in new}
    compared, differing, columns, cells = 0, 0, Counter[str](), list[list[str]]()
    for _, then, ended in old:
        number = then[theirs.index("row")]
        now = again.pop(number, [""] * len(ours))
        unlike = [[name, then[a], now[b]] for name, a, b in shared if not _same(then[a], now[b])]
        if not ended and [each[0] for each in unlike] == theirs[-1:]:
            continue  # it was cut short by a crash
        compared, differing = compared + 1, differing + bool(unlike)
        columns.update(each[0] for each in unlike)
        if unlike and len(cells) < SHOWN:
            cells.append([number, now[1], *(text[:40] for text in unlike[0])])
    was = (record.read(original) or {}).get("versions", {})
    versions = [
        f"{k} {was.get(k)} is now {v}" for k, v in record.versions().items() if was.get(k) != v
    ]
    unchecked = sorted(set(theirs) ^ set(ours))
    agree = False if differing else (compared == total or None)
    return Agreement(
        agree, str(original), total, compared, differing, dict(columns), cells, unchecked, versions
    )


def _same(then: str, now: str) -> bool:
    """A spreadsheet that saves the rows again writes TRUE for true, and 2 for 2.0."""
    if then == now or (now in ("true", "false") and then.lower() == now):
        return True
    try:
        if now.isdecimal():  # a seed or a count
            return float(then) == int(now)
        return math.isclose(float(then), float(now), rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    except ValueError:
        return False
