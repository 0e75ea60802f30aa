"""The update rules. After an error, each moves the values towards the parse.

A constraint is a W if the loser violates it more than the parse does, and an L if less. "Highest"
refers to the noisy values that made the error. Rules with no other source are Praat's.
"""

import math

from otk.kernel.parts import random_below, random_share
from otk.kernel.routines import Facts
from otk.kernel.routines import Update as Update
from otk.kernel.state import NONE, Floats
from otk.kernel.state import Error as Error


@Update.register(praat="Symmetric all")
def symmetric_all(error: Error) -> None:
    """Boersma (1997), Boersma & Hayes (2001): raise every W and lower every L by a step."""
    move_all(error, error.step, error.step)
    recentre(error)


@Update.register(praat="Symmetric all (skippable)")
def symmetric_all_skippable(error: Error) -> None:
    """As `symmetric_all`, unless there is no W."""
    if ws(error):
        symmetric_all(error)


@Update.register(praat="Symmetric one")
def symmetric_one(error: Error) -> None:
    """Draw one constraint from all, and move it if it is a W or an L."""
    k = random_below(error.learner, len(error.values))
    move(error, k, error.step, error.loser[k] - error.parse[k])


@Update.register(praat="Weighted uncancelled")
def weighted_uncancelled(error: Error) -> None:
    """The Ws share a step up, and the Ls a step down."""
    if ws(error):
        move_all(error, error.step / ws(error), error.step / max(ls(error), 1))


@Update.register(praat="Weighted all")
def weighted_all(error: Error) -> None:
    """All that the loser violates share a step up, and all that the parse does a step down."""
    ups = downs = 0
    for k in range(len(error.values)):
        ups += error.loser[k] > 0
        downs += error.parse[k] > 0
    for k in range(len(error.values) if ups else 0):
        if error.parse[k] > 0:
            move(error, k, error.step / downs, -error.parse[k])
        if error.loser[k] > 0:
            move(error, k, error.step / ups, error.loser[k])


@Update.register(praat="Demotion only")
def demotion_only(error: Error) -> None:
    """Lower the highest L by a step."""
    top = highest(error.parse, error.loser, error.noisy)
    if top != NONE:
        error.values[top] -= error.step * error.plasticities[top]


@Update.register(praat="EDCD", noise=0.0, backtracks=True)
def edcd(error: Error) -> None:
    """Error-Driven Constraint Demotion (Tesar & Smolensky 2000): Ls go just below the highest W."""
    values, top = error.values, highest(error.loser, error.parse, error.noisy)
    for k in range(len(values) if top != NONE else 0):
        if is_l(error, k) and values[k] >= values[top]:
            values[k] = values[top] - error.step * error.plasticities[k]


@Update.register(praat="EDCD with vacation", noise=0.0)
def edcd_vacation(error: Error) -> None:
    """As `edcd`, but each demoted L gets a place of its own, and lower constraints make room."""
    before, top = error.learner.constraints.before, highest(error.loser, error.parse, error.noisy)
    for k in range(len(before) if top != NONE else 0):
        demoted = higher = 0
        for j in range(len(before)):
            if is_l(error, j) and before[j] >= before[top]:
                demoted += 1
                higher += outranks(error.noisy, j, k)
        if before[k] < before[top]:
            error.values[k] -= demoted * error.step * error.plasticities[k]
        elif is_l(error, k):
            error.values[k] = before[top] - (higher + 1) * error.step * error.plasticities[k]


@Update.register(praat="Weighted all up, highest down")
def highest_down(error: Error) -> None:
    """The Ws share a step up, and the highest L falls by a step."""
    if ws(error):
        promote(error, error.step / ws(error))
        demote_highest(error)


@Update.register(praat="Weighted all up, highest down (2012)")
def highest_down_2012(error: Error) -> None:
    """As `highest_down`, with the step shared as if there were one more W."""
    if ws(error):
        promote(error, error.step / (ws(error) + 1))
        demote_highest(error)


@Update.register(praat="Weighted all up, high down")
def high_down(error: Error) -> None:
    """The undominated Ls each fall by a step, and the Ws share as many steps up."""
    if ws(error):
        promote(error, error.step * demote_undominated(error) / ws(error))


@Update.register(praat="Weighted all up, high down (2012)")
def magri(error: Error) -> None:
    """Magri (2012): the undominated Ls fall by a step; each W rises by their number / (Ws + 1)."""
    if ws(error):
        promote(error, error.step * demote_undominated(error) / (ws(error) + 1))


@Update.register()
def jou(error: Error) -> None:
    """The rule behind Jou (2023): every L falls by a step, and the Ws share a step up."""
    move_all(error, error.step / max(ws(error), 1), error.step)


def _start_afresh(error: Error) -> None:
    for k in range(len(error.values)):
        error.values[k] = 100 * random_share(error.learner)


# Not a choice of `--update`: it is the learner `random`.
RANDOM = Update("random", _start_afresh, Facts(gradual=False))


def move(error: Error, k: int, step: float, marks: float) -> None:
    """Raise k if `marks` is positive and lower it if negative; with weights, by that many steps."""
    sign = (1.0 if marks > 0 else 0.0) - (1.0 if marks < 0 else 0.0)
    size = error.plasticities[k] * step * (sign if error.ranked else marks)
    error.values[k] += size * (1 - sign * error.values[k] * error.leak)


def move_all(error: Error, rise: float, fall: float) -> None:
    for k in range(len(error.values)):
        marks = error.loser[k] - error.parse[k]
        move(error, k, rise if marks > 0 else fall, marks)


def promote(error: Error, rise: float) -> None:
    move_all(error, rise, 0.0)


def demote_highest(error: Error) -> None:
    top = highest(error.parse, error.loser, error.noisy)
    if top != NONE:
        move(error, top, error.step, error.loser[top] - error.parse[top])


def demote_undominated(error: Error) -> int:
    """Lower the Ls that no W outranks, and return their number."""
    pivot, count = error.noisy[highest(error.loser, error.parse, error.noisy)], 0
    for k in range(len(error.values)):
        if is_l(error, k) and error.noisy[k] >= pivot:
            move(error, k, error.step, error.loser[k] - error.parse[k])
            count += 1
    return count


def recentre(error: Error) -> None:
    """In Exponential HG, where only differences matter, shift the values to a mean of 0."""
    rules, values = error.learner.rules, error.values
    if rules.exponential and not rules.maxent and ws(error) + ls(error):
        total = 0.0
        for value in values:
            total += value
        for k in range(len(values)):
            values[k] -= total / len(values)


def is_l(error: Error, k: int) -> bool:
    return bool(error.loser[k] < error.parse[k])


def ws(error: Error) -> int:
    return exceeding(error.loser, error.parse)


def ls(error: Error) -> int:
    return exceeding(error.parse, error.loser)


def exceeding(more: Floats, fewer: Floats) -> int:
    count = 0
    for k in range(len(more)):
        count += more[k] > fewer[k]
    return count


def highest(more: Floats, fewer: Floats, values: Floats) -> int:
    """Return the highest constraint on which `more` has more marks than `fewer`."""
    top, height = NONE, -math.inf
    for k in range(len(values)):
        if more[k] > fewer[k] and values[k] > height:
            top, height = k, values[k]
    return top


def outranks(values: Floats, one: int, other: int) -> bool:
    return bool(values[one] > values[other] or (values[one] == values[other] and one < other))
