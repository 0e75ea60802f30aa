"""Building covers: lists of half-spaces of the noise, outside which some candidates cannot win.

A candidate wins only if it does at least as well as any other, its *blocker*. With weights that
is one half-space. In a ranking it is one half-space for each constraint that favours the
candidate: that constraint must outrank the highest one that favours the blocker.

A half-space's *level* is its distance from the current values, in eighths of the noise, rounded
down. Any blocker gives a true cover; a good one only makes it smaller.
"""

import math

from otk.learning.kernel.arrays import (
    DRIFTS,
    NONE,
    Flags,
    Floats,
    Outcomes,
    Records,
    Sample,
    Screen,
    Tableaux,
)
from otk.learning.kernel.compiling import compiled, inlined
from otk.learning.kernel.production import weigh_all

STEPS = 8  # levels per standard deviation
TOP_LEVEL = 255
REMOTE = 6 * STEPS  # half-spaces beyond this level are all given its chance, 1e-9
_BLOCKERS = 8  # how many of the best candidates are tried as blockers under weights


@inlined
def level_of(distance: float, noise: float) -> int:
    level = distance * (STEPS / noise)
    return int(min(level, TOP_LEVEL)) if level > 0 else 0


@inlined
def pair_level(values: Floats, rival: int, blocker: int, noise: float) -> int:
    return level_of(values[blocker] - values[rival], noise * math.sqrt(2))


@compiled
def cover_ranked(
    tableaux: Tableaux, t: int, wanted: Flags, still: Sample, noise: float, screen: Screen
) -> None:
    """Cover the contenders that are not parses, then those that are, by pairs of constraints."""
    contenders = tableaux.contenders[
        tableaux.contender_starts[t] : tableaux.contender_starts[t + 1]
    ]
    marks, values, order = tableaux.marks, still.values, still.order
    for side in range(2):
        cover = screen.covers[2 * t + side]
        cover.size = 0
        blockers = 0
        for c in contenders:
            if wanted[c] != side:
                screen.draft[blockers].blocker = c
                blockers += 1
        for c in contenders:
            if wanted[c] != side:
                continue
            least, blocker, top = 1.0, NONE, NONE
            for i in range(blockers):
                other = screen.draft[i].blocker
                chance, highest = 0.0, NONE
                for k in order:
                    if marks[c, k] > marks[other, k] and highest == NONE:
                        highest = k
                    elif marks[c, k] < marks[other, k]:
                        level = 0 if highest == NONE else pair_level(values, k, highest, noise)
                        chance += screen.tail[level]
                        if chance >= least:
                            break
                if highest != NONE and chance < least:
                    least, blocker, top = chance, other, highest
                    if least < 1e-7:
                        break
            if blocker == NONE:
                _add_pair(cover, screen.halves, 0, 0)  # level 0 for ever: no use as a cover
                break
            for k in order:
                if marks[c, k] < marks[blocker, k]:
                    _add_pair(cover, screen.halves, k, top)


@inlined
def _add_pair(cover: Records, halves: Records, rival: int, blocker: int) -> None:
    for h in range(cover.start, cover.start + cover.size):
        if halves[h].rival == rival and halves[h].blocker == blocker:
            return
    if cover.size == cover.room:
        cover.size, rival = 0, blocker  # too many: leave one pair that is always at level 0
    half = halves[cover.start + cover.size]
    half.rival, half.blocker = rival, blocker
    cover.size += 1


@compiled
def cover_weighted(
    tableaux: Tableaux,
    t: int,
    wanted: Flags,
    weights: Floats,
    noise: float,
    screen: Screen,
    room: Outcomes,
) -> None:
    """Give each candidate a half-space, and file it under its side, the nearest first."""
    start, stop = int(tableaux.starts[t]), int(tableaux.starts[t + 1])
    count, marks, totals, draft = stop - start, tableaux.marks, room.odds, screen.draft
    weigh_all(tableaux.columns, start, stop, weights, totals)
    best, blockers = room.candidates, 0
    for i in range(count):
        if blockers < _BLOCKERS or totals[i] < totals[best[blockers - 1]]:
            blockers = min(blockers + 1, _BLOCKERS)
            j = blockers - 1
            while j > 0 and totals[i] < totals[best[j - 1]]:
                best[j] = best[j - 1]
                j -= 1
            best[j] = i
    places = screen.counts
    for place in range(len(places)):
        places[place] = 0
    for i in range(count):
        level, blocker = 0, start + i
        for j in range(blockers):
            gap = totals[i] - totals[best[j]]
            if gap <= 0 or level >= REMOTE:
                break
            # The slight discount keeps rounding errors on the safe side.
            distance = 0.999999 * gap / separation(marks, start + i, start + best[j])
            if level_of(distance, noise) > level:
                level, blocker = level_of(distance, noise), start + best[j]
        draft[i].blocker, draft[i].level = blocker, level
        places[wanted[start + i] * (TOP_LEVEL + 1) + level] += 1
    for side in range(2):
        cover = screen.covers[2 * t + side]
        size = 0
        for place in range(side * (TOP_LEVEL + 1), (side + 1) * (TOP_LEVEL + 1)):
            places[place], size = cover.start + size, size + places[place]
        cover.size = size
        for drift in range(DRIFTS):
            cover.chances[drift] = -1.0
    for i in range(count):
        place = wanted[start + i] * (TOP_LEVEL + 1) + draft[i].level
        half = screen.halves[places[place]]
        half.rival, half.blocker, half.level = start + i, draft[i].blocker, draft[i].level
        places[place] += 1
    for k in range(len(weights)):
        screen.anchor_weights[t, k] = weights[k]


@inlined
def separation(marks: Floats, one: int, other: int) -> float:
    total = 0.0
    for k in range(marks.shape[1]):
        difference = marks[one, k] - marks[other, k]
        total += difference * difference
    return math.sqrt(total)
