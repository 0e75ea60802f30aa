"""Using the covers that `hg_covers` builds: their chances, and drawing noise within them."""

import math

import numpy as np

from otk.kernel import parts
from otk.kernel.build.compiling import compiled, inlined, reordered
from otk.kernel.outputs import copy
from otk.kernel.rng import gaussian_above, uniform
from otk.kernel.skipping.hg_covers import LEEWAY, sinking_level
from otk.kernel.skipping.screening import REMOTE, STEPS
from otk.kernel.state import DRIFTS, Floats, Matrix, Records, Sample, State
from otk.kernel.winners.hg import drift

_ODDS = np.exp(-np.arange(40 * STEPS) / STEPS)  # by lead, in levels


def chance_of(state: State, t: int, side: int) -> float:
    rules, screen, cover = state.rules, state.screen, state.screen.covers[2 * t + side]
    if cover.epoch != state.tally.epoch and screen.anchors[t].version:
        cover.epoch, cover.chance = state.tally.epoch, math.inf
        slots = drift(state, t, state.constraints.base) * (STEPS / 2 / (rules.noise or 1.0))
        if slots < (LEEWAY / 2 if rules.floor > -math.inf else DRIFTS - 1):
            slot = math.ceil(slots)
            cover.shift = 2 * slot
            if cover.chances[slot] < 0:
                cover.chances[slot] = _sum_sorted(state, cover)
            cover.chance = cover.chances[slot]
    return float(cover.chance)


@inlined
def _chance(state: State, half: Records, shift: int) -> float:
    level = max(half.level - shift, 0)
    if state.rules.maxent:
        return float(_ODDS[np.uint32(min(half.scale * level, len(_ODDS) - 1))])
    return float(half.scale * state.screen.tail[level])


@compiled
def _sum_sorted(state: State, cover: Records) -> float:
    halves, total = state.screen.halves[cover.start : cover.start + cover.size], 0.0
    unscaled = state.rules.floor == -math.inf and not state.rules.maxent
    for h in range(len(halves)):
        if unscaled and halves[h].level - cover.shift >= REMOTE:
            return float(total + (len(halves) - h) * state.screen.tail[REMOTE])
        total += _chance(state, halves[h], cover.shift)
        if total > 1:
            break
    return total


@inlined
def _choose_half(state: State, cover: Records) -> Records:
    left, halves = uniform(state.rng) * cover.chance, state.screen.halves
    for h in range(cover.start, cover.start + cover.size):
        state.tally.half = h
        left -= _chance(state, halves[h], cover.shift)
        if left < 0:
            break
    return halves[state.tally.half]


@reordered
def _lead(marks: Matrix, half: Records, values: Floats, floor: float) -> float:
    """Return how far the blocker is ahead: the half-space is where this is 0 or less."""
    if half.blocker >= len(marks):
        return float(values[half.blocker - len(marks)] - floor)
    total = 0.0
    for k in range(len(values)):
        weight = values[k] if values[k] > floor else floor
        total += weight * (marks[half.rival, k] - marks[half.blocker, k])
    return total


def draw_within_maxent(state: State, t: int, side: int, sample: Sample) -> bool:
    cover, values = state.screen.covers[2 * t + side], state.constraints.values
    if not cover.size:
        return False
    half = _choose_half(state, cover)
    copy(values, sample.values)
    odds = math.exp(-_lead(state.tableaux.marks, half, values, -1e300))
    return uniform(state.rng) * _chance(state, half, cover.shift) < odds


def draw_within(state: State, t: int, side: int, sample: Sample) -> bool:
    marks, noise, floor = state.tableaux.marks, state.rules.noise, max(state.rules.floor, -1e300)
    cover = state.screen.covers[2 * t + side]
    if not cover.size:
        return False
    half = _choose_half(state, cover)
    level, k = min(half.level - cover.shift, REMOTE), half.blocker - len(marks)
    if k >= 0:
        parts.perturb(state, sample)
        fall = noise * gaussian_above(state.rng, level / STEPS)
        sample.values[k] = state.constraints.values[k] - fall
    elif not _draw_overtaking(state, t, half, level, sample):
        return False
    tie = 1e-9 * noise  # weights at the floor can tie, but for rounding
    for h in range(cover.start, state.tally.half + 1):
        if _lead(marks, state.screen.halves[h], sample.values, floor) <= tie:
            return bool(h == state.tally.half)
    return False


@inlined
def _draw_overtaking(state: State, t: int, half: Records, level: int, sample: Sample) -> bool:
    """Choose the constraints that sink, and push the others' noise the rival's way."""
    rng, noise, floor, noisy = state.rng, state.rules.noise, state.rules.floor, sample.values
    values, direction = state.constraints.values, state.constraints.spare
    marks, afloat = state.tableaux.marks, state.screen.afloat
    rival, blocker = marks[half.rival], marks[half.blocker]
    mean, square, scale, floored = 0.0, 0.0, 1.0, floor > -math.inf
    for k in range(len(values)):
        margin, sunk = rival[k] - blocker[k], values[k] <= floor
        if floored and margin < 0 and afloat[k]:
            chance = min(state.screen.tail[sinking_level(state, t, k)], 1.0)
            sunk, scale = uniform(rng) * (1 + chance) < chance, scale * (1 + chance)
        direction[k] = 0.0 if sunk else margin
        mean += margin * (floor if sunk else values[k])
        square += direction[k] * direction[k]
    if floored and uniform(rng) * half.scale >= scale:  # the half's scale is only a bound
        return False
    # The level is rounded down, so the draw may fall short of the half-space itself.
    fall = math.sqrt(square) * noise * gaussian_above(rng, level / STEPS)
    if fall < mean or not square:
        return False
    parts.perturb(state, sample)
    for k in range(len(values)):
        fall += direction[k] * (noisy[k] - values[k])
    for k in range(len(values)):
        noisy[k] -= fall / square * direction[k]
    for k in range(len(values) if floored else 0):
        if rival[k] < blocker[k] and afloat[k]:
            depth = sinking_level(state, t, k)
            if depth and not direction[k]:
                noisy[k] = values[k] - noise * gaussian_above(rng, depth / STEPS)
            if (noisy[k] > floor) != (direction[k] != 0):
                return False
    return True
