"""Forms that are scored one by one, and the correlation of predictions with what was observed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from otk.errors import OtkError
from otk.model.data import Data, Datum
from otk.model.grammar import Floats, Grammar, Tableau
from otk.model.language import Language, match
from otk.model.lookup import blaming
from otk.prediction import harmonies
from otk.prediction.frequencies import input_of
from otk.prediction.prediction import Prediction
from otk.results import Column, Table, counted, listed


@dataclass(frozen=True)
class Correlation:
    """Pearson's `r`, if any, between what was `observed` and `predicted` of so many `forms`."""

    r: float | None
    observed: str
    predicted: str
    forms: int

    @classmethod
    def of(cls, observed: str, x: Floats, predicted: str, y: Floats) -> Self:
        if len(x) < 3 or any(np.ptp(each) <= 1e-12 * abs(each).max() for each in (x, y)):
            return cls(None, observed, predicted, len(x))
        return cls(float(np.corrcoef(x, y / abs(y).max())[0, 1]), observed, predicted, len(x))

    def __str__(self) -> str:
        forms = counted(self.forms, "form")
        if self.r is None:
            why = "are too few" if self.forms < 3 else "do not differ in both"
            return f"Correlation of {self.observed} with {self.predicted}: none, as {forms} {why}."
        zeros = ", counting the unattested candidates" * (self.observed != "rating")
        return (
            f"Correlation of {self.observed} with {self.predicted}: "
            f"Pearson's r = {self.r:z.3f} over {forms}{zeros}."
        )


def with_frequencies(prediction: Prediction) -> Correlation | None:
    """Correlate over all the forms of the inputs with data. A hidden input has no proportions."""
    grammar, words = prediction.grammar, prediction.language.words
    if not grammar.marked:  # its tableaux list only the forms that came out
        return None
    if not words or any(word.tableaux[1:] or word.morphemes for word in words):
        return None
    chances = prediction.chances.candidates
    unattested = np.ones(len(chances), bool)
    unattested[[parse for word in words for parse in word.parses]] = False
    overt = any(w.parses[1:] or w.output != grammar.candidates[w.parses[0]] for w in words)
    predicted = [prediction.words]
    for t in {word.tableaux[0] for word in words}:
        rows = slice(*grammar.starts[t : t + 2])
        others = chances[rows][unattested[rows]]
        if overt and not grammar.strings:  # as the data cannot tell a form's parses apart
            forms = prediction.overt_forms(t)[1][unattested[rows]]
            others = np.asarray(np.bincount(forms, others)[np.bincount(forms) > 0], np.float64)
        predicted.append(others)
    y = np.concatenate(predicted)
    x = np.pad(prediction.shares, (0, len(y) - len(words)))
    return Correlation.of("observed proportion", x, "predicted probability", y)


@dataclass(frozen=True)
class Score:
    """A form of the data. It has no `probability` if it lies outside the grammar's tableau."""

    input: str
    output: str
    rating: float | None
    probability: float | None
    harmony: float | None


@dataclass(frozen=True, eq=False)
class Scoring:
    """The forms to score: `words` of the grammar, and new ones `outside` it, with their ratings."""

    words: Language
    outside: Tableau | None
    ratings: Floats  # of both in turn, with NaN for a form that has none

    @classmethod
    def of(cls, grammar: Grammar, data: Data) -> tuple[Self | None, Data]:
        """Score the rated forms, or for `strings` all. Return too the data within the tableaux."""
        strings, beyond = grammar.strings, defaultdict[str, list[Datum]](list)
        for datum in data if strings else ():
            with blaming(data, datum):
                if strings and strings.place(datum) is None:
                    beyond[datum.output].append(datum)
        within = replace(data, rows=tuple(d for d in data if d.output not in beyond))
        asked = (datum for datum in within if strings or datum.rating is not None)
        rows = tuple(datum if datum.weight else replace(datum, weight=1) for datum in asked)
        if not (rows or beyond):
            return None, within
        words = Language((), ())
        if rows:
            words = match(grammar, replace(data, rows=rows), lexical=True, rated=True)
        ratings, outside = list(words.ratings or [np.nan] * len(words.words)), None
        if strings and beyond:
            marks = strings.marks(list(beyond), grammar.names)
            outside = Tableau(grammar.tableaux[0].input, beyond, marks)
            for own in beyond.values():
                rated = [(d.rating, d.weight or 1) for d in own if d.rating is not None]
                given, weights = np.array(rated or [(np.nan, 1)]).T
                ratings.append(float(np.average(given, weights=weights)))
        return cls(words, outside, np.array(ratings)), within

    @property
    def rated(self) -> bool:
        return not np.isnan(self.ratings).all()

    def scores(self, prediction: Prediction) -> Iterator[Score]:
        own, grammar = replace(prediction, language=self.words), prediction.grammar
        names = [(input_of(grammar, word), word.output) for word in self.words.words]
        chances: list[float | None] = own.words.tolist() if names else []
        found = [prediction.harmony(word) for word in self.words.words]
        if self.outside:
            names += [(self.outside.input, form) for form in self.outside.candidates]
            chances += [None] * len(self.outside.candidates)
            found += self._beyond(prediction.unheated or grammar).tolist()
        for name, rating, *rest in zip(names, self.ratings.tolist(), chances, found, strict=True):
            yield Score(*name, None if np.isnan(rating) else rating, *rest)

    def correlation(self, prediction: Prediction) -> Correlation:
        """Outside the tableau there is no probability, but exp(harmony) is in proportion to it."""
        rated, grammar = ~np.isnan(self.ratings), prediction.grammar
        if not self.outside:
            chances = replace(prediction, language=self.words).words
            return Correlation.of(
                "rating", self.ratings[rated], "predicted probability", chances[rated]
            )
        within = grammar.tableaux[0].marks[[word.parses[0] for word in self.words.words]]
        found = self._beyond(grammar, within)[rated]
        if not grammar.framework.is_maxent:
            return Correlation.of("rating", self.ratings[rated], "harmony", found)
        odds = np.exp(found - found.max())
        return Correlation.of("rating", self.ratings[rated], "exp(harmony / temperature)", odds)

    def _beyond(self, grammar: Grammar, *first: Floats) -> Floats:
        """Return the harmonies of the forms outside, after those of any other marks."""
        assert self.outside
        found = harmonies.of_marks(np.vstack([*first, self.outside.marks]), grammar)
        if found is None:
            forms = listed(self.outside.candidates)
            raise OtkError(
                f"only harmony can score words outside the tableau ({forms}), "
                f"and {grammar.framework} has none here; add --framework maxent."
            )
        return found


def score_table(scores: Sequence[Score], rated: bool) -> Table:
    rating = [Column("Rating", ".4g")] * rated
    columns, cells = harmonies.beside(
        ["Input", "Output", *rating, Column("Probability", ".3g")], (s.harmony for s in scores)
    )
    rows = [cells(s.input, s.output, *[s.rating] * rated, s.probability, s.harmony) for s in scores]
    return Table("scores", "", columns, rows)
