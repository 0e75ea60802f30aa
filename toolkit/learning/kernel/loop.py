"""The learning loop: hear a word, produce it, and on an error parse it and update."""

import math
from collections.abc import Callable

from otk.learning.kernel.arrays import NONE, Floats, Parser, Positions, Sample, State, Update
from otk.learning.kernel.chance import uniform
from otk.learning.kernel.compiling import SOURCE_HASH, compiled, entry, inlined
from otk.learning.kernel.parsing import (
    interpret,
    is_among,
    keep_parses,
    most_economical,
)
from otk.learning.kernel.production import (
    best_among,
    keep_best,
    perturb,
    pick,
    prepare,
    ranked_winners,
    total_odds,
)
from otk.learning.kernel.screening import (
    WORTHWHILE,
    chance_of,
    perturb_within,
    renew,
    weigh_near,
)
from otk.learning.kernel.updating import update

EIP_SAMPLES = 1000
_EFFORT = 20_000_000  # marks looked at before Python gets a turn: some tens of milliseconds
_DIVERGED = 1e100


def _keyed(source_hash: str) -> Callable[[State, Positions, int, int], None]:
    """Numba keys its cache on one file and a closure, so close over a hash of all the others."""

    def advance(state: State, sequence: Positions, data: int, errors: int) -> None:
        """Learn until there have been this many `data` or `errors`, or for a moment at most.

        Words are drawn by frequency, or taken round and round from `sequence` if it has any.
        """
        source_hash  # noqa: B018
        rules, tally, words = state.rules[0], state.tally[0], state.words.table
        tally.effort = 0
        while not tally.diverged:
            if tally.settled != tally.version or tally.auditing:
                _settle(state)
            if tally.errors >= errors or tally.effort > _EFFORT:
                return
            if tally.chews_left == 0:
                if tally.data >= data:
                    return
                if len(sequence):
                    tally.word = sequence[tally.data % len(sequence)]
                else:
                    drawn = uniform(state.rng) * len(words)
                    w = int(drawn)
                    tally.word = w if drawn - w < words[w].keep else words[w].alias
                tally.data += 1
                tally.chews_left = rules.chews
            tally.chews_left -= 1
            tally.effort += 4
            if not _chew(state, tally.word) and words[tally.word].partial:
                tally.chews_left = 0

    return entry(advance)


@inlined
def _chew(state: State, w: int) -> bool:
    """Process a word once, and say whether it caused an error."""
    rules, tally, word = state.rules[0], state.tally[0], state.words.table[w]
    if word.safe == tally.version:
        return False
    t, parse, drawn = word.tableau, NONE, rules.given
    if t == NONE:  # the best parse supplies the input
        resampled = Parser.RRIP <= rules.parser <= Parser.EIP_RRIP
        sample = state.fresh if resampled else state.noisy
        _draw(state, sample, drawn and not resampled)
        parse = interpret(state, state.words.parses[word.start : word.stop], sample)
        drawn = drawn or not resampled
        t = int(state.tableaux.homes[parse])
    loser = _seek(state, w, t, False, 1, state.noisy, drawn)
    if loser == NONE:
        return False
    tally.errors += 1
    tally.last_error = tally.data
    state.mistakes[loser] += 1
    if rules.update != Update.NONE:
        _learn_from(state, w, t, loser, parse)
    return True


@inlined
def _learn_from(state: State, w: int, t: int, loser: int, parse: int) -> None:
    rules, tally, constraints = state.rules[0], state.tally[0], state.constraints
    marks, values = state.tableaux.marks, constraints.values
    tally.parse = parse = _choose_parse(state, w, t, loser, parse)
    _copy(values, constraints.before)
    if tally.chews_left + 1 == rules.chews > 1:
        _copy(values, constraints.saved)
    if parse != NONE:
        update(state.rng, rules, constraints, marks[loser], marks[parse], state.noisy.values)
    undoable = rules.update == Update.EDCD and rules.chews > 1 and state.words.table[w].partial
    if undoable and tally.chews_left == 0:  # Tesar & Smolensky's backtracking
        _copy(values, state.still.values)
        prepare(rules, state.still, state.still.order)
        tally.settled = 0
        if _is_wrong(state, w):
            _copy(constraints.saved, values)
    changed = False
    for k in range(len(values)):
        changed |= values[k] != constraints.before[k]
        tally.diverged |= not abs(values[k]) < _DIVERGED
    tally.changes += changed
    tally.version += changed


@inlined
def _choose_parse(state: State, w: int, t: int, loser: int, known: int) -> int:
    """Return the parse to learn from, if any. `known` is the one that supplied a hidden input."""
    word, parser = state.words.table[w], state.rules[0].parser
    parses = state.words.parses[word.start : word.stop]
    if parser == Parser.NONE or (len(parses) == 1 and parser != Parser.EIP):
        return int(parses[0])
    if parser == Parser.ERC or parser == Parser.ERC_NOISY:
        values = state.still.values if parser == Parser.ERC else state.noisy.values
        return most_economical(state.rng, state.tableaux, parses, loser, values, state.outcomes)
    if parser == Parser.EIP or parser == Parser.EIP_RRIP:
        parse = _seek(state, w, t, True, EIP_SAMPLES, state.fresh, False)
        if parse != NONE or parser == Parser.EIP:
            return parse
    if known != NONE:
        return known
    if parser != Parser.RIP:
        _draw(state, state.fresh, False)
    return interpret(state, parses, state.noisy if parser == Parser.RIP else state.fresh)


