"""otk convert"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

import otk
from otk.files import check_writable
from otk.formats.registry import WRITABLE
from otk.scripts.console import note, show

FORMATS = ", ".join(WRITABLE)


def convert(
    input: Annotated[Path, typer.Argument(metavar="IN", help="A grammar or data, in any format.")],
    output: Annotated[Path, typer.Argument(metavar="OUT", help="The file to write.")],
    to: Annotated[
        str | None,
        typer.Option(
            metavar="FORMAT",
            help=f"One of {FORMATS}. By default praat, unless OUT ends in .csv or .xlsx.",
        ),
    ] = None,
    data: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A second input: the data for the grammar in IN."),
    ] = None,
    data_output: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="A second output, for the data. By default one beside OUT, if it is needed.",
        ),
    ] = None,
    column: Annotated[
        str | None,
        typer.Option(metavar="LABEL", help="Keep just this column of data, by label or number."),
    ] = None,
    apriori: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="OTSoft's a priori rankings, to add as fixed rankings."),
    ] = None,
) -> None:
    """Save a grammar or data in another format. One file may become two, and two one."""
    from otk import formats
    from otk.formats.source import blaming
    from otk.model.language import match

    format = formats.choose(output, to)
    for target in filter(None, (output, data_output)):
        check_writable(target, input, data, apriori)
    if data:
        grammar = otk.read(input, otk.Grammar, apriori=apriori)
        if grammar.data is not None:
            note(f"The data in {data} replace those in {input}.")
        attested = otk.read(data, otk.Data, column=column)
        for one in attested.columns:
            match(grammar, one)
        content: otk.Grammar | otk.Data = replace(grammar, data=attested)
        together = True
    else:
        content = otk.read(input, column=column, apriori=apriori)
        together = isinstance(content, otk.Grammar) and bool(content.name)
    together = to != "suite" and (together or output.suffix.lower() == ".collection")
    has_both = isinstance(content, otk.Grammar) and content.data is not None
    if has_both and format.data_apart and not together and not data_output:
        with blaming(output):
            data_output = _beside(
                output, formats.encode(formats.split(content, format.name)[1], format.name)
            )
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
