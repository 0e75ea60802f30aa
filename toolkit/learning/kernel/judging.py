"""Judging the grammar without noise. The learner never sees the verdict."""

from otk.learning.kernel.state import NONE, Records, Sample, State
from otk.learning.kernel.compiling import compiled, inlined
from otk.learning.kernel.production import best_among, copy, prepare
from otk.learning.kernel.ranking import is_in_order
from otk.learning.kernel.sampling import evaluate, keep_parses
from otk.learning.kernel.screening import keep_epoch


@compiled
def settle(state: State) -> None:
    """Bring the noise-free sample up to date, and see whether it gets every word right."""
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
    for _ in range(len(words)):  # the word that was wrong last time usually still is
        word = words[tally.suspect]
        word.wrong = is_wrong(state, tally.suspect)
        correct &= not word.wrong
        if word.wrong and not tally.auditing:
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
def is_wrong(state: State, w: int) -> bool:
    """Is some optimal candidate for the word's input not one of its parses?"""
    rules, out, tableaux = state.rules, state.outcomes, state.tableaux
    t, place = state.words.table[w].tableau, 0
    hidden = t == NONE
    while True:
        if hidden:  # try the input of each of the best parses
            if place == best_among(rules, state.words.parses, w, tableaux, state.still, out, False):
                return False
            t = state.tableaux.homes[out.candidates[place]]
            place += 1
        count = evaluate(state, t, state.still, False)
        wrong = keep_parses(state, w, out, count) < count
        if wrong or not hidden:
            return wrong
