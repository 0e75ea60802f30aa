"""What the kernel works on. Positions are unsigned, which spares numba a check on each use."""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Positions = NDArray[np.uint32]
Records = Any  # a structured array: numba reads its fields as attributes

NONE = -1  # no candidate, constraint or tableau

Parser = IntEnum("Parser", "RIP RRIP EIP EIP_RRIP ERC ERC_NOISY NONE")
Update = IntEnum(
    "Update",
    "SYMMETRIC_ALL SYMMETRIC_ALL_SKIPPABLE SYMMETRIC_ONE WEIGHTED_UNCANCELLED WEIGHTED_ALL "
    "DEMOTION_ONLY EDCD EDCD_VACATION HIGHEST_DOWN HIGHEST_DOWN_2012 HIGH_DOWN MAGRI JOU "
    "RANDOM NONE",
)

RULES = np.dtype(
    [
        ("noise", "f8"),
        ("plasticity", "f8"),
        ("plasticity_noise", "f8"),
        ("leak", "f8"),
        ("floor", "f8"),  # the least weight
        ("parser", "i8"),
        ("update", "i8"),
        ("chews", "i8"),
        ("ranked", "?"),  # OT; otherwise the constraints are weighted
        ("exponential", "?"),
        ("maxent", "?"),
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
        ("version", "i8"),  # of the values: what was worked out for an older one is stale
        ("epoch", "i8"),  # a stretch of versions that covers treat as one
        ("settled", "i8"),  # the version that the noise-free sample shows
        ("suspect", "i8"),  # the word last found wrong without noise
        ("effort", "i8"),  # roughly, candidates looked at since the kernel was entered
        ("gaussians", "i8"),  # how many of those drawn ahead are unused
        ("chews_left", "i8"),
        ("word", "i8"),  # with the next two, the latest step
        ("produced", "i8"),
        ("parse", "i8"),
        ("watching", "?"),  # for the first correct grammar
        ("auditing", "?"),  # judge every word, not just up to the first wrong one
        ("diverged", "?"),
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
        ("alone", "?"),  # the only word of its tableau, so the tableau's covers are its own
        ("partial", "?"),  # an overt form, not a full pair
        ("wrong", "?"),  # without noise, when last judged
        ("screened", "?"),  # its data may be skipped
        ("epoch", "i8"),
        ("risk", "f8"),  # in that epoch, at least its chance of an error
    ],
    align=True,
)

RANKING = np.dtype(
    [
        ("known", "?"),  # it is worked out only when needed
        ("strict", "i8"),  # how many constraints come before the first tie
        ("key", "i8"),  # the whole order, if it has no tie and fits; otherwise 0
    ],
    align=True,
)
PLANES = 5  # are filtered in one go, which is enough for 32 different counts of marks
MEMOS = 2**14
MEMO = np.dtype([("key", "i8"), ("contest", "u4"), ("winner", "u4")], align=True)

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
HALF_SPACE = np.dtype([("rival", "u4"), ("blocker", "u4"), ("level", "u4")], align=True)
ANCHOR = np.dtype(
    [
        ("version", "i8"),
        ("waste", "i8"),  # effort since then that fresh covers might have saved
        ("patience", "i8"),  # the waste at which they are rebuilt
        ("cost", "i8"),  # the effort of rebuilding
        ("stuck", "?"),  # EIP has come up empty here
    ],
    align=True,
)


class Contests(NamedTuple):
    """Sets of candidates that compete, in blocks of up to 64, with their marks as bit planes."""

    members: Positions
    starts: Ints  # (sets + 1), in members
    block_starts: Ints  # (sets + 1), in planes
    planes: Ints  # (blocks, constraints, depth): bit i of plane b is bit b of member i's marks
    memos: Records  # of MEMO


class Tableaux(NamedTuple):
    """A grammar's marks, laid out for each way of finding winners."""

    starts: Ints  # (tableaux + 1)
    homes: Ints  # each candidate's tableau
    marks: Floats  # (candidates, constraints)
    columns: Floats  # the same, transposed
    codes: Positions  # OT only: marks as small whole numbers in the same order
    contenders: Contests  # OT only: per tableau, the candidates that no other bounds


class Words(NamedTuple):
    table: Records  # of WORD
    parses: Contests
    wanted: Flags  # per candidate: is it a parse of a word that is alone?


class Sample(NamedTuple):
    """The constraints' values under one draw of noise, as a ranking or as `weights`."""

    values: Floats
    heights: NDArray[np.int32]  # their leading bits, which sort as they do
    places: Positions  # of the constraints, from the top
    order: Positions  # the inverse, worked out only when needed
    ranking: Records  # one of RANKING
    weights: Floats


class Outcomes(NamedTuple):
    """Room for the candidates that an evaluation may yield, with their relative chances."""

    candidates: Positions
    odds: Floats


class Screen(NamedTuple):
    """Two covers per tableau, at 2t and 2t + 1: see screening."""

    covers: Records  # of COVER
    halves: Records  # of HALF_SPACE
    anchors: Records  # of ANCHOR
    anchor_weights: Floats  # (tableaux, constraints)
    tail: Floats  # by level, the chance of a half-space
    draft: Records  # of HALF_SPACE: room for building a cover
    separations: Floats  # for measuring it
    counts: Ints  # and for sorting it


class Constraints(NamedTuple):
    values: Floats
    before: Floats  # the latest update
    base: Floats  # at the start of the epoch
    saved: Floats  # before the latest datum, if it may be undone
    plasticities: Floats
    fixed_rankings: Positions  # (pairs, 2)


class State(NamedTuple):
    """All of a run, so that it can stop and go on at any datum."""

    rules: Records  # one of RULES
    tally: Records  # one of TALLY
    rng: NDArray[np.uint64]
    gaussians: Floats  # drawn ahead
    tableaux: Tableaux
    words: Words
    constraints: Constraints
    still: Sample  # without noise
    noisy: Sample  # for the production
    fresh: Sample  # for the parse
    outcomes: Outcomes
    screen: Screen
    mistakes: Ints  # per candidate, how often it was produced in error
