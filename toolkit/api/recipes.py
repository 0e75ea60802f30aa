"""What an experiment's record says of its inputs, so that they can be opened again.

A file is named by its hash and its path from the record. What was given in memory has no file,
so the record holds it, in otk's own format. It also holds the inputs' frequencies.
"""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any

from otk.analysis.typology.languages import Typology
from otk.api.catalogue import is_example
from otk.api.loading import Reading
from otk.errors import OtkError
from otk.experiments import record
from otk.files import AnyPath
from otk.formats import native
from otk.formats.source import Source
from otk.learning.settings import Settings
from otk.model.data import Data
from otk.model.grammar import Grammar
from otk.options import Options


def recipe(
    grammars: Mapping[str, Any],
    languages: Mapping[str, Any] | Typology,
    tests: Mapping[str, Any],
    reading: Reading,
    learners: Iterable[Settings],
    output: AnyPath,
) -> dict[str, Any]:
    """Describe the inputs of an experiment whose rows go to `output`."""
    folder = record.beside(output).parent

    def file(name: AnyPath) -> dict[str, str]:
        path = Path(name).resolve()
        with suppress(ValueError):  # on Windows, no path leads to another drive
            path = Path(os.path.relpath(path, folder))
        return {"file": path.as_posix(), "sha256": record.hash_of(name)}

    def entry(source: Any) -> dict[str, str]:
        if is_example(source):
            return {"example": str(source)}
        return file(source) if isinstance(source, str | PathLike) else _held(reading.open(source))

    def each(sources: Mapping[str, Any]) -> dict[str, Any]:
        return {name: entry(source) for name, source in sources.items()}

    found: dict[str, Any] = {"reading": _changed(reading), "learners": []}
    for name in found["reading"].keys() & {"apriori", "lexicon"}:
        given = getattr(reading, name)
        found["reading"][name] = file(given) if isinstance(given, str | PathLike) else {}
    for learner in map(_changed, learners):
        found["learners"].append(learner)
        if table := learner.get("frequencies"):  # it is small, and seeds depend on its name
            found.setdefault("frequencies", {})[table] = table.of_input
    found["grammars"] = each(grammars)
    if isinstance(languages, Typology):  # which may have thousands, so they are worked out again
        options = _changed(languages.asked)
        found["typology"] = {"grammar": _held(languages.grammar), "options": options}
    else:
        found["languages"] = each(languages)
    if len(set(map(id, tests.values()))) == 1:
        found["test"] = entry(next(iter(tests.values())))
    elif tests:
        found["tests"] = each(tests)
    return found


def opened(saved: Mapping[str, Any], path: Path) -> Any:
    """Return the file that an entry of the record at `path` names, or what the entry holds."""
    if "text" in saved and (found := native.read(Source("", saved["text"].encode()))):
        return found.content
    if is_example(example := saved.get("example")):
        return example
    if "file" not in saved:
        cause = "needs a lexicon or a serial theory that was in no file; save it, and run again."
        raise OtkError(cause, path)
    # Whoever gathers a study's files into one folder leaves out the folders above them.
    parts = Path(saved["file"]).parts
    places = [path.parent.joinpath(*parts[start:]) for start in range(len(parts))]
    files = [place for place in places if place.is_file()]
    for file in files:
        if record.hash_of(file) == saved["sha256"]:
            return file
    if files:
        cause = f"is not the file that {path.name} was made from; put the original in its place."
        raise OtkError(cause, files[0])
    raise OtkError(f'needs the file "{saved["file"]}"; put it beside the record.', path)


def _held(content: Grammar | Data) -> dict[str, str]:
    """A serial grammar has no tableaux that could stand for it."""
    serial = isinstance(content, Grammar) and content.is_serial
    return {} if serial else {"text": native.write(content).decode()}


def _changed(options: Options) -> dict[str, Any]:
    """Return the options that are not at their defaults."""
    given = ((k, getattr(options, k), each.default) for k, each in options.declared().items())
    return {k: v for k, v, usual in given if v is not None and (usual is None or v != usual)}
