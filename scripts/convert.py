"""otk convert"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

import otk
from otk import formats
from otk.api.files import gather
from otk.formats.hints import Hints
from otk.formats.registry import DEFAULT, FORMATS, WRITABLE, choose
from otk.formats.source import blaming
from otk.model.language import match
from otk.scripts.arguments import ReadingOptions, ValueOptions, saves
from otk.scripts.console import note, show
from otk.scripts.signatures import Writes

_SUFFIXES = dict.fromkeys(suffix for each in FORMATS if each.write for suffix in each.suffixes)
_TO = (
    f"One of {', '.join(WRITABLE)}. By default {DEFAULT.name}, unless OUT ends in "
    f"{' or '.join(_SUFFIXES)}."
)


def convert(
    input: Annotated[Path, typer.Argument(metavar="IN", help="A grammar or data, in any format.")],
    output: Annotated[Path, typer.Argument(metavar="OUT", help="The file to write."), Writes()],
    *,
    to: Annotated[str | None, typer.Option(metavar="FORMAT", help=_TO)] = None,
    data: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A second input: the data for the grammar in IN."),
    ] = None,
    column: Annotated[
        str | None,
        typer.Option(metavar="LABEL", help="Keep just this column of data, by label or number."),
    ] = None,
    add: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=PATTERN",
            help="Add a constraint, and count its marks. A name alone is one from the library.",
        ),
    ] = None,
    classes: Annotated[
        Path | None,
        typer.Option(metavar="THEORY", help="A theory whose classes those patterns may use."),
    ] = None,
    reading: ReadingOptions,
    values: ValueOptions,
    data_output: Annotated[
        Path | None, *saves("Save the data here, if not in OUT or beside it")
    ] = None,
) -> None:
    """Save a grammar or data in another format. One file may become two, and two one."""
    format, options = choose(output, to), reading | values
    source: Any = input
    if add:
        hints = {name: value for name, value in reading.items() if name in Hints.declared()}
        source = otk.add_constraints(input, add, classes, **hints)
    elif classes:
        raise otk.OtkError("--classes is for the patterns of --add; give one, or leave it out.")
    found = gather(source, data, column, options)
    content = found.content
    if isinstance(content, otk.Grammar) and content.data is not None:
        for attested in content.data.columns if data else ():
            match(content, attested)
        joined = data or "Collection" in found.format or output.suffix.lower() == ".collection"
        if format.data_apart and not data_output and (format.name == "suite" or not joined):
            with blaming(output):
                content = replace(content, data=(apart := formats.split(content, format.name)[1]))
                data_output = _beside(output, formats.encode(apart, format.name))
    formats.write(content, output, to, data_path=data_output)
    show(f"Wrote {output}" + (f", and its data to {data_output}" if data_output else ""))


def _beside(output: Path, data: bytes) -> Path:
    """Name a file for the data, next to `output`, that is new or already holds just these."""
    stem = output.stem.removesuffix(".grammar")
    suffix = ".PairDistribution" if output.suffix == ".OTGrammar" else ".data.txt"
    path, number = output.with_name(stem + suffix), 1
    while path.is_symlink() or (
        path.exists() and not (path.is_file() and path.read_bytes() == data)
    ):
        number += 1
        path = output.with_name(f"{stem}-{number}{suffix}")
    if number > 1:
        note(f"{stem}{suffix} holds something else, and was left as it is.")
    return path
