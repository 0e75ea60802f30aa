"""Using covers to skip, exactly, the noise that cannot produce what is sought.

Most productions are of no interest: they are not errors, or not the parse that EIP waits for.
If half-spaces with chances p1...pn cover the rest, and u = p1 + ... + pn is small, then:

1. with chance 1 - u, skip the production;
2. otherwise choose half-space i with chance pi / u, and draw the noise given that it lies there;
3. skip it after all if an earlier half-space holds it too, so that no noise counts twice.

Each noise in the cover is thereby evaluated exactly as often as it would have been drawn. A
cover stays true when the values move; it only gets looser, and is rebuilt once that has wasted
about as much time as rebuilding takes. Weighted covers keep their levels from that moment, the
*anchor*, and subtract the distance that the weights have drifted since.
"""

import math

from otk.learning.kernel.state import (
    DRIFTS,
    Floats,
    Outcomes,
    Records,
    Screen,
    State,
    Tableaux,
)
from otk.learning.kernel.chance import gaussian_above, uniform
from otk.learning.kernel.compiling import compiled, inlined, reordered
from otk.learning.kernel.covering import (
    REMOTE,
    STEPS,
    cover_ranked,
    cover_weighted,
    pair_level,
    separation,
)
from otk.learning.kernel.production import FEW, copy, penalty, perturb, weigh_all
from otk.learning.kernel.ranking import put_in_order, rank

WORTHWHILE = 0.5  # a cover with a greater chance saves less than it costs
_SLACK = 5  # levels that a ranked cover gives away, so that it need not be summed after each update


@inlined
def renew_if_due(state: State, w: int, t: int) -> None:
    """Rebuild the covers of word w's tableau for the current values, if they have wasted enough."""
    anchor = state.screen.anchors[t]
    if anchor.waste > anchor.patience and anchor.version != state.tally.version:
        _renew(state, t)
        state.words.table[w].epoch = 0


@compiled
def _renew(state: State, t: int) -> None:
    rules, tally, screen = state.rules, state.tally, state.screen
    anchor = screen.anchors[t]
    wanted, still = state.words.wanted, state.still
    if rules.ranked:
        if not still.ranking.known:
            rank(still)
        put_in_order(still)
        cover_ranked(state.tableaux, t, wanted, still, rules.noise, screen)
    else:
        cover_weighted(
            state.tableaux, t, wanted, still.weights, rules.noise, screen, state.outcomes
        )
    screen.covers[2 * t].epoch = screen.covers[2 * t + 1].epoch = 0
    anchor.version, anchor.waste = tally.version, 0
    longer = min(2 * anchor.patience, anchor.cost * (64 if rules.ranked else 3))
    anchor.patience = anchor.cost if chance_of(state, t, False) < WORTHWHILE / 4 else longer


@inlined
def keep_epoch(state: State) -> None:
    """Begin a new epoch, unless every pair in a ranking is still within `_SLACK` of its base."""
    rules, values, base = state.rules, state.constraints.values, state.constraints.base
    if rules.ranked and rules.screened:
        rise = fall = values[0] - base[0]
        for k in range(len(values)):
            rise, fall = max(rise, values[k] - base[k]), min(fall, values[k] - base[k])
        if (rise - fall) * STEPS < _SLACK * rules.noise * math.sqrt(2):
            return
    state.tally.epoch += 1
    if rules.screened:
        copy(values, base)


@reordered
def chance_of(state: State, t: int, side: int) -> float:
    """Return u for a cover under the current values: infinite if it is of no use."""
    rules, epoch, screen = state.rules, state.tally.epoch, state.screen
    cover, anchor = screen.covers[2 * t + side], screen.anchors[t]
    if cover.epoch != epoch and anchor.version:
        cover.epoch = epoch
        values = state.constraints.base
        if rules.ranked:
            total, noise, halves, tail = 0.0, rules.noise, screen.halves, screen.tail
            for half in halves[cover.start : cover.start + cover.size]:
                half.level = max(pair_level(values, half.rival, half.blocker, noise) - _SLACK, 0)
                total += tail[half.level]
            cover.chance = total
        else:
            drift = _drift(screen.anchor_weights, t, values) * (STEPS / 2 / rules.noise)
            cover.chance = math.inf
            if drift < DRIFTS - 1:
                slot = math.ceil(drift)
                cover.shift = 2 * slot
                if cover.chances[slot] < 0:
                    cover.chances[slot] = _sum_sorted(cover, screen.halves, screen.tail)
                cover.chance = cover.chances[slot]
    return float(cover.chance)


