"""Gathering many languages from files, folders and data in memory."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from otk.analysis.typology.languages import Typology
from otk.api.loading import DataLike
from otk.errors import OtkError
from otk.experiments.languages import natural
from otk.files import AnyPath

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
    single = isinstance(languages, str) or hasattr(languages, "columns")  # Data, or a data frame
    given: Any = [languages] if single or not isinstance(languages, Iterable) else languages
    ignored = {Path(path).resolve() for path in ignore}
    found = [each for item in given for each in _expand(item, ignored)]
    return [(stem(each) or f"language{number}", each) for number, each in enumerate(found, 1)]


def stem(source: Any) -> str:
    """Return the name of the file behind a path or an object, without its extension."""
    path = source if isinstance(source, str | PathLike) else getattr(source, "source", "")
    return Path(path).stem if isinstance(path, str | PathLike) else ""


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
