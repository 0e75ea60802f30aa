"""Building covers: lists of half-spaces of the noise, outside which some candidates cannot win.

A candidate wins only if it does at least as well as any other, its *blocker*. With weights that
is one half-space. In a ranking it is one half-space for each constraint that favours the
candidate: that constraint must outrank the highest one that favours the blocker.

A half-space's *level* is its distance from the current values, in eighths of the noise, rounded
down. Any blocker gives a true cover; a good one only makes it smaller.
"""

import math

from otk.learning.kernel.state import (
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
from otk.learning.kernel.compiling import compiled, inlined, reordered, vectorised
from otk.learning.kernel.production import weigh_all

STEPS = 8  # levels per standard deviation
TOP_LEVEL = 127
REMOTE = 6 * STEPS  # half-spaces beyond this level are all given its chance, 1e-9
_NEVER = TOP_LEVEL + 1
_FAR = 5 * STEPS  # a level at which no better blocker is sought
_BLOCKERS = 4  # how many of the best candidates are tried as blockers under weights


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
    contenders = tableaux.contenders.members[
        tableaux.contenders.starts[t] : tableaux.contenders.starts[t + 1]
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
    weigh_all(tableaux, start, stop, weights, room)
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
    # The slight discount keeps rounding errors on the safe side.
    distances, unit = screen.separations[:count], noise / 0.999999
    _distances_from(tableaux.columns, start, best[0], totals, distances)
    for i in range(count):
        level, blocker = level_of(distances[i], unit), start + best[0]
        for j in range(1, blockers):
            gap = totals[i] - totals[best[j]]
            if level >= _FAR or gap <= 0:
                break
            other = level_of(gap / separation(marks, start + i, start + best[j]), unit)
            if other > level:
                level, blocker = other, start + best[j]
        suspect = screen.anchors[t].stuck and wanted[start + i] and 0 < level < 3 * STEPS
        if suspect and _is_midway(marks, start, i, totals[:count]):
            draft[i].level = _NEVER
            continue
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
        if draft[i].level == _NEVER:
            continue
        place = wanted[start + i] * (TOP_LEVEL + 1) + draft[i].level
        half = screen.halves[places[place]]
        half.rival, half.blocker, half.level = start + i, draft[i].blocker, draft[i].level
        places[place] += 1
    for k in range(len(weights)):
        screen.anchor_weights[t, k] = weights[k]


@vectorised
def _distances_from(columns: Floats, start: int, best: int, totals: Floats, out: Floats) -> None:
    """Measure how far the weights must move for each candidate to draw level with the best."""
    for i in range(len(out)):
        out[i] = 1e-200
    for k in range(len(columns)):
        column, own = columns[k, start : start + len(out)], columns[k, start + best]
        for i in range(len(out)):
            out[i] += (column[i] - own) * (column[i] - own)
    least = totals[best]
    for i in range(len(out)):
        out[i] = (totals[i] - least) / math.sqrt(out[i])


@compiled
def _is_midway(marks: Floats, start: int, i: int, totals: Floats) -> bool:
    """Look for two candidates whose mean marks are i's: under noise, one of them beats it."""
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
                    return True
    return False


@reordered
def separation(marks: Floats, one: int, other: int) -> float:
    total = 0.0
    for k in range(marks.shape[1]):
        difference = marks[one, k] - marks[other, k]
        total += difference * difference
    return math.sqrt(total)
