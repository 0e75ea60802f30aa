"""Data matched against a grammar: each word with the candidates that are its parses."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from unicodedata import normalize

from otk.errors import OtkError, nearest
from otk.model import underlying
from otk.model.data import Data, Datum
from otk.model.grammar import ARROWS, Grammar, Tableau
from otk.model.lexicon import BOUNDARY, NOTHING, Morpheme

Parse = tuple[int, int]  # a tableau, and a candidate numbered through the whole grammar
Forms = dict[str, list[Parse]]

_OVERT = "overt"
_DELIMITED = re.compile(r"\[[^][]*\]|/[^/]*/|\|[^|]*\|")


@dataclass(frozen=True)
class Word:
    """An attested form. Its input is hidden if its `parses` lie in several `tableaux`.

    It is `partial` if it came without its input or has several parses. If it has `morphemes`, the
    lexicon supplies its input, and `inputs` has the tableau for each choice of their forms.
    """

    input: str | None
    output: str
    weight: float
    parses: tuple[int, ...]
    tableaux: tuple[int, ...]
    partial: bool = False
    morphemes: tuple[str, ...] = ()
    inputs: tuple[int, ...] = field(default=(), repr=False)

    @property
    def source(self) -> tuple[str, ...] | tuple[int, ...]:
        """What it has in common with its variants."""
        return self.morphemes or self.tableaux


@dataclass(frozen=True)
class Language:
    """The distinct attested `words`, and each row of the data as a (word, weight) in `tokens`."""

    words: tuple[Word, ...]
    tokens: tuple[tuple[int, float], ...]

    @cached_property
    def varies(self) -> bool:
        """Whether some input has several attested outputs, which leaves success undefined."""
        known = Counter(w.source for w in self.words if w.morphemes or len(w.tableaux) == 1)
        return any(count > 1 for count in known.values())


def match(grammar: Grammar, data: Data | Grammar | None = None, lexical: bool = False) -> Language:
    """Find the parses of every attested datum. Without `data`, use the grammar's own.

    A datum's parses are the candidates that equal its output; failing that, whose overt form
    does; failing that, in which one whole level does. Rows with the same parses are one word.
    Data that need a lexicon are refused, unless the caller says that it is `lexical`.
    """
    data = data_for(grammar, data)
    index = _index(grammar.tableaux)
    words: list[Word] = []
    places: dict[tuple[tuple[str, ...], tuple[Parse, ...]], int] = {}
    tokens = []
    for datum in data:
        if datum.weight == 0:
            continue
        morphemes = datum.morphemes if grammar.lexicon else ()
        inputs: tuple[int, ...] = ()
        with _blaming(data, datum):
            if morphemes and not lexical:
                raise OtkError(
                    "the inputs of these words are to be learned, which only `otk learn` with "
                    "--learner edl or edl-online can do; use that, or give each word its input."
                )
            if morphemes:
                inputs = underlying.inputs(grammar, morphemes, index.spelled)
                parses = tuple(index.parses_among(sorted(set(inputs)), datum, data.substring))
            else:
                parses = tuple(index.parses(datum, data.substring, grammar.pruned))
        place = places.setdefault((morphemes, parses), len(words))
        if place == len(words):
            tableaux = tuple(dict.fromkeys(tableau for tableau, _ in parses))
            input = grammar.tableaux[tableaux[0]].input if len(tableaux) == 1 else datum.input
            candidates = tuple(candidate for _, candidate in parses)
            partial = datum.input is None or len(parses) > 1
            input = "-".join(morphemes) or input
            words.append(
                Word(input, datum.output, 0.0, candidates, tableaux, partial, morphemes, inputs)
            )
        words[place] = replace(words[place], weight=words[place].weight + datum.weight)
        tokens.append((place, datum.weight))
    if not words:
        raise OtkError("no form is attested; give at least one a frequency above 0.", data.source)
    return Language(tuple(words), tuple(tokens))


def lexicon_for(grammar: Grammar, data: Data) -> tuple[Morpheme, ...]:
    """Give each morpheme every form that could underlie it in all of its words.

    The forms are parts of the inputs that have the word as a candidate.
    """
    index, possible = _index(grammar.tableaux), dict[str, list[str]]()
    for datum in (datum for datum in data if datum.weight):
        with _blaming(data, datum):
            pieces = _pieces(datum)
            tableaux = dict(index.parses_among([None], datum, data.substring))
            inputs = (grammar.tableaux[t].input for t in tableaux)
            ways = [way for input in inputs for way in sorted(underlying.cuts(input, pieces))]
            for name, forms in zip(datum.morphemes, zip(*ways, strict=True), strict=True):
                own = dict.fromkeys(forms)
                possible[name] = [form for form in possible.get(name, own) if form in own]
                if not possible[name]:
                    raise OtkError(
                        f'no one form of "{name}" can underlie both "{datum.output}" and its '
                        "earlier words; check them, or widen the grammar's inputs or its GEN."
                    )
    return tuple(Morpheme.among(name, forms) for name, forms in possible.items())


def _pieces(datum: Datum) -> list[str]:
    """Return what is heard of each of a datum's morphemes."""
    if not datum.morphemes:
        raise OtkError(f'"{datum.output}" names no morphemes, though other words do; add them.')
    pieces = BOUNDARY.split(datum.output) if len(datum.morphemes) > 1 else [datum.output]
    if len(pieces) != len(datum.morphemes):
        raise OtkError(
            f'"{datum.output}" has {len(datum.morphemes)} morphemes; put a hyphen between them, '
            "as in bad-e, or list their possible forms in a --lexicon file."
        )
    return [piece.replace(NOTHING, "") for piece in pieces]


