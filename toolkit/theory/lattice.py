"""Every candidate of a finite GEN: counted first, as paths through a graph, and then listed."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from otk.theory.gen import Gen, GenState, Slot
from otk.theory.plans import Plan
from otk.theory.sizes import TooLargeError, too_many
from otk.theory.units import MOST_CANDIDATES, PADDING, Rows

Fork = tuple[tuple[Slot, int], ...]  # each slot that may come next, and the rest after it

_END = 0  # the node at which every path ends, and then stays
_PATIENCE = 3000  # nodes spent on the exact size of a GEN that is already too large
_MOST_NODES = 1_000_000


class Lattice:
    """A node is what is left of an input, and a state of GEN. Inputs that end alike share nodes."""

    def __init__(self, gen: Gen, most: int = MOST_CANDIDATES) -> None:
        self.gen, self.most, self.total = gen, most, 0
        self.units = {PADDING: 0}
        self.arcs = [[(0, _END)]]  # for each node, its units and where they lead
        self.paths = [1]  # from each node
        self.rests: list[Fork] = [(((), 0),)]
        self._rests: dict[Fork, int] = {self.rests[0]: 0}
        self._nodes: dict[tuple[int, GenState], int] = {}

    def roots(self, inputs: Iterable[Plan]) -> list[int]:
        """Return the first node of each input, or refuse if they have too many candidates."""
        return self.forked([plan] for plan in inputs)

    def forked(self, inputs: Iterable[Sequence[Plan]]) -> list[int]:
        """Do the same for inputs that have several plans each."""
        roots = []
        for plans in inputs:
            roots.append(self._node(self._rest(plans, 0), self.gen.start))
            self.total += self.paths[roots[-1]]
        if self.total > self.most:
            raise too_many(f"{self.total:,}", self.most)
        return roots

    def _rest(self, plans: Sequence[Plan], start: int) -> int:
        """Number what is left of some plans that begin alike. An empty slot ends a plan."""
        if len(plans) == 1:
            rest = 0
            for slot in reversed(plans[0][start:]):
                rest = self._numbered(((slot, rest),))
            return rest
        ways: dict[Slot, list[Plan]] = {}
        for plan in plans:
            ways.setdefault(plan[start] if start < len(plan) else (), []).append(plan)
        return self._numbered(
            tuple((slot, self._rest(own, start + 1) if slot else 0) for slot, own in ways.items())
        )

    def _numbered(self, fork: Fork) -> int:
        if (number := self._rests.setdefault(fork, len(self.rests))) == len(self.rests):
            self.rests.append(fork)
        return number

    def _node(self, rest: int, state: GenState) -> int:
        if (known := self._nodes.get((rest, state))) is not None:
            return known
        fork = self.rests[rest]
        arcs = [(0, _END)] if ((), 0) in fork and self.gen.is_complete(state) else []
        for slot, after in *fork, (self.gen.insertions, rest):
            for unit, then in self.gen.moves(state, slot) if slot else ():
                if self.paths[node := self._node(after, then)]:
                    arcs.append((self.units.setdefault(unit, len(self.units)), node))
        paths = sum(self.paths[node] for _, node in arcs)
        if len(self.arcs) > _PATIENCE and self.total + paths > self.most:
            raise too_many(f"at least {self.total + paths:,}", self.most)
        if len(self.arcs) > _MOST_NODES:
            raise TooLargeError("GEN is too large to count; use fewer inputs, or shorten never.")
        self._nodes[rest, state] = len(self.arcs)
        self.arcs.append(arcs)
        self.paths.append(paths)
        return len(self.arcs) - 1

    def rows(self, roots: Sequence[int]) -> tuple[Rows, list[int]]:
        """Return all the candidates, input by input, and how many each input has."""
        units, targets = np.array(list(chain.from_iterable(self.arcs)), np.int32).T
        paths, degrees = np.array(self.paths), np.array(list(map(len, self.arcs)))
        ends, nodes = degrees.cumsum(), np.array(roots, np.int32)
        columns: list[NDArray[np.int32]] = []
        while not columns or nodes.any():
            fans = degrees[nodes]
            arcs = np.repeat(ends[nodes] - fans.cumsum(), fans) + np.arange(fans.sum())
            nodes = targets[arcs]
            columns.append(np.repeat(units[arcs], paths[nodes]))
        rows = Rows(tuple(self.units), np.array(columns[:-1] or columns).T)
        sizes = [self.paths[root] for root in roots]
        return _by_stress(rows, sizes) if self.gen.prosody.stress else rows, sizes


def _by_stress(rows: Rows, sizes: Sequence[int]) -> Rows:
    """Order each input's candidates as Praat does: by main stress, and then by the others."""
    inputs = np.repeat(np.arange(len(sizes)), sizes)
    keys = (*rows.having("stressed").T[::-1], rows.having("main").argmax(axis=1), inputs)
    return rows.take(np.lexsort(keys))
