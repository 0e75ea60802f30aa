"""Reading an experiment's rows back, and telling its learners apart."""

import json
import logging
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import PureWindowsPath

import pandas

from otk.errors import OtkError
from otk.experiments import record as records
from otk.experiments.design import SETTINGS
from otk.experiments.rows import CellReader, Rows, read_columns
from otk.learning.learners import LEARNERS
from otk.learning.settings import Settings
from otk.learning.shared import Shared

COUNTS = ("errors", "changes", "first_correct", "last_error")
SHARES = ("accuracy", "test_accuracy", "overlap", "test_overlap")

_NAMED = ("grammar", "learner", "framework", "parser", "update", "order")  # need no "name="
_COMMON = {*_NAMED, *Shared.declared()}
_KEYS = ["grammar", *SETTINGS]
_RUN = ["language", "run", "generation"]
_MISSING = {"": math.nan, "na": math.nan}
_TRUTHS = {"true": 1.0, "false": 0.0, "1": 1.0, "0": 0.0, **_MISSING}

_log = logging.getLogger("otk")


def learners_in(source: Rows, place: int) -> Iterator[tuple[dict[str, str], pandas.DataFrame]]:
    """Yield each learner's settings as written, with its file last, and its runs."""
    is_file = isinstance(source, str | PathLike)
    name = str(source) if is_file else f"frame {place}"
    runs = read_columns(source, name, _READERS, needed=("language", "run", "success"))
    if is_file and (record := records.read(name)):
        if len(runs) < record["rows"]:
            runs = runs.sort_values("row", kind="stable")  # which the experiment does at its end
            _log.info(f"{name} is unfinished: it has {len(runs):,} of {record['rows']:,} runs.")
        if mixture := records.mixture(record):
            _log.info(f"{name}: {mixture}")
    for names, rows in runs.groupby("by_language").groups.items():
        runs.loc[rows, [each for each in str(names).split() if each in SETTINGS]] = ""
    _join_passes(runs)
    if (doubled := runs.duplicated([*_KEYS, *_RUN])).any():
        cause = "has the same run of one language and learner twice."
        raise OtkError(cause, name, int(runs.index[doubled][0]))
    for key, own in runs.groupby(_KEYS, sort=False):
        if own["generation"].min() > 1:
            raise OtkError("lacks the first generation of its chains; give all the rows.", name)
        if own["accuracy"].isna().any():  # a mean of some languages would pass for that of all
            own = own.assign(**dict.fromkeys((*SHARES, "criterion", "solvable"), math.nan))
        yield dict(zip(_KEYS, map(str, key), strict=True)) | {"file": name}, own.drop(columns=_KEYS)


def note_differences(sources: Sequence[Rows]) -> None:
    """Say what sets experiments apart that their rows, and so their learners' names, hide."""
    files = [str(source) for source in sources if isinstance(source, str | PathLike)]
    found = [(file, record) for file in files if (record := records.read(file))]
    for file, record in found[1:]:
        if unlike := records.differences(found[0][1], record):
            _log.info(f"{found[0][0]} and {file} differ in their {' and '.join(unlike)}.")


def labels(learners: list[dict[str, str]]) -> list[str]:
    """Name each learner by the settings that tell it from the rest, and its file if need be."""
    gradual = learners[0]["learner"] in ("gla", "")
    shown = varying([{**each, "file": ""} for each in learners])
    # A learner's own options are left out if its name already tells their values apart.
    shown = [name for name in shown if name in _COMMON or not follows(learners, name, "learner")]
    if "framework" in shown and all(map(_starts_as_usual, learners)):
        shown = [n for n in shown if n != "initial" or not follows(learners, n, "framework")]
    shown = shown or (["framework", "parser"] if gradual else ["learner", "framework"])
    if len({tuple(each[name] for name in shown) for each in learners}) < len(learners):
        shown.append("file")
    words = {name: _words(name, {each[name] for each in learners}) for name in shown}
    return [
        " ".join(filter(None, (words[name][each[name]] for name in shown))) or "default"
        for each in learners
    ]


def _words(name: str, values: set[str]) -> dict[str, str]:
    """Return how labels put each value of a setting: without its file's folder, if that will do."""
    short = {value: value for value in values}
    if name == "frequencies":
        short = {value: PureWindowsPath(value).name or "none" for value in values}
    if len(set(short.values())) < len(values):
        short |= {value: value for value in values if value}
    return {
        v: text if name in _NAMED or not text else f"{name}={text}" for v, text in short.items()
    }


