"""Reading experiments' rows back, keeping only the numbers that a report needs."""

import logging
import math
from array import array
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from os import PathLike
from typing import TYPE_CHECKING

import numpy as np

from otk.errors import OtkError
from otk.experiments.columns import columns, lines_of
from otk.experiments.design import SETTINGS
from otk.experiments.rows import COUNTS
from otk.experiments.store import read_record
from otk.files import AnyPath
from otk.model.grammar import Floats

if TYPE_CHECKING:
    import pandas

COLUMNS = ("language", "run", "success", *COUNTS)
_MISSING = {"": math.nan, "na": math.nan}
_VERDICTS = {"true": 1.0, "false": 0.0, "1": 1.0, "0": 0.0, **_MISSING}

Key = tuple[tuple[str, str], ...]  # a learner's settings as written, and last its file


@dataclass
class Outcomes:
    """Each learner's runs as rows of `COLUMNS`: NaN if undefined, and languages by number."""

    languages: dict[str, int] = field(default_factory=dict)
    learners: dict[Key, Floats] = field(default_factory=dict)

    def read(self, source: "AnyPath | pandas.DataFrame", place: int) -> None:
        """Add the runs of a file, or of a data frame, which is known by its `place`."""
        if not isinstance(source, str | PathLike):
            self._add(source.to_csv(index=False).split("\n"), f"frame {place}")
            return
        count = self._add(lines_of(source), str(source))
        if (record := read_record(source)) and count < record["rows"]:
            logging.getLogger("otk").info(
                f"{source} is unfinished: it has {count:,} of {record['rows']:,} runs."
            )

    def _add(self, lines: Iterable[str], name: str) -> int:
        found: dict[tuple[str, ...], array[float]] = defaultdict(lambda: array("d"))
        for line, cells in columns(lines, name, COLUMNS[:3], (*COUNTS, *SETTINGS)):
            language, run, success, *counts = cells[: len(COLUMNS)]
            if run.lower() in _MISSING or success.lower() not in _VERDICTS:
                raise OtkError("run must be a number, and success true or false.", name, line)
            row = found[_settings(*cells[len(COLUMNS) :])]
            row.append(self.languages.setdefault(language, len(self.languages)))
            row.extend([_count(run, name, line), _VERDICTS[success.lower()]])
            row.extend([_count(cell, name, line) for cell in counts])
        if not found:
            raise OtkError("holds no runs yet.", name)
        learners = {
            tuple(zip(SETTINGS, key, strict=True)): np.frombuffer(row).reshape(-1, len(COLUMNS))
            for key, row in found.items()
        }
        for key, runs in _join_passes(learners).items():
            if _doubled(runs):
                raise OtkError("has the same run of one language and learner twice.", name)
            self.learners[(*key, ("file", name))] = runs
        return sum(map(len, learners.values()))


@lru_cache(maxsize=1024)
def _settings(*cells: str) -> tuple[str, ...]:
    """Spell settings one way, however R or a spreadsheet saved them."""

    def plain(cell: str) -> str:
        with suppress(ValueError):
            return f"{float(cell.replace(',', '.')):.15g}"
        if "=" in cell:  # initial values by name
            return cell
        return "" if cell.lower() in _MISSING else cell.lower()

    return tuple(map(plain, cells))


def _count(cell: str, name: str, line: int) -> float:
    if cell.lower() in _MISSING:
        return math.nan
    with suppress(ValueError):
        if (number := float(cell)) >= 0 and number.is_integer():
            return number
    raise OtkError(f'"{cell}" is not a count; restore the cell.', name, line)


def _doubled(runs: Floats) -> bool:
    return len(np.unique(runs[:, :2], axis=0)) < len(runs)


def _join_passes(learners: dict[Key, Floats]) -> dict[Key, Floats]:
    """One pass in file order is one learner, though its iterations depend on the language."""
    groups: dict[Key, list[Key]] = defaultdict(list)
    for key in learners:
        passes = ("order", "file") in key
        groups[tuple(item for item in key if not passes or item[0] != "iterations")].append(key)
    joined: dict[Key, Floats] = {}
    for common, keys in groups.items():
        if len(keys) > 1 and not _doubled(runs := np.concatenate([learners[key] for key in keys])):
            joined[common] = runs
        else:
            joined |= {key: learners[key] for key in keys}
    return joined
