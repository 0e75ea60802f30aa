"""An experiment's rows on disk, kept so that it can stop at any moment and carry on."""

import logging
import os
import secrets
from array import array
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from filelock import FileLock, Timeout

from otk.errors import OtkError
from otk.experiments import record as records
from otk.experiments import rows
from otk.experiments.design import Design
from otk.experiments.seeds import SEEDS
from otk.files import AnyPath, check_writable, replacing

_ELSEWHERE = "choose another --output, or remove this file to start again."


class Store:
    """The CSV file of `design`. Rows are appended as they finish, and put in order at the end."""

    def __init__(self, path: AnyPath, design: Design) -> None:
        self.path, self.design, self.saved = Path(path), design, 0
        # Only a record of ours may be replaced.
        record = records.required(path) if records.beside(path).exists() else None
        size = self.path.stat().st_size if self.path.exists() else 0
        if size and not record:
            beside = records.beside(path).name
            cause = f"exists, but without {beside} it is no experiment to carry on; {_ELSEWHERE}"
            raise OtkError(cause, path)
        if record and size:
            self._resume(record)
        else:
            self._begin(design)
        self.size = self.path.stat().st_size

    def missing(self) -> Iterator[int]:
        return (number for number, offset in enumerate(self.offsets) if not offset)

    def add(self, finished: Iterable[tuple[int, bytes]]) -> None:
        with self.path.open("r+b") as file:
            if file.seek(0, os.SEEK_END) != self.size:
                raise OtkError("another program changed it while runs were being added.", self.path)
            for number, line in finished:
                self.offsets[number] = self.size
                self.size += file.write(line)
                self.saved += 1

    def sort(self) -> None:
        """Make the finished file the same, byte for byte, however the work was shared out."""
        if all(a < b for a, b in pairwise(self.offsets)):
            return
        with replacing(self.path) as new, new.open("wb") as target, self.path.open("rb") as source:
            target.write(source.readline())
            for offset in self.offsets:
                source.seek(offset)
                target.write(source.readline())

    def _begin(self, design: Design) -> None:
        self.design = replace(design, seeds=design.seeds or (secrets.randbelow(SEEDS),))
        self.offsets = array("q", [0]) * len(design)  # where each row starts; 0 if it is missing
        records.write(self.path, records.describe(self.design))
        with replacing(self.path) as new:
            new.write_bytes(rows.header(self.design))

    def _resume(self, record: records.Record) -> None:
        asked, then = self.design, record["design"]
        defaults = records.DEFAULTS.get(record["began"], {})
        design = asked.resolved(**defaults) if defaults else asked
        self.design = design = replace(design, seeds=design.seeds or tuple(then["seed"][:1]))
        now = design.identity()
        if other := [key for key in now | then if now.get(key) != then.get(key)]:
            with self.path.open("rb") as file:
                empty = file.readline().startswith(b"row,language,") and not file.read(1)
            if empty:  # as when a user's function failed on the first run
                self._begin(asked)
                return
            cause = f"holds another experiment, which differs in its {' and '.join(other)}; "
            cause += "undo any edit to their source, " * (other == ["functions"])
            raise OtkError(cause + _ELSEWHERE, self.path)
        self._scan()
        if self.saved == len(design):
            return
        # The record goes first: if the rows then fail to be rewritten, they are still readable.
        saved = (number + 1 for number, offset in enumerate(self.offsets) if offset)
        records.write(self.path, records.carried_on(record, design, saved))
        with replacing(self.path) as new, new.open("wb") as file:
            file.write(rows.header(design))
            for number, _, line in self._lines():
                self.offsets[number] = file.tell()
                file.write(line)
        if design.settings != asked.settings:
            logging.getLogger("otk").info(
                f"{self.path} carries on under the defaults that it began with: "
                f"{', '.join(f'{name} {value}' for name, value in defaults.items())}."
            )

    def _scan(self) -> None:
        """Note the rows that are there."""
        self.offsets = array("q", [0]) * len(self.design)
        for number, offset, _ in self._lines():
            self.offsets[number] = offset
            self.saved += 1

    def _lines(self) -> Iterator[tuple[int, int, bytes]]:
        """Yield each whole row's number, where it starts, and its line in today's columns."""
        design, seen = self.design, bytearray(len(self.design))
        ours = rows.split(rows.header(design))
        with self.path.open("rb") as file:
            offset = len(header := file.readline())
            theirs = rows.split(header)
            if not {*map(str.encode, records.FIRST_COLUMNS), ours[-1]} <= set(theirs) <= set(ours):
                raise OtkError(f"has been edited or saved again; {_ELSEWHERE}", self.path, 1)
            for place, line in enumerate(file, 2):
                if not line.endswith(b"\n"):
                    break
                cells = rows.split(line)
                number = int(cells[0]) - 1 if cells[0].isdigit() and len(cells[0]) < 20 else -1
                sound = 0 <= number < len(design) and not seen[number] and len(cells) == len(theirs)
                opening = rows.opening(design, number, design[number]) if sound else b""
                recast = line
                if sound and theirs != ours:
                    recast = _recast(dict(zip(theirs, cells, strict=True)), opening, ours)
                if not (sound and recast.startswith(opening)):
                    cause = "this row is doubled, damaged or from another experiment; delete it."
                    raise OtkError(cause, self.path, place)
                seen[number] = True
                yield number, offset, recast
                offset += len(line)


def _recast(old: dict[bytes, bytes], opening: bytes, columns: list[bytes]) -> bytes:
    """Put an older release's row in today's columns, in which unused settings are empty."""
    known = zip(columns, rows.split(opening), strict=False)
    cells = old | {name: cell for name, cell in known if not cell or name not in old}
    return b",".join(cells.get(name, b"") for name in columns) + b"\n"


@contextmanager
def opened(path: AnyPath, design: Design) -> Iterator[Store]:
    """Yield the store at `path`, which no other command can use meanwhile."""
    check_writable(path, *design.sources)
    target = Path(path).resolve()
    lock = FileLock(target.with_name(f".{target.name}.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        cause = "another experiment is writing to it; wait for that, or choose another --output."
        raise OtkError(cause, path) from None
    try:
        yield Store(path, design)
    finally:
        lock.release()
