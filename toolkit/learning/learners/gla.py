"""The Gradual Learning Algorithm (Boersma 1997): hear a datum, and take a small step on an error.

The parser and the update rule are settings, so this is also EDCD and the HG-GLA.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar

from otk.errors import OtkError
from otk.learning.learners.protocol import Learner, Task
from otk.learning.learners.shared import Order, Parser, Shared, Update, default_noise
from otk.learning.result import Result
from otk.learning.trace import Trace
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

    def defaults(
        self, settings: "Settings", grammar: Grammar, language: Language
    ) -> Mapping[str, Any]:
        framework = Framework.named(settings.framework or grammar.framework)
        if settings.parser in (Parser.ERC, Parser.ERC_NOISY) and framework != Framework.OT:
            raise OtkError(
                f"the parser {settings.parser} measures distances in a ranking, which {framework} "
                "does not have; use --framework ot or another parser."
            )
        if framework.is_maxent or framework == Framework.HG:
            grammar.require_every_candidate(
                "MaxEnt" if framework.is_maxent else "a learner whose weights may turn negative"
            )
        if any(len(word.parses) > 1 for word in language.words):
            grammar.require_every_candidate("interpretive parsing")
        free = settings.plasticity is None and settings.stages is None
        steps = FALLING if language.varies and free else STEADY
        stages = settings.stages or int(steps["stages"])
        first = settings.plasticity or steps["plasticity"]
        if first * settings.decrement ** (stages - 1) < 1e-12:
            raise OtkError("the plasticity would fall below 1e-12; use fewer stages.")
        noiseless = settings.update in (Update.EDCD, Update.EDCD_VACATION)
        return {
            **steps,
            "framework": framework,
            "noise": 0.0 if noiseless else default_noise(framework),
            "iterations": iterations(settings, language, stages),
            "leak": grammar.leak,
        }

    def learn(self, task: Task) -> Result:
        from otk.learning.recording import Recorder
        from otk.learning.run import Run

        grammar, language, settings = task.grammar, task.language, task.settings
        run = Run(grammar, language, settings)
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
