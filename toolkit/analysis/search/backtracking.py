"""Backtracking over which profiles are still live, learning from each dead end.

A dead end leaves a nogood: a set of profiles of which at least one must be live. Nogoods let the
search jump over choices that played no part in a failure, and their waivers name the words to
blame. What is particular to OT or HG is how one set of live profiles is examined.
"""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from otk.analysis.limits import Clock
from otk.analysis.search.problem import Problem

State = TypeVar("State")
_MEMORY = 2000  # nogoods kept; checking more costs more than it saves


class Finding(NamedTuple):
    """One profile per word that some grammar makes win, or else None and a nogood."""

    found: int | None
    nogood: int = 0


@dataclass
class Node(Generic[State]):
    """What examining some `live` profiles shows. Its `state` is a head start for any subset.

    Either a solution is `found`, or every solution does without all the profiles of one of the
    `cuts`, as long as those in `blame` stay dead.
    """

    live: int
    state: State | None
    found: int | None = None
    cuts: list[int] = field(default_factory=list)
    blame: int = 0


class Backtracking(ABC, Generic[State]):
    viable: int  # the profiles that are not plainly hopeless

    def __init__(self, problem: Problem, clock: Clock) -> None:
        self.problem, self.clock = problem, clock
        self.nogoods = deque[int](maxlen=_MEMORY)

    @abstractmethod
    def examine(self, live: int, state: State | None) -> Node[State]:
        """Draw what conclusions can be drawn without guessing. The last cut is tried first."""

    def find(self, live: int, state: State | None = None) -> Finding:
        """Look for a solution among the `live` profiles."""
        for profiles in self.problem.of_word:
            if not profiles & live:
                return Finding(None, profiles)
        path, nogood = [Node(live, state, cuts=[0])], 0
        while path:
            self.clock.left()
            node = path[-1]
            if not node.cuts:
                nogood = node.blame
                self.nogoods.appendleft(nogood)
            elif (known := self._nogood(live := node.live & ~node.cuts[-1])) is not None:
                nogood = known
            else:
                path.append(self.examine(live, node.state))
                if path[-1].found is not None:
                    return Finding(path[-1].found)
                continue
            while path and not nogood & path[-1].live:
                path.pop()
            if path:
                path[-1].blame |= nogood & ~path[-1].cuts.pop()
        return Finding(None, nogood)

    def solutions(self, first: int | None = None) -> Iterator[int]:
        """Yield every solution once, save the `first` if that is already known.

        The profiles are split by whether a word wins as it does in the last solution, so the
        wait for the next one is at most one search per word.
        """
        parts: list[tuple[int, State | None, int | None]] = [(self.viable, None, first)]
        while parts:
            live, state, found = parts.pop()
            if found is None:
                if (found := self.find(live, state).found) is None:
                    continue
                yield found
            while live != found:
                self.clock.left()
                node = self.examine(live, state)
                state = node.state
                if doomed := self._doomed(node, found):
                    live &= ~doomed
                    continue
                # Settling a word that holds up the search helps more than settling any other.
                hold_up = next((cut for cut in node.cuts[::-1] if not cut & found), live & ~found)
                profiles = next(word for word in self.problem.of_word if word & live & hold_up)
                parts.append((live & ~(profiles & found), state, None))
                live &= ~profiles | found

    def _doomed(self, node: Node[State], found: int) -> int:
        """Return the live profiles that are in every cut that leaves a solution."""
        doomed = node.live & ~found if node.cuts else 0
        for cut in sorted(node.cuts, key=lambda cut: bool(cut & found)):
            if doomed & ~cut and (not cut & found or self.find(node.live & ~cut, node.state).found):
                doomed &= cut
        return doomed

    def _nogood(self, live: int) -> int | None:
        for nogood in self.nogoods:
            if not nogood & live:
                return nogood
        return None
