"""Judging the grammar without noise, as `model.optima.wrong_outputs` defines it.

The learner never sees the verdict.
"""

import math

from otk.kernel import parts
from otk.kernel.build.compiling import compiled, inlined
from otk.kernel.outputs import copy, is_parse, keep_parses, penalty, prepare, set_aside
from otk.kernel.skipping.screening import keep_epoch
from otk.kernel.state import FEW, NONE, Positions, Records, Sample, State, signed
from otk.kernel.winners.ot import is_in_order, rank


def settle(state: State) -> None:
    rules, tally, words = state.rules, state.tally, state.words.table
    copy(state.constraints.values, state.still.values)
    moved = not (tally.watching and tally.settled and _is_unchanged(rules, state.still))
    if moved:
        prepare(rules, state.still)
    tally.settled = tally.version
    keep_epoch(state)
    if not ((tally.watching and moved) or tally.auditing):
        return
    correct = True
    # A hasty round finds most wrong rankings, and the word last found wrong usually still is.
    for turn in range(len(words) * (not rules.ranked or tally.auditing), 2 * len(words)):
        word = words[tally.suspect]
        thorough = turn >= len(words) or (turn == 0 and tally.subtle)
        word.wrong = parts.is_wrong(state, tally.suspect, thorough)
        correct &= not word.wrong
        if word.wrong and not tally.auditing:
            tally.subtle = turn >= len(words) or (thorough and len(state.still.values) > FEW)
            break
        tally.suspect = tally.suspect + 1 if tally.suspect + 1 < len(words) else 0
    if correct and tally.watching:
        tally.first_correct, tally.watching = tally.data, False
    tally.auditing = False


@inlined
def _is_unchanged(rules: Records, sample: Sample) -> bool:
    """Whether new values give the old ranking, or the old weights by lying below the floor."""
    if rules.ranked:
        return is_in_order(sample)
    for k in range(len(sample.values)):
        if max(sample.values[k], rules.floor) != sample.weights[k]:
            return False
    return not rules.exponential


@compiled
def _errs(state: State, w: int, sample: Sample) -> bool:
    """Is some winner for the word's input, or for that of a best parse, not one of its parses?"""
    t, inputs = state.words.table[w].tableau, 1
    hidden = t == NONE
    if hidden:
        inputs = parts.interpret(state, w, sample)
        set_aside(state, inputs)
    for i in range(inputs):
        t = state.tableaux.homes[state.aside.candidates[i]] if hidden else t
        count = parts.evaluate(state, t, sample)
        if keep_parses(state, w, count) < count:
            return True
    return False


def is_wrong_weighted(state: State, w: int, thorough: bool) -> bool:
    return _errs(state, w, state.still)


def is_wrong_ranked(state: State, w: int, thorough: bool) -> bool:
    """Noise parts equal values, so with noise the word must be right in every order of them."""
    still, word, tableaux = state.still, state.words.table[w], state.tableaux
    ranking, width = still.ranking, len(still.values)
    if width <= FEW and not ranking.known:
        rank(still)
    if state.rules.noise == 0 or (ranking.known and ranking.strict == width):
        return _errs(state, w, still)
    if ranking.known and not thorough:
        for k in range(width):
            state.fresh.values[k] = width - still.places[k]
        state.fresh.ranking.known = False
        return _errs(state, w, state.fresh)
    if not ranking.known:
        ranking.pooled = False
        wrong = _errs(state, w, still)
        if not (thorough or wrong) or not (ranking.known or ranking.pooled):
            return wrong
    parses, t = state.words.parses.members[word.start : word.stop], NONE
    for parse in parses:
        if tableaux.homes[parse] != t and (word.tableau != NONE or _can_win(state, parse, parses)):
            t = tableaux.homes[parse]
            starts = tableaux.contenders.starts
            rivals = tableaux.contenders.members[starts[t] : starts[t + 1]]
            parts.evaluate(state, t, still)
            favourite = state.outputs.candidates[:1]  # few can beat even this one
            for c in rivals:
                possible = not is_parse(state, w, signed(c)) and _can_win(state, c, favourite)
                if possible and _can_win(state, c, rivals):
                    return True
    return False


