"""Using covers to skip, exactly, the noise that cannot produce what is sought.

Most productions are of no interest: they are not errors, or not the parse that EIP waits for. A
candidate wins only if it does at least as well as any other, its *blocker*, and for that the noise
must lie in some half-space. A *cover* lists half-spaces for all the candidates sought. If their
chances are p1...pn, and u = p1 + ... + pn is small, then:

1. with chance 1 - u, skip the production;
2. otherwise choose half-space i with chance pi / u, and draw the noise given that it lies there;
3. skip it after all if an earlier half-space holds it too, so that no noise counts twice.

Each noise in the cover is thereby evaluated exactly as often as it would have been drawn. Any
blocker gives a true cover; a good one only makes it smaller. A cover stays true when the values
move; it only gets looser, and is rebuilt once that has wasted about as much time as rebuilding
takes. A half-space's *level* is its distance from the values, in eighths of the noise.

A tableau's covers belong to its *usual* word. A *rare* word, such as a slip of the tongue, has its
parses covered in a spare slot each time that EIP looks for them.

For EIP, a geometric number of productions is skipped at once. `exponential-maxent` skips only a
word that is sure to be right. In both exponential frameworks, a bounded candidate's marks are added
up only if a candidate that bounds it is close to winning.
"""

import math

from otk.kernel import parts
from otk.kernel.build.compiling import compiled, inlined, reordered
from otk.kernel.outputs import copy
from otk.kernel.state import NONE, Floats, State

WORTHWHILE = 0.5  # a cover with a greater chance saves less than it costs
STEPS = 8  # levels per standard deviation
TOP_LEVEL = 127
LEVELS = TOP_LEVEL + 2  # with one for a candidate that can never win
REMOTE = 6 * STEPS  # half-spaces beyond this level are all given its chance, 1e-9
SLACK = 5  # levels that a ranked cover gives away, so that it need not be summed after each update
_UNREACHABLE = 9  # standard deviations: a chance of 1e-19, below what a random number resolves


@inlined
def level_of(distance: float, noise: float) -> int:
    level = distance * (STEPS / noise)
    return int(min(level, TOP_LEVEL)) if level > 0 else 0


@inlined
def slot_of(state: State, w: int, t: int) -> int:
    """Return where the covers of word w in tableau t are kept."""
    return len(state.screen.anchors) - 1 if state.words.table[w].rare else t


@inlined
def build(state: State, w: int, t: int, slot: int) -> None:
    anchor, covers = state.screen.anchors[slot], state.screen.covers
    parts.build_covers(state, w, t, slot)
    covers[2 * slot].epoch = covers[2 * slot + 1].epoch = state.tally.listed = 0
    anchor.version, anchor.waste = state.tally.version, 0


@inlined
def renew_if_due(state: State, t: int) -> None:
    """Rebuild a tableau's covers for the current values, if they have wasted enough."""
    anchor = state.screen.anchors[t]
    if anchor.waste > anchor.patience and anchor.version != state.tally.version:
        parts.renew(state, t)


def renew(state: State, t: int) -> None:
    anchor = state.screen.anchors[t]
    build(state, anchor.word, t, t)
    if anchor.word != NONE:
        state.words.table[anchor.word].epoch = 0
    most = 64 if state.rules.ranked or state.rules.exponential else 16 if state.rules.maxent else 3
    longer = min(2 * anchor.patience, anchor.cost * most)
    anchor.patience = anchor.cost if parts.chance_of(state, t, 0) < WORTHWHILE / 4 else longer


@inlined
def keep_epoch(state: State) -> None:
    """Begin a new epoch, unless every pair in a ranking is still within `SLACK` of its base."""
    rules, values, base = state.rules, state.constraints.values, state.constraints.base
    slack = SLACK * rules.noise * math.sqrt(2)
    paired = rules.ranked or (rules.exponential and abs(values[0] - base[0]) < 20)
    if paired and rules.screened and _spread(values, base) * STEPS < slack:
        return
    state.tally.epoch += 1
    if rules.screened:
        copy(values if rules.ranked or rules.exponential else state.still.weights, base)
    if rules.screened and rules.floor > -math.inf:
        _sound(state)


@reordered
def _spread(values: Floats, base: Floats) -> float:
    rise = fall = values[0] - base[0]
    for k in range(len(values)):
        moved = values[k] - base[k]
        rise, fall = moved if moved > rise else rise, moved if moved < fall else fall
    return float(rise - fall)


@compiled
def _sound(state: State) -> None:
    """Note which values lie far below the floor. If one comes back up, no cover holds."""
    screen, values = state.screen, state.constraints.values
    for k in range(len(values)):
        depth = (state.rules.floor - values[k]) / state.rules.noise
        if depth > _UNREACHABLE + 1:
            screen.afloat[k] = 0.0
        elif depth < _UNREACHABLE and not screen.afloat[k]:
            screen.afloat[k] = 1.0
            for t in range(len(screen.anchors)):
                screen.anchors[t].version = 0
                screen.covers[2 * t].chance = screen.covers[2 * t + 1].chance = math.inf
