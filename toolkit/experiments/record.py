"""The JSON file beside an experiment's rows, which says what was run and what ran it.

Nothing in it is ever run as code. Its `design` is compared with the experiment that the user asks
for, and its `recipe` says how to open the inputs again.
"""

import hashlib
import itertools
import json
import platform
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Any

from otk.errors import OtkError
from otk.experiments.design import Design
from otk.experiments.earlier import FORMAT
from otk.experiments.seeds import FIRST
from otk.files import AnyPath, replacing
from otk.version import VERSION

_MAKER = ("format", "versions", "python", "platform")
_OUTCOMES = "success errors changes first_correct last_error words_wrong wrong_words"
FIRST_COLUMNS = ("row", "language", *FIRST, "run", "seed", *_OUTCOMES.split())

Record = dict[str, Any]


def beside(path: AnyPath) -> Path:
    """Return the record's file for the rows in `path`."""
    return Path(f"{Path(path).resolve()}.json")


def rows_of(source: object) -> Path | None:
    """Return the file of rows that `source` is the record of, if it is a record."""
    if not (isinstance(source, str | PathLike) and Path(source).suffix == ".json"):
        return None
    rows = Path(source).with_suffix("")
    return rows if read(rows) else None


def hash_of(file: AnyPath) -> str:
    return hashlib.sha256(Path(file).read_bytes()).hexdigest()


@cache
def versions() -> dict[str, str]:
    """Return the versions of the code on which a row depends."""
    return {"otk": VERSION} | {name: version(name) for name in ("numpy", "numba", "scipy")}


def describe(design: Design) -> Record:
    files = [Path(source) for source in design.sources if Path(source).is_file()]
    return {
        "format": FORMAT,
        "rows": len(design),
        "versions": versions(),
        "python": platform.python_version(),
        "platform": platform.platform(),
        "sha256": {str(file): hash_of(file) for file in files},
        "design": design.identity(),
        "began": design.began,
        "earlier": [],
        "recipe": design.recipe,
    }


def read(path: AnyPath) -> Record | None:
    """Return the record that goes with these rows, in today's form, if there is a sound one."""
    try:
        record = json.loads(beside(path).read_bytes())
    except (OSError, ValueError):
        return None
    match record:
        case {"format": int(number), "rows": int()} if number > FORMAT:
            return {**record, "design": {}, "began": number, "earlier": []}  # whatever they meant
        case {"rows": int(), "versions": dict(), "design": {"seed": [int(), *_]}}:
            whole = {"format": 1, "began": 1, "earlier": [], **record}
            return whole if _sound(whole) else None
    return None


def _sound(record: Record) -> bool:
    try:
        numbers = [record["format"], record["began"], *record["design"]["seed"]]
        for maker in record["earlier"]:
            numbers += [maker["format"], *(n for a, b in maker["rows"] for n in (a, b))]
    except (KeyError, TypeError, ValueError):
        return False
    parts = [record["design"].get(key, {}) for key in ("languages", "functions", "measures")]
    return all(isinstance(n, int) for n in numbers) and all(isinstance(p, dict) for p in parts)


def write(path: AnyPath, record: Record) -> None:
    with replacing(beside(path)) as new:
        new.write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")


def required(path: AnyPath) -> Record:
    """Return the record of an experiment that is to carry on."""
    record = read(path)
    if record is None:
        raise OtkError("is not an experiment's record; choose another --output.", beside(path))
    if record["format"] > FORMAT:
        raise OtkError("was written by a newer otk; upgrade, or choose another --output.", path)
    return record


def carried_on(record: Record, design: Design, saved: Iterable[int]) -> Record:
    """Return the record under which to add rows. Its `earlier` says what made the `saved` ones."""
    new, left = describe(design), set(saved)
    makers = list(record["earlier"])
    if any(record[key] != new[key] for key in ("format", "versions")):
        makers.append({key: record.get(key) for key in _MAKER} | {"rows": [[1, len(design)]]})
    for maker in makers:
        made = sorted(n for n in left if any(a <= n <= b for a, b in maker["rows"]))
        left -= set(made)
        spans = (list(g) for _, g in itertools.groupby(enumerate(made), lambda p: p[1] - p[0]))
        if made:
            new["earlier"].append(maker | {"rows": [[s[0][1], s[-1][1]] for s in spans]})
    return new | {"began": record["began"]}


def differences(first: Record, second: Record) -> list[str]:
    """Name what makes two experiments' figures unlike, apart from their learners' settings."""
    a, b = first["design"], second["design"]

    def clash(key: str) -> bool:
        """Whether one name stands for two things."""
        return any(b.get(key, {}).get(name, own) != own for name, own in a.get(key, {}).items())

    def tested(design: dict[str, Any]) -> object:
        return design.get("tests"), design.get("measures", {}).get("hold_out")

    older, newer = sorted(record["began"] for record in (first, second))
    unlike = {
        "grammars": a.get("grammar") != b.get("grammar"),
        "languages' words": clash("languages"),
        "functions' source": clash("functions"),
        "test words": tested(a) != tested(b),
        "rule for success (otk 0.1 let tied constraints pool)": older == 1 < newer,
        "criterion (otk 0.2 weighed words by frequency)": older <= 2 < newer,
    }
    return [name for name, differs in unlike.items() if differs]


def mixture(record: Record) -> str | None:
    """Say that the rows were made by several versions, if they were."""
    count = sum(b - a + 1 for maker in record["earlier"] for a, b in maker["rows"])
    if not count:
        return None
    note = f"{count:,} of its runs were made by other versions, which its record lists."
    if any(maker["format"] == 1 for maker in record["earlier"]):
        note += (
            " The first release measured no accuracy, and let tied constraints pool for success."
        )
    if any(maker["format"] == 2 for maker in record["earlier"]):
        note += " Version 0.2 did not record what qualifies a verdict."
        if record["design"].get("measures", {}).get("hold_out"):
            note += " It held out single tableaux, so if an input has several, the test figures"
            note += " are mixed; run the experiment again under a new name."
    return note
