"""Every total ranking that generates the data, whatever parses it takes."""

from collections.abc import Iterator
from functools import cache

from otk.analysis.limits import Clock
from otk.analysis.search.problem import Problem
from otk.model.bits import members, union


def total_rankings(problem: Problem, seconds: float) -> Iterator[tuple[int, ...]]:
    """Yield the constraints from the top down. The search for each may take the `seconds`."""
    size, profiles = len(problem.grammar.names), problem.profiles
    fixed = problem.grammar.fixed_rankings
    above = [union(1 << high for high, low in fixed if low == c) for c in range(size)]

    @cache
    def steps(ranked: int, alive: int) -> list[tuple[int, int]]:
        """Return each constraint that can come next, with the profiles that it leaves alive."""
        higher = list(members(ranked))
        left = {c: alive for c in range(size) if not (ranked >> c & 1 or above[c] & ~ranked)}
        for number in members(alive):
            ercs = profiles[number].ercs
            unbeaten = ercs.rows & ~union(ercs.w[c] for c in higher)
            for c in left:
                if ercs.l[c] & unbeaten:
                    left[c] ^= 1 << number
        return [(c, rest) for c, rest in left.items() if all(rest & w for w in problem.of_word)]

    hopeful = union(1 << n for n, profile in enumerate(profiles) if not profile.hopeless)
    clock, found, dead_ends = Clock(seconds), 0, set[tuple[int, int]]()
    path = [((0, hopeful), tuple[int, ...](), iter(steps(0, hopeful)), found)]
    while path:
        clock.left()
        state, order, choices, found_before = path[-1]
        if len(order) == size:
            yield order
            clock, found = Clock(seconds), found + 1
        if step := next(choices, None):
            c, alive = step
            if (after := (state[0] | 1 << c, alive)) not in dead_ends:
                path.append((after, (*order, c), iter(steps(*after)), found))
        else:
            path.pop()
            if found == found_before:
                dead_ends.add(state)
