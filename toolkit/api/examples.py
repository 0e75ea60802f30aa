"""The built-in theories, data and standard constraints."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from otk.api.catalogue import ABOUT, files_of
from otk.api.files import write_new
from otk.api.reading import Texts
from otk.errors import OtkError, nearest
from otk.files import AnyPath
from otk.options import texts
from otk.results import Part, Presentable, Table
from otk.theory.library import library


@dataclass(frozen=True)
class Examples(Presentable):
    """What each example is, each constraint's meaning, pattern and source, and the files saved."""

    examples: dict[str, str]
    constraints: dict[str, tuple[str, str, str]]
    files: list[Path]

    def parts(self) -> Iterator[Part]:
        if self.examples:
            yield Table("examples", "", ["Example", "What it is"], self.examples.items())
        if rows := [(name, *about) for name, about in self.constraints.items()]:
            yield Table(
                "constraints", "", ["Constraint", "One mark for", "Pattern", "Source"], rows
            )

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"files": list(map(str, self.files))}


def examples(names: Texts = (), *, write: AnyPath | None = None) -> Examples:
    """List the built-in examples and standard constraints, or those with these `names`.

    With `write`, the examples are saved in that folder. No file that is there is changed.
    """
    standard = {} if write else {entry.name.lower(): entry for entry in library()}
    wanted = [name.lower() for name in texts("").check("names", names) or (*ABOUT, *standard)]
    for name in wanted:
        if name not in ABOUT and name not in standard:
            similar = nearest(name, [*ABOUT, *(entry.name for entry in standard.values())])
            cause = f'no example is called "{name}"; the nearest are {similar}.'
            raise OtkError(f"{cause} The examples are {', '.join(ABOUT)}.")
    chosen = {name: about for name, about in ABOUT.items() if name in wanted}
    if write:
        files = {file: content for name in chosen for file, content in files_of(name).items()}
        write_new(files, Path(write))
        return Examples(chosen, {}, [Path(write, file) for file in files])
    entries = (entry for name, entry in standard.items() if name in wanted)
    return Examples(
        chosen, {e.name: (e.says, "; ".join(e.patterns), e.source) for e in entries}, []
    )
