"""Prosody in Harmonic Serialism: syllables come free, and stress and feet are built and persist."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, pairwise

from otk.errors import OtkError
from otk.theory.prosody import Place, Prosody, Stress
from otk.theory.units import (
    CLOSES_FOOT,
    CLOSES_SYLLABLE,
    FEET,
    OPENS_FOOT,
    OPENS_SYLLABLE,
    ROLES,
    STRESS,
    WHOLE_SYLLABLE,
    Labels,
    Row,
    Unit,
    prosody_in,
)

MOST_PARSES = 20_000
BUILT = STRESS | FEET
_NONE: Labels = frozenset()
_OPENS, _CLOSES = frozenset({OPENS_FOOT}), frozenset({CLOSES_FOOT})
_HEAD = frozenset({"stressed", "syllable"})


@cache
def labelled(unit: Unit, labels: Labels) -> Unit:
    return unit._replace(labels=unit.labels | labels)


@cache
def _bare(unit: Unit) -> Unit:
    return unit._replace(labels=unit.labels - prosody_in(unit.labels))


def lasting(unit: Unit) -> Unit:
    """A unit keeps its prosody only in a syllable that is stressed or footed."""
    return unit if unit.labels & BUILT else _bare(unit)


def parses(prosody: Prosody, row: Row) -> list[Row]:
    """Return an edited form in all its parses: none, if the edit breaks its stress or feet."""
    if not prosody:
        return [row]
    if all(unit.input == unit.output for unit in row) and prosody.syllabic:
        return [tuple([labelled(unit, WHOLE_SYLLABLE) for unit in row])]
    if not any(unit.labels & BUILT for unit in row):
        return _syllabified(prosody, row)
    feet = list(accumulate(OPENS_FOOT in unit.labels for unit in row))
    closed = accumulate(CLOSES_FOOT in unit.labels for unit in row)
    for unit, foot, ended in zip(row, feet, closed, strict=True):
        if (not unit.input and foot > ended) or (not unit.output and unit.labels >= _HEAD):
            return []
    # The segments of a syllable that loses its nucleus are free to join any other.
    loose = {
        k
        for own in _syllables(row)
        if any("syllable" in row[k].labels and not row[k].output for k in own)
        for k in own
    }
    found = (_restored(row, parse, feet, loose) for parse in _syllabified(prosody, row))
    return [parse for parse in found if parse is not None]


def _syllabified(prosody: Prosody, row: Row) -> list[Row]:
    if prosody.syllabic:
        return [tuple(labelled(_bare(u), WHOLE_SYLLABLE if u.output else _NONE) for u in row)]
    plain = Prosody(prosody.nuclei, prosody.stray)
    paths: list[tuple[Row, Place]] = [((), Place())]
    for unit in map(_bare, row):
        paths = [
            ((*done, labelled(unit, labels)), then)
            for done, place in paths
            for labels, then in plain.options(place, unit.output)
        ]
        if len(paths) > MOST_PARSES:
            raise OtkError(f"a form has over {MOST_PARSES:,} parses; use shorter inputs.")
    return [done for done, place in paths if plain.is_complete(place)]


def _syllables(row: Row) -> list[range]:
    starts = (k for k, unit in enumerate(row) if OPENS_SYLLABLE in unit.labels)
    ends = (k + 1 for k, unit in enumerate(row) if CLOSES_SYLLABLE in unit.labels)
    return list(map(range, starts, ends))


def _restored(old: Row, parse: Row, feet: Sequence[int], loose: set[int]) -> Row | None:
    """Give a parse the stress and feet that the form had, if it keeps their syllables."""
    held = {k for k, unit in enumerate(old) if unit.labels & BUILT and unit.output} - loose
    if any(old[k].labels & ROLES != parse[k].labels & ROLES for k in held):
        return None
    row, members = list(parse), dict[int, list[int]]()
    for span in _syllables(parse):
        own = [k for k in span if parse[k].output]
        peak = next(k for k in own if "syllable" in parse[k].labels)
        if not held.isdisjoint(own) and (peak not in held or {*own} - held - loose):
            return None
        for k in own if peak in held else ():
            row[k] = labelled(row[k], old[peak].labels & BUILT)
            if "footed" in old[peak].labels:
                members.setdefault(feet[peak], []).append(k)
    for own in members.values():
        row[own[0]] = labelled(row[own[0]], _OPENS)
        row[own[-1]] = labelled(row[own[-1]], _CLOSES)
    return tuple(row)


def stressings(prosody: Prosody, row: Row) -> Iterator[Row]:
    """Yield each result of adding one stress or one foot to a parse. The first is the main one."""
    if not prosody.stress:
        return
    is_main = prosody.main and not any("stressed" in unit.labels for unit in row)
    head = STRESS if is_main else STRESS - {"main"}
    free = [own for own in _syllables(row) if not row[own.start].labels & BUILT]
    shapes = [(own.start, own.stop, own) for own in free]
    if prosody.stress == Stress.FEET:
        pairs = ((a, b) for a, b in pairwise(free) if a.stop == b.start)
        shapes += [(a.start, b.stop, own) for a, b in pairs for own in (a, b)]
    foot = _NONE if prosody.stress == Stress.GRID else FEET if is_main else FEET - {"mainfoot"}
    for start, stop, strong in shapes:
        built = _built(row[start:stop], strong.start - start, strong.stop - start, head, foot)
        yield row[:start] + built + row[stop:]


@cache
def _built(units: Row, start: int, stop: int, head: Labels, foot: Labels) -> Row:
    row = [labelled(u, foot | head if start <= k < stop else foot) for k, u in enumerate(units)]
    if foot:
        row[0] = labelled(row[0], _OPENS)
        row[-1] = labelled(row[-1], _CLOSES)
    return tuple(row)