@inlined
def _seek(
    state: State, w: int, t: int, parse: bool, tries: int, sample: Sample, drawn: bool
) -> int:
    """Return the first of up to `tries` productions that is a parse, or (`parse` false) is not."""
    rules, screen, rng = state.rules[0], state.screen, state.rng
    screened = rules.screened and state.words.table[w].alone and not drawn
    while tries > 0:
        chance = chance_of(state, t, parse) if screened else 1.0
        if chance < WORTHWHILE:
            u = uniform(rng)
            if u >= chance * tries:
                break
            if tries > 1:  # a geometric number of productions fall outside the cover
                tries -= int(min(math.log1p(-u) / math.log1p(-chance), tries))
                if tries == 0:
                    break
        tries -= 1
        found = _attempt(state, w, t, parse, tries, sample, drawn, chance < WORTHWHILE)
        if found != NONE or (rules.noise == 0 and not drawn):
            return found
        screen.anchors[t].waste += 1
    return NONE


@compiled
def _attempt(
    state: State, w: int, t: int, parse: bool, spare: int, sample: Sample, drawn: bool, within: bool
) -> int:
    """Produce once, `within` the cover or freely; return the output if it is of the kind sought."""
    rules, tally, screen, out = state.rules[0], state.tally[0], state.screen, state.outcomes
    if within:
        cover, values = screen.covers[2 * t + parse], state.constraints.values
        marks, halves = state.tableaux.marks, screen.halves
        drawn = perturb_within(
            state.rng, rules, marks, cover, halves, screen.tail, values, sample.values
        )
    renew(state, t)
    if within and not drawn:
        return NONE
    _draw(state, sample, drawn)
    count, word = _evaluate(state, t, sample, rules.maxent), state.words.table[w]
    parses = state.words.parses[word.start : word.stop]
    if rules.noise == 0 and parse:  # all the `spare` tries would have these same outcomes
        total = total_odds(out, count) if rules.maxent else count
        count = keep_parses(parses, out, count)
        share = (total_odds(out, count) if rules.maxent else count) / total
        if uniform(state.rng) < (1 - share) ** (spare + 1):
            return NONE
    produced = pick(state.rng, out, count, rules.maxent)
    if not parse:
        tally.produced = produced
    if is_among(parses, produced) == parse:
        return produced
    if rules.noise == 0 and not drawn and keep_parses(parses, out, count) == count:
        word.safe = tally.version if word.tableau == t else 0
    return NONE


@inlined
def _draw(state: State, sample: Sample, drawn: bool) -> None:
    rules = state.rules[0]
    if not drawn:
        perturb(state.rng, state.constraints.values, rules.noise, sample.values)
    prepare(rules, sample, state.still.order)


@inlined
def _evaluate(state: State, t: int, sample: Sample, maxent: bool) -> int:
    rules, tableaux, out = state.rules[0], state.tableaux, state.outcomes
    state.tally[0].effort += (tableaux.starts[t + 1] - tableaux.starts[t] + 8) * len(sample.values)
    if rules.ranked:
        return ranked_winners(tableaux, t, sample, out.candidates)
    count = weigh_near(tableaux, t, state.screen, rules.noise, sample.weights, out)
    return keep_best(out, count, maxent)


@inlined
def _settle(state: State) -> None:
    """Bring the noise-free sample up to date, and see whether it gets every word right."""
    tally, words = state.tally[0], state.words.table
    _copy(state.constraints.values, state.still.values)
    prepare(state.rules[0], state.still, state.still.order)
    tally.settled = tally.version
    if not (tally.watching or tally.auditing):
        return
    correct = True
    for _ in range(len(words)):  # the word that was wrong last time usually still is
        word = words[tally.suspect]
        word.wrong = _is_wrong(state, tally.suspect)
        correct &= not word.wrong
        if word.wrong and not tally.auditing:
            break
        tally.suspect = tally.suspect + 1 if tally.suspect + 1 < len(words) else 0
    if correct and tally.watching:
        tally.first_correct, tally.watching = tally.data, False
    tally.auditing = False


@compiled
def _is_wrong(state: State, w: int) -> bool:
    """Without noise, is some optimal candidate for the word's input not one of its parses?"""
    rules, out, word = state.rules[0], state.outcomes, state.words.table[w]
    parses = state.words.parses[word.start : word.stop]
    t, place = word.tableau, 0
    hidden = t == NONE
    while True:
        if hidden:  # try the input of each of the best parses
            if place == best_among(rules, state.tableaux.marks, parses, state.still, out, False):
                return False
            t = int(state.tableaux.homes[out.candidates[place]])
            place += 1
        count = _evaluate(state, t, state.still, False)
        wrong = keep_parses(parses, out, count) < count
        if wrong or not hidden:
            return wrong


@inlined
def _copy(source: Floats, target: Floats) -> None:
    for k in range(len(source)):
        target[k] = source[k]


advance = _keyed(SOURCE_HASH)
