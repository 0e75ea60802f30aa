"""Saving a file in another format."""

import logging
import os
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeGuard, Unpack

from otk import formats
from otk.api.files import Readable, contents_of
from otk.api.keywords import keywords
from otk.api.loading import LoadingKeywords, Reading, Texts, Values
from otk.errors import OtkError
from otk.files import AnyPath, check_outputs
from otk.formats.hints import Hints
from otk.formats.registry import choose
from otk.formats.source import blaming
from otk.model.data import Data
from otk.model.grammar import Grammar
from otk.model.language import match


@keywords(Values, Reading)
def convert(
    input: "Readable | Grammar | Data",
    output: AnyPath,
    *,
    to: str | None = None,
    data: "Readable | Data | None" = None,
    add: Texts = (),
    classes: AnyPath | None = None,
    data_output: AnyPath | None = None,
    **options: Unpack[LoadingKeywords],
) -> list[Path]:
    """Save a grammar or data in the format `to`, or by the suffix, and return the files written.

    `data` joins a second input to the grammar. `add` and `classes` are as for `add_constraints`.
    The data go to `data_output` if it is named. Otherwise they stay in a table, a .json file or a
    Collection, and beside a lone Praat grammar get a new file: NAME.PairDistribution for
    NAME.OTGrammar, and else NAME.data.txt.
    """
    output, format, source = Path(output), choose(output, to), input
    given = input, data, classes, *options.values()
    check_outputs([output, data_output], *filter(_is_file, given))
    if add:
        from otk.api.theory import add_constraints  # late, as it is slow to import

        hints: dict[str, Any] = {k: v for k, v in options.items() if k in Hints.declared()}
        source = add_constraints(input, add, classes, **hints)  # type: ignore[arg-type]
    elif classes:
        raise OtkError("--classes is for the patterns of --add; give one, or leave it out.")
    found = contents_of(source, data, options)
    content = found.content
    if isinstance(content, Grammar):
        content.require_tableaux()
    if isinstance(content, Grammar) and content.data is not None:
        for attested in content.data.columns if data is not None else ():
            match(content, attested, rated=True)
        collection = "Collection" in found.format or output.suffix.lower() == ".collection"
        joined = data is not None or collection
        if format.data_apart and not data_output and (format.name == "suite" or not joined):
            with blaming(output):
                content = replace(content, data=(apart := formats.split(content, format.name)[1]))
                data_output = _beside(output, formats.encode(apart, format.name))
    formats.write(content, output, to, data_path=data_output, encoding=options.get("encoding"))
    return [output, Path(data_output)] if data_output else [output]


def _is_file(given: Any) -> TypeGuard[AnyPath]:
    return isinstance(given, str | PathLike) and os.path.isfile(given)  # noqa: PTH113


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
        logging.getLogger("otk").info(
            f"{stem}{suffix} holds something else, and was left as it is."
        )
    return path
