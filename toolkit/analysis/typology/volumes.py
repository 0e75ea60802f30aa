"""R-volumes: how many total rankings generate each language.

A constraint that has no more to decide may stand anywhere, and each of the others is next equally
often. So the n! rankings flow through the states of the walk, dividing evenly at each.
"""

from collections import Counter
from functools import cache
from math import factorial

from otk.analysis.limits import Clock, LimitReached
from otk.analysis.typology.walk import Walk

_MOST_CONSTRAINTS = 1000  # Python does not print much more than 1000!


def volumes(walk: Walk, clock: Clock) -> dict[tuple[int, ...], int]:
    """Count, for each language of a finished walk, its rankings that obey the fixed ones."""
    if walk.size > _MOST_CONSTRAINTS:
        raise LimitReached(f"rankings are counted for up to {_MOST_CONSTRAINTS:,} constraints.")
    fixed = frozenset(walk.grammar.fixed_rankings)

    @cache
    def choices(unmet: frozenset[tuple[int, int]]) -> dict[int, frozenset[tuple[int, int]] | None]:
        """Return what ranking each of their constraints leaves of them; None if it breaks one."""
        left = {high: frozenset(pair for pair in unmet if pair[0] != high) for high, _ in unmet}
        return {**left, **{low: None for _, low in unmet}}

    # By the number of constraints that still matter, which falls at every step.
    flows = [Counter[tuple[int, frozenset[tuple[int, int]]]]() for _ in range(walk.size + 1)]
    flows[-1][0, fixed] = factorial(walk.size)
    while len(flows) > 1:
        for (state, unmet), rankings in flows.pop().items():
            clock.left()
            steps, held = walk.steps[state], choices(unmet)
            if not (ways := steps.keys() | held.keys()):
                flows[0][state, unmet] += rankings
            for c in ways:
                if (left := held.get(c, unmet)) is not None:
                    after = steps.get(c, state)
                    mattering = len(walk.steps[after].keys() | choices(left).keys())
                    flows[mattering][after, left] += rankings // len(ways)
    return {walk.ends[state]: rankings for (state, _), rankings in flows[0].items()}