@reordered
def _drift(anchor_weights: Floats, t: int, weights: Floats) -> float:
    total = 0.0
    for k in range(len(weights)):
        difference = weights[k] - anchor_weights[t, k]
        total += difference * difference
    return math.sqrt(total)


@compiled
def _sum_sorted(cover: Records, halves: Records, tail: Floats) -> float:
    total = 0.0
    for h in range(cover.size):
        level = max(halves[cover.start + h].level - cover.shift, 0)
        if level >= REMOTE:
            return float(total + (cover.size - h) * tail[REMOTE])
        total += tail[level]
        if total > 1:
            break
    return total


@compiled
def perturb_within(state: State, cover: Records, noisy: Floats) -> bool:
    """Steps 2 and 3: draw noisy values in the cover, and say whether they are to be evaluated."""
    rng, rules, marks = state.rng, state.rules, state.tableaux.marks
    halves, tail, values = state.screen.halves, state.screen.tail, state.constraints.values
    left = uniform(rng) * cover.chance
    h = level = 0
    for h in range(cover.size):
        level = min(halves[cover.start + h].level - cover.shift, REMOTE)
        left -= tail[level]
        if left < 0:
            break
    half = halves[cover.start + h]
    length = math.sqrt(2) if rules.ranked else separation(marks, half.rival, half.blocker)
    # The level is rounded down, so the draw may fall short of the half-space itself.
    target = _lead(rules, marks, half, values)
    target -= length * rules.noise * gaussian_above(rng, level / STEPS)
    if target > 0:
        return False
    perturb(state, noisy)
    push = (target - _lead(rules, marks, half, noisy)) / (length * length)
    if rules.ranked:
        noisy[half.blocker] += push
        noisy[half.rival] -= push
    else:
        for k in range(len(noisy)):
            noisy[k] += push * (marks[half.rival, k] - marks[half.blocker, k])
    earlier = 0
    while earlier < h and _lead(rules, marks, halves[cover.start + earlier], noisy) > 0:
        earlier += 1
    return earlier == h


@inlined
def _lead(rules: Records, marks: Floats, half: Records, values: Floats) -> float:
    """Return how far the blocker is ahead: the half-space is where this is 0 or less."""
    if rules.ranked:
        return float(values[half.blocker] - values[half.rival])
    return penalty(marks, half.rival, values) - penalty(marks, half.blocker, values)


@reordered
def _weigh_rivals(
    marks: Floats, halves: Records, reach: float, weights: Floats, out: Outcomes, count: int
) -> int:
    candidates, totals = out.candidates[count:], out.odds[count:]
    for h in range(len(halves)):
        if halves[h].level > reach:
            return count + h
        row, total = marks[halves[h].rival], 0.0
        for k in range(len(weights)):
            total += weights[k] * row[k]
        candidates[h], totals[h] = halves[h].rival, total
    return count + len(halves)


@compiled
def weigh_near(
    tableaux: Tableaux, t: int, screen: Screen, noise: float, weights: Floats, out: Outcomes
) -> int:
    """List the penalties of the candidates whose half-spaces reach `weights`; no other can win."""
    start, stop = int(tableaux.starts[t]), int(tableaux.starts[t + 1])
    count = stop - start
    if screen.anchors[t].version:
        reach = _drift(screen.anchor_weights, t, weights) * (STEPS / noise)
        losers = screen.covers[2 * t]
        if count < FEW or screen.halves[losers.start + losers.size // 3].level > reach:
            count = 0
            for side in range(2):
                cover = screen.covers[2 * t + side]
                halves = screen.halves[cover.start : cover.start + cover.size]
                count = _weigh_rivals(tableaux.marks, halves, reach, weights, out, count)
            return count
    if count >= FEW:
        weigh_all(tableaux, start, stop, weights, out)
        return count
    marks, candidates, totals = tableaux.marks, out.candidates, out.odds
    for i in range(count):
        candidates[i], totals[i] = start + i, penalty(marks, start + i, weights)
    return count
