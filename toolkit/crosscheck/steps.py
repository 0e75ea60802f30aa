"""Check 3: the same update from the same noisy values.

Praat learns from one datum and reports the noisy values that it drew; the compiled learner then
gets the same datum and the same values. Where chance has a say (tied candidates, symmetric-one),
otk repeats the step until it too has made Praat's choice.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np
from numpy.typing import NDArray

from otk.crosscheck.case import CERTAIN, Case
from otk.crosscheck.praat import PraatRefused
from otk.crosscheck.verdicts import Check, Difference
from otk.crosscheck.winners import possible, rivals
from otk.learning.parsers import Parser
from otk.learning.run import Run
from otk.learning.settings import Settings
from otk.learning.trace import Step
from otk.learning.updates import Update
from otk.model.framework import Framework
from otk.model.grammar import Floats, Grammar
from otk.model.language import Word
from otk.model.optima import probabilities

TRIALS = 24  # for each framework and rule
PLASTICITY = 0.375
RAREST = 1e-3  # a trial with a less likely outcome than this is passed over
REPEATS = 30  # an outcome of chance p is missed in REPEATS / p tries with chance e^-30

HIGHEST_DOWN = ("highest-down", "highest-down-2012")
HIGH_DOWN = ("high-down", "magri")
EDCD = ("edcd", "edcd-vacation")
FRAGILE = ("demotion-only", *HIGHEST_DOWN, *HIGH_DOWN)  # the rules that can fail in Praat


def check_steps(case: Case, check: Check) -> None:
    moved = 0
    for framework, update in case.each(list(product(case.frameworks, case.updates))):
        grammar = case.use(framework)
        settings = Settings(
            parser=Parser.named("rip"),
            update=update,
            plasticity=PLASTICITY,
            noise=2,
            initial=0,
            seed=case.random.integers(2**31).item(),
        )
        run = Run(grammar, case.language, settings.own(grammar, case.language))
        for trial in range(TRIALS):
            moved += _compare(case, check, grammar, update, run, noiseless=trial % 4 == 0)
    check.summary = (
        f"{check.agreed + len(check.disagreements):,} steps, {moved:,} with a change; "
        f"frameworks × rules: {len(case.frameworks)} × {len(case.updates)}"
    )


def _compare(
    case: Case, check: Check, grammar: Grammar, update: Update, run: Run, noiseless: bool
) -> bool:
    """Tally one step, and return whether it was a change that could be compared."""
    w = case.random.integers(len(case.language.words)).item()
    word = case.language.words[w]
    before = case.random_values(grammar.framework, tied=noiseless)
    what = f'{grammar.framework}, {update}, on "{word.output}" from {before.tolist()}'
    case.praat.set_values(before)
    arguments = (case.form(w), 0 if noiseless else 2, update.facts.praat, PLASTICITY, 0, True, 1)
    try:
        case.praat.call("grammar", "Learn one from partial output", *arguments)
    except PraatRefused as refusal:
        if update in FRAGILE:
            check.differences[Difference.NEVER_FAILS] += 1
        else:
            check.count(f"{what}: Praat fails: {refusal}")
        return False
    theirs, noisy = case.praat.get_values()
    chance, tied_parses = _rarest_outcome(grammar, word, noisy)
    if chance < RAREST:
        return False
    if update == "symmetric-one":
        chance /= len(before)
    excuses = [Difference.TIED_PARSE] if tied_parses else []
    for _ in range(1 if chance > CERTAIN else int(REPEATS / chance)):
        run.reset(before)
        step = run.step(w, noisy)
        wrong = ~np.isclose(step.after, theirs, rtol=1e-11, atol=1e-9)
        if not wrong.any():
            check.count(None)
            return bool((theirs != before).any())
        excuses = excuses or _excuses(grammar, update, step, wrong)
    if excuses:
        check.differences.update(excuses)
        return False
    k = wrong.argmax()
    check.count(
        f'{what} with noisy values {noisy.tolist()}: "{grammar.names[k]}" changes by '
        f"{step.after[k] - before[k]:g} in otk, and by {theirs[k] - before[k]:g} in Praat"
    )
    return True


def _rarest_outcome(grammar: Grammar, word: Word, noisy: Floats) -> tuple[float, bool]:
    """Bound the chance of any one (output, parse); say if two parses can tie as the winner."""

    def rarest(candidates: list[int]) -> float:
        chances = probabilities(grammar.marks[candidates], noisy, grammar.framework)
        return float(chances.min())

    parses = possible(grammar, word.parses, noisy)
    tableaux = dict.fromkeys(map(grammar.tableau_of, parses))
    winners = [possible(grammar, rivals(grammar, t), noisy) for t in tableaux]
    chance = rarest(parses) * min(map(rarest, winners))
    if len(tableaux) > 1:  # the parse is drawn once for its input, and again after the error
        chance *= rarest(parses)
    return chance, any(len(set(best) & set(word.parses)) > 1 for best in winners)


def _excuses(
    grammar: Grammar, update: Update, step: Step, wrong: NDArray[np.bool_]
) -> list[Difference]:
    """Return the deliberate differences that account for all the `wrong` values, if any do."""
    found = []
    for difference, affected in _differences(grammar, update, step):
        if affected.any():  # repairs pass a difference on to what is fixed below
            affected = affected | _fixed_below(grammar)
        if (wrong & affected).any():
            found.append(difference)
            wrong = wrong & ~affected
    return [] if wrong.any() else found


def _differences(
    grammar: Grammar, update: Update, step: Step
) -> Iterator[tuple[Difference, NDArray[np.bool_]]]:
    """Yield each deliberate difference that applies to a step, with the constraints it affects."""
    if step.parse is None:
        return
    loser, parse, noisy = grammar.marks[step.produced], grammar.marks[step.parse], step.disharmonies
    ups, downs = loser > parse, loser < parse
    weighted = grammar.framework != Framework.OT
    if update in HIGHEST_DOWN and weighted:
        yield Difference.RISES, downs & (noisy == noisy[downs].max(initial=-np.inf))
    if update in (*HIGHEST_DOWN, *HIGH_DOWN) and grammar.leak:
        yield Difference.LEAK, downs
    if update == "weighted-all" and weighted:
        yield Difference.PRODUCT, (loser > 0) & (parse > 0)
    if update == "edcd-vacation" and ups.any():
        demoted = downs & (step.before >= step.before[np.where(ups, noisy, -np.inf).argmax()])
        yield Difference.VACATION, demoted & (demoted.sum() > 1)
    if update in FRAGILE and len(set(noisy[ups | downs])) < (ups | downs).sum():
        yield Difference.TIE_ORDER, ups | downs
    top_up, top_down = (noisy[side].max(initial=-np.inf) for side in (ups, downs))
    if (update in EDCD and not ups.any()) or (update in HIGH_DOWN and top_up > top_down):
        yield Difference.REPAIR, _fixed_below(grammar)


def _fixed_below(grammar: Grammar) -> NDArray[np.bool_]:
    return np.isin(range(len(grammar.names)), [low for _, low in grammar.fixed_rankings])
