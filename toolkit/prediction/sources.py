"""Choosing the source of a grammar's chances, and the options that decide it."""

import math
from dataclasses import dataclass, replace
from functools import singledispatch
from typing import Any

from otk.errors import OtkError
from otk.model.framework import Framework
from otk.model.grammar import Grammar
from otk.model.settings import FRAMEWORK, NOISE, SEED
from otk.options import Kind, Options, choice, number, option, whole
from otk.prediction.chances import Chances, Exact
from otk.prediction.inputs import HiddenInputs
from otk.results import Progress

TRIALS = 100_000
FIT = "fit"  # in place of a temperature


def _temperature(name: str, value: Any) -> float | str:
    if isinstance(value, str) and value.lower() == FIT:
        return FIT
    try:
        value = float(value) if isinstance(value, str) else value
    except ValueError:
        raise OtkError(f'{name} must be a number or "{FIT}", not {value!r}.') from None
    return float(number(1e-6, 1e6).check(name, value))


@dataclass(frozen=True)
class Predicting(Options):
    framework: str | None = FRAMEWORK.field()
    noise: float | None = NOISE.field()
    temperature: float | str = option(
        1.0,
        "Divides the harmonies in MaxEnt, and otherwise multiplies the noise. "
        "Above 1, the predictions are less extreme. With fit, the best one is found.",
        Kind(_temperature, str, "NUMBER|fit"),
    )
    trials: int = option(TRIALS, "Noisy evaluations of each input.", whole(1, 10**8))
    hidden_inputs: str | None = option(
        None,
        "Where a word without an input comes from: its best parse (parsed), any input (any) or "
        "all equally (uniform). By default uniform in MaxEnt, any for EDL, and otherwise parsed.",
        choice(HiddenInputs),
    )
    seed: int | None = SEED.field()


@singledispatch
def chances_of(
    grammar: Grammar,
    noise: float,
    trials: int,
    seed: int,
    *,
    quick: bool = False,
    progress: Progress | None = None,
) -> Chances:
    """A `quick` source is for a learner, which has loaded numba and needs only words' chances."""
    if grammar.pairs is not None:
        from otk.prediction.pairwise import Pairwise

        return Pairwise(grammar, seed, quick, progress, trials=trials)
    if noise or (quick and not grammar.framework.is_maxent):
        from otk.prediction.noisy import Noisy

        return Noisy(grammar, noise, seed, quick, progress, trials=trials if noise else None)
    return Exact(grammar)


def usual_rule(grammar: Grammar) -> HiddenInputs:
    """Return the rule for hidden inputs under which a grammar of this kind is fitted or learned."""
    if grammar.pairs is not None:
        return HiddenInputs.ANY
    return HiddenInputs.UNIFORM if grammar.framework.is_maxent else HiddenInputs.PARSED


def heated(grammar: Grammar, noise: float, temperature: float) -> tuple[Grammar, float]:
    """Return the grammar and the noise that predict at temperature 1 what these do at another."""
    if temperature == 1:
        return grammar, noise
    if grammar.pairs is not None:
        raise OtkError("pairwise probabilities have no temperature; leave it out, or add --noise.")
    if grammar.framework == Framework.EXPONENTIAL_MAXENT:
        return grammar.with_values(grammar.rankings - math.log(temperature)), noise
    if grammar.framework == Framework.MAXENT:
        cooled = grammar.with_values(grammar.rankings / temperature)
        return replace(cooled, open=grammar.open), noise / temperature
    if not noise:
        raise OtkError(
            f"without noise a temperature changes nothing in {grammar.framework}; "
            "leave it out, or use some --noise or --framework maxent."
        )
    return grammar, noise * temperature
