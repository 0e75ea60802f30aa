"""Batch MaxEnt as a learner. It sees all the data at once, so it has no errors to count."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar

from otk.errors import OtkError
from otk.learning.learners.protocol import Learner, Task
from otk.learning.result import Result
from otk.model.framework import Framework
from otk.model.grammar import Grammar
from otk.model.language import Language
from otk.options import Options, number, option

if TYPE_CHECKING:
    from otk.learning.settings import Settings


@dataclass(frozen=True)
class FitOptions(Options):
    sigma: float | None = option(
        None, "The standard deviation of the Gaussian prior.", number(1e-6, 1e12), "The learner fit"
    )


class Fitter(Learner):
    name = "fit"
    shared = ("framework", "initial", "fixed_rankings", "seed")
    options = FitOptions
    statistics: ClassVar[Mapping[str, type]] = {"log_likelihood": float}
    gradual = False
    plot = None

    def defaults(
        self, settings: "Settings", grammar: Grammar, language: Language
    ) -> Mapping[str, Any]:
        if settings.framework not in (None, Framework.MAXENT):
            cause = f"the learner fit is batch MaxEnt, so it cannot learn {settings.framework}."
            raise OtkError(cause)
        return {"framework": Framework.MAXENT}

    def learn(self, task: Task) -> Result:
        from otk.learning.maxent.fitting import fit_language

        grammar, language, settings = task.grammar, task.language, task.settings
        initial = settings.initial_values(grammar.with_values([1.0] * len(grammar.constraints)))
        bound = grammar if settings.fixed_rankings else replace(grammar, fixed_rankings=())
        fit = fit_language(bound, language, sigma=settings.sigma, initial=initial)
        return Result(
            grammar=grammar.with_values(fit.values, Framework.MAXENT),
            language=language,
            settings=settings,
            wrong_words=() if language.varies else fit.wrong_words,
            statistics={"log_likelihood": fit.log_likelihood},
        )


LEARNERS = (Fitter(),)
