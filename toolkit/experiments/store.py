"""An experiment's rows on disk, kept so that it can stop at any moment and carry on."""

import logging
import os
from array import array
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout

from otk.errors import OtkError
from otk.experiments import record as records
from otk.experiments import rows
from otk.experiments.design import Design
from otk.files import AnyPath, check_writable, replacing
from otk.model.settings import seed_or_new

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
        """Yield the first row of each run that is still to be made."""
        firsts = range(0, len(self.offsets), self.design.generations)
        return (number for number in firsts if not self.offsets[number])

    def add(self, finished: Iterable[tuple[int, list[bytes]]]) -> None:
        with self.path.open("r+b") as file:
            if file.seek(0, os.SEEK_END) != self.size:
                raise OtkError("another program changed it while runs were being added.", self.path)
            for first, lines in finished:
                for number, line in enumerate(lines, first):
                    self.offsets[number] = self.size
                    self.size += file.write(line)
                    self.saved += 1

    def sort(self) -> None:
        """Make the finished file the same, byte for byte, however the work was shared out."""
        if self._in_order():
            return
        with replacing(self.path) as new, new.open("wb") as target, self.path.open("rb") as source:
            target.write(source.readline())
            for offset in self.offsets:
                source.seek(offset)
                target.write(source.readline())

    def _begin(self, design: Design) -> None:
        self.design = replace(design, seeds=design.seeds or (seed_or_new(),))
        self.offsets = array("q", [0]) * len(design)  # where each row starts; 0 if it is missing
        records.write(self.path, records.describe(self.design))
        with replacing(self.path) as new:
            new.write_bytes(rows.joined(rows.header(self.design)))

    def _resume(self, record: records.Record) -> None:
        asked, then = self.design, record["design"]
        design = asked if record["began"] == asked.began else asked.resolved(record["began"])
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
        self.offsets = array("q", [0]) * len(design)
        for number, _ in self._rows():
            self.offsets[number] = self.saved = self.saved + 1  # only their order, for now
        if self.saved == len(design) and self._in_order():
            return
        self._drop_broken_chains()
        # The record goes first: if the rows then fail to be rewritten, they are still readable.
        saved = (number + 1 for number, offset in enumerate(self.offsets) if offset)
        records.write(self.path, records.carried_on(record, design, saved))
        with replacing(self.path) as new, new.open("wb") as file:
            file.write(rows.joined(rows.header(design)))
            for number, cells in self._rows():
                if self.offsets[number]:
                    self.offsets[number] = file.tell()
                    file.write(rows.joined(cells))
        if design.began != asked.began:
            note = f"{self.path} carries on under the defaults of the release that began it."
            logging.getLogger("otk").info(note)

    def _drop_broken_chains(self) -> None:
        """A row does not hold all that its learner knew, so such a chain must begin again."""
        chains = np.frombuffer(self.offsets, np.int64).reshape(-1, self.design.generations)
        chains[~chains.all(axis=1)] = 0
        self.saved = int(np.count_nonzero(chains))

    def _in_order(self) -> bool:
        return all(a < b for a, b in pairwise(self.offsets))

    def _rows(self) -> Iterator[tuple[int, list[str]]]:
        """Yield each whole row's number, and its cells in today's columns."""
        design, seen = self.design, bytearray(len(self.design))
        lines = rows.parse(self.path, str(self.path), ())
        ours, theirs = rows.header(design), next(lines).cells
        with self.path.open("rb") as file:
            intact = file.readline() == rows.joined(theirs)
        if not (intact and {*records.FIRST_COLUMNS, ours[-1]} <= set(theirs) <= set(ours)):
            raise OtkError(f"has been edited or saved again; {_ELSEWHERE}", self.path, 1)
        for place, found, _ in (line for line in lines if line.ended):
            number = int(found[0]) - 1 if found[0].isdecimal() and len(found[0]) < 20 else -1
            sound = 0 <= number < len(design) and not seen[number]
            opening = rows.opening(design, number, design[number]) if sound else []
            cells = found
            if theirs != ours:  # an older release's, which also filled in unused settings
                old, known = dict(zip(theirs, found, strict=True)), zip(ours, opening, strict=False)
                old |= {name: cell for name, cell in known if not cell or name not in old}
                cells = [old.get(name, "") for name in ours]
            if not sound or cells[: len(opening)] != opening:
                cause = "this row is doubled, damaged or from another experiment; delete it."
                raise OtkError(cause, self.path, place)
            seen[number] = True
            yield number, cells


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
