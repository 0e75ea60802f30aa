"""Theory files: GEN and CON in TOML, read as the grammar that they make."""

import re
from typing import TYPE_CHECKING

from otk.formats.source import Contents, Source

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
    from otk.theory.theory import Theory

    return Theory.from_text(source.text, source.name)


def read(source: Source) -> Contents | None:
    theory = theory_in(source)
    return Contents("theory", theory.grammar(source.hints.without)) if theory else None
