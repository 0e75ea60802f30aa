"""The Gradual Learning Algorithm (Boersma 1997): hear a datum, and take a small step on an error.

The parser and the update rule are settings, so this is also EDCD and the HG-GLA.
"""

import math
from collections.abc import Mapping
from dataclasses import replace
from statistics import fmean
from typing import TYPE_CHECKING, Any, ClassVar

from otk.errors import OtkError
from otk.learning.learners.protocol import Learner, Task
from otk.learning.learners.shared import Order, Shared, default_noise
from otk.learning.result import Result
from otk.learning.updates import Update
from otk.model.framework import Framework
from otk.model.frequencies import varies_across_inputs
from otk.model.grammar import Constraint, Grammar, overt_form
from otk.model.language import Language, Word

if TYPE_CHECKING:
    from otk.learning.recording import Recorder
    from otk.learning.settings import Settings

ITERATIONS = 1_000_000
PLASTICITY = 0.1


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
        if grammar.pruned and any(_is_parsed(grammar, word) for word in language.words):
            grammar.require_every_candidate("interpretive parsing")
        first, stages, initial = _schedule(settings, grammar, language, framework)
        if first * settings.decrement ** (stages - 1) < 1e-12:
            raise OtkError("the plasticity would fall below 1e-12; use fewer stages.")
        noises = settings.update.facts.noise, settings.parser.facts.noise, default_noise(framework)
        return {
            "plasticity": first,
            "stages": stages,
            "initial": initial,
            "framework": framework,
            "noise": next(noise for noise in noises if noise is not None),
            "iterations": iterations(settings, language, stages),
            "leak": grammar.leak,
        }

    def learn(self, task: Task) -> Result:
        from otk.learning.recording import Recorder
        from otk.learning.run import Run

        grammar, language, settings = task.grammar, task.language, task.settings
        run = Run(grammar, language, settings, update=self.rule, moments=task.moments)
        recorder = Recorder(run, task)
        self.hear(recorder)
        counts = {name: int(run.tally[name]) for name in self.statistics}
        learned = grammar.with_values(run.values, settings.framework)
        if settings.leak is not None and settings.leak != learned.leak:  # a copy checks it all anew
            learned = replace(learned, leak=settings.leak)
        return Result(
            grammar=learned,
            language=language,
            settings=settings,
            wrong_words=() if language.varies else run.wrong_words(),
            statistics={name: count if count >= 0 else None for name, count in counts.items()},
            history=recorder.history(),
            trace=recorder.trace(),
        )

    def hear(self, recorder: "Recorder") -> None:
        """Learn from the rest of the data, stage by stage."""
        run, settings = recorder.run, recorder.run.settings
        start, stages = run.data, settings.stages or 1
        for stage in range(stages):
            run.rules["plasticity"] = (settings.plasticity or 0) * settings.decrement**stage
            recorder.advance(start + (run.iterations - start) * (stage + 1) // stages)


LEARNERS = (Gla(),)


def _is_parsed(grammar: Grammar, word: Word) -> bool:
    """Whether the word leaves structure open, even if pruning has left it only one parse."""
    first, *others = (grammar.candidates[parse] for parse in word.parses)
    return bool(others) or (overt_form(first) != first and overt_form(word.output) == word.output)


def _schedule(
    settings: "Settings", grammar: Grammar, language: Language, framework: Framework
) -> tuple[float, int, float | None]:
    """Return the first plasticity, the number of stages, and any value to start from.

    Variable data never stop causing errors, so only a falling plasticity lets the values settle.
    They need small weights, too, which lie a long way below the usual 100 of a file without values.
    """
    chosen = settings.plasticity or settings.stages
    if chosen or not (language.varies or varies_across_inputs(grammar, language)):
        return settings.plasticity or PLASTICITY, settings.stages or 1, None
    blank = (grammar.rankings == Constraint("").ranking).all()
    if framework == Framework.EXPONENTIAL_MAXENT:  # a step multiplies a weight: large ones diverge
        return 0.01, 3, 0.0 if blank else None
    if framework in (Framework.OT, Framework.EXPONENTIAL_HG):  # where only differences matter
        return 1.0, 4, None
    # A step moves a harmony by the squared difference in marks, so large marks need finer steps.
    squared = 2 * fmean(tableau.marks.var(axis=0).sum() for tableau in grammar.tableaux)
    finer = math.ceil(math.log10(max(squared / 20, 1)))
    return 1.0, min(4 + finer, 12), 10.0 if blank else None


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
    if framework in (Framework.HG, Framework.LINEAR_OT):
        cause = f"{framework}, unlike positive-hg, allows weights of 0, and so"
        grammar.require_every_candidate(cause)
