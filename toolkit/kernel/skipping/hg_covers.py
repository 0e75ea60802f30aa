"""Building covers for weights: see `screening`.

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

from otk.kernel.build.compiling import compiled, inlined, reordered
from otk.kernel.outputs import copy
from otk.kernel.skipping.screening import LEVELS, REMOTE, STEPS, TOP_LEVEL, level_of
from otk.kernel.state import DRIFTS, NONE, Floats, Matrix, Records, State, unsigned
from otk.kernel.winners.hg import weigh_all

LEEWAY = 8  # levels of drift for which the chances of sinking hold
_NEVER = TOP_LEVEL + 1
_FAR = 5 * STEPS  # a level at which no better blocker is sought
_BLOCKERS = 4  # how many of the best candidates are tried as blockers


def build_covers(state: State, w: int, t: int, slot: int) -> None:
    """Give each candidate a half-space, and file it under its side, the nearest first."""
    rules, screen, wanted = state.rules, state.screen, state.words.wanted
    start, stop = state.tableaux.starts[t], state.tableaux.starts[t + 1]
    copy(state.still.weights, screen.anchor_weights[slot])
    weigh_all(state, start, stop, state.still.weights)
    rare, word = slot != t, state.words.table[w]
    draft = screen.draft[: word.stop - word.start if rare else stop - start]
    for i in range(len(draft)):
        draft[i].rival = state.words.parses.members[word.start + i] if rare else start + i
    totals = state.outputs.odds[: stop - start]
    _choose_blockers(state, start, totals, draft)
    if rules.floor > -math.inf:
        _allow_for_sinking(state, slot, draft)
    for half in draft[: len(draft) if screen.anchors[slot].stuck and rules.noise else 0]:
        if (rare or wanted[half.rival]) and 0 < half.level < 3 * STEPS:
            _spare_if_midway(state, start, totals, half)
    places, halves = screen.counts, screen.halves
    for place in range(len(places)):
        places[place] = 0
    for half in draft:
        places[unsigned((rare | wanted[half.rival]) * LEVELS + half.level)] += 1
    for side in range(2):
        cover = screen.covers[2 * slot + side]
        end = cover.start
        for place in range(side * LEVELS, (side + 1) * LEVELS):
            places[place], end = end, end + places[place]
        cover.size = places[side * LEVELS + _NEVER] - cover.start
        for drift in range(DRIFTS):
            cover.chances[drift] = -1.0
    for half in draft:
        place = unsigned((rare | wanted[half.rival]) * LEVELS + half.level)
        halves[unsigned(places[place])] = half
        places[place] += 1


@inlined
def _unit(rules: Records) -> float:
    return float((rules.noise or 1.0) / 0.999999)  # which keeps rounding on the safe side


@compiled
def _choose_blockers(state: State, start: int, totals: Floats, draft: Records) -> None:
    """Given their penalties, set each candidate against whichever of the best is farthest ahead."""
    rules, marks, afloat = state.rules, state.tableaux.marks, state.screen.afloat
    best, blockers = state.outputs.candidates, 0
    most, bar = 1 if rules.maxent else _BLOCKERS, math.inf
    for i in range(len(totals)):
        if totals[i] < bar or not blockers:
            blockers = min(blockers + 1, most)
            j = blockers - 1
            while j > 0 and totals[i] < totals[best[j - 1]]:
                best[j] = best[j - 1]
                j -= 1
            best[j] = i
            bar = totals[best[most - 1]] if blockers == most else math.inf
    lengths, first, unit = state.aside.odds[: len(totals)], start + best[0], _unit(rules)
    _separations_from(state.tableaux.columns, start, first, afloat, lengths)
    # Under a floor, there may be no noise to part sums that differ only by rounding.
    least, maxent = totals[best[0]], rules.maxent
    slack = 1e-9 * (1 + abs(least)) if rules.floor > -math.inf else 0.0
    for half in draft:
        i = unsigned(half.rival - start)
        level = level_of((totals[i] - least - slack) / lengths[i], unit)
        half.blocker, half.scale = first, lengths[i] if maxent else 1.0
        for j in range(1, blockers):
            gap = totals[i] - totals[best[j]] - slack
            if level >= _FAR or gap <= 0:
                break
            # Squares spare a root and a division, unless this blocker is better.
            square = _squared_separation(
                marks[half.rival], marks[unsigned(start + best[j])], afloat
            )
            if (gap * STEPS) ** 2 > square * (level * unit) ** 2:
                other = level_of(gap / math.sqrt(square), unit)
                if other > level:
                    level, half.blocker = other, start + best[j]
        half.level = level


@compiled
def _separations_from(columns: Matrix, start: int, best: int, afloat: Floats, out: Floats) -> None:
    """Measure the distance between each candidate's marks and the best one's."""
    for i in range(len(out)):
        out[i] = 1e-200
    for k in range(len(columns)):
        column, own = columns[k, start : start + len(out)], columns[k, best]
        for i in range(len(out) if afloat[k] else 0):
            out[i] += (column[i] - own) * (column[i] - own)
    for i in range(len(out)):
        out[i] = math.sqrt(out[i])


@reordered
def _squared_separation(one: Floats, other: Floats, afloat: Floats) -> float:
    total = 0.0
    for k in range(len(one)):
        total += afloat[k] * (one[k] - other[k]) * (one[k] - other[k])
    return total


@inlined
def sinking_level(state: State, t: int, k: int) -> int:
    height = state.screen.anchor_weights[t, k] - state.rules.floor
    return min(max(level_of(height, state.rules.noise) - LEEWAY, 0), REMOTE)


@reordered
def _allow_for_sinking(state: State, t: int, draft: Records) -> None:
    screen, marks, factors = state.screen, state.tableaux.marks, state.constraints.spare
    for k in range(len(factors)):
        factors[k] = 1 + screen.afloat[k] * min(screen.tail[sinking_level(state, t, k)], 1.0)
    for half in draft:
        rival, blocker, scale = marks[half.rival], marks[half.blocker], 1 + 1e-6  # rounded up
        for k in range(len(factors)):
            scale *= factors[k] if rival[k] < blocker[k] else 1.0
        half.scale = scale


@compiled
def _spare_if_midway(state: State, start: int, totals: Floats, half: Records) -> None:
    marks, floor = state.tableaux.marks, state.rules.floor
    end = _end_beyond(marks, start, half.rival - start, totals)
    for k in range(marks.shape[1] if end != NONE else 0):
        height = state.still.weights[k] - floor
        level = level_of(height, _unit(state.rules)) if floor > -math.inf else _NEVER
        if marks[end, k] != marks[half.rival, k] and level > half.level:
            half.level, half.blocker, half.scale = level, len(marks) + k, 1.0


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
