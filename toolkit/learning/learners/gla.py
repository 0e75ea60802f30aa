"""The Gradual Learning Algorithm (Boersma 1997): hear a datum, and take a small step on an error.

The parser and the update rule are settings, so this is also EDCD and the HG-GLA.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar

from otk.errors import OtkError
from otk.learning.learners.protocol import Learner, Task
from otk.learning.learners.shared import Order, Shared, default_noise
from otk.learning.result import Result
from otk.learning.trace import Trace
from otk.learning.updates import Update
from otk.model.framework import Framework
from otk.model.grammar import Grammar
from otk.model.language import Language

if TYPE_CHECKING:
    from otk.learning.recording import Recorder
    from otk.learning.settings import Settings

ITERATIONS = 1_000_000
STEADY = {"plasticity": 0.1, "stages": 1}
# Variable data never stop causing errors, so only a falling plasticity lets the values settle.
FALLING = {"plasticity": 1.0, "stages": 4}


class Gla(Learner):
    name = "gla"
    shared = tuple(Shared.declared())
    statistics: ClassVar[Mapping[str, type]] = dict.fromkeys(
        ("errors", "changes", "first_correct", "last_error"), int
    )
    traced = True
    rule: ClassVar[Update | None] = None  # in place of the one in the settings

    def defaults(
        self, settings: "Settings", grammar: Grammar, language: Language
    ) -> Mapping[str, Any]:
        framework = Framework.named(settings.framework or grammar.framework)
        settings.parser.require(framework)
        settings.update.require(framework)
        require_candidates(grammar, framework)
        if any(len(word.parses) > 1 for word in language.words):
            grammar.require_every_candidate("interpretive parsing")
        free = settings.plasticity is None and settings.stages is None
        steps = FALLING if language.varies and free else STEADY
        stages = settings.stages or int(steps["stages"])
        first = settings.plasticity or steps["plasticity"]
        if first * settings.decrement ** (stages - 1) < 1e-12:
            raise OtkError("the plasticity would fall below 1e-12; use fewer stages.")
        noises = settings.update.facts.noise, settings.parser.facts.noise, default_noise(framework)
        return {
            **steps,
            "framework": framework,
            "noise": next(noise for noise in noises if noise is not None),
            "iterations": iterations(settings, language, stages),
            "leak": grammar.leak,
        }

    def learn(self, task: Task) -> Result:
        from otk.learning.recording import Recorder
        from otk.learning.run import Run

        grammar, language, settings = task.grammar, task.language, task.settings
        run = Run(grammar, language, settings, update=self.rule)
        recorder = Recorder(run, task.moments, task.trace, task.progress)
        self.hear(recorder)
        counts = {name: int(run.tally[name]) for name in self.statistics}
        learned = grammar.with_values(run.values, settings.framework)
        return Result(
            grammar=learned if settings.leak is None else replace(learned, leak=settings.leak),
            language=language,
            settings=settings,
            wrong_words=() if language.varies else run.wrong_words(),
            statistics={name: count if count >= 0 else None for name, count in counts.items()},
            history=recorder.history(),
            trace=Trace.of(recorder.steps, grammar, settings),
        )

    def hear(self, recorder: "Recorder") -> None:
        """Learn from the rest of the data, stage by stage."""
        run, settings = recorder.run, recorder.run.settings
        start, stages = run.data, settings.stages or 1
        for stage in range(stages):
            run.rules["plasticity"] = (settings.plasticity or 0) * settings.decrement**stage
            recorder.advance(start + (run.iterations - start) * (stage + 1) // stages)


LEARNERS = (Gla(),)


def iterations(settings: "Settings", language: Language, passes: int) -> int:
    """Return the usual number of data in this order, if the language can be presented in it."""
    if settings.order == Order.SHUFFLED and (settings.iterations or 0) >= 10**9:
        raise OtkError("fewer than a billion data can be shuffled; use --order random.")
    if settings.order != Order.FILE:
        return ITERATIONS
    if any(weight % 1 for _, weight in language.tokens):
        raise OtkError("data in file order need whole frequencies; use --order random.")
    return int(sum(weight for _, weight in language.tokens)) * passes


def require_candidates(grammar: Grammar, framework: Framework) -> None:
    """Refuse a pruned GEN in the frameworks where a bounded candidate can be produced."""
    if framework.is_maxent:
        grammar.require_every_candidate("MaxEnt")
    if framework == Framework.HG:
        grammar.require_every_candidate("hg, unlike positive-hg, allows negative weights, and so")
