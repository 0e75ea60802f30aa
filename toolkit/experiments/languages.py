"""Gathering an experiment's languages from files, folders and data in memory."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path

import otk
from otk.analysis.typologies import Typology
from otk.errors import OtkError
from otk.files import AnyPath
from otk.model.data import Data

Languages = AnyPath | Data | Typology | Mapping[str, Data] | Iterable[AnyPath | Data]
Progress = Callable[[int, int], None]


def gather(
    languages: Languages, ignore: Iterable[AnyPath] = (), progress: Progress | None = None
) -> Iterator[tuple[str, Data]]:
    """Yield each language under its name, which is its file's stem, reading one at a time.

    A folder stands for its files, but for hidden ones and those to `ignore`.
    """
    if isinstance(languages, Typology):
        languages = languages.overt_languages
    if isinstance(languages, Mapping):
        yield from ((str(name), data) for name, data in languages.items())
        return
    given = [languages] if isinstance(languages, str | PathLike | Data) else languages
    ignored = {Path(path).resolve() for path in ignore}
    found = [each for item in given for each in _expand(item, ignored)]
    for number, item in enumerate(found, 1):
        data = item if isinstance(item, Data) else otk.read(item, Data)
        yield Path(data.source).stem or f"language{number}", data
        if progress:
            progress(number, len(found))


def natural(name: str) -> list[str]:
    """Sort key that puts ts2 before ts10."""
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(20), name), name]


def _expand(item: AnyPath | Data, ignored: set[Path]) -> list[Path] | list[Data]:
    if isinstance(item, Data):
        return [item]
    if not isinstance(item, str | PathLike):
        raise OtkError("languages must be files, folders or otk.Data, or a dict of otk.Data.")
    if not Path(item).is_dir():
        return [Path(item)]
    files = [
        file
        for file in Path(item).iterdir()
        if not (file.is_dir() or file.name.startswith((".", "~$")) or file.resolve() in ignored)
    ]
    if not files:
        raise OtkError("holds no language files; name a folder that does.", item)
    return sorted(files, key=lambda file: natural(file.name))
