"""What the kernel works on. Positions are unsigned, which spares numba a check on each use.

An array's annotation gives its dtype and its number of dimensions; 0 means a single record.
"""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

Floats = Annotated[NDArray[np.float64], "f8", 1]
Matrix = Annotated[NDArray[np.float64], "f8", 2]
Ints = Annotated[NDArray[np.int64], "i8", 1]
Positions = Annotated[NDArray[np.uint32], "u4", 1]
Records = Any  # a structured array: numba reads its fields as attributes

signed: Callable[[Any], int] = cast(Any, np.int64)  # to mypy, these give plain ints
unsigned: Callable[[Any], int] = cast(Any, np.uint32)

NONE = -1  # no candidate, constraint or tableau
DIVERGED, PARSER_RAISED, NO_SUCH_ROW, RULE_RAISED = 1, 2, 3, 4  # why a run cannot go on

RULES = np.dtype(
    [
        ("noise", "f8"),
        ("plasticity", "f8"),
        ("plasticity_noise", "f8"),
        ("leak", "f8"),
        ("floor", "f8"),  # the least weight
        ("most_marks", "f8"),  # in any cell
        ("chews", "i8"),
        ("ranked", "?"),  # OT; otherwise the constraints are weighted
        ("exponential", "?"),
        ("additive", "?"),  # Exponential HG with no negative mark, so no terms of a sum cancel
        ("maxent", "?"),
        ("resamples", "?"),  # with the next two, facts of the parser and the rule
        ("may_decline", "?"),
        ("backtracks", "?"),
        ("uneven", "?"),  # the words differ in frequency
        ("screened", "?"),  # keep covers, and use them to skip data and samples
        ("given", "?"),  # the noisy values of the next production are already in place
    ],
    align=True,
)

TALLY = np.dtype(
    [
        ("data", "i8"),
        ("errors", "i8"),
        ("changes", "i8"),
        ("last_error", "i8"),
        ("first_correct", "i8"),
        ("moments", "i8"),  # how many are recorded
        ("version", "i8"),  # of the values: what was worked out for an older one is stale
        ("epoch", "i8"),  # a stretch of versions that covers treat as one
        ("settled", "i8"),  # the version that the noise-free sample shows
        ("suspect", "i8"),  # the word last found wrong without noise
        ("effort", "i8"),  # roughly, marks looked at since the kernel was entered
        ("gaussians", "i8"),  # how many of those drawn ahead are unused
        ("half", "i8"),  # the half-space last drawn from
        ("listed", "i8"),  # how many outputs of a noise-free error are still in State.outputs
        ("chews_left", "i8"),
        ("word", "i8"),  # from here to `step`, the latest step
        ("guess", "i8"),  # the parse that supplied a hidden input
        ("produced", "i8"),
        ("first_parse", "i8"),  # with the next, the parses of that input, in Words.parses.members
        ("end_parse", "i8"),
        ("parse", "i8"),
        ("step", "f8"),
        ("failure", "i8"),
        ("row", "i8"),  # what a user's parser returned
        ("rechewing", "?"),  # an overt form, after its first chew
        ("sampled", "?"),  # the parse was produced, under State.fresh
        ("subtle", "?"),  # it took a thorough look to find the suspect wrong
        ("watching", "?"),  # for the first correct grammar
        ("auditing", "?"),  # judge every word, not just up to the first wrong one
    ],
    align=True,
)

WORD = np.dtype(
    [
        ("start", "i8"),  # in Words.parses.members
        ("stop", "i8"),
        ("tableau", "i8"),  # NONE if the input is hidden
        ("keep", "f8"),  # with `alias`, Walker's table for drawing words by frequency
        ("alias", "i8"),
        ("usual", "?"),  # nearly all the data of its tableau, whose covers are its own
        ("rare", "?"),  # hardly any of them, so EIP covers its parses afresh each time
        ("partial", "?"),  # an overt form, not a full pair
        ("wrong", "?"),  # without noise, when last judged
        ("screened", "?"),  # its data may be skipped
        ("epoch", "i8"),
        ("risk", "f8"),  # in that epoch, at least its chance of an error
    ],
    align=True,
)

FIXED = np.dtype([("high", "u4"), ("low", "u4"), ("gap", "f8")], align=True)  # Praat's: gap 0

RANKING = np.dtype(
    [
        ("known", "?"),  # it is worked out only when needed
        ("ordered", "?"),  # and so is Sample.order
        ("pooled", "?"),  # without it, a comparison may have turned on equal values
        ("strict", "i8"),  # how many constraints come before the first tie
        ("key", "i8"),  # the whole order, if it has no tie and fits; otherwise 0
    ],
    align=True,
)
FEW = 16  # constraints, whose whole order fits in a key
PLANES = 5  # are filtered in one go, which is enough for 32 different counts of marks
MEMO = np.dtype([("key", "i8"), ("among", "u4"), ("winner", "u4")], align=True)

