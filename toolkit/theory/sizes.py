"""The refusal of a GEN that is too large, and the key of a theory that is most to blame."""

from collections.abc import Collection
from itertools import pairwise
from math import comb, prod

from otk.errors import OtkError
from otk.theory.gen import Gen
from otk.theory.units import IN, Row


class TooLargeError(OtkError):
    pass


def too_many(count: str, most: int, what: str = "candidates") -> TooLargeError:
    advice = ", or rule some out with never" * (what == "candidates")
    return TooLargeError(
        f"GEN makes {count} {what}, and the limit is {most:,}; "
        f"use shorter or fewer inputs, allow fewer edits{advice}."
    )


def costliest(gen: Gen, inputs: Collection[Row]) -> str:
    """Return the key that multiplies the candidates most, by a rough count for each on its own."""
    row = max(inputs, key=len)
    word = [unit.input for unit in row if unit.input != gen.copy]
    pairs = list(pairwise(word))
    movable = {u.morpheme for u in row if u.labels & {IN + name for name in gen.move}}
    peaks = sum(symbol in gen.prosody.nuclei for symbol in word)
    cap = gen.max_insertions or 0
    factors = {
        "inputs": len(inputs),
        "change": prod(1 + len(gen.changes.get(symbol, ())) for symbol in word),
        "delete": 2 ** sum(symbol in gen.delete for symbol in word),
        "insert": comb(len(word) + cap, cap) * len(gen.insert) ** cap,
        "swap": 1.6 ** sum(a != b and a in gen.swap and b in gen.swap for a, b in pairs),
        "fuse": 2 ** sum(pair in gen.fuse for pair in pairs),
        "move": len(word) ** len(movable),
        "copy": 2 ** (len(word) * (len(row) - len(word))),
        "syllables": 2**peaks,
        "stray": 2 ** len(word) * gen.prosody.stray,
        "stress": 3 ** (peaks or len(word)) * bool(gen.prosody.stress),
    }
    return max(factors, key=factors.__getitem__)
