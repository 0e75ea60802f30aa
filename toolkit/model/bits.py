"""Sets of small numbers as Python integers, whose `&` and `|` need no compiler to be fast."""

from collections.abc import Iterable, Iterator
from functools import reduce
from operator import or_

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]


def bits(numbers: Iterable[int]) -> int:
    """Return the set of these distinct numbers."""
    return sum(1 << number for number in numbers)


def members(bitset: int) -> Iterator[int]:
    while bitset:
        lowest = bitset & -bitset
        yield lowest.bit_length() - 1
        bitset ^= lowest


def bitsets(table: Bools) -> list[int]:
    """Return, for each row, the set of columns in which it is true."""
    packed = np.packbits(table, axis=1, bitorder="little")
    raw, size = packed.tobytes(), packed.shape[1]
    return [int.from_bytes(raw[i * size : (i + 1) * size], "little") for i in range(len(table))]


def flags(bitset: int, size: int) -> Bools:
    """Tell which of the first `size` numbers are in the set."""
    packed = np.frombuffer(bitset.to_bytes(size // 8 + 1, "little"), np.uint8)
    return np.unpackbits(packed, count=size, bitorder="little").view(bool)


def union(bitsets: Iterable[int]) -> int:
    return reduce(or_, bitsets, 0)
