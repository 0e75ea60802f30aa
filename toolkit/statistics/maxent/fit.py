"""A MaxEnt fit, and what can be said of it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, Self

import numpy as np

from otk.model.data import Data
from otk.model.grammar import Floats, Grammar
from otk.model.language import Language, Word
from otk.prediction.chances import Exact
from otk.prediction.frequencies import Frequency
from otk.prediction.inputs import HiddenInputs
from otk.prediction.prediction import Prediction, Predicts
from otk.results import (
    Column,
    Part,
    Presentable,
    Table,
    advised,
    counted,
    finite,
    listed,
    paragraph,
)
from otk.statistics.maxent import criteria, freedom, speakers
from otk.statistics.maxent.likelihood import Objective, Prior
from otk.statistics.maxent.model import MaxEnt
from otk.statistics.maxent.observations import Observations
from otk.statistics.maxent.uncertainty import EXPLANATIONS, Looseness, Uncertainty, uncertainty

_MOST_STATED = 4


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Predicts, Presentable):
    """The MaxEnt weights under which the data are likeliest.

    `grammar` has the fitted weights. `log_likelihood` is natural, and leaves out the `penalty` of
    the `priors`. `converged` says that the search ended on a peak, and not on a slope or a saddle.
    `tokens` is the sum of the frequencies, or NaN if they are only shares.
    """

    prediction: Prediction
    penalty: float
    converged: bool
    tokens: float
    model: MaxEnt
    objective: Objective

    @classmethod
    def of(
        cls, model: MaxEnt, grammar: Grammar, language: Language, data: Data | None = None
    ) -> Self:
        """Fit the model to the `data`, or the grammar's own, which are already matched to it."""
        objective = Objective(Observations.of(grammar, language), model.priors)
        weights, _, converged = model.fit(objective.seen)
        chances = Exact(model.fitted(grammar, objective.seen, weights))
        prediction = Prediction(chances, language, HiddenInputs.UNIFORM)
        tokens = criteria.tokens(language, data or grammar.data)
        return cls(prediction, objective.penalty(weights), converged, tokens, model, objective)

    @cached_property
    def grammar(self) -> Grammar:
        """The fitted grammar, in which unbounded weights are open too."""
        fitted = self.prediction.grammar
        return fitted.with_values(fitted.rankings, open=[*fitted.open, *self._uncertainty.endless])

    @property
    def priors(self) -> tuple[Prior, ...]:
        """Each constraint's prior, in the grammar's order."""
        return self.model.priors

    @cached_property
    def parameters(self) -> int:
        """The number of weights, or sums of weights, that the tableaux with data tell apart."""
        return freedom.parameters(self.objective.seen)

    @cached_property
    def speakers(self) -> int | None:
        """The number of speakers by which errors are clustered, or None if there are not two."""
        return speakers.count(self.language)

    @property
    def aic(self) -> float:
        """Akaike's information criterion: 2k − 2L, for k `parameters`. NaN with `speakers`."""
        return criteria.aic(self.log_likelihood, self.parameters, self._independent)

    @property
    def bic(self) -> float:
        """The Bayesian information criterion: k ln n − 2L, for n tokens. NaN with `speakers`."""
        return criteria.bic(self.log_likelihood, self.parameters, self._independent)

    @property
    def standard_errors(self) -> dict[str, float | None]:
        """Each weight's standard error, or None if it has no ordinary one."""
        errors, places = self._uncertainty.errors, self.grammar.positions
        return {n: None if n in self.reasons else float(errors[places[n]]) for n in self.values}

    @property
    def intervals(self) -> dict[str, tuple[float, float] | None]:
        """Each weight's 95% confidence interval, from Student's t with its `df` or the normal."""
        from scipy.special import stdtrit

        reach = dict(
            zip(self.grammar.names, stdtrit(self._uncertainty.df, 0.975).tolist(), strict=True)
        )
        pairs = zip(self.values.items(), self.standard_errors.values(), strict=True)
        return {
            n: None if e is None else (w - reach[n] * e, w + reach[n] * e) for (n, w), e in pairs
        }

    @property
    def df(self) -> dict[str, float]:
        """The degrees of freedom of each standard error that is clustered by speaker."""
        pairs = zip(self.grammar.names, self._uncertainty.df.tolist(), strict=True)
        return {name: df for name, df in pairs if df < math.inf and name not in self.reasons}

    @cached_property
    def reasons(self) -> dict[str, tuple[str, ...]]:
        """For each weight without a standard error, why it has none."""
        flags = self._uncertainty.reasons
        general: tuple[Looseness, ...] = (Looseness.NOT_CONVERGED,) * (not self.converged)
        general += (Looseness.PROPORTIONS,) * math.isnan(self.tokens)
        found = {
            name: tuple(reason for reason in flags if flags[reason][k]) or general
            for k, name in enumerate(self.grammar.names)
        }
        return {name: tuple(map(str, reasons)) for name, reasons in found.items() if reasons}

    @property
    def undetermined(self) -> tuple[str, ...]:
        """The constraints whose marks cancel out, alone or together."""
        cancelling = {Looseness.NO_EFFECT, Looseness.INSEPARABLE}
        return tuple(name for name, why in self.reasons.items() if cancelling.intersection(why))

    @cached_property
    def combinations(self) -> dict[str, tuple[float, float | None]]:
        """What the data do determine of inseparable weights, as in "A − B", with its error."""
        found, counts = {}, not math.isnan(self.tokens)
        for row, error in self._uncertainty.combinations if self.converged else ():
            value = float(row @ self.grammar.rankings)
            name = _spelled_sum(row if value >= 0 else -row, self.grammar.names)
            found[name] = abs(value), error if counts else None
        return found

    @cached_property
    def arbitrary(self) -> tuple[str, ...]:
        """The inputs without data whose predictions turn on weights that the data leave open."""
        if not self.prediction.unheard:
            return ()
        moves = freedom.left_open(self.objective.seen, np.full(len(self.priors), True))
        chances = Exact(self.grammar.with_values(self.grammar.rankings, open=moves))
        return Prediction(chances, self.language).open_inputs

    @property
    def probabilities(self) -> Floats:
        """Each candidate's probability given its input, numbered through the whole grammar."""
        return self.prediction.chances.candidates

    @property
    def frequencies(self) -> tuple[Frequency, ...]:
        return self.prediction.frequencies

    @property
    def predictions(self) -> tuple[tuple[str, str, float], ...]:
        return self.prediction.predictions

    @property
    def wrong_words(self) -> tuple[Word, ...]:
        return self.prediction.wrong_words

    def provisos(self) -> tuple[str, ...]:
        return self.grammar.provisos

    def parts(self) -> Iterator[Part]:
        yield paragraph([*self.summary(), *self.prediction.assumption()])
        errors, intervals = self.standard_errors, self.intervals
        numbers = ["Value", "Standard error", "95% from", "95% to"]
        yield Table(
            "weights",
            "",
            ["Constraint", *(Column(t, "z.3f") for t in numbers), *["Note"] * bool(self.reasons)],
            [
                (name, weight, errors[name], *(intervals[name] or (None, None)))
                + (" and ".join(self.reasons.get(name, ())),) * bool(self.reasons)
                for name, weight in self.values.items()
            ],
        )
        if cautions := list(self.cautions()):
            yield paragraph(cautions)
        yield from self.prediction.frequency_tables()
        if self.predictions:
            yield self.prediction.wug_table()
        if len(set(self.priors)) > 1:
            columns = Column("Constraint"), Column("Mu", "g"), Column("Sigma", "g")
            rows = [(name, *prior) for name, prior in self._priors().items()]
            yield Table("priors", "", columns, rows, detail=True)

    def cautions(self) -> Iterator[str]:
        """Yield what a reader must know before quoting the weights."""
        for reason, sentence in EXPLANATIONS.items():
            if names := [name for name, reasons in self.reasons.items() if reason in reasons]:
                text, endless = sentence.format(listed(names)), reason == Looseness.UNBOUNDED
                yield advised(text, "add a prior, such as --sigma 10.") if endless else text
            if reason == Looseness.INSEPARABLE:
                for name, (value, error) in islice(self.combinations.items(), _MOST_STATED):
                    margin = f", with a standard error of {error:.3f}" if error else ""
                    yield f"What the data do determine is {name} = {value:.3f}{margin}."
        if self.arbitrary:
            cause = "are open" if self.prediction.open_inputs else "depend on the prior"
            yield (
                f"The predictions for {listed(list(self.arbitrary))} {cause}, "
                "since the data leave open the weights that decide them."
            )
        yield from speakers.cautions(self.language, "95% intervals", self.df)
        yield from criteria.cautions(self.language, self.tokens)

    def to_dict(self) -> dict[str, Any]:
        return self.prediction.to_dict() | {
            "values": self.values,
            "standard_errors": self.standard_errors,
            "intervals": {name: ends and list(ends) for name, ends in self.intervals.items()},
            "reasons": {name: list(reasons) for name, reasons in self.reasons.items()},
            "penalty": self.penalty,
            **{key: finite(getattr(self, key)) for key in ("aic", "bic", "tokens")},
            "parameters": self.parameters,
            "speakers": self.speakers,
            "df": self.df,
            "cautions": list(map(str, self.cautions())),
            "converged": self.converged,
            "starts": self.model.tries(self.objective.seen),
            "undetermined": list(self.undetermined),
            "combinations": {
                name: {"value": value, "standard_error": error}
                for name, (value, error) in self.combinations.items()
            },
            "arbitrary": list(self.arbitrary),
            "success": self.success,
            "priors": {name: prior._asdict() for name, prior in self._priors().items()},
            "frequencies": [
                *(dict(vars(row)) for row in self.frequencies),
                *(vars(row) | {"observed": None} for row in self.prediction.wugs),
            ],
        }

    def __repr__(self) -> str:
        more = f"{self.speakers} speakers" if self.speakers else f"AIC {self.aic:.2f}"
        return f"<Fit: log-likelihood {self.log_likelihood:.4f}, {more}>"

    @property
    def _independent(self) -> float:
        return criteria.independent(self.language, self.tokens)

    @cached_property
    def _uncertainty(self) -> Uncertainty:
        weights = self.prediction.grammar.rankings
        return uncertainty(self.objective, self.model.region, weights, self.language)

    def _priors(self) -> dict[str, Prior]:
        priors = zip(self.grammar.names, self.priors, strict=True)
        return {name: prior for name, prior in priors if prior.sigma < math.inf}

    def summary(self, words: bool = True) -> Iterator[str]:
        """Yield the answer in sentences, with or without the number of `words` that are right."""
        if not self.converged:
            yield advised(
                "The search did not converge, so these are not the best weights.",
                "try more --starts, other --initial weights, or --sigma.",
            )
        scores = (
            f" ({counted(self.parameters, 'parameter')}, "
            f"{self.tokens:,.10g} token{'s' * (self.tokens != 1)})"
        )
        if not self.speakers:
            scores = f", AIC {self.aic:.3f}, BIC {self.bic:.3f}{scores}"
        yield f"Log-likelihood {self.log_likelihood:z.6f}{scores * (self.tokens > 0)}."
        if self.speakers and self.tokens > 0:
            yield f"Standard errors are clustered by speaker ({self.speakers:,} speakers)."
            yield criteria.DEPENDENT
        if words and self.success is not None:
            total = len(self.language.words)
            right = total - len(self.wrong_words)
            yield f"The attested form is the likeliest for {right:,} of {counted(total, 'word')}."
        cost = f"costs {self.penalty:.6f}"
        if not self.model.has_prior:
            yield "There is no prior."
        elif len(set(self.priors)) == 1:
            mu, sigma = self.priors[0]
            yield f"The prior has mu {mu:g} and sigma {sigma:g}, and {cost}."
        else:
            yield advised(
                f"The prior differs by constraint, and {cost}.", "to see it, add --show priors."
            )
        if self.objective.seen.hidden and self.log_likelihood < -1e-4 * self.objective.tokens:
            starts = counted(self.model.tries(self.objective.seen), "start")
            yield f"This is the best of {starts}. With hidden structure, more may do better."


def _spelled_sum(coefficients: Floats, names: Sequence[str]) -> str:
    terms = [(c, name) for c, name in zip(coefficients.tolist(), names, strict=True) if c]
    return " ".join(
        f"{'−' if c < 0 else '+'} {f'{abs(c):.4g} × ' * (abs(c) != 1)}{name}"
        for c, name in sorted(terms, key=lambda term: term[0] < 0)
    ).removeprefix("+ ")
