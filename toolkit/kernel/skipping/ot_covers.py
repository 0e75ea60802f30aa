"""Covers for a ranking: see `screening`.

There is a half-space for each constraint that favours a candidate over its blocker: that
constraint must outrank the highest one that favours the blocker.

**Exponential weights** are nearly a ranking. To win, a candidate must make up for that constraint
on the n that favour it, and so for an nth of it on one of them. That one must then come within a
fixed distance, the `scale`, of outranking it. Rounding can hide a small weight beside a large one,
so a mark that both have favours the candidate by a trifle. A bounded candidate wins only if the
contender that it follows does, and so needs no half-space if both are sought.
"""

import math

from otk.kernel import parts
from otk.kernel.build.compiling import compiled, inlined
from otk.kernel.outputs import is_parse
from otk.kernel.rng import gaussian_above, uniform
from otk.kernel.skipping.screening import REMOTE, SLACK, STEPS, TOP_LEVEL, WORTHWHILE, level_of
from otk.kernel.state import NONE, Floats, Records, Sample, State, signed, unsigned
from otk.kernel.winners.ot import put_in_order, rank

_TRIFLE = 2.5e-16  # of a sum, for each of its terms: more than rounding can hide
_SLIVER = 0.03  # of an nth, which such a trifle must make up


def build_covers(state: State, w: int, t: int, slot: int) -> None:
    screen, still, noise = state.screen, state.still, state.rules.noise
    if state.rules.exponential or not still.ranking.known:
        rank(still)
    put_in_order(still)
    rivals = state.tableaux.contenders
    contenders = rivals.members[rivals.starts[t] : rivals.starts[t + 1]]
    followers, starts = state.tableaux.followers, state.tableaux.follower_starts[rivals.starts[t] :]
    marks, values, order, tail = state.tableaux.marks, still.values, still.order, screen.tail
    draft, per_unit = screen.draft, STEPS / (noise * math.sqrt(2))
    for side in range(slot != t, 2):
        cover = screen.covers[2 * slot + side]
        cover.size = blockers = sought = 0
        for i, c in enumerate(contenders):
            draft[sought].rival = draft[blockers].blocker = c
            is_sought = is_parse(state, w, signed(c)) == side
            sought, blockers = sought + is_sought, blockers + (not is_sought)
            for follower in followers[starts[i] : starts[i + (not is_sought)]]:
                draft[sought].rival = follower
                sought += is_parse(state, w, signed(follower)) == side
        for half in draft[:sought]:
            c, least, blocker, top = half.rival, 1.0, NONE, NONE
            for i in range(blockers):
                other = draft[i].blocker
                own, theirs = marks[c], marks[other]
                chance, highest, height = 0.0, NONE, 0.0
                for k in order:
                    if own[k] > theirs[k] and highest == NONE:
                        highest, height = k, values[k]
                    elif own[k] < theirs[k]:
                        if highest == NONE:
                            break
                        chance += tail[unsigned(min((height - values[k]) * per_unit, TOP_LEVEL))]
                        if chance >= least:
                            break
                if highest != NONE and chance < least:
                    least, blocker, top = chance, other, highest
                    if least < 1e-7:
                        break
            if blocker == NONE:  # a pair that is always at level 0: no use as a cover
                _add_pair(cover, screen.halves, order[0], order[0], 0.0)
                break
            _add_pairs(state, cover, marks[c], marks[blocker], unsigned(top))


@compiled
def _add_pairs(state: State, cover: Records, own: Floats, theirs: Floats, top: int) -> None:
    exponential, shares = state.rules.exponential, 0.0
    for k in range(len(own) if exponential else 0):
        shares += 1.0 if own[k] < theirs[k] else _SLIVER
    trifle = _TRIFLE * len(own) * exponential
    loss = max(own[top] - theirs[top] - trifle * (own[top] + theirs[top]), 1e-300)
    for k in state.still.order:
        gain = theirs[k] - own[k] + trifle * theirs[k]
        share = 1.0 if own[k] < theirs[k] else _SLIVER
        if gain > 0:  # the scale is rounded up
            scale = math.log(gain * shares / (loss * share)) + 1e-4 if exponential else 0.0
            _add_pair(cover, state.screen.halves, k, top, scale)


@inlined
def _add_pair(cover: Records, halves: Records, rival: int, blocker: int, scale: float) -> None:
    for h in range(cover.start, cover.start + cover.size):
        if halves[h].rival == rival and halves[h].blocker == blocker:
            halves[h].scale = max(halves[h].scale, scale)
            return
    if cover.size == cover.room:
        cover.size, rival, scale = (
            0,
            blocker,
            0.0,
        )  # too many: leave one pair that is always at level 0
    half = halves[cover.start + cover.size]
    half.rival, half.blocker, half.scale = rival, blocker, scale
    cover.size += 1


def chance_of(state: State, t: int, side: int) -> float:
    cover = state.screen.covers[2 * t + side]
    if cover.epoch != state.tally.epoch and state.screen.anchors[t].version:
        brief = t == len(state.screen.anchors) - 1  # the spare slot need not outlast an update
        base, slack = (state.constraints.values, 0) if brief else (state.constraints.base, SLACK)
        cover.epoch, cover.chance = state.tally.epoch, _measure(state, cover, base, slack)
    return float(cover.chance)


@inlined
def _measure(state: State, cover: Records, base: Floats, slack: int) -> float:
    total, noise, tail = 0.0, state.rules.noise, state.screen.tail
    for weight in state.still.weights[: len(base) * state.rules.exponential]:
        if weight < math.exp(18 * noise - 650):  # with noise, it may round to 0
            return math.inf
    for half in state.screen.halves[cover.start : cover.start + cover.size]:
        lead = base[half.blocker] - base[half.rival] - half.scale
        half.level = max(level_of(lead, noise * math.sqrt(2)) - slack, 0)
        total += tail[half.level]
        if total >= WORTHWHILE:
            return math.inf
    return total


def draw_within(state: State, t: int, side: int, sample: Sample) -> bool:
    cover, values = state.screen.covers[2 * t + side], state.constraints.values
    halves, tail = state.screen.halves[cover.start : cover.start + cover.size], state.screen.tail
    if not len(halves):
        return False
    left, h = uniform(state.rng) * cover.chance - tail[halves[0].level], 0
    while left >= 0 and h + 1 < len(halves):
        h += 1
        left -= tail[halves[h].level]
    rival, blocker, level = halves[h].rival, halves[h].blocker, min(halves[h].level, REMOTE)
    # The level is rounded down, so the draw may fall short of the half-space itself.
    lead = values[blocker] - values[rival] - halves[h].scale
    lead -= math.sqrt(2) * state.rules.noise * gaussian_above(state.rng, level / STEPS)
    if lead > 0:
        return False
    parts.perturb(state, sample)
    noisy = sample.values
    push = (lead + halves[h].scale - (noisy[blocker] - noisy[rival])) / 2
    noisy[blocker] += push
    noisy[rival] -= push
    for earlier in halves[:h]:
        if noisy[earlier.blocker] <= noisy[earlier.rival] + earlier.scale:
            return False
    return True
