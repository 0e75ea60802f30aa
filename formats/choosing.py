"""`--object`: taking one grammar, and one set of data, from a file that holds several."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from otk.errors import OtkError
from otk.formats.hints import Hints
from otk.formats.tables.doubts import quoted
from otk.model.data import Data
from otk.model.grammar import Grammar
from otk.results import listed


def grammar(grammars: Sequence[Grammar], hints: Hints) -> Grammar:
    """Return the grammar that is named, or the only one. A repeated name is numbered: g, g#2."""
    seen, titles = Counter[str](), []
    for name in (each.name or "grammar" for each in grammars):
        seen[name] += 1
        titles.append(name if seen[name] == 1 else f"{name}#{seen[name]}")
    chosen = _named([{title} for title in titles], hints) or range(len(grammars))
    if len(chosen) > 1:
        raise OtkError(
            f"holds {len(grammars)} grammars, {listed(titles, 20)}; choose one, as in --object "
            f"{quoted(titles[0])}. To choose data too, add a comma and their name."
        )
    return grammars[chosen[0]]


def with_data(content: Grammar | Data, hints: Hints) -> Grammar | Data:
    """Keep only the set of data that is named, or else numbered, if one is."""
    data = content.data if isinstance(content, Grammar) else content
    if isinstance(content, Grammar):
        _named([{content.name}], hints)
    if data is None:
        return content
    titles = [{each.label, each.name} for each in data.columns]
    chosen = _named(titles, hints)
    if len(chosen) != 1 and len(titles) > 1:
        numbered = _named([{str(n)} for n in range(1, len(titles) + 1)], hints)
        chosen = numbered or chosen
    if len(chosen) > 1:
        cause = f"--object fits {len(chosen)} sets of data; give one's label, or its number from 1."
        raise OtkError(cause, content.source)
    if not chosen:
        return content
    kept = data.columns[chosen[0]]
    return replace(content, data=kept) if isinstance(content, Grammar) else kept


def check_met(hints: Hints) -> None:
    """Once all the files are read, refuse a name that none of them had."""
    if hints.object not in hints.met:
        for name in sorted(_asked(hints) - hints.met):
            raise OtkError(
                f'--object names "{name}", but no grammar or data have that name; `otk info FILE` '
                "lists them."
            )


def _asked(hints: Hints) -> set[str]:
    return {name.strip() for name in (hints.object or "").split(",")} - {""}


def _named(titles: Sequence[set[str]], hints: Hints) -> list[int]:
    """Return the places of the objects that are asked for. A label may itself hold a comma."""
    asked = (_asked(hints) | {hints.object or ""}) - {""}
    hints.met.update(*(own & asked for own in titles))
    return [k for k, own in enumerate(titles) if own & asked]