DRIFTS = 32
COVER = np.dtype(
    [
        ("start", "i8"),  # in Screen.halves
        ("size", "i8"),
        ("room", "i8"),
        ("shift", "i8"),  # levels lost to the drift since the anchor was set
        ("epoch", "i8"),
        ("chance", "f8"),
        ("chances", "f8", DRIFTS),  # by drift, once known
    ],
    align=True,
)
HALF_SPACE = np.dtype(
    [("rival", "u4"), ("blocker", "u4"), ("level", "u4"), ("scale", "f4")], align=True
)
ANCHOR = np.dtype(
    [
        ("version", "i8"),
        ("waste", "i8"),  # effort since then that fresh covers might have saved
        ("patience", "i8"),  # the waste at which they are rebuilt
        ("cost", "i8"),  # the effort of rebuilding
        ("word", "i8"),  # the usual one, or NONE
        ("witness", "i8"),  # MaxEnt: the likeliest wrong output when last judged
        ("stuck", "?"),  # EIP has come up empty here
    ],
    align=True,
)


class Rivals(NamedTuple):
    """Sets of candidates that compete, in blocks of up to 64, with their marks as bit planes."""

    members: Positions
    starts: Ints  # (sets + 1), in members
    block_starts: Ints  # (sets + 1), in planes
    # (blocks, constraints, depth): bit i of plane b is bit b of member i's marks
    planes: Annotated[NDArray[np.int64], "i8", 3]


class Tableaux(NamedTuple):
    """A grammar's marks, laid out for each way of finding winners."""

    starts: Ints  # (tableaux + 1)
    homes: Ints  # each candidate's tableau
    marks: Matrix  # (candidates, constraints)
    columns: Matrix  # the same, transposed; for exponential weights, those of the contenders only
    forms: Positions  # MaxEnt only: each candidate's overt form, numbered within its tableau
    codes: Annotated[NDArray[np.uint32], "u4", 2]  # OT only: small whole numbers, in marks' order
    contenders: Rivals  # OT and exponential weights: per tableau, those that no other bounds
    followers: Positions  # for exponential weights, the rest, by a contender that bounds them
    follower_starts: Ints  # (contenders + 1)


class Words(NamedTuple):
    table: Annotated[Records, WORD, 1]
    parses: Rivals
    wanted: Annotated[NDArray[np.bool_], "?", 1]  # per candidate: a parse of a usual word?


class Sample(NamedTuple):
    """The constraints' values under one draw of noise, as a ranking or as `weights`."""

    values: Floats
    padded: int  # their address, from which they run on with -inf to a multiple of FEW
    heights: Annotated[NDArray[np.int32], "i4", 1]  # their leading bits, which sort as they do
    places: Positions  # of the constraints, from the top
    order: Positions  # the inverse
    ranking: Annotated[Records, RANKING, 0]
    weights: Floats


class Outputs(NamedTuple):
    """Room for the candidates that an evaluation may yield, with their relative chances."""

    candidates: Positions
    odds: Floats


class Screen(NamedTuple):
    """Two covers per tableau, at 2t and 2t + 1, and two for a spare tableau: see screening."""

    covers: Annotated[Records, COVER, 1]
    halves: Annotated[Records, HALF_SPACE, 1]
    anchors: Annotated[Records, ANCHOR, 1]
    anchor_weights: Matrix  # (tableaux, constraints)
    afloat: Floats  # per constraint: 0 if too far below the floor for noise to lift it, else 1
    tail: Floats  # by level, the chance of a half-space
    draft: Annotated[Records, HALF_SPACE, 1]  # room for building a cover
    counts: Ints  # and for sorting it


class Constraints(NamedTuple):
    values: Floats
    padded: int  # as in a Sample
    before: Floats  # the latest update
    base: Floats  # at the start of the epoch
    saved: Floats  # before the latest datum, if it may be undone
    spare: Floats
    plasticities: Floats
    fixed: Annotated[Records, FIXED, 1]


class Moments(NamedTuple):
    """After `data[i]` data, the run had made `errors[i]` errors and had `values[i]`."""

    data: Ints
    errors: Ints
    values: Matrix


class State(NamedTuple):
    """All of a run, so that it can stop and go on at any datum."""

    parts: int  # the address of a table of their addresses
    rules: Annotated[Records, RULES, 0]
    tally: Annotated[Records, TALLY, 0]
    rng: Annotated[NDArray[np.uint64], "u8", 1]
    gaussians: Floats  # drawn ahead
    gaussians_at: int  # their address; FEW zeros follow them
    tableaux: Tableaux
    words: Words
    constraints: Constraints
    still: Sample  # without noise
    noisy: Sample  # for the production
    fresh: Sample  # for the parse
    previous: Sample  # the last that the previous chew drew
    outputs: Outputs
    aside: Outputs  # for what must outlast another evaluation
    screen: Screen
    memos: Annotated[Records, MEMO, 2]  # (a power of two, 2): of a tableau, and of a word
    moments: Moments
    lent: Matrix  # copies, for a user's function
    mistakes: Floats  # per candidate, how often it was produced in error


class Error(NamedTuple):
    """What an update rule is given. It changes `values` in place."""

    values: Floats
    loser: Floats  # its marks
    parse: Floats
    noisy: Floats
    step: float  # the plasticity
    plasticities: Floats  # each constraint's own, which multiplies the step
    leak: float
    ranked: bool
    learner: State
