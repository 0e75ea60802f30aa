"""Batch MaxEnt as a learner. It sees all the data at once, so it has no errors to count."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from otk.errors import OtkError
from otk.learning.learners.protocol import Learner, Task
from otk.learning.maxent.fitting import STARTS, MaxEnt
from otk.learning.maxent.likelihood import Objective
from otk.learning.maxent.observations import Observations
from otk.learning.maxent.result import Fit
from otk.learning.result import Result
from otk.model.framework import Framework
from otk.model.grammar import Floats, Grammar
from otk.model.language import Language
from otk.options import SWITCH, Options, number, option, whole
from otk.results import Part

if TYPE_CHECKING:
    from otk.learning.settings import Settings

PANEL = "Fitting"


@dataclass(frozen=True)
class FitOptions(Options):
    sigma: float | None = option(
        None,
        "A Gaussian prior: each weight w costs (w-mu)^2 / 2 sigma^2. By default there is none.",
        number(1e-6, 1e12),
        PANEL,
    )
    mu: float = option(0.0, "The mean of that prior.", number(-1e12, 1e12), PANEL)
    negative: bool = option(False, "Allow fitted weights below 0.", SWITCH, PANEL)
    starts: int | None = option(
        None,
        f"With hidden structure, keep the best of this many searches. By default {STARTS}; "
        "1 is the published method.",
        whole(1, 10_000),
        PANEL,
    )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Fitted(Result):
    fit: Fit

    def own_parts(self) -> list[Part]:
        return ["\n".join([*self.fit.summary(words=False), *self.fit.cautions()])]

    def chances(self, states: Floats, grammar: Grammar, language: Language, trials: int) -> Floats:
        """Work them out directly, so that a fit has no need of the compiled learner."""
        if any(len(word.tableaux) > 1 for word in language.words):
            return super().chances(states, grammar, language, trials)
        objective = Objective(Observations.of(grammar, language))
        return np.exp([objective.expectations(w).logs[objective.seen.places] for w in states])


class Fitter(Learner):
    name = "fit"
    shared = ("framework", "initial", "fixed_rankings", "gap", "seed")
    options = FitOptions
    statistics: ClassVar[Mapping[str, type]] = {"log_likelihood": float, "converged": bool}
    gradual = False
    plot = "frequencies"

    def defaults(
        self, settings: "Settings", grammar: Grammar, language: Language
    ) -> Mapping[str, Any]:
        if settings.framework not in (None, Framework.MAXENT):
            cause = f"the learner fit is batch MaxEnt, so it cannot learn {settings.framework}."
            raise OtkError(cause)
        MaxEnt.of(grammar, settings)
        return {"framework": Framework.MAXENT}

    def learn(self, task: Task) -> Result:
        fit = Fit.of(MaxEnt.of(task.grammar, task.settings), task.grammar, task.language)
        return Fitted(
            grammar=fit.grammar,
            language=task.language,
            settings=task.settings,
            wrong_words=() if task.language.varies else fit.wrong_words,
            statistics={name: getattr(fit, name) for name in self.statistics},
            fit=fit,
        )


LEARNERS = (Fitter(),)
