"""An experiment's rows on disk, kept so that it can stop at any moment and carry on."""

import hashlib
import json
import os
import platform
import secrets
from array import array
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from itertools import pairwise
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

import otk
from otk.errors import OtkError
from otk.experiments import rows
from otk.experiments.design import SEEDS, Design
from otk.files import AnyPath, check_writable, replacing

_ELSEWHERE = "choose another --output, or remove this file to start again."


def record_of(path: AnyPath) -> Path:
    """Return the file that says which experiment the rows in `path` belong to."""
    return Path(f"{Path(path).resolve()}.json")


@cache
def versions() -> dict[str, str]:
    """Return the versions of the code on which a row depends."""
    return {"otk": otk.__version__} | {name: version(name) for name in ("numpy", "numba", "scipy")}


class Store:
    """The CSV file of `design`. Rows are appended as they finish, and put in order at the end."""

    def __init__(self, path: AnyPath, design: Design) -> None:
        self.path = Path(path)
        self.saved = 0
        self.offsets = array("q", [0]) * len(design)  # where each row starts; 0 if it is missing
        record = self._record() if self.path.exists() and self.path.stat().st_size else None
        seeds = design.seeds or (record["design"]["seed"][:1] if record else None)
        self.design = replace(design, seeds=tuple(seeds or [secrets.randbelow(SEEDS)]))
        if record:
            self._resume(record)
        else:
            self._begin()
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

    def _begin(self) -> None:
        if record_of(self.path).exists():
            self._record()  # only a record of ours may be replaced
        files = (Path(source) for source in self.design.sources if source)
        record = {
            "format": 1,
            "rows": len(self.design),
            "versions": versions(),
            "python": platform.python_version(),
            "platform": platform.platform(),
            "sha256": {
                str(file): hashlib.sha256(file.read_bytes()).hexdigest()
                for file in files
                if file.is_file()
            },
            "design": self.design.identity(),
        }
        with replacing(record_of(self.path)) as new:
            new.write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")
        with replacing(self.path) as new:
            new.write_bytes(rows.header(self.design))

    def _record(self) -> dict[str, Any]:
        record = read_record(self.path)
        if record is None:
            beside = record_of(self.path)
            if not beside.exists():
                cause = f"exists, but without {beside.name} it is no experiment to carry on; "
                raise OtkError(cause + _ELSEWHERE, self.path)
            raise OtkError("is not an experiment's record; choose another --output.", beside)
        return record

    def _resume(self, record: dict[str, Any]) -> None:
        identity = self.design.identity()
        if other := [key for key in identity if identity[key] != record["design"].get(key)]:
            cause = f"holds another experiment, which differs in its {' and '.join(other)}; "
            raise OtkError(cause + _ELSEWHERE, self.path)
        end = self._scan()
        if self.saved < len(self.design) and record["versions"] != versions():
            then = ", ".join(f"{name} {number}" for name, number in record["versions"].items())
            raise OtkError(f"was begun with other versions ({then}); {_ELSEWHERE}", self.path)
        if end < self.path.stat().st_size:
            with self.path.open("r+b") as file:
                file.truncate(end)

    def _scan(self) -> int:
        """Note the rows that are there, and return where the last whole line ends."""
        header = rows.header(self.design)
        width = _width(header)
        with self.path.open("rb") as file:
            if file.readline() != header:
                raise OtkError(f"has been edited or saved again; {_ELSEWHERE}", self.path, 1)
            end = len(header)
            for place, line in enumerate(file, 2):
                if not line.endswith(b"\n"):
                    break
                number = self._number(line)
                if number is None or self.offsets[number] or _width(line) != width:
                    cause = "this row is doubled, damaged or from another experiment; delete it."
                    raise OtkError(cause, self.path, place)
                self.offsets[number] = end
                self.saved += 1
                end += len(line)
        return end

    def _number(self, line: bytes) -> int | None:
        first = line[:20].partition(b",")[0]
        if not first.isdigit() or not 0 <= (number := int(first) - 1) < len(self.design):
            return None
        return number if line.startswith(rows.opening(number, self.design[number])) else None


def read_record(path: AnyPath) -> dict[str, Any] | None:
    """Return the record that goes with these rows, if there is a sound one."""
    try:
        record = json.loads(record_of(path).read_bytes())
    except (OSError, ValueError):
        return None
    match record:
        case {"rows": int(), "versions": dict(), "design": {"seed": [int(), *_]}}:
            return dict(record)
    return None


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


def _width(line: bytes) -> int:
    """Count a line's cells. Every other piece between quotes is outside a quoted cell."""
    return sum(piece.count(b",") for piece in line.split(b'"')[::2]) + 1
