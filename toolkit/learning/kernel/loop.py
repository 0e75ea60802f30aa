"""The learning loop: hear a word, produce it, and on an error parse it and update."""

import math
from collections.abc import Callable

import numpy as np

from otk.learning.kernel.state import NONE, Positions, State, Update
from otk.learning.kernel.chance import uniform
from otk.learning.kernel.compiling import SOURCE_HASH, compiled, either, entry, vectorised
from otk.learning.kernel.judging import is_wrong, settle
from otk.learning.kernel.parsing import choose_parse, infer_input
from otk.learning.kernel.production import copy, prepare
from otk.learning.kernel.references import referenced
from otk.learning.kernel.sampling import attempt
from otk.learning.kernel.screening import WORTHWHILE, chance_of, renew_if_due
from otk.learning.kernel.updating import update

_EFFORT = 20_000_000  # marks looked at before Python gets a turn: some tens of milliseconds
_DIVERGED = 1e100


def _keyed(source_hash: str) -> Callable[[State, Positions, int, int], None]:
    """Numba keys its cache on one file and a closure, so close over a hash of all the others."""

    def advance(whole: State, sequence: Positions, data: int, errors: int) -> None:
        """Learn until there have been this many `data` or `errors`, or for a moment at most.

        Words are drawn by frequency, or taken round and round from `sequence` if it has any.
        """
        source_hash  # noqa: B018
        state = referenced(whole)
        rules, tally = state.rules, state.tally
        tally.effort = 0
        while not tally.diverged:
            if tally.settled != tally.version or tally.auditing:
                settle(state)
            if tally.errors >= errors or tally.effort > _EFFORT:
                return
            if tally.chews_left == 0:
                if not _hear(state, sequence, min(data, tally.data + _EFFORT // 8)):
                    return
                tally.chews_left = rules.chews
            tally.chews_left -= 1
            w = tally.word
            word = state.words.table[w]
            t, parse, drawn = word.tableau, NONE, rules.given
            if t == NONE:
                parse, drawn = infer_input(state, w)
                t = state.tableaux.homes[parse]
            within = word.screened and word.risk < WORTHWHILE
            loser = attempt(state, w, t, False, 0, state.noisy, drawn, within)
            renew_if_due(state, w, t)
            if loser != NONE:
                tally.errors += 1
                tally.last_error = tally.data
                state.mistakes[loser] += 1
                if rules.update != Update.NONE:
                    _learn(state, w, loser, choose_parse(state, w, t, loser, parse))
            elif word.partial:
                tally.chews_left = 0

    return entry(advance)


@vectorised
def _hear(state: State, sequence: Positions, stop: int) -> bool:
    """Hear words up to datum `stop`, and say whether one came that might cause an error."""
    tally, words, rng = state.tally, state.words.table, state.rng
    heard, epoch = tally.data, tally.epoch
    start, risky = heard, False
    while heard < stop and not risky:
        # One random number chooses the word, and what is left of it says if there may be an error.
        left, room = uniform(rng), 1.0
        if len(sequence):
            w = np.int64(sequence[heard % len(sequence)])
        else:
            w = np.int64(left * len(words))
            left, room = left * len(words) - w, words[w].keep
            swap = left >= room
            w = either(swap, words[w].alias, w)
            left, room = left - swap * room, abs(swap - room)
        heard += 1
        word = words[w]
        if word.epoch != epoch:
            word.epoch = epoch
            word.risk = chance_of(state, word.tableau, False) if word.screened else math.inf
        if word.risk >= WORTHWHILE or left < word.risk * room:
            risky, tally.word = True, w
    tally.effort += 8 * (heard - start)
    tally.data = heard
    return risky


@compiled
def _learn(state: State, w: int, loser: int, parse: int) -> None:
    rules, tally, constraints = state.rules, state.tally, state.constraints
    marks, values, before = state.tableaux.marks, constraints.values, constraints.before
    tally.parse = parse
    copy(values, before)
    if parse != NONE:
        update(state.rng, rules, constraints, marks[loser], marks[parse], state.noisy.values)
    if rules.chews > 1 and rules.update == Update.EDCD and state.words.table[w].partial:
        # Tesar & Smolensky's backtracking: undo a datum that all its chews did not put right.
        if tally.chews_left + 1 == rules.chews:
            copy(before, constraints.saved)
        if tally.chews_left == 0:
            copy(values, state.still.values)
            prepare(rules, state.still)
            tally.settled = 0
            if is_wrong(state, w):
                copy(constraints.saved, values)
    _count_change(state)


@vectorised
def _count_change(state: State) -> None:
    tally, values, before = state.tally, state.constraints.values, state.constraints.before
    moved = bounded = 0
    for k in range(len(values)):
        moved += values[k] != before[k]
        bounded += abs(values[k]) < _DIVERGED
    tally.changes += moved > 0
    tally.version += moved > 0
    tally.diverged = bounded < len(values)


advance = _keyed(SOURCE_HASH)