@contextmanager
def _blaming(data: Data, datum: Datum) -> Iterator[None]:
    try:
        yield
    except OtkError as error:
        raise OtkError(error.cause, data.source, datum.line) from None


def data_for(grammar: Grammar, data: Data | Grammar | None) -> Data:
    """Return the data that go with `grammar`, refusing arguments that are swapped or missing."""
    if not isinstance(grammar, Grammar):
        cause = "the first argument must be a grammar, and the second its data."
        raise OtkError(cause, getattr(grammar, "source", None))
    holder = grammar if data is None else data
    if isinstance(holder, Data):
        return holder
    if not isinstance(holder, Grammar):
        raise OtkError("the data must come from otk.read or otk.Data.")
    if holder.data is None:
        raise OtkError("there are tableaux but no data; name a data file too.", holder.source)
    return holder.data


def _key(text: str) -> str:
    return normalize("NFC", text)  # an accented letter is the same however it was typed


def _bare(input: str) -> str:
    return _key(input).strip("|/[]")  # programs differ in what they put around an input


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


class _Index:
    """A grammar's candidates by string and by overt form, in one tableau or (None) in all."""

    def __init__(self, tableaux: Sequence[Tableau]) -> None:
        self.tableaux = tableaux
        self.inputs: dict[str, list[int]] = defaultdict(list)
        self.bare_inputs: dict[str, list[int]] = defaultdict(list)
        self.starts = [0]
        for t, tableau in enumerate(tableaux):
            self.inputs[_key(tableau.input)].append(t)
            self.bare_inputs[_bare(tableau.input)].append(t)
            self.starts.append(self.starts[-1] + len(tableau.candidates))
        self.forms: dict[int | None, tuple[Forms, Forms]] = {}
        self.levels: dict[int | None, dict[str, Forms]] = {}

    @cached_property
    def spelled(self) -> dict[str, list[int]]:
        return underlying.by_input(self.tableaux)

    def parses(self, datum: Datum, substring: bool, pruned: bool) -> list[Parse]:
        places, output = self._places(datum), _key(datum.output)
        found = [parses for t in places if (parses := self._search(t, output, substring))]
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

    def parses_among(
        self, places: Sequence[int | None], datum: Datum, substring: bool
    ) -> list[Parse]:
        """Find a word of several morphemes, whose boundaries the candidates may lack."""
        typed = _key(datum.output)
        for output in (typed, BOUNDARY.sub("", typed).replace(NOTHING, "")):
            if found := [p for t in places for p in self._search(t, output, substring)]:
                return found
        forms = nearest(output, {form for t in places for form in self._forms(t)[1]})
        raise OtkError(
            f'"{datum.output}" matches no candidate of any input that '
            f'"{"-".join(datum.morphemes)}" can have; the nearest are {forms}.'
        )

    def _places(self, datum: Datum) -> Sequence[int | None]:
        if datum.input is None:
            return [None]
        places = self.inputs.get(_key(datum.input)) or self.bare_inputs.get(_bare(datum.input))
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
                    whole.setdefault(_key(candidate), []).append((t, c))
                    overt.setdefault(_key(form), []).append((t, c))
            self.forms[place] = whole, overt
        return self.forms[place]


# An experiment matches thousands of languages against one set of tableaux.
_index = lru_cache(maxsize=2)(_Index)
