"""The ways in which GEN may lay out an input: moved, swapped, fused, and with copies.

A plan is a sequence of slots, from which the lattice makes candidates as it does from any input.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress, count, groupby, product

from otk.theory.gen import Gen, Slot
from otk.theory.sizes import check_plans, plans_of
from otk.theory.units import COPY, IN, Row, Unit

Plan = Sequence[Slot]


def rearranged(gen: Gen, input: Row) -> Iterator[Plan]:
    """Yield the plans, some more than once. A reduplicant stands in them as one unit.

    What is deleted is settled first, so that nothing moves past it or changes places with it.
    """
    check_plans(plans_of(gen, input))
    places = count(1)
    row = [u if u.input == gen.copy else u._replace(sources=(next(places),)) for u in input]
    slots = {unit: tuple(u for u in gen.choices(unit) if u.output) for unit in row}
    for stays in product(*((True, False) if u.input in gen.delete else (True,) for u in row)):
        gone: dict[int, list[Slot]] = {0: []}  # by the place of the segment that stays before them
        for unit, is_kept in zip(row, stays, strict=True):
            if not is_kept:
                gone[max(gone)].append((unit._replace(output=""),))
            elif unit.sources:
                gone[unit.sources[0]] = []
        for order in _moved(gen, tuple(compress(row, stays))):
            for units in _paired(gen, order):
                plan = list(gone[0])
                for unit in units:
                    plan.append(slots.get(unit, (unit,)))
                    plan += (slot for place in sorted(unit.sources) for slot in gone[place])
                yield plan


def _moved(gen: Gen, row: Row) -> Iterator[Row]:
    fixed: list[Row] = [(unit,) for unit in row if not gen.is_movable(unit)]
    runs = groupby(filter(gen.is_movable, row), lambda unit: unit.morpheme)

    def placed(pieces: list[Row], loose: list[Row]) -> Iterator[Row]:
        if not loose:
            yield tuple(chain(*pieces))
        for k in range(len(pieces) + 1) if loose else ():
            yield from placed([*pieces[:k], loose[0], *pieces[k:]], loose[1:])

    yield row  # The faithful order comes first in a tableau.
    if loose := [tuple(run) for _, run in runs]:
        yield from placed(fixed, loose)


def _paired(gen: Gen, row: Row, start: int = 0) -> Iterator[Row]:
    """Yield the row, and all that come of swapping or fusing neighbours from `start` on."""
    yield row
    for k in range(start, len(row) - 1):
        a, b = row[k : k + 2]
        if not (a.sources and b.sources) or _parted(a, b):
            continue
        if gen.swaps(a.input, b.input):
            yield from _paired(gen, (*row[:k], b, a, *row[k + 2 :]), k + 2)
        if symbol := gen.fuse.get((a.input, b.input)):
            sources, origin = a.sources + b.sources, (b.morpheme, b.labels)
            one = a._replace(output=symbol, sources=sources, fused=(b.input,), fused_from=(origin,))
            yield from _paired(gen, (*row[:k], one, *row[k + 2 :]), k + 1)


def _parted(a: Unit, b: Unit) -> bool:
    """Neighbours are those of the input, not those that a deletion or a move brings together."""
    return b.sources[0] != a.sources[0] + 1


def filled(gen: Gen, row: Row) -> Iterator[Plan]:
    """Yield the plans of a candidate whose segments are settled, but for its reduplicants."""
    base = [unit.output for unit in row if unit.output and unit.input != gen.copy]

    def parts(unit: Unit) -> Iterable[Plan]:
        if unit.input != gen.copy:
            return [[(unit,)]]
        labels = frozenset({COPY, *(label for label in unit.labels if label.startswith(IN))})
        slots = [
            tuple(Unit("", u.output, labels, unit.morpheme, (place,)) for u in own if u.output)
            for place, own in enumerate(map(gen.slot, base), 1)
        ]
        picks = product((True, False), repeat=len(slots))
        return (list(compress(slots, pick)) for pick in picks if any(pick))

    return (list(chain(*pieces)) for pieces in product(*map(parts, row)))
