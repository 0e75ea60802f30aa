"""otk examples"""

import filecmp
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

import otk
from otk.errors import OtkError, nearest
from otk.files import replacing
from otk.scripts.console import note, show, show_table

# These are saved as Praat files, and also as theories if they are made from one.
PRAAT = {
    "nocoda": "Two constraints; the language keeps its codas (Praat's tutorial)",
    "polish": "One word with two possible footings (Jarosz 2013)",
    "pater2008": "Five constraints that defeat the symmetric update (Pater 2008)",
    "lang55": "A stress system that is hard for RIP (Jou 2023)",
    "lang3": "Another, harder still (Jou 2023)",
    "metrical": "62 tableaux with FtNonfinal, no data (Tesar & Smolensky 2000)",
    "metrical-trochaic": "The same with Trochaic, no data (Jou 2023)",
}
ABOUT = PRAAT | {
    "metrical-options": "The same with 20 constraints, to choose from as in Praat",
    "metrical-codas": "The same with closed syllables that may be light or heavy",
    "devoicing": "Final devoicing: typed candidates, a ranking and attested forms",
    "cv": "Syllable structure with deletion and insertion (Prince & Smolensky 1993)",
    "tongue-root": "Vowel harmony with fixed rankings (Praat's tongue-root grammar)",
    "paka": "Stress and length in a root and a suffix (Tesar 2006)",
    "ngx": "Five constraints on feet (Alber & Prince's nGX)",
    "gordon": "Stress on a grid, with no feet (Gordon 2002)",
}


def examples(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="NAME", help="Examples, or constraints. By default, all."),
    ] = None,
    write: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Save NAME.toml, NAME.grammar.txt and NAME.data.txt in this folder."
        ),
    ] = None,
) -> None:
    """List the built-in theories, data and standard constraints, or save the examples as files."""
    from otk.theory.library import library

    standard = {} if write else {entry.name.lower(): entry for entry in library()}
    wanted = [name.lower() for name in names or (*ABOUT, *standard)]
    for name in wanted:
        if name not in ABOUT and name not in standard:
            similar = nearest(name, [*ABOUT, *(entry.name for entry in standard.values())])
            cause = f'no example is called "{name}"; the nearest are {similar}.'
            raise OtkError(f"{cause} The examples are {', '.join(ABOUT)}.")
    chosen = [name for name in ABOUT if name in wanted]
    if write:
        files = {file: content for name in chosen for file, content in _files(name).items()}
        write_new(files, write)
        show("\n".join(str(write / file) for file in files))
        return
    if chosen:
        show_table(["Example", "What it is"], [(name, ABOUT[name]) for name in chosen])
        note("\nSave them as files with: otk examples --write .\n")
    if entries := [entry for name, entry in standard.items() if name in wanted]:
        rows = [(e.name, e.says, "; ".join(e.patterns), e.source) for e in entries]
        show_table(["Constraint", "One mark for", "Pattern", "Source"], rows)
        note('\nA theory takes these by name, as in: library = ["Onset", "Max", "Ident(voice)"]')


def _files(name: str) -> "dict[str, otk.Grammar | otk.Data | str]":
    from otk import distributions, grammars

    files: dict[str, otk.Grammar | otk.Data | str] = {}
    if text := grammars.theory_files().get(name):
        files[f"{name}.toml"] = text
    if name in PRAAT:
        made = getattr(grammars, name, None)
        files[f"{name}.grammar.txt"] = made() if made else grammars.metrical(trochaic=True)
        if data := getattr(distributions, name, None):
            files[f"{name}.data.txt"] = data()
    return files


def write_new(files: "Mapping[str, otk.Grammar | otk.Data | str]", folder: Path) -> None:
    """Write files into `folder`: all, or none if one is there with other content."""
    if folder.exists() and not folder.is_dir():
        raise OtkError("is a file; name a folder to write into.", folder)
    with tempfile.TemporaryDirectory() as scratch:
        for name in (name for name in files if (folder / name).exists()):
            _write(files[name], Path(scratch, name))
            if not filecmp.cmp(Path(scratch, name), folder / name, shallow=False):
                cause = "exists with other content; move it, or write to another folder."
                raise OtkError(cause, folder / name)
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        if not (folder / name).exists():
            _write(content, folder / name)


def _write(content: "otk.Grammar | otk.Data | str", path: Path) -> None:
    if isinstance(content, str):
        with replacing(path) as scratch:
            scratch.write_text(content, "utf-8")
    else:
        otk.write(content, path)