@compiled
def _can_win(state: State, candidate: int, rivals: Positions) -> bool:
    """Under some order of the equal values? Rank them as constraint demotion would."""
    marks, values, own = state.tableaux.marks, state.still.values, state.tableaux.marks[candidate]
    harm, left, count = state.constraints.spare, state.aside.candidates, len(rivals)
    for i in range(count):
        left[i] = rivals[i]
    while True:
        ceiling, kept = -math.inf, 0
        for k in range(len(values)):
            harm[k] = 0.0
            for i in range(count):
                if marks[left[i], k] < own[k]:
                    harm[k], ceiling = 1.0, max(ceiling, values[k])
                    break
        if ceiling == -math.inf:
            return True
        for i in range(count):
            beaten = False
            for k in range(len(values)):
                beaten |= (values[k] >= ceiling) & (harm[k] == 0) & (marks[left[i], k] > own[k])
            left[kept] = left[i]
            kept += not beaten
        if kept == count:
            return False
        count = kept


def is_wrong_maxent(state: State, w: int, thorough: bool) -> bool:
    """Is another overt form at least as likely, for an input whose parses have the most odds?"""
    word, homes, anchors = state.words.table[w], state.tableaux.homes, state.screen.anchors
    parses, t = state.words.parses.members[word.start : word.stop], word.tableau
    marks, weights = state.tableaux.marks, state.still.weights
    witness = anchors[t].witness if word.usual else NONE  # it usually settles the matter
    if witness != NONE and _odds(state, t, parses, penalty(marks, witness, weights)) <= 1:
        return True
    if t != NONE:
        return _is_rivalled(state, w, t, parses)
    parts.interpret(state, w, state.still)
    bar, most = penalty(marks, signed(state.outputs.candidates[0]), weights), 0.0
    for judging in range(2):
        t = NONE
        for parse in parses:
            if homes[parse] != t:
                t = homes[parse]
                odds = _odds(state, t, parses, bar)
                most = max(most, odds)
                if judging and odds >= most * (1 - 1e-9) and _is_rivalled(state, w, t, parses):
                    return True
    return False


@compiled
def _odds(state: State, t: int, parses: Positions, bar: float) -> float:
    """Sum the odds of the parses in tableau t against a candidate whose penalty is `bar`."""
    tableaux, odds = state.tableaux, 0.0
    for parse in parses:
        if tableaux.homes[parse] == t:
            odds += math.exp(bar - penalty(tableaux.marks, signed(parse), state.still.weights))
    return odds


@compiled
def _is_rivalled(state: State, w: int, t: int, parses: Positions) -> bool:
    out, forms, totals = state.outputs, state.tableaux.forms, state.aside.odds
    start, stop = state.tableaux.starts[t], state.tableaux.starts[t + 1]
    for i in range(stop - start):
        totals[i] = 0.0
    own = candidate = form = 0.0
    for i in range(parts.evaluate(state, t, state.still)):
        c, odds = signed(out.candidates[i]), out.odds[i]
        if is_parse(state, w, c):
            own += odds
            continue
        totals[forms[c]] += odds
        form = max(form, totals[forms[c]])
        if odds > candidate:
            candidate = odds
            if state.words.table[w].usual:
                state.screen.anchors[t].witness = c
    if candidate < own <= form * (1 + 1e-8):  # a word that is a full form competes with full forms
        for parse in parses:
            for c in range(start, stop if start <= parse < stop else start):
                if forms[c] == forms[parse] and not is_parse(state, w, c):
                    return candidate >= own * (1 - 1e-9)
    return form >= own * (1 - 1e-9)
