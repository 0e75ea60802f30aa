"""The harmonies of candidates and words, and how far each is ahead of its rivals."""

from collections.abc import Callable, Collection, Iterable, Sequence

import numpy as np

from otk.model import optima
from otk.model.framework import Framework
from otk.model.grammar import Floats, Grammar, Ints
from otk.results import Column


def of_marks(marks: Floats, grammar: Grammar) -> Floats | None:
    """Return minus each row's weighted sum, or None if there are no weights that a float holds."""
    framework, values = grammar.framework, grammar.rankings
    vast = framework.is_exponential and values.max() > optima.MAX_EXPONENT
    if framework == Framework.OT or grammar.pairs is not None or vast or not grammar.marked:
        return None
    return 0.0 - optima.penalties(marks, values, framework)


def best_other(scores: Floats, starts: Ints) -> Floats:
    """Return for each candidate the highest score of the others in its tableau, or -inf."""
    firsts, sizes = starts[:-1], np.diff(starts)
    found = np.repeat(np.maximum.reduceat(scores, firsts), sizes)
    tops = np.flatnonzero(scores == found)
    tops = tops[tops.searchsorted(firsts)]  # one for each tableau
    rest = scores.copy()
    rest[tops] = -np.inf
    found[tops] = np.maximum.reduceat(rest, firsts)
    return np.asarray(found)


def beside(
    columns: Sequence[Column | str],
    harmonies: Iterable[float | None],
    unsettled: Collection[str] = (),
) -> tuple[list[Column | str], Callable[..., tuple[object, ...]]]:
    """Add a column for any harmonies, and one that marks the `unsettled` inputs as open.

    Also return what makes a row from its input, its other cells and, last, its harmony.
    """
    sizes = [abs(harmony) for harmony in harmonies if harmony is not None]
    harmony = [Column("Harmony", "z.3f" if max(sizes) < 1e9 else "z.4g")] if sizes else []

    def row(*cells: object) -> tuple[object, ...]:
        note = ("open" * (cells[0] in unsettled),) if unsettled else ()
        return (cells if sizes else cells[:-1]) + note

    return [*columns, *harmony, *["Note"] * bool(unsettled)], row
