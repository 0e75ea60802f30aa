"""One `recognise` and one `write` for every format. A file is recognised by its content."""

import logging
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from otk.errors import OtkError
from otk.files import AnyPath, replacing
from otk.formats import losses
from otk.formats.hints import Hints
from otk.formats.praat import objects, suite
from otk.formats.registry import DEFAULT, READERS, choose
from otk.formats.source import Contents, Source, blaming
from otk.formats.tables import apriori
from otk.formats.tables.grid import collector_paused
from otk.model.data import Data
from otk.model.grammar import Grammar


def recognise(source: Source, beside: Grammar | None = None) -> Contents:
    """Return what a file or a data frame holds, perhaps as data `beside` a grammar."""
    source = replace(source, beside=beside)
    with blaming(source.name):
        return next(filter(None, (read(source) for read in READERS)))


def with_apriori(grammar: Grammar, path: AnyPath, hints: Hints) -> Grammar:
    """Add the rankings in an OTSoft file of a priori rankings."""
    return apriori.with_apriori(grammar, Source.open(path, hints))


def write(
    content: Grammar | Data,
    path: AnyPath,
    to: str | None = None,
    *,
    data_path: AnyPath | None = None,
    encoding: str | None = None,
) -> None:
    """Save a grammar or data in the format `to`, or else in the one that the suffix calls for.

    That is a table for .csv and .xlsx, otk's own format for .json, and otherwise Praat's text.
    A grammar's data go to `data_path` if that is given, and otherwise into the same file, which
    for Praat is then a Collection. Nothing is written unless all of it can be. `encoding`
    is for the formats whose programs do not expect UTF-8: otsoft and maxent-tool.

    Of a grammar that was fitted to `strings`, save `without_strings()`, and use it with its theory.
    """
    format = choose(path, to, content)
    with blaming(path):
        if data_path is None:
            files = {path: encode(content, format.name, encoding)}
        elif Path(path).resolve() == Path(data_path).resolve():
            raise OtkError("is named for both the grammar and the data; give each its own file.")
        else:
            grammar, data = split(content, format.name)
            second = choose(data_path)
            second = format if second is DEFAULT and format.data_apart else second
            files = {
                path: encode(grammar, format.name, encoding),
                data_path: encode(data, second.name),
            }
    with ExitStack() as stack:
        for target, encoded in files.items():
            stack.enter_context(replacing(target)).write_bytes(encoded)


def split(content: Grammar | Data, to: str) -> tuple[Grammar, Data]:
    """Part a grammar from its data, as two files in the format `to` would hold them."""
    if not isinstance(content, Grammar) or content.data is None:
        raise OtkError("a second file needs both a grammar and data, but there is only one.")
    objects.check_pairs(content)
    return replace(content, data=None), suite.overt_data(content) if to == "suite" else content.data


def encode(content: Grammar | Data, to: str = DEFAULT.name, encoding: str | None = None) -> bytes:
    """Return the bytes of a file in the format `to`, and note what it leaves behind."""
    if not isinstance(content, Grammar | Data):
        raise OtkError("only a grammar or data can be saved; for a result, pass its .grammar.")
    if isinstance(content, Grammar):
        content.require_tableaux()
    format = choose("", to)
    assert format.write
    with collector_paused():
        encoded = format.write(content)
    losses.note(content, format.keeps)
    return _recoded(encoded, format.encoding, encoding) if format.encoding else encoded


def _recoded(encoded: bytes, usual: str, wanted: str | None) -> bytes:
    """A writer uses the `usual` encoding if that has all the letters, and otherwise UTF-8."""
    text = Source("", encoded, Hints(encoding=usual)).text.replace("\n", "\r\n")
    if not wanted:
        if not text.isascii() and encoded == text.encode(usual, "replace"):
            logging.getLogger("otk").info(
                f"The file is in {usual}, which the desktop program expects. For a program that "
                "garbles its accents, such as OTSoft on the web, add --encoding utf-8."
            )
        return encoded
    try:
        return text.encode(Hints(encoding=wanted).encoding or wanted)
    except UnicodeEncodeError as error:
        cause = f'{wanted} has no "{text[error.start]}"; use --encoding utf-8.'
        raise OtkError(cause) from None
