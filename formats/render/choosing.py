"""Finding the inputs and candidates that a user asks to see."""

from collections.abc import Iterable, Sequence

from otk.errors import OtkError, nearest
from otk.formats.render.layout import letter
from otk.formats.render.standings import Standings
from otk.model.grammar import ARROWS, Tableau
from otk.notation import indexed, symbols

FEW_CANDIDATES = 10
_BOUNDED = " To draw one that is bounded, add max_insertions to the theory's [gen]."


def inputs(known: Sequence[str], wanted: Sequence[str], source: str) -> list[int]:
    """Find inputs as written or, failing that, as shown, with or without the marks around them."""
    chosen = [] if wanted else list(range(len(known)))
    for form in wanted:
        found = [t for t, input in enumerate(known) if input == form] or [
            t for t, input in enumerate(known) if _unspaced(input) == _unspaced(form)
        ]
        if not found:
            near = nearest(symbols(form), map(symbols, known))
            cause = f'no tableau has the input "{form}"; the nearest are {near}.'
            raise OtkError(cause, source)
        chosen += found
    return chosen


def candidates(
    tableaux: Sequence[Standings], wanted: int | str | Iterable[str] | None, all: bool
) -> list[list[int]]:
    """Return the rows to show in each tableau: a number of the most relevant, or those named.

    A name is a candidate, a side of its arrow or, if no tableau has such a form, its letter.
    """

    def relevant(most: int | None) -> list[list[int]]:
        return [t.relevant(most or (len(t.places) if all else FEW_CANDIDATES)) for t in tableaux]

    if wanted is None or not isinstance(wanted, Iterable):
        if wanted is not None and wanted < 1:
            raise OtkError(f"candidates must be 1 or more, not {wanted}.")
        return relevant(wanted)
    forms = [_spellings(each.tableau) for each in tableaux]
    known = {form for spellings in forms for form in spellings}
    texts = [wanted] if isinstance(wanted, str) else list(wanted)
    if len(texts) == 1 and texts[0].isdecimal() and texts[0] not in known:
        return candidates(tableaux, int(texts[0]), all)
    names = [n for text in texts for n in ([text] if _bare(text) in known else text.split(","))]
    if not known.issuperset(map(_bare, names)):
        letters = [{letter(n): [row] for n, row in enumerate(rows)} for rows in relevant(None)]
        if not set().union(*letters).issuperset(map(_bare, names)):
            name = next(name.strip() for name in names if _bare(name) not in known)
            cause = f'no candidate is "{name}"; the nearest are {nearest(name, known)}.'
            raise OtkError(cause + _BOUNDED * tableaux[0].grammar.pruned)
        forms = letters
    return [
        list(dict.fromkeys(row for name in names for row in spellings.get(_bare(name), ())))
        for spellings in forms
    ]


def _spellings(tableau: Tableau) -> dict[str, list[int]]:
    """File the rows under each whole form and, where no form is that, under their sides.

    The form that a tableau prints counts as a side.
    """
    whole: dict[str, list[int]] = {}
    sides: dict[str, list[int]] = {}
    for row, form in enumerate(tableau.candidates):
        whole.setdefault(_bare(form), []).append(row)
        for side in {*map(_bare, ARROWS.split(form) + indexed(tableau.input, [form])[1])}:
            sides.setdefault(side, []).append(row)
    return sides | whole


def _bare(form: str) -> str:
    return symbols(form).strip("|/[] ")


def _unspaced(form: str) -> str:
    return _bare(form).replace(" ", "")
