"""otk examples"""

import filecmp
import tempfile
from pathlib import Path
from typing import Annotated

import typer

import otk
from otk.errors import OtkError
from otk.scripts.console import note, show, show_table

ABOUT = {
    "nocoda": "Two constraints; the language keeps its codas (Praat's tutorial)",
    "polish": "One word with two possible footings (Jarosz 2013)",
    "pater2008": "Five constraints that defeat the symmetric update (Pater 2008)",
    "lang55": "A stress system that is hard for RIP (Jou 2023)",
    "lang3": "Another, harder still (Jou 2023)",
    "metrical": "62 tableaux with FtNonfinal, no data (Tesar & Smolensky 2000)",
    "metrical-trochaic": "The same with Trochaic, no data (Jou 2023)",
}


def examples(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="NAME", help="By default, all.")
    ] = None,
    write: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Save NAME.grammar.txt and NAME.data.txt in this folder."),
    ] = None,
) -> None:
    """List the built-in grammars and data, or write them out as Praat files."""
    chosen = [name.lower() for name in names or ABOUT]
    for name in chosen:
        if name not in ABOUT:
            raise OtkError(f'no example is called "{name}"; choose from {", ".join(ABOUT)}.')
    if write is None:
        show_table(["Example", "What it is"], [(name, ABOUT[name]) for name in chosen])
        note("Save them as Praat files with: otk examples --write .")
        return
    files = {
        f"{name}.{kind}.txt": content
        for name in chosen
        for kind, content in zip(("grammar", "data"), _example(name), strict=False)
    }
    write_new(files, write)
    for file in files:
        show(str(write / file))


def _example(name: str) -> "tuple[otk.Grammar | otk.Data, ...]":
    from otk import distributions, grammars

    if name.startswith("metrical"):
        return (grammars.metrical(trochaic=name != "metrical"),)
    data = getattr(distributions, name)()
    if name.startswith("lang"):
        return grammars.metrical(trochaic=True), data
    return getattr(grammars, name)(), data


def write_new(files: "dict[str, otk.Grammar | otk.Data]", folder: Path) -> None:
    """Write Praat files into `folder`: all, or none if one is there with other content."""
    if folder.exists() and not folder.is_dir():
        raise OtkError("is a file; name a folder to write into.", folder)
    with tempfile.TemporaryDirectory() as scratch:
        for name in (name for name in files if (folder / name).exists()):
            otk.write(files[name], Path(scratch, name))
            if not filecmp.cmp(Path(scratch, name), folder / name, shallow=False):
                cause = "exists with other content; move it, or write to another folder."
                raise OtkError(cause, folder / name)
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        if not (folder / name).exists():
            otk.write(content, folder / name)
