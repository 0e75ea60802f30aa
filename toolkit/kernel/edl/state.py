"""What the compiled code works on.

A draw is run under a *block* of conditions at once, each of which forces one pair of constraints
one way. A *mask* says in which of them something holds, by one bit each. In its last bit, `FREE`,
nothing is forced.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from otk.kernel.state import Floats, Ints, Matrix, Positions

Whole = Any  # of whichever width suits the compiled code
Masks = Annotated[NDArray[np.int64], "i8", 2]
Pairs = Annotated[NDArray[np.uint16], "u2", 2]
Tallies = Annotated[NDArray[np.int32], "i4", 2]

BLOCK = FREE = 63  # conditions in a block, and the bit that is left over
STRETCH = 16  # the rows of a ranking are padded to a multiple of this
EVERY = -1  # the mask of all conditions

CLOCK = np.dtype(
    [
        ("samples", "i8"),
        ("rate", "f8"),  # 1 in batch learning
        ("online", "?"),
        ("phonotactic", "i8"),  # the iterations in which the lexicon stays as it is
        ("iterations", "i8"),  # done so far
        ("word", "i8"),  # that an online learner is hearing
        ("block", "i8"),  # how many of this iteration's are done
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
    visits: Pairs  # the same, in the order of the latest draw
    fixed: Masks  # where a dominates b for certain, or is b
    forced: Masks  # the same once a block's conditions are forced,
    order: Masks  # and for the ranking that is being drawn
    fixed_at: int  # the addresses of those three
    forced_at: int
    order_at: int


class Gates(NamedTuple):
    """A circuit that tells from a ranking which outputs win. It has a column for each sample.

    With n constraints, row a·n + b of `masks` is where a dominates b. Each later row is a gate:
    any, all or a random one of its `parts`, by its kind. It holds only with the probability
    `shares`.
    """

    masks: Masks
    parts: Lists
    kinds: Positions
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


class Counts(NamedTuple):
    """For each word of an iteration, the samples in which it came out."""

    pairs: Tallies  # with each open pair forced, and then with each forced the other way
    features: Tallies  # with each of its features forced to each value


class Lexicon(NamedTuple):
    starts: Positions  # of each feature's values
    probabilities: Floats
    expected: Floats  # summed over the words of an iteration


class EdlState(NamedTuple):
    clock: Annotated[Any, CLOCK, 0]
    rng: Annotated[NDArray[np.uint64], "u8", 1]
    sampler: Sampler
    gates: Gates
    words: Heard
    lexicon: Lexicon
    counts: Counts
