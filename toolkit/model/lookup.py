"""Finding an attested form among a grammar's candidates, however it was typed."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, lru_cache

from otk.errors import OtkError, nearest
from otk.model import underlying
from otk.model.data import Data, Datum
from otk.model.grammar import ARROWS, Tableau
from otk.model.letters import BOUNDARY, INDEX, bare_input, composed, subscripted, unmarked
from otk.model.lexicon import NOTHING

Parse = tuple[int, int]  # a tableau, and a candidate numbered through the whole grammar
Forms = dict[str, list[Parse]]

_OVERT = "overt"
_DELIMITED = re.compile(r"\[[^][]*\]|/[^/]*/|\|[^|]*\|")
_FOOT = re.compile(r"\(([^()]*[ˈˌ][^()]*)\)")


@contextmanager
def blaming(data: Data, datum: Datum) -> Iterator[None]:
    """Give any error the place of this datum."""
    try:
        yield
    except OtkError as error:
        raise OtkError(error.cause, data.source, datum.line) from None


def _spellings(candidate: str) -> set[tuple[str, str]]:
    """Return the candidate's levels, with and without their delimiters, and the kind of each."""
    found = set()
    for number, side in enumerate(map(str.strip, ARROWS.split(candidate))):
        parts, rest = _DELIMITED.findall(side), _DELIMITED.sub("", side).strip()
        # Brackets within a form, as in ta[ta] or [ta][ta], are structure and not a level.
        parts = [part for part in parts if not rest or f" {part} " in f" {side} "]
        parts = parts if len({part[0] for part in parts}) == len(parts) else []
        kind = _OVERT if number == 0 else f"side {number}"
        found |= {(side, kind)} if parts else {(side, kind), (f"[{side}]", kind)}
        for part in parts:
            own = kind if part == side else part[0]
            found |= {(part, own), (part[1:-1].strip(), own)}
    return {(spelling, kind) for spelling, kind in found if spelling}


