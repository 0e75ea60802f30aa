"""A column that the other columns compute, such as a harmony or a probability, is no constraint.

Real constraints can be twins, or add up to one another, so arithmetic alone seldom settles it. A
column is surely computed only if its title, or many digits, bear the arithmetic out. Where one of
these witnesses speaks alone, the verdict is doubt.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

import numpy as np

from otk.formats.tables import rounding, titles
from otk.formats.tables.titles import FrequencyTitle
from otk.model.grammar import Floats, Ints

_ENOUGH_DIGITS = 8  # that a formula must get right, for that not to be chance
_MANY = 20  # beyond this many columns of fractions, fractions are just what the marks are like
_HARMONY = "a weighted sum of the marks"


class Diagnosis(NamedTuple):
    """What a column is or, unless that is `sure`, what it looks like."""

    what: str
    sure: bool
    faint: bool = False  # only one witness speaks, and not clearly


class Sheet:
    """A table's columns of numbers, in which NaN is an empty cell, and what else is known of it.

    Its tableaux begin at the rows `starts`. The `literal` columns are constraints in any case.
    """

    def __init__(
        self,
        cells: Mapping[int, Floats],
        names: Mapping[int, str],
        frequencies: Floats,
        starts: Ints,
        weights: Mapping[int, float],
        literal: Collection[int] = (),
    ) -> None:
        self.names, self.weights = names, weights
        self.frequencies, self.starts = frequencies, starts
        self.empty = {c: np.isnan(column) for c, column in cells.items()}
        self.cells = {c: np.where(self.empty[c], 0, column) for c, column in cells.items()}
        self.sizes = {c: abs(column).sum() for c, column in self.cells.items()}
        self.fractional = {c for c, v in self.cells.items() if (v != np.floor(v)).any()}
        self.large = large(self.cells)
        self.unusual = self.fractional | self.large
        self.named = _titled_like_results({c: names[c] for c in cells})
        self.harmonies = {c for c in self.named if titles.is_harmony(names[c])}
        suspects = {c for c in cells if c in self.named or titles.is_covariate(names[c])}
        suspects.update(sorted(cells.keys() - self.unusual, key=self.sizes.__getitem__)[-1:])
        for group in self.unusual, cells.keys() - weights.keys() if weights else set():
            suspects |= group if len(group) <= _MANY else set()
        suspects -= {c for c in suspects - self.named if titles.is_standard_constraint(names[c])}
        self.exponentiated: set[int | None] = set()  # those that a further column starts from
        self.ranges = {
            c: rounding.unrounded(self.cells[c], c in self.large)
            for c in sorted(suspects - set(literal))
        }

    def verdicts(self, observed: bool = True) -> dict[int, Diagnosis]:
        """Judge each column that is not plainly a constraint.

        Unless the frequencies are surely what was `observed`, other probabilities may be the data.
        """
        with np.errstate(all="ignore"):
            found = self._by_formula(observed and bool(self.frequencies.any()))
            basis = [c for c in self.cells if c not in self.ranges]
            left = self.ranges.keys() - found.keys()
            for c in sorted(left, key=lambda c: (c in self.named, self.sizes[c], c)):
                if verdict := self._by_marks(c, basis) or self._by_look(c, basis, bool(found)):
                    found[c] = verdict
                else:
                    basis.append(c)
        return found

    def _marks(self, columns: Iterable[int]) -> Floats:
        return np.array([self.cells[c] for c in columns]).T

    def _by_formula(self, observed: bool) -> dict[int, Diagnosis]:
        # Small whole numbers fit some formula by chance, so they need a title that calls for one.
        titled = {c for c in self.named - self.harmonies if self.cells[c].any()}
        totals = {c for c in self.harmonies if titles.frequency(self.names[c]) is not None}
        tried = [c for c in self.ranges if c in self.unusual | titled | totals]
        evident = {c: v for c in tried if c in self.unusual and (v := self._evident(c, observed))}
        found: dict[int, Diagnosis] = {}
        for what, values, source in self._formulas(tried, evident) if tried else ():
            for c in tried:
                if c != source and c not in found and self._shows(c, values):
                    sure = self._is_convincing(c)
                    found[c] = Diagnosis(what, sure, not (sure or c in self.unusual))
        return evident | found

    def _formulas(
        self, tried: list[int], evident: Iterable[int]
    ) -> Iterator[tuple[str, Floats, int | None]]:
        """Yield what the sheet may have worked out, its values, and the column that it is from."""
        known = self.frequencies, self.starts
        if self.frequencies.any():
            yield from ((*formula, None) for formula in rounding.from_frequencies(*known))
        harmonies: list[tuple[int | None, Floats]] = [*self.ranges.items()]
        if self.weights:
            weights = np.array(list(self.weights.values()))
            harmonies.append((None, rounding.weighted(self._marks(self.weights), weights)))
        for source, harmony in harmonies:
            for scores in np.exp(-harmony[::-1]), np.exp(harmony):
                first = islice(rounding.from_scores(scores, *known), 3)
                others = [c for c in tried if c != source and c in self.fractional]
                if any(self._shows(c, values) for _, values in first for c in others):
                    self.exponentiated.add(source)
                if source is None or source in self.harmonies | self.exponentiated:
                    yield from ((*f, source) for f in rounding.from_scores(scores, *known))
        for c in evident:
            yield from ((*f, c) for f in rounding.from_scores(self.ranges[c].clip(0), *known))

    def _shows(self, c: int, values: Floats) -> bool:
        """Whether a column shows these values, perhaps negated or as percentages."""
        for scale in (1, -1, 100):
            for rows in slice(32), slice(None):  # most formulas fail at once
                (least, most), cells = self.ranges[c][:, rows], self.cells[c][rows]
                low, high = np.sort(values[:, rows] * scale, axis=0)
                right = ((least <= high) & (low <= most)) | (~np.isfinite(high) & (cells == 0))
                if not (right | self.empty[c][rows]).all():
                    break
            else:
                if right.all() or self._is_convincing(c):  # a total may be shown only once
                    return bool(np.isfinite(high - low)[cells != 0].any())
        return False

    def _is_convincing(self, c: int) -> bool:
        if c in self.named:
            counts = (
                titles.frequency(self.names[c]) == FrequencyTitle.COUNT
            )  # a few match by chance
            return c in self.unusual or (len(self.names[c]) > 1 and not counts)
        distinct = np.unique(abs(self.cells[c]))[-_ENOUGH_DIGITS:]
        digits = (f"{value:.2e}"[:4].replace(".", "").rstrip("0") for value in distinct)
        return sum(map(len, digits)) >= _ENOUGH_DIGITS

    def _evident(self, c: int, observed: bool) -> Diagnosis | None:
        """Know a prediction by its shape, where the harmonies behind it are not shown."""
        cells, name = self.cells[c], self.names[c]
        if cells.min() < 0 or c in self.harmonies:
            return None
        predicted = c in self.named and titles.frequency(name) in (None, FrequencyTitle.CHANCE)
        low, high = rounding.by_tableau(self.ranges[c], self.starts)
        wholes = (1, 100, rounding.by_tableau(self.frequencies, self.starts))
        if any(((low <= whole) & (whole <= high)).all() for whole in wholes):
            return Diagnosis("a probability", observed and predicted)
        if c not in self.fractional:
            return None
        if (
            len(self.starts) < len(cells)
            and (rounding.by_tableau(cells, self.starts, np.maximum) == cells).all()
        ):
            return Diagnosis("one number for the whole tableau", titles.words(name) == "z")
        plain = self.cells.keys() - self.unusual
        logs = np.log(self.ranges[c].clip(1e-300))
        if plain and (fit := rounding.regress(logs, self._marks(plain))):
            if titles.is_exponential(name) or (fit[1] > 1 and self._is_convincing(c)):
                return Diagnosis("exp(harmony)", True)
            if cells.max() <= 1 and (cells.round(2) != cells).any():
                return Diagnosis("exp(harmony)", False)
        return None

    def _parts(self, c: int, basis: list[int]) -> list[int]:
        """Return the constraints that are violated only where `c` is, if together they cover it."""
        spared = self.cells[c] == 0
        parts = [
            k for k in basis if self.sizes[k] and not np.logical_and(self.cells[k], spared).any()
        ]
        return parts if parts and (self._marks(parts).any(axis=1) | spared).all() else []

    def _by_marks(self, c: int, basis: list[int]) -> Diagnosis | None:
        """Judge whether a column is a harmony: a weighted sum of the constraints in `basis`."""
        parts, named = self._parts(c, basis), c in self.harmonies
        broad = len(parts) > max(1, len(basis) / 2)  # a harmony takes in most constraints
        fractional, used_further = c in self.fractional, c in self.exponentiated
        if not (basis and self.sizes[c] and (named or broad or fractional or used_further)):
            return None
        marks = self._marks(basis)
        if self.weights and c not in self.weights and (named or broad):
            weights = np.array([self.weights.get(k, 0.0) for k in basis])
            if self._shows(c, rounding.weighted(marks, weights)):
                return Diagnosis(_HARMONY, True)
        if not (fit := rounding.regress(rounding.unrounded(self.cells[c]), marks)):
            return None
        used, spare = fit[0][abs(fit[0]) > 0.01], fit[1]
        # One constraint may be the sum of others, as Dep is of DepV and DepC.
        plain_sum = np.allclose(abs(used), 1, atol=0.01)
        summed = plain_sum and titles.frequency(self.names[c]) is None
        evidence = min(spare, 2) * bool(parts or fractional) + broad + fractional
        if named and (used_further or (evidence > 1 and not summed)):
            rivalled = summed and len(self.harmonies) > 1
            return Diagnosis(_HARMONY, not (self.weights.get(c) or rivalled))
        negated = broad and self.cells[c].max() <= 0 <= marks.min()
        telling = used_further or negated or evidence > 2 - (broad and fractional)
        if len(used) > 1 and not plain_sum and telling:
            return Diagnosis(_HARMONY, False, not used_further)
        return None

    def _by_look(self, c: int, basis: list[int], in_a_sheet: bool) -> Diagnosis | None:
        name = self.names[c]
        unused = self.empty[c].all() or (in_a_sheet and not self.sizes[c])
        if c in self.named and c not in self.harmonies and unused:
            return Diagnosis("empty", True)
        if c in self.harmonies:
            parts, values = self._parts(c, basis), rounding.unrounded(self.cells[c])
            summed = parts and rounding.regress(values, self._marks(parts))
            doubt = c in self.unusual or summed or 0 < len(parts) == len(basis)
            return Diagnosis("a harmony, by its title", False, not summed) if doubt else None
        if c in self.named and (c in self.unusual or len(name) > 1):
            return Diagnosis(
                "a frequency or a prediction, by its title", False, c not in self.unusual
            )
        if titles.is_covariate(name):
            return Diagnosis("a fact about the words or speakers, by its title", False)
        if titles.is_like_a_constraint(name) or c in self.weights:
            return None
        cells, usual = self.cells[c], max((self.cells[k].max() for k in basis), default=1)
        if c in self.large or (cells.min() > 0 and cells.max() > max(3 * usual, 4)):
            faint = c not in self.large or not cells.all()
            return Diagnosis("counts, by the size of its numbers", False, faint)
        if in_a_sheet and c in self.fractional:
            return Diagnosis("one more of the sheet's results", False)
        return None


def large(cells: Mapping[int, Floats]) -> set[int]:
    """Return the columns whose numbers dwarf the usual violations."""
    tops = {c: np.fmax.reduce(abs(column), initial=0) for c, column in cells.items()}
    usual = sorted(tops.values())[(len(tops) - 1) // 2] if len(tops) > 1 else 1
    return {c for c, top in tops.items() if top >= 15 and top > 5 * usual}


def _titled_like_results(names: Mapping[int, str]) -> set[int]:
    """A single letter suggests nothing beside its neighbour in the alphabet, as in F, G, H."""
    letters = {ord(name) for name in names.values() if len(name) == 1}
    return {
        c
        for c, name in names.items()
        if titles.is_harmony(name) or titles.is_result(name) or titles.frequency(name) is not None
        if len(name) > 1 or not letters & {ord(name) - 1, ord(name) + 1}
    }
