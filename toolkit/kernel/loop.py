"""The learning loop: hear a word, produce it, and on an error parse it and update."""

import math

import numpy as np

from otk.kernel import parts
from otk.kernel.build.compiling import compiled, inlined
from otk.kernel.build.references import either, referenced
from otk.kernel.outputs import copy, prepare
from otk.kernel.parts import DRAWN, FREE, WITHIN
from otk.kernel.rng import following, share, uniform
from otk.kernel.skipping.screening import WORTHWHILE, renew_if_due
from otk.kernel.state import DIVERGED, NONE, Positions, State, signed
from otk.kernel.updating import draw_step, restore_fixed_rankings

EFFORT = 20_000_000  # marks looked at before Python gets a turn: some tens of milliseconds
_BOUNDLESS = 1e100


def advance(whole: State, sequence: Positions, data: int, errors: int) -> None:
    """Learn until there have been this many `data` or `errors`, or for a moment at most.

    Words are drawn by frequency, or taken round and round from `sequence` if it has any.
    """
    state = referenced(whole)
    rules, tally, moments = state.rules, state.tally, state.moments
    tally.effort = 0
    while not tally.failure:
        if tally.settled != tally.version or tally.auditing:
            parts.settle(state)
        if tally.chews_left == 0 and tally.data == moments.data[tally.moments]:
            copy(state.constraints.values, moments.values[tally.moments])
            moments.errors[tally.moments] = tally.errors
            tally.moments += 1
            continue
        if tally.errors >= errors or tally.effort > EFFORT:
            return
        if tally.chews_left == 0:
            if tally.data >= data:
                return
            stop = min(data, moments.data[tally.moments], tally.data + EFFORT // 8)
            if not _hear(state, sequence, stop):
                continue
            tally.chews_left, tally.rechewing = rules.chews, False
        tally.chews_left -= 1
        w = tally.word
        word = state.words.table[w]
        t, noise, tally.guess = word.tableau, DRAWN if rules.given else FREE, NONE
        if t == NONE:  # the input is that of the best parse
            if not rules.resamples:
                if noise == FREE:
                    parts.perturb(state, state.noisy)
                prepare(rules, state.noisy)
                noise = DRAWN
            sample = parts.resample(state) if rules.resamples else state.noisy
            tally.guess = parts.best_parse(state, sample)
            t = state.tableaux.homes[tally.guess]
        elif word.screened and word.risk < WORTHWHILE:
            noise = WITHIN
        loser = parts.attempt(state, w, t, 0, state.noisy, noise)
        renew_if_due(state, t)
        changed = False
        if loser != NONE:
            tally.errors += 1
            tally.last_error = tally.data
            state.mistakes[loser] += 1
            changed = _learn(state, w, t)
        if word.partial and not changed:  # Praat's rule
            tally.chews_left = 0


@inlined
def _hear(state: State, sequence: Positions, stop: int) -> bool:
    """Hear words up to datum `stop`, and say whether one came that might cause an error."""
    tally, words, rng = state.tally, state.words.table, state.rng
    start, risky = tally.data, False
    while tally.data < stop and not risky:
        if len(sequence):
            w, left, room = signed(sequence[tally.data % len(sequence)]), uniform(rng), 1.0
            tally.data += 1
        else:
            w, left, room = _draw_words(state, stop)
        word = words[w]
        if word.epoch != tally.epoch:
            word.epoch = tally.epoch
            word.risk = parts.chance_of(state, word.tableau, 0) if word.screened else math.inf
        if word.risk >= WORTHWHILE or left < word.risk * room:
            risky, tally.word = True, w
    tally.effort += 8 * (tally.data - start)
    return risky


@inlined
def _draw_words(state: State, stop: int) -> tuple[int, float, float]:
    """Draw words until one needs a closer look. Most data get no further than this loop."""
    tally, words, rng = state.tally, state.words.table, state.rng
    heard, epoch, held = tally.data, tally.epoch, (rng[0], rng[1], rng[2], rng[3])
    uneven = state.rules.uneven
    while True:
        # One random number chooses the word, and what is left of it says if there may be an error.
        drawn, held = following(held)
        left = share(drawn) * len(words)
        w = signed(left)
        left, room = left - w, 1.0
        if uneven:
            room = words[w].keep
            swap = left >= room
            w = either(swap, words[w].alias, w)
            left, room = left - swap * room, abs(swap - room)
        heard += 1
        word = words[np.uint64(w)]
        if (
            (heard >= stop)
            | (word.epoch != epoch)
            | (word.risk >= WORTHWHILE)
            | (left < word.risk * room)
        ):
            rng[0], rng[1], rng[2], rng[3] = held
            tally.data = heard
            return w, left, room


@inlined
def _learn(state: State, w: int, t: int) -> bool:
    """Parse the word and update, and say whether the rule changed anything."""
    rules, tally, constraints = state.rules, state.tally, state.constraints
    values, before, word = constraints.values, constraints.before, state.words.table[w]
    members, first, end = state.words.parses.members, word.start, word.stop
    while word.tableau == NONE and state.tableaux.homes[members[first]] < t:
        first += 1
    while word.tableau == NONE and state.tableaux.homes[members[end - 1]] > t:
        end -= 1
    tally.first_parse, tally.end_parse, tally.sampled = first, end, False
    evident = word.stop - word.start == 1 and not rules.may_decline
    tally.parse = members[first] if evident else parts.choose_parse(state)
    copy(values, before)
    if tally.parse == NONE:
        return False
    tally.step = draw_step(state)
    parts.update(state)
    changed = moved = _has_moved(state)
    if len(constraints.fixed) and not tally.failure:
        restore_fixed_rankings(state)
        moved = _has_moved(state)
    if rules.chews > 1 and word.partial and changed and not tally.failure:
        _chew_on(state, w)
        moved = _has_moved(state)
    tally.changes += moved
    tally.version += moved
    return changed


@inlined
def _has_moved(state: State) -> bool:
    values, before = state.constraints.values, state.constraints.before
    moved = bounded = 0
    for k in range(len(values)):
        moved += values[k] != before[k]
        bounded += abs(values[k]) < _BOUNDLESS
    if bounded < len(values) and not state.tally.failure:
        state.tally.failure = DIVERGED
    return moved > 0


@compiled
def _chew_on(state: State, w: int) -> None:
    """Keep what the next chew needs, and after the last backtrack as Tesar & Smolensky do."""
    rules, tally, constraints = state.rules, state.tally, state.constraints
    if not tally.rechewing:
        copy(constraints.before, constraints.saved)
    tally.rechewing = True
    copy((state.fresh if tally.sampled else state.noisy).values, state.previous.values)
    prepare(rules, state.previous)
    if rules.backtracks and tally.chews_left == 0:
        copy(constraints.values, state.still.values)
        prepare(rules, state.still)
        tally.settled = 0
        if parts.is_wrong(state, w, True):
            copy(constraints.saved, constraints.values)
