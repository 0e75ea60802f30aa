"""What the compiled code works on.

A draw is run under many conditions at once, such as "with Onset forced above Max". A *mask* says
in which conditions something holds, by one bit each. Bit k has the k-th pair of a *block* forced
one way, bit 32 + k has it forced the other way, and bit `FREE` has nothing forced.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from otk.learning.kernel.state import Floats, Ints, Matrix, Positions

Masks = Annotated[NDArray[np.int64], "i8", 2]
Pairs = Annotated[NDArray[np.uint16], "u2", 2]

BLOCK = FREE = 31  # pairs in a block, and the bit that is left over
REVERSED = 32
EVERY = -1  # the mask of all conditions

CLOCK = np.dtype(
    [
        ("samples", "i8"),
        ("rate", "f8"),  # 1 in batch learning
        ("online", "?"),
        ("phonotactic", "i8"),  # the iterations in which the lexicon stays as it is
        ("iterations", "i8"),  # done so far
        ("word", "i8"),  # that an online learner is hearing
        ("block", "i8"),  # where the next one starts among the open pairs
        ("open", "i8"),  # how many pairs are not fixed
        ("stamp", "i8"),  # of the draws in `Gates.masks`
    ],
    align=True,
)


class Lists(NamedTuple):
    """List i is `members[starts[i] : starts[i + 1]]`."""

    starts: Positions
    members: Positions


class Sampler(NamedTuple):
    pairs: Matrix  # P(a >> b)
    open: Pairs  # those that are not fixed come first
    visits: Annotated[NDArray[np.uint16], "u2", 3]  # each sample's pairs, as its coins fell
    fixed: Masks  # where a dominates b for certain, or is b
    forced: Masks  # the same once a block of pairs is forced,
    order: Masks  # and for the ranking that is being drawn
    changed: Pairs  # the constraints that rise and those that sink as a pair is settled,
    where: Masks  # and in which conditions


class Gates(NamedTuple):
    """A circuit that tells from a ranking which outputs win. It has a column for each sample.

    With n constraints, row a·n + b of `masks` is where a dominates b. Each later row is a gate:
    the conjunction or disjunction of its `parts`, which holds only with the probability `shares`.
    """

    masks: Masks
    parts: Lists
    conjunctive: Positions
    shares: Floats
    needs: Lists  # the gates to work out for each, in order, ending with itself
    stamps: Ints  # of the draws for which each was last worked out


class Heard(NamedTuple):
    weights: Floats
    totals: Floats  # of the weights so far
    features: Lists  # of each word's morphemes
    gates: Lists  # for each choice of their values, the gate that says where the word comes out
    right: Ints  # for each sample, where the word in hand came out,
    inputs: Ints  # from which choice,
    values: Masks  # which had these values of its features
    counts: Floats  # of the samples in which it came out, by condition


class Lexicon(NamedTuple):
    starts: Positions  # of each feature's values
    probabilities: Floats
    joint: Floats  # of the word in hand and each value of one feature
    expected: Floats  # summed over the words of an iteration


class EdlState(NamedTuple):
    clock: Annotated[Any, CLOCK, 0]
    rng: Annotated[NDArray[np.uint64], "u8", 1]
    sampler: Sampler
    gates: Gates
    words: Heard
    lexicon: Lexicon
    expected: Matrix  # for each pair, summed over the words of an iteration
