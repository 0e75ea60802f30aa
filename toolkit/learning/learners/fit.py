"""Batch MaxEnt as a learner. It sees all the data at once, so it has no errors to count."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from otk.errors import OtkError
from otk.learning.learners.protocol import Learner, Task
from otk.learning.result import Result
from otk.model.framework import Framework
from otk.model.grammar import Floats, Grammar
from otk.model.language import Language
from otk.results import Part
from otk.statistics.maxent.fit import Fit
from otk.statistics.maxent.fitting import MaxEnt
from otk.statistics.maxent.likelihood import Objective
from otk.statistics.maxent.observations import Observations

if TYPE_CHECKING:
    from otk.learning.settings import Settings

from otk.statistics.maxent.options import PANEL as PANEL
from otk.statistics.maxent.options import FitOptions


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
