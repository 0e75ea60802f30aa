"""Theory files: GEN and CON in TOML, read as the grammar that they make."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from otk.formats.source import Contents, Source
from otk.formats.tables.recognition import rows_of

if TYPE_CHECKING:
    from otk.theory.theory import Theory

_SIGNS = re.compile(
    r"^(\[(constraints|classes|gen)\]\s*(#.*)?$|library\s*=\s*[\[\"“])", re.MULTILINE
)


def theory_in(source: Source) -> "Theory | None":
    """Return the theory in a file that is named as one or has a theory's headings."""
    named = source.name.lower().endswith(".toml")
    if not named and not (b"=" in source.raw and _SIGNS.search(source.text, 0, 100_000)):
        return None
    if source.text.startswith("{\\rtf"):
        raise source.error("is rich text; save it as plain text.")
    from otk.theory.entries import TheoryEntry
    from otk.theory.theory import Theory

    entry = TheoryEntry.parsed(source.text, source.name)
    chart = entry["features"].value
    if not isinstance(chart, str) or chart == "ipa":
        return Theory(entry)
    if not (path := Path(source.name).parent / chart).is_file():
        entry["features"].fail(f'write "ipa", or name the file of a chart; there is no "{path}".')
    return Theory(entry, features=[cells for _, cells in rows_of(Source.open(path))])


def read(source: Source) -> Contents | None:
    if not (theory := theory_in(source)):
        return None
    from otk.serial.theories import grammar_of

    grammar = grammar_of(theory, source.hints.without)
    return Contents("theory", grammar, chart=theory.inventory.chart)
