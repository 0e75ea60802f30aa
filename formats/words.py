"""Plain lists of overt forms, one a line: what Praat calls a raw text file."""

import re

from otk.errors import OtkError
from otk.formats.praat.text_writer import encoded
from otk.formats.source import NOT_TEXT, Contents, Source
from otk.model.data import Data, Datum
from otk.model.grammar import Grammar

_DOCUMENT = re.compile(r"(?: [a-z]{1,20}+,?){7}\.(?: |$)|^(?:\{\\rtf|%PDF|<\?xml|<!DOCTYPE|<html)")


def read(source: Source) -> Contents:
    """Read any text as a list. Empty lines and the space around a form are not data."""
    if re.search(r"[\0-\x08\x0e-\x19\x1c-\x1f]", source.text):
        raise source.error(NOT_TEXT)
    rows = []
    source.check_size(source.text.count("\n"))
    for line, text in enumerate(source.text.split("\n"), 1):
        form = text.strip()
        if "\t" in form:
            cause = (
                "has several columns, but is no table that otk knows; a list has one form a line."
            )
            raise source.error(cause, line)
        if _DOCUMENT.search(form):
            cause = "is prose or markup, not a grammar or data; a list has one form a line."
            raise source.error(cause, line)
        if form:
            rows.append(Datum(None, form, line=line))
    if not rows:
        raise source.error("is empty.")
    return Contents("list of forms", Data(rows, source.name, listed=True))


def write(content: Grammar | Data) -> bytes:
    if isinstance(content, Grammar) or not content.rows:
        raise OtkError("a list holds only forms, and at least one; choose another format.")
    for row in content.rows:
        if row.input is not None or row.weight != 1:
            raise OtkError("a list cannot hold inputs or frequencies; choose another format.")
        if not re.fullmatch(r"\S([^\t\n]*\S)?", row.output):
            raise OtkError(f'a list would not keep the form "{row.output}"; choose another format.')
    return encoded(row.output for row in content.rows)