def _starts_as_usual(learner: dict[str, str]) -> bool:
    """Whether it starts from the grammar's own values, or from those that its framework brings."""
    usual = {"ot": "", "exponential-hg": "", "exponential-maxent": "0"}
    return learner["initial"] in ("", usual.get(learner["framework"], "10"))


def follows(learners: list[dict[str, str]], name: str, kind: str) -> bool:
    """Whether the learners that agree in the setting `kind` agree in this one too."""
    kinds = {each.get(kind) for each in learners}
    return len({(each.get(kind), each.get(name)) for each in learners}) == len(kinds)


def varying(learners: list[dict[str, str]]) -> list[str]:
    """Return the settings in which they differ. One that a learner lacks is no difference."""
    values: dict[str, set[str]] = {name: set() for each in learners for name in each}
    for each in learners:
        kind = each.get("learner")
        unused = Settings(learner=kind).unused if kind in LEARNERS else ()
        if kind and kind not in LEARNERS:  # a user's own, whose class is not at hand
            unused = tuple(name for name in SETTINGS if name != "frequencies")
        for name, found in values.items():
            if each.get(name) or name not in unused:
                found.add(each.get(name, ""))
    return [name for name, found in values.items() if len(found) > 1]


def _join_passes(runs: pandas.DataFrame) -> None:
    """One pass in file order is one learner, though the first release's rows do not say so."""
    others = [name for name in _KEYS if name != "iterations"]
    for _, own in runs[runs["order"] == "file"].groupby(others):
        if own["iterations"].nunique() > 1 and not own.duplicated(_RUN).any():
            runs.loc[own.index, "iterations"] = ""


def _setting(cell: str) -> str:
    """Spell a setting one way, however R or a spreadsheet saved it."""
    with suppress(ValueError):
        return f"{float(cell.replace(',', '.')):.15g}"
    if cell.lower() in _MISSING:
        return ""
    return cell.lower() if re.fullmatch("[A-Za-z-]+", cell) else cell


def _truth(cell: str) -> float:
    if cell.lower() not in _TRUTHS:
        raise ValueError(f'"{cell}" is neither true nor false; restore the cell.')
    return _TRUTHS[cell.lower()]


def _run(cell: str) -> float:
    if cell.lower() in _MISSING:
        raise ValueError("run must be a number.")
    return _count(cell)


def _count(cell: str) -> float:
    if cell.lower() in _MISSING:
        return math.nan
    with suppress(ValueError):
        if (number := float(cell)) >= 0 and number.is_integer():
            return number
    raise ValueError(f'"{cell}" is not a count; restore the cell.')


def _share(cell: str) -> float:
    if cell.lower() in _MISSING:
        return math.nan
    with suppress(ValueError):
        if 0 <= (number := float(cell.replace(",", "."))) < 1 + 1e-9:
            return number
    raise ValueError(f'"{cell}" is not a share from 0 to 1; restore the cell.')


def _history(cell: str) -> str:
    if cell.lower() in _MISSING:
        return ""
    with suppress(ValueError):
        match json.loads(cell):
            case {"data": list(data), "accuracy": list(shares)} if len(data) == len(shares):
                return cell
    raise ValueError("this history is damaged; use the file as otk experiment wrote it.")


def _ages(cell: str) -> str:
    if cell.lower() in _MISSING:
        return ""
    with suppress(ValueError, TypeError):
        if all(isinstance(age, int | None) for _, _, age in json.loads(cell)):
            return cell
    raise ValueError("these ages are damaged; use the file as otk experiment wrote it.")


_READERS: dict[str, CellReader] = {
    **dict.fromkeys(("language", "grammar", "by_language", "qualifications", "end_language"), str),
    **dict.fromkeys(SETTINGS, _setting),
    **dict.fromkeys(("success", "solvable", "faithful"), _truth),
    **dict.fromkeys(("row", *COUNTS, "data_to_criterion", "generation", "rankings"), _count),
    **dict.fromkeys((*SHARES, "criterion", "overgeneration"), _share),
    "run": _run,
    "learner": lambda cell: _setting(cell) if cell.lower() in {*LEARNERS, *_MISSING} else cell,
    "frequencies": lambda cell: "" if cell.lower() in _MISSING else cell,
    "speech_errors": lambda cell: _setting(cell) or "0",  # as in rows that have no such column
    "history": _history,
    "ages": _ages,
}
