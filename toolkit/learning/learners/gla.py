"""The Gradual Learning Algorithm (Boersma 1997): hear a datum, and take a small step on an error.

The parser and the update rule are settings, so this is also EDCD and the HG-GLA.
"""

from collections.abc import Mapping
from dataclasses import replace
from statistics import fmean
from typing import TYPE_CHECKING, ClassVar

from otk.errors import OtkError
from otk.learning.learners.protocol import Learned, Learner, Task
from otk.learning.shared import Order, Shared, Stepping
from otk.model.framework import Framework
from otk.model.grammar import Constraint, Grammar, overt_form
from otk.model.language import Language, Word, varies_across_inputs
from otk.model.settings import seed_or_new
from otk.model.values import A_PRIORI_GAP, assigned, fixed_gaps, spelled

if TYPE_CHECKING:  # it loads numba
    from otk.learning.run import Run

ITERATIONS = 1_000_000
COOLING = 0.5
_COOLER = 12  # steps by which the plasticity falls at the end


class Gla(Learner[Stepping]):
    name = "gla"
    shared = tuple(Shared.declared())
    statistics: ClassVar[Mapping[str, type]] = dict.fromkeys(
        ("errors", "changes", "first_correct", "last_error"), int
    )
    traced = True

    def resolve(self, asked: Shared, grammar: Grammar, language: Language) -> Stepping:
        framework = Framework.named(asked.framework or grammar.framework)
        asked.parser.require(framework)
        asked.update.require(framework)
        if grammar.pruned and any(_is_parsed(grammar, word) for word in language.words):
            grammar.require_every_candidate("interpretive parsing")
        noises = asked.update.facts.noise, asked.parser.facts.noise, framework.noise
        # Variable data never stop causing errors, so only a falling step lets the values settle.
        varies = language.varies or varies_across_inputs(grammar, language)
        return stepping(
            asked,
            grammar,
            language,
            noise=next(noise for noise in noises if noise is not None),
            cooling=COOLING if varies and not (asked.plasticity or asked.stages) else 0.0,
            initial=_initial(asked, grammar, framework),
        )

    def learn(self, task: Task[Stepping]) -> Learned:
        from otk.learning.run import Run

        own = task.settings
        run = Run(task.grammar, task.language, own, task.moments, task.trace, task.progress)
        self.hear(run)
        counts = {name: int(run.tally[name]) for name in self.statistics}
        learned = task.grammar.with_values(run.values, own.framework)
        if own.leak != learned.leak:  # a copy checks it all anew
            learned = replace(learned, leak=own.leak)
        statistics = {name: count if count >= 0 else None for name, count in counts.items()}
        return Learned(learned, statistics, own.noise, own.seed, run.history(), run.trace())

    def hear(self, run: "Run") -> None:
        """Learn from the rest of the data: stage by stage, and then cooling."""
        own, start = run.settings, run.data
        cool = own.iterations - int((own.iterations - start) * own.cooling)
        for stage in range(own.stages):
            run.rules["plasticity"] = own.plasticity * own.decrement**stage
            run.advance(start + (cool - start) * (stage + 1) // own.stages)
        if not own.cooling:
            return
        fall = _fall(run.grammar, own.framework) ** (1 / _COOLER)
        for step in range(1, _COOLER + 1):
            run.rules["plasticity"] /= fall
            run.advance(cool + (own.iterations - cool) * step // _COOLER)


LEARNERS = (Gla(),)


def stepping(
    asked: Shared,
    grammar: Grammar,
    language: Language,
    *,
    noise: float,
    cooling: float,
    initial: float | str | None,
) -> Stepping:
    """Fill in the defaults of a learner that hears one datum at a time, given these three."""
    framework, seed = Framework.named(asked.framework or grammar.framework), seed_or_new(asked.seed)
    if framework.is_maxent:
        grammar.require_every_candidate("MaxEnt")
    if framework in (Framework.HG, Framework.LINEAR_OT):
        cause = f"{framework}, unlike positive-hg, allows weights of 0, and so"
        grammar.require_every_candidate(cause)
    # There a step multiplies a weight, and large ones diverge.
    plasticity = asked.plasticity or (0.01 if framework == Framework.EXPONENTIAL_MAXENT else 0.1)
    stages = asked.stages or 1
    if plasticity * asked.decrement ** (stages - 1) < 1e-12:
        raise OtkError("the plasticity would fall below 1e-12; use fewer stages.")
    usual = _iterations(asked, language, stages)
    return Stepping(
        framework=framework,
        parser=asked.parser,
        update=asked.update,
        plasticity=plasticity,
        noise=noise if asked.noise is None else asked.noise,
        initial=initial,
        values=assigned(grammar, initial, seed),
        iterations=asked.iterations or usual,
        order=Order.named(asked.order),
        stages=stages,
        decrement=asked.decrement,
        cooling=cooling if asked.cooling is None else asked.cooling,
        plasticity_noise=asked.plasticity_noise,
        chews=asked.chews,
        leak=grammar.leak if asked.leak is None else asked.leak,
        fixed=fixed_gaps(grammar, asked.fixed_rankings, asked.gap, A_PRIORI_GAP),
        seed=seed,
    )


def _fall(grammar: Grammar, framework: Framework) -> float:
    """A step moves a harmony by the squared difference in marks, so large ones need finer steps."""
    if framework == Framework.OT or framework.is_exponential:
        return 100.0
    squared = 2 * fmean(tableau.marks.var(axis=0).sum() for tableau in grammar.tableaux)
    return 100 * max(squared / 5, 1)


def _is_parsed(grammar: Grammar, word: Word) -> bool:
    """Whether the word leaves structure open, even if pruning has left it only one parse."""
    first, *others = (grammar.candidates[parse] for parse in word.parses)
    return bool(others) or (overt_form(first) != first and overt_form(word.output) == word.output)


def _initial(asked: Shared, grammar: Grammar, framework: Framework) -> float | str | None:
    """A ranking's untouched 100s are no weights: beside them, the noise and a step are nothing."""
    blank = grammar.framework == Framework.OT and (grammar.rankings == Constraint("").ranking).all()
    if not blank or framework in (Framework.OT, Framework.EXPONENTIAL_HG):  # only differences count
        return asked.initial
    start = 0.0 if framework.is_exponential else 10.0
    if asked.initial is None:
        return start
    by_name = "=" in str(asked.initial).partition(";")[0]
    return spelled(f"{start:g}; {asked.initial}") if by_name else asked.initial


def _iterations(asked: Shared, language: Language, passes: int) -> int:
    """Return the usual number of data in this order, if the language can be presented in it."""
    if asked.order == Order.SHUFFLED and (asked.iterations or 0) >= 10**9:
        raise OtkError("fewer than a billion data can be shuffled; use --order random.")
    if asked.order != Order.FILE:
        return ITERATIONS
    if any(weight % 1 for _, weight in language.tokens):
        raise OtkError("data in file order need whole frequencies; use --order random.")
    return int(sum(weight for _, weight in language.tokens)) * passes
