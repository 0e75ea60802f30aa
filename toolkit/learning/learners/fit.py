"""Batch MaxEnt as a learner. It sees all the data at once, so it has no errors to count."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

from otk.errors import OtkError
from otk.learning.learners.protocol import Learned, Learner, Task
from otk.learning.shared import HEARING
from otk.model.framework import Framework
from otk.model.grammar import Grammar
from otk.model.language import Language
from otk.model.settings import seed_or_new
from otk.model.values import assigned
from otk.prediction.inputs import HiddenInputs
from otk.statistics.maxent.fit import Fit
from otk.statistics.maxent.model import MaxEnt
from otk.statistics.maxent.options import FitOptions, Fitting


@dataclass(frozen=True)
class FitSettings:
    model: MaxEnt
    seed: int
    framework: Framework = Framework.MAXENT


class Fitter(Learner[FitSettings]):
    name = "fit"
    shared = ("framework", "initial", "fixed_rankings", "gap", "seed", *HEARING)
    options = FitOptions
    statistics: ClassVar[Mapping[str, type]] = {"log_likelihood": float, "converged": bool}
    hidden_inputs = HiddenInputs.UNIFORM
    gradual = False
    plot = "frequencies"

    def resolve(self, asked: Any, grammar: Grammar, language: Language) -> FitSettings:
        if asked.framework not in (None, Framework.MAXENT):
            raise OtkError(
                f"the learner fit is batch MaxEnt, so it cannot learn {asked.framework}."
            )
        given = {name: getattr(asked, name) for name in Fitting.declared()}
        seed = seed_or_new(asked.seed)
        if asked.initial is not None:  # which may be drawn by the seed
            drawn = assigned(grammar.with_values([1] * len(grammar.names)), asked.initial, seed)
            given["initial"] = dict(zip(grammar.names, drawn, strict=True))
        return FitSettings(MaxEnt.of(grammar, Fitting(**given)), seed)

    def learn(self, task: Task[FitSettings]) -> Learned:
        fit = Fit.of(task.settings.model, task.grammar, task.language)
        return Learned(
            fit.prediction.grammar,
            {name: getattr(fit, name) for name in self.statistics},
            notes=partial(_notes, fit),
        )


LEARNERS = (Fitter(),)


def _notes(fit: Fit) -> list[str]:
    return ["\n".join([*fit.summary(words=False), *fit.cautions()])]
