"""Covers for weights: see `screening`.

Each candidate has one half-space, where it does as well as its blocker. Levels are measured from
the weights at which the cover was built, its *anchor*, less the distance that they have drifted.

**Weights with a floor.** A constraint that favours the candidate either stays above the floor or
sinks to it. For each choice of those that sink the candidate needs a half-space of the others'
noise, at no lower a level. So its chance is at most that of one half-space, times a `scale` of
1 + q for each such constraint, where q bounds the chance of sinking. Constraints that are
not `afloat` have constant weights, and add nothing to a distance.

**A parse midway between two rivals** loses to one of them unless all three tie. Noise rules that
out, unless the constraints on which they differ sink to a floor. So it has no half-space, or that
in which one of these, k, sinks; its blocker is then the number of candidates plus k.

**MaxEnt without noise.** A candidate's chance is its blocker's, times exp(-lead). The lead is at
least the level times the distance between their marks, which is the `scale`.
"""

import math

import numpy as np

from otk.learning.kernel import parts
from otk.learning.kernel.compiling import compiled, inlined, reordered
from otk.learning.kernel.outputs import copy
from otk.learning.kernel.rng import gaussian_above, uniform
from otk.learning.kernel.screening import REMOTE, STEPS, TOP_LEVEL, level_of
from otk.learning.kernel.state import DRIFTS, NONE, Floats, Matrix, Records, Sample, State
from otk.learning.kernel.weighing import drift, weigh_all

_NEVER = TOP_LEVEL + 1
_FAR = 5 * STEPS  # a level at which no better blocker is sought
_BLOCKERS = 4  # how many of the best candidates are tried as blockers
_ODDS = np.exp(-np.arange(40 * STEPS) / STEPS)  # by lead, in levels
_LEEWAY = 8  # levels of drift for which the chances of sinking hold


def build_covers(state: State, t: int) -> None:
    """Give each candidate a half-space, and file it under its side, the nearest first."""
    rules, tableaux, screen, wanted = state.rules, state.tableaux, state.screen, state.words.wanted
    start, count = tableaux.starts[t], tableaux.starts[t + 1] - tableaux.starts[t]
    marks, totals, draft = tableaux.marks, state.outputs.odds, screen.draft
    copy(state.still.weights, screen.anchor_weights[t])
    weigh_all(state, t, state.still.weights)
    best, blockers = state.outputs.candidates, 0
    for i in range(count):
        if blockers < _BLOCKERS or totals[i] < totals[best[blockers - 1]]:
            blockers = min(blockers + 1, _BLOCKERS)
            j = blockers - 1
            while j > 0 and totals[i] < totals[best[j - 1]]:
                best[j] = best[j - 1]
                j -= 1
            best[j] = i
    places, floored, factors = screen.counts, rules.floor > -math.inf, state.constraints.spare
    afloat = screen.afloat
    for place in range(len(places)):
        places[place] = 0
    for k in range(len(factors) if floored else 0):
        factors[k] = 1 + afloat[k] * min(screen.tail[_sinking_level(state, t, k)], 1.0)
    # The slight discount keeps rounding errors on the safe side.
    lengths, unit = state.aside.odds[:count], (rules.noise or 1.0) / 0.999999
    _separations_from(tableaux.columns, start, np.int64(best[0]), afloat, lengths)
    slack = 1e-9 * (1 + abs(totals[best[0]])) * floored  # where no noise may part a tie
    for i in range(count):
        blocker, length = start + best[0], lengths[i]
        level = level_of((totals[i] - totals[best[0]] - slack) / length, unit)
        for j in range(1, 0 if rules.maxent else blockers):
            gap = totals[i] - totals[best[j]] - slack
            if level >= _FAR or gap <= 0:
                break
            other = level_of(gap / _separation(marks, start + i, start + best[j], afloat), unit)
            if other > level:
                level, blocker = other, start + best[j]
        suspect = screen.anchors[t].stuck and wanted[start + i] and 0 < level < 3 * STEPS
        scale = _multiplied(marks, start + i, blocker, factors) if floored else 1.0
        end = _end_beyond(marks, start, i, totals[:count]) if suspect and rules.noise else NONE
        if end != NONE and not floored:
            draft[i].level = _NEVER
            continue
        for k in range(len(factors) if end != NONE else 0):
            sinking = level_of(state.still.weights[k] - rules.floor, unit)
            if marks[end, k] != marks[start + i, k] and sinking > level:
                level, blocker, scale = sinking, len(marks) + k, 1.0
        draft[i].blocker, draft[i].level = blocker, level
        draft[i].scale = length if rules.maxent else scale * (1 + 1e-6 * floored)
        places[wanted[start + i] * _NEVER + level] += 1
    for side in range(2):
        cover = screen.covers[2 * t + side]
        size = 0
        for place in range(side * _NEVER, (side + 1) * _NEVER):
            places[place], size = cover.start + size, size + places[place]
        cover.size = size
        for slot in range(DRIFTS):
            cover.chances[slot] = -1.0
    for i in range(count):
        if draft[i].level != _NEVER:
            place = wanted[start + i] * _NEVER + draft[i].level
            half = screen.halves[places[place]]
            half.rival, half.blocker = start + i, draft[i].blocker
            half.level, half.scale = draft[i].level, draft[i].scale
            places[place] += 1


