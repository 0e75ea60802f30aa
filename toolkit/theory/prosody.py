"""Syllables, stress and feet, built from left to right: the labels that the next unit may bear."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from otk.choices import Choice
from otk.theory.units import (
    CLOSES_FOOT,
    CLOSES_SYLLABLE,
    OPENS_FOOT,
    OPENS_SYLLABLE,
    WHOLE_SYLLABLE,
    Labels,
)

_NONE: Labels = frozenset()


class Stress(Choice):
    GRID = "grid"
    FEET = "feet"


class Place(NamedTuple):
    """How far the structure has come."""

    has_main: bool = False
    owed: Labels = _NONE  # the labels of the syllable that must complete the foot
    syllable: Labels | None = None  # those of the open syllable, if there is one
    has_nucleus: bool = False


@dataclass(frozen=True)
class Prosody:
    nuclei: frozenset[str] = _NONE
    stray: bool = False
    stress: Stress | None = None
    main: bool = True

    def __bool__(self) -> bool:
        return bool(self.nuclei or self.stress)

    @property
    def syllabic(self) -> bool:
        """With `stress` but no `nuclei`, each unit is a syllable."""
        return bool(self.stress and not self.nuclei)

    def is_complete(self, place: Place) -> bool:
        lacks_main = self.stress and self.main and not place.has_main
        return place.syllable is None and not place.owed and not lacks_main

    def options(self, place: Place, symbol: str) -> Iterator[tuple[Labels, Place]]:
        if not self or not symbol:
            yield _NONE, place
        elif self.syllabic:
            yield from ((labels | WHOLE_SYLLABLE, then) for labels, then in self._syllables(place))
        elif place.syllable is not None:
            yield from self._segments(place, place.syllable, symbol)
        else:
            for labels, then in self._syllables(place):
                inside = then._replace(syllable=labels - {OPENS_FOOT})
                yield from self._segments(inside, labels | {OPENS_SYLLABLE}, symbol)
            if self.stray and not place.owed:
                yield _NONE, place

    def _segments(
        self, place: Place, labels: Labels, symbol: str
    ) -> Iterator[tuple[Labels, Place]]:
        if symbol not in self.nuclei:
            labels |= {"parsed", "coda" if place.has_nucleus else "onset"}
        elif place.has_nucleus:
            return
        else:
            labels |= {"parsed", "nucleus", "syllable"}
        if "onset" not in labels:
            yield labels | {CLOSES_SYLLABLE}, Place(place.has_main, place.owed)
        yield labels - {CLOSES_FOOT}, place._replace(has_nucleus="onset" not in labels)

    def _syllables(self, place: Place) -> Iterator[tuple[Labels, Place]]:
        if place.owed:
            yield place.owed, Place(place.has_main)
            return
        yield _NONE, place
        if not self.stress:
            return
        for is_main in (False, True) if self.main and not place.has_main else (False,):
            head = frozenset({"stressed", "main"} if is_main else {"stressed"})
            foot = frozenset({"footed", "mainfoot"} if is_main else {"footed"})
            first, last, has_main = (
                foot | {OPENS_FOOT},
                foot | {CLOSES_FOOT},
                place.has_main | is_main,
            )
            if self.stress == Stress.GRID:
                yield head, Place(has_main)
            else:
                yield first | last | head, Place(has_main)
                yield first | head, Place(has_main, last)
                yield first, Place(has_main, last | head)
