"""Gathering many languages from files, folders and data in memory."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from otk.analysis.typology.languages import Typology
from otk.api.catalogue import is_example
from otk.api.loading import DataLike
from otk.errors import OtkError
from otk.files import AnyPath
from otk.results import counted

Languages: TypeAlias = "DataLike | Typology | Mapping[str, DataLike] | Iterable[DataLike]"

_CLUTTER = ("desktop.ini", "thumbs.db", "icon\r")  # what Windows and macOS leave in folders


def gather(languages: Languages, ignore: Iterable[AnyPath] = ()) -> list[tuple[str, Any]]:
    """Return each language's name, which is its file's stem, and its source for `Reading.join`.

    A folder stands for its files, but for hidden ones and those to `ignore`.
    """
    if isinstance(languages, Typology):
        languages = languages.overt_languages
    if isinstance(languages, Mapping):
        return [(str(name), source) for name, source in languages.items()]
    ignored = {Path(path).resolve() for path in ignore}
    found = [each for item in several(languages) for each in _expand(item, ignored)]
    return [(stem(each) or f"language{number}", each) for number, each in enumerate(found, 1)]


def several(given: Any) -> list[Any]:
    """Return one source, or several, as a list."""
    single = isinstance(given, str) or hasattr(given, "columns")  # Data, or a data frame
    return [given] if single or not isinstance(given, Iterable) else list(given)


def file_of(source: Any) -> str:
    """Return the file behind a path or an object, if there is one."""
    path = source if isinstance(source, str | PathLike) else getattr(source, "source", "")
    return str(path) if isinstance(path, str | PathLike) and not is_example(path) else ""


def stem(source: Any) -> str:
    return Path(file_of(source)).stem


def natural(name: str) -> list[str]:
    """Sort key that puts ts2 before ts10."""
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(20), name), name]


@contextmanager
def noting_once() -> Iterator[list[str]]:
    """Give each note once. Notes are alike if they differ in the file last added to the list."""
    log, files, kinds = logging.getLogger("otk"), [""], dict[str, Counter[str]]()

    def is_new(record: logging.LogRecord) -> bool:
        note = record.getMessage()
        alike = kinds.setdefault(note.replace(files[-1], ""), Counter())
        alike[note] += 1
        return alike.total() == 1

    log.addFilter(is_new)
    try:
        yield files
    finally:
        log.removeFilter(is_new)
    for first, *others in kinds.values():
        if others:
            log.info(f"Likewise for {counted(len(others), 'more file')}: {first}")


def _expand(item: Any, ignored: set[Path]) -> list[Any]:
    if not (isinstance(item, str | PathLike) and Path(item).is_dir()):
        return [item]
    files = [
        file
        for file in Path(item).iterdir()
        if not (file.name.startswith((".", "~$")) or file.name.lower() in _CLUTTER)
        and not (file.is_dir() or file.resolve() in ignored)
    ]
    if not files:
        raise OtkError("holds no language files; name a folder that does.", item)
    return sorted(files, key=lambda file: natural(file.name))