class Index:
    """A grammar's candidates by string and by overt form, in one tableau or (None) in all."""

    def __init__(self, tableaux: Sequence[Tableau]) -> None:
        self.tableaux = tableaux
        self.inputs: dict[str, list[int]] = defaultdict(list)
        self.bare_inputs: dict[str, list[int]] = defaultdict(list)
        self.starts = [0]
        for t, tableau in enumerate(tableaux):
            self.inputs[composed(tableau.input)].append(t)
            self.bare_inputs[bare_input(tableau.input)].append(t)
            self.starts.append(self.starts[-1] + len(tableau.candidates))
        self.forms: dict[int | None, tuple[Forms, Forms]] = {}
        self.levels: dict[int | None, dict[str, Forms]] = {}
        self.unmarked: dict[tuple[int | None, bool], Forms] = {}

    @cached_property
    def spelled(self) -> dict[str, list[int]]:
        return underlying.by_input(self.tableaux)

    def parses(self, datum: Datum, substring: bool, pruned: bool) -> list[Parse]:
        places, output = self.places(datum), composed(datum.output)
        found = [parses for t in places if (parses := self._search(t, output, substring))]
        found = found or [parses for t in places if (parses := self._loosely(t, output))]
        if not found:
            where = "" if datum.input is None else f' of "{datum.input}"'
            forms = nearest(datum.output, self._forms(places[0])[1])
            if pruned:
                raise OtkError(
                    f'"{datum.output}" is not among the candidates{where} that can win: either GEN '
                    "does not make it, or another candidate bounds it. To see which, list it under "
                    f"[attested] in the theory. The nearest are {forms}."
                )
            raise OtkError(
                f'"{datum.output}" matches no candidate{where}; the nearest are {forms}.'
            )
        if len({self.tableaux[parses[0][0]] for parses in found}) > 1:
            raise OtkError(
                f'"{datum.output}" is a candidate in {len(found)} different tableaux with the '
                f'input "{datum.input}"; give each tableau its own input.'
            )
        return found[0]

    def has(self, output: str, substring: bool) -> bool:
        output = composed(output)
        return bool(self._search(None, output, substring) or self._loosely(None, output))

    def parses_among(
        self, places: Sequence[int | None], datum: Datum, substring: bool
    ) -> list[Parse]:
        """Find a word of several morphemes, whose boundaries the candidates may lack."""
        typed = composed(datum.output)
        for output in (typed, BOUNDARY.sub("", typed).replace(NOTHING, "")):
            if found := [p for t in places for p in self._search(t, output, substring)]:
                return found
        if found := [p for t in places for p in self._loosely(t, typed)]:
            return found
        forms = nearest(output, {form for t in places for form in self._forms(t)[1]})
        raise OtkError(
            f'"{datum.output}" matches no candidate of any input that '
            f'"{"-".join(datum.morphemes)}" can have; the nearest are {forms}.'
        )

    def places(self, datum: Datum) -> Sequence[int | None]:
        if datum.input is None:
            return [None]
        places = self.inputs.get(composed(datum.input)) or self.bare_inputs.get(
            bare_input(datum.input)
        )
        if not places:
            inputs = nearest(datum.input, self.inputs)
            raise OtkError(f'no tableau has the input "{datum.input}"; the nearest are {inputs}.')
        return [datum.tableau] if datum.tableau in places else places

    def _search(self, place: int | None, output: str, substring: bool) -> list[Parse]:
        whole, overt = self._forms(place)
        if found := whole.get(output) or overt.get(output):
            return found
        if substring:
            return sorted(p for form in whole if output and output in form for p in whole[form])
        levels = self._levels(place).get(output, {})
        readings = {tuple(sorted(parses)) for parses in levels.values()}
        if len(readings) > 1 and _OVERT not in levels:
            raise OtkError(
                f'"{output}" is a form at more than one level of the candidates; '
                "write the brackets, slashes or bars around it."
            )
        return sorted(levels.get(_OVERT) or next(iter(readings), ()))

    def _loosely(self, place: int | None, output: str) -> list[Parse]:
        """Match a form whatever its boundaries, and without its feet. Any indices must agree."""
        indices = bool(INDEX.search(subscripted(output)))
        if (place, indices) not in self.unmarked:
            forms = self.unmarked[place, indices] = {}
            for spelling, kinds in self._levels(place).items():
                for kind, parses in kinds.items():
                    if indices or kind == _OVERT:
                        for form in {spelling, _FOOT.sub(r"\1", spelling)}:
                            forms.setdefault(unmarked(form, indices), []).extend(parses)
        return sorted({*self.unmarked[place, indices].get(unmarked(output, indices), ())})

    def _levels(self, place: int | None) -> dict[str, Forms]:
        """Return each spelling of a level, with its parses by the kind of level that it is."""
        if place not in self.levels:
            found: dict[str, Forms] = {}
            for candidate, parses in self._forms(place)[0].items():
                for spelling, kind in _spellings(candidate):
                    found.setdefault(spelling, {}).setdefault(kind, []).extend(parses)
            self.levels[place] = found
        return self.levels[place]

    def _forms(self, place: int | None) -> tuple[Forms, Forms]:
        if place not in self.forms:
            whole: Forms = {}
            overt: Forms = {}
            for t in range(len(self.tableaux)) if place is None else [place]:
                forms = zip(self.tableaux[t].candidates, self.tableaux[t].overt_forms, strict=True)
                for c, (candidate, form) in enumerate(forms, self.starts[t]):
                    whole.setdefault(composed(candidate), []).append((t, c))
                    overt.setdefault(composed(form), []).append((t, c))
            self.forms[place] = whole, overt
        return self.forms[place]


# An experiment matches thousands of languages against one set of tableaux.
index_of = lru_cache(maxsize=2)(Index)
