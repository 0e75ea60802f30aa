"""The refusal of a GEN that is too large, and the key of a theory that is most to blame."""

from collections.abc import Collection
from itertools import pairwise
from math import comb, prod

from otk.errors import OtkError
from otk.theory.gen import Gen
from otk.theory.units import Row

MOST_PLANS = 100_000  # for one input


class TooLargeError(OtkError):
    pass


def too_many(count: str, most: int) -> TooLargeError:
    return TooLargeError(
        f"GEN makes {count} candidates, and the limit is {most:,}; "
        "use shorter or fewer inputs, allow fewer edits, or rule some out with never."
    )


def check_plans(count: int) -> None:
    if count > MOST_PLANS:
        raise TooLargeError(
            f"GEN makes up to {count:,} arrangements of one input, and the limit is "
            f"{MOST_PLANS:,}; use shorter inputs, allow fewer edits, or type the candidates."
        )


def plans_of(gen: Gen, input: Row) -> int:
    """Count the ways to delete, swap, fuse and move. If anything moves, it is an upper bound."""
    before, ways = 0, 1
    for a, b in pairwise(["", *(unit.input for unit in input)]):
        paired = gen.swaps(a, b) + ((a, b) in gen.fuse)
        before, ways = ways, ways * (1 + (b in gen.delete)) + before * paired
    movable = {unit.morpheme for unit in input if gen.is_movable(unit)}
    return ways * prod(len(input) for _ in movable)


def costliest(gen: Gen, inputs: Collection[Row]) -> str:
    """Return the key that multiplies the candidates most, by a rough count for each on its own."""
    row = max(inputs, key=len)
    word = [unit.input for unit in row if unit.input != gen.copy]
    peaks = sum(symbol in gen.prosody.nuclei for symbol in word)
    cap = gen.max_insertions or 0
    factors = {
        "inputs": len(inputs),
        "change": prod(1 + len(gen.changes.get(symbol, ())) for symbol in word),
        "insert": comb(len(word) + cap, cap) * len(gen.insert) ** cap,
        "delete": plans_of(Gen(delete=gen.delete), row),
        "swap": plans_of(Gen(swap=gen.swap), row),
        "fuse": plans_of(Gen(fuse=gen.fuse), row),
        "move": plans_of(Gen(move=gen.move), row),
        "copy": 2 ** (len(word) * (len(row) - len(word))),
        "syllables": 2**peaks,
        "stray": 2 ** len(word) * gen.prosody.stray,
        "stress": 3 ** (peaks or len(word)) * bool(gen.prosody.stress),
    }
    return max(factors, key=factors.__getitem__)
