"""Finding each morpheme's possible underlying forms, by cutting up the inputs of its words."""

from collections.abc import Sequence
from functools import cache, lru_cache

from otk.errors import OtkError
from otk.model.data import Data, Datum
from otk.model.grammar import Grammar
from otk.model.letters import BOUNDARY
from otk.model.lexicon import NOTHING, Morpheme, segments
from otk.model.lookup import blaming, index_of
from otk.model.underlying import plain

_Letters = tuple[str, ...]


def lexicon_for(grammar: Grammar, data: Data) -> tuple[Morpheme, ...]:
    """Give each morpheme every form that could underlie it in all of its words.

    The forms are parts of the inputs that have the word as a candidate.
    """
    index, possible = index_of(grammar.tableaux), dict[str, list[str]]()
    for datum in (datum for datum in data if datum.weight):
        with blaming(data, datum):
            pieces = _pieces(datum)
            tableaux = dict(index.parses_among([None], datum, data.substring))
            inputs = (grammar.tableaux[t].input for t in tableaux)
            ways = [way for input in inputs for way in sorted(cuts(input, pieces))]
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


def cuts(input: str, pieces: Sequence[str]) -> set[tuple[str, ...]]:
    """Cut an input into the morphemes that surface as these pieces.

    It is cut at its own boundaries if it has them, and else in each way that takes fewest edits.
    """
    own = BOUNDARY.split(plain(input))
    if len(own) == len(pieces) > 1:
        return {tuple(own)}
    spelled = tuple(tuple(segments(plain(piece))) for piece in pieces)
    return _cheapest(tuple(segments(plain(input))), spelled)[1]


@lru_cache(maxsize=2**16)
def _cheapest(input: _Letters, pieces: tuple[_Letters, ...]) -> tuple[int, set[tuple[str, ...]]]:
    if len(pieces) == 1:
        return _edits(input, pieces[0]), {("".join(input),)}
    ways = [
        (_edits(input[:cut], pieces[0]) + edits, ("".join(input[:cut]), *rest))
        for cut in range(len(input) + 1)
        for edits, rests in [_cheapest(input[cut:], pieces[1:])]
        for rest in rests
    ]
    fewest = min(ways)[0]
    return fewest, {way for edits, way in ways if edits == fewest}


def _edits(a: _Letters, b: _Letters) -> int:
    @cache
    def between(i: int, j: int) -> int:
        if not (i and j):
            return i + j
        changed = between(i - 1, j - 1) + (a[i - 1] != b[j - 1])
        return min(changed, between(i - 1, j) + 1, between(i, j - 1) + 1)

    return between(len(a), len(b))
