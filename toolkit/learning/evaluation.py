"""A grammar's predictions: its winners, its parses, and how often it says what."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, astuple, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from otk.errors import OtkError
from otk.learning.likelihood import Likelihood, likelihood
from otk.learning.verdicts import oftenest, percent, reversals
from otk.model import optima
from otk.model.data import Data, Datum
from otk.model.framework import Framework
from otk.model.frequencies import (
    NOTICEABLE,
    Frequency,
    frequencies,
    frequency_table,
    pooled_table,
    varies_across_inputs,
)
from otk.model.grammar import Floats, Grammar, overt_form
from otk.model.language import Language
from otk.results import Column, Part, Presentable, Table, counted


@dataclass(frozen=True)
class Output:
    """A candidate that is `optimal` without noise, or has some `probability` with it."""

    input: str
    candidate: str
    optimal: bool
    probability: float


@dataclass(frozen=True)
class Interpretation:
    """A word's best parses without noise, and whether the grammar produces it."""

    word: str
    input: str
    parses: tuple[str, ...]
    correct: bool


@dataclass(frozen=True)
class Unattested:
    """An overt `form` that is not in the data, with the `input` that is likeliest to yield it."""

    form: str
    input: str
    probability: float


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Presentable):
    """A grammar's predictions and, if there are data, how well they fit.

    `probabilities` has each candidate's chance for its input: exact, or if `simulated` from
    `trials` evaluations. `accuracy` is the chance of producing a random datum correctly.
    """

    grammar: Grammar
    language: Language | None
    noise: float
    temperature: float
    trials: int
    seed: int
    probabilities: Floats
    accuracy: float | None
    bare: bool = False  # whether the data came without inputs

    @property
    def fraction_correct(self) -> float | None:
        """Praat's name for `accuracy`."""
        return self.accuracy

    @property
    def simulated(self) -> bool:
        return bool(self.noise)

    @property
    def log_likelihood(self) -> float | None:
        """The natural logarithm of the data's probability: -inf if some word is impossible."""
        return self._fit.total if self._fit else None

    @cached_property
    def outputs(self) -> tuple[Output, ...]:
        grammar = self.grammar
        optimal = {c for t in range(len(grammar.tableaux)) for c in optima.winners(grammar, t)}
        return tuple(
            Output(
                self._input(c), grammar.candidates[c], c in optimal, float(self.probabilities[c])
            )
            for c in sorted(optimal.union(np.flatnonzero(self.probabilities).tolist()))
        )

    @cached_property
    def interpretations(self) -> tuple[Interpretation, ...]:
        judges = [grammar := self.grammar]
        if self.simulated and grammar.framework == Framework.OT:
            # Trying every order of equal values is slow, and one order is enough for most faults.
            judges.insert(0, grammar.with_values(grammar.rankings.argsort().argsort().tolist()))
        return tuple(
            Interpretation(
                word.output,
                self._input(parses[0]),
                tuple(grammar.candidates[parse] for parse in parses),
                not any(optima.wrong_outputs(g, word, not self.simulated) for g in judges),
            )
            for word in (self.language.words if self.language else ())
            for parses in [optima.best_parses(grammar, word)]
        )

    @cached_property
    def frequencies(self) -> tuple[Frequency, ...]:
        return frequencies(self.grammar, self.language, self.probabilities) if self.language else ()

    @cached_property
    def unattested(self) -> tuple[Unattested, ...]:
        """For data without inputs, the other forms that the grammar generates, likeliest first."""
        words, candidates = self.language.words if self.language else (), self.grammar.candidates
        if not self.bare:
            return ()
        heard = {overt_form(candidates[parse]) for word in words for parse in word.parses}
        found: dict[str, Unattested] = {}
        for (t, form), chance in sorted(self._forms().items(), key=lambda item: -item[1]):
            if form not in heard and chance >= NOTICEABLE:
                found.setdefault(form, Unattested(form, self.grammar.tableaux[t].input, chance))
        return tuple(found.values())

    def distribution(self, pairs: bool = True) -> Data:
        """Return the candidates' counts, shaped as Praat's PairDistribution or Distributions."""
        counts = iter((self.probabilities * self.trials).round(9).tolist())
        return Data(
            Datum(tableau.input, candidate, next(counts), t)
            if pairs
            else Datum(None, f"{tableau.input} \\-> {candidate}", next(counts))
            for t, tableau in enumerate(self.grammar.tableaux)
            for candidate in tableau.candidates
        )

    def overt_forms(self) -> Data:
        """Return the counts of what a child would hear, with no inputs and no hidden structure."""
        counts: dict[str, float] = defaultdict(float)
        for (_, form), chance in self._forms().items():
            counts[form] += chance * self.trials
        return Data({form: round(count, 9) for form, count in counts.items() if round(count, 9)})

    def likelihood(self) -> str:
        """State the log-likelihood, and how far it can be trusted."""
        return str(self._fit or "")

    def method(self) -> str:
        """Say where the probabilities come from."""
        if not self.simulated:
            return "exact"
        trials = f"{self.trials:,} trials of each input"
        return f"simulated with noise {self.noise:g}, from {trials} (seed {self.seed})"

    def parts(self) -> Iterator[Part]:
        heat = f" at temperature {self.temperature:g}" * (self.temperature != 1)
        lines = [f"The probabilities in {self.grammar.framework}{heat} are {self.method()}."]
        if self.accuracy is not None:
            right = f"The grammar produces the attested form {percent(self.accuracy)} of the time."
            lines[:0] = [f"Accuracy: {self.accuracy:.4f}. {right}", self.likelihood()]
        yield "\n".join([*lines, *self._cautions()])
        grammar, language = self.grammar, self.language
        if language is None:
            yield self._output_table(detail=False)
            return
        # The two tables say the same, unless there is hidden structure or an input has no data.
        hidden = any(word.parses[1:] or word.morphemes for word in language.words)
        unheard = len({word.tableaux for word in language.words}) < len(grammar.tableaux)
        if pooling := varies_across_inputs(grammar, language):
            yield pooled_table(grammar, language, self.probabilities)
        yield self._output_table(detail=(pooling or language.varies) and not (hidden or unheard))
        yield frequency_table(self.frequencies, detail=pooling)
        yield Table(
            "parses",
            "",
            ["Word", "Interpretive parse", "Produced"],
            lambda: ((i.word, " or ".join(i.parses), i.correct) for i in self.interpretations),
            detail=not any(len(word.parses) > 1 for word in language.words),
        )
        if self.unattested:
            yield Table(
                "unattested",
                f"It also generates {counted(len(self.unattested), 'form')} that the data lack:",
                ["Form", "From", Column("Probability", ".3f")],
                list(map(astuple, self.unattested)),
            )

    def to_dict(self) -> dict[str, Any]:
        fit = self._fit
        settings = {
            name: getattr(self, name) for name in ("noise", "temperature", "trials", "seed")
        }
        tables = ("outputs", "interpretations", "frequencies", "unattested")
        return {
            "accuracy": self.accuracy,
            "fraction_correct": self.accuracy,
            "log_likelihood": fit.total if fit and math.isfinite(fit.total) else None,
            "simulated": self.simulated,
            "impossible": list(fit.impossible if fit else ()),
            "unseen": list(fit.unseen if fit else ()),
            **{name: [dict(vars(row)) for row in getattr(self, name)] for name in tables},
            "settings": {"framework": self.grammar.framework, **settings},
        }

    def to_frame(self, table: str | None = None) -> Any:
        """Return every output, however rare, or else the table that `--show` calls `table`."""
        import pandas

        return super().to_frame(table) if table else pandas.DataFrame(map(asdict, self.outputs))

    def __repr__(self) -> str:
        return f"<Evaluation ({self.grammar.framework}): noise={self.noise:g}, seed={self.seed}>"

    @cached_property
    def _fit(self) -> Likelihood | None:
        if self.language is None:
            return None
        grammar = heated(self.grammar, self.noise, self.temperature)[0]
        trials = self.trials if self.simulated else None
        return likelihood(grammar, self.language, self.probabilities, trials)

    def _cautions(self) -> Iterator[str]:
        grammar, noise = heated(self.grammar, self.noise, self.temperature)
        if grammar.pairs is not None:  # the values are then only those of the likeliest ranking
            return
        if len(grammar.names) > 1 and len(set(grammar.rankings.tolist())) == 1:
            yield "All the constraints have the same value; --initial or --ranking gives others."
        if reversed_ := oftenest(reversals(grammar, noise)):
            yield f"With these values, fixed rankings are reversed: {reversed_}."

    def _output_table(self, detail: bool) -> Table:
        best = "Optimal" if self.grammar.framework.is_maxent else "Wins without noise"
        return Table(
            "outputs",
            "",
            ["Input", "Output", best, Column("Probability", ".3f")],
            lambda: (
                vars(o).values() for o in self.outputs if o.optimal or o.probability >= NOTICEABLE
            ),
            detail,
        )

    def _forms(self) -> dict[tuple[int, str], float]:
        """Return the chance of each overt form in each tableau."""
        chances: dict[tuple[int, str], float] = defaultdict(float)
        for c in np.flatnonzero(self.probabilities).tolist():
            form = overt_form(self.grammar.candidates[c])
            chances[self.grammar.tableau_of(c), form] += float(self.probabilities[c])
        return chances

    def _input(self, candidate: int) -> str:
        return self.grammar.tableaux[self.grammar.tableau_of(candidate)].input


def heated(grammar: Grammar, noise: float, temperature: float) -> tuple[Grammar, float]:
    """Return the grammar and the noise that predict at temperature 1 what these do at another."""
    if temperature == 1:
        return grammar, noise
    if grammar.framework == Framework.EXPONENTIAL_MAXENT:
        return grammar.with_values(grammar.rankings - math.log(temperature)), noise
    if grammar.framework == Framework.MAXENT:
        return grammar.with_values(grammar.rankings / temperature), noise / temperature
    if not noise:
        raise OtkError(
            f"without noise a temperature changes nothing in {grammar.framework}; "
            "leave it out, or use some --noise or --framework maxent."
        )
    return grammar, noise * temperature