@inlined
def _sinking_level(state: State, t: int, k: int) -> int:
    height = state.screen.anchor_weights[t, k] - state.rules.floor
    return min(max(level_of(height, state.rules.noise) - _LEEWAY, 0), REMOTE)


@reordered
def _multiplied(marks: Matrix, rival: int, blocker: int, factors: Floats) -> float:
    product = 1.0
    for k in range(len(factors)):
        product *= factors[k] if marks[rival, k] < marks[blocker, k] else 1.0
    return product


@compiled
def _separations_from(columns: Matrix, start: int, best: int, afloat: Floats, out: Floats) -> None:
    """Measure the distance between each candidate's marks and the best one's."""
    for i in range(len(out)):
        out[i] = 1e-200
    for k in range(len(columns)):
        column, own = columns[k, start : start + len(out)], columns[k, start + best]
        for i in range(len(out) if afloat[k] else 0):
            out[i] += (column[i] - own) * (column[i] - own)
    for i in range(len(out)):
        out[i] = math.sqrt(out[i])


@reordered
def _separation(marks: Matrix, one: int, other: int, afloat: Floats) -> float:
    total = 0.0
    for k in range(marks.shape[1]):
        difference = marks[one, k] - marks[other, k]
        total += afloat[k] * difference * difference
    return math.sqrt(total)


@compiled
def _end_beyond(marks: Matrix, start: int, i: int, totals: Floats) -> int:
    """Return one of two candidates whose mean marks are i's, if such are found."""
    tries = 8
    for better in range(len(totals)):
        if not (tries and totals[better] < totals[i] - 1e-6):
            continue
        tries -= 1
        for worse in range(len(totals)):
            if abs(totals[better] + totals[worse] - 2 * totals[i]) < 1e-6:
                midway = True
                for k in range(marks.shape[1]):
                    ends = marks[start + better, k] + marks[start + worse, k]
                    midway &= ends == 2 * marks[start + i, k]
                if midway:
                    return start + better
    return NONE


def chance_of(state: State, t: int, side: int) -> float:
    rules, screen, cover = state.rules, state.screen, state.screen.covers[2 * t + side]
    if cover.epoch != state.tally.epoch and screen.anchors[t].version:
        cover.epoch, cover.chance = state.tally.epoch, math.inf
        slots = drift(state, t, state.constraints.base) * (STEPS / 2 / (rules.noise or 1.0))
        if slots < (_LEEWAY / 2 if rules.floor > -math.inf else DRIFTS - 1):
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
    values, direction, floored = (
        state.constraints.values,
        state.constraints.spare,
        floor > -math.inf,
    )
    marks, afloat = state.tableaux.marks, state.screen.afloat
    rival, blocker = marks[half.rival], marks[half.blocker]
    mean, square, scale = 0.0, 0.0, 1.0
    for k in range(len(values)):
        margin, sunk = rival[k] - blocker[k], values[k] <= floor
        if floored and margin < 0 and afloat[k]:
            chance = min(state.screen.tail[_sinking_level(state, t, k)], 1.0)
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
            depth = _sinking_level(state, t, k)
            if depth and not direction[k]:
                noisy[k] = values[k] - noise * gaussian_above(rng, depth / STEPS)
            if (noisy[k] > floor) != (direction[k] != 0):
                return False
    return True
