"""From the model to the kernel's arrays. What a run does not change is shared between runs."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from otk.kernel import rng
from otk.kernel import state as kernel
from otk.kernel.skipping.screening import LEVELS, REMOTE, STEPS, TOP_LEVEL
from otk.model.bounding import unbounded
from otk.model.framework import Framework
from otk.model.grammar import Grammar, Ints, Tableau
from otk.model.language import Language

NEVER = 2**62
MEMOS = 2**14
_RARE = 0.1  # a word with less of its tableau's data is rare, and one that lacks less is usual

# The chance of a half-space at each level. One at level 0 may hold all the noise.
_TAIL = np.array(
    [math.inf]
    + [math.erfc(min(level, REMOTE) / STEPS / 2**0.5) / 2 for level in range(1, TOP_LEVEL + 1)]
)


class _Plan(NamedTuple):
    tableaux: kernel.Tableaux
    words: kernel.Words
    covers: kernel.Records
    anchors: kernel.Records
    most_marks: float
    room: int  # the most candidates in one evaluation


def state(
    grammar: Grammar,
    language: Language,
    framework: Framework,
    *,
    noise: float,
    seed: int,
    length: int,
    screened: bool,
    fixed: Sequence[tuple[int, int, float]] = (),
    moments: Sequence[int] | Ints = (),
    lending: bool = False,
) -> kernel.State:
    """Lay out a run of about `length` productions. Its parts and values are still to be set.

    It is `screened` only where there are covers for this framework and noise.
    """
    ranked, width = framework == Framework.OT, len(grammar.constraints)
    plan = _plan(grammar.tableaux, language, framework)
    tableaux, words = plan.tableaux, plan.words
    screened &= (framework == Framework.MAXENT) != bool(noise)
    additive = framework == Framework.EXPONENTIAL_HG and tableaux.marks.min() >= 0
    if ranked or framework.is_exponential:
        screened &= (ranked or additive) and bool(
            (words.table["usual"] | words.table["rare"]).any()
        )
    rules, tally = np.zeros(1, kernel.RULES)[0], np.zeros(1, kernel.TALLY)[0]
    rules["noise"], rules["floor"], rules["most_marks"] = noise, framework.floor, plan.most_marks
    rules["ranked"], rules["screened"], rules["chews"] = ranked, screened, 1
    rules["exponential"], rules["maxent"] = framework.is_exponential, framework.is_maxent
    rules["additive"], rules["uneven"] = additive, words.table["keep"].min() < 1 - 1e-12
    tally["version"] = tally["epoch"] = 1
    tally["first_correct"] = kernel.NONE
    memos = min(1 << (length // 16).bit_length(), MEMOS) if ranked else 1
    table, anchors = _copied(words.table), _copied(plan.anchors)
    if screened:
        table["screened"] = table["usual"]
    else:
        anchors["patience"] = NEVER
    before, base, saved, spare = np.zeros((4, width))
    own, still, noisy, fresh, previous = _samples(width)
    gaussians = np.zeros(32 * width + kernel.FEW)[: 32 * width]
    return kernel.State(
        parts=0,
        rules=rules,
        tally=tally,
        rng=rng.seeded(seed),
        gaussians=gaussians,
        gaussians_at=gaussians.ctypes.data,
        tableaux=tableaux,
        words=words._replace(table=table),
        constraints=kernel.Constraints(
            *(own.values, own.padded, before, base, saved, spare),
            plasticities=np.array([c.plasticity for c in grammar.constraints], np.float64),
            fixed=np.array(list(fixed), kernel.FIXED),
        ),
        still=still,
        noisy=noisy,
        fresh=fresh,
        previous=previous,
        outputs=kernel.Outputs(np.zeros(plan.room, np.uint32), np.zeros(plan.room)),
        aside=kernel.Outputs(np.zeros(plan.room, np.uint32), np.zeros(plan.room)),
        screen=kernel.Screen(
            covers=_copied(plan.covers),
            halves=np.empty(plan.covers["room"].sum() * screened, kernel.HALF_SPACE),
            anchors=anchors,
            anchor_weights=np.empty((len(anchors), 0 if ranked else width)),
            afloat=np.ones(width),
            tail=_TAIL.copy(),
            draft=np.empty(plan.room, kernel.HALF_SPACE),
            counts=np.empty(2 * LEVELS, np.int64),
        ),
        memos=np.zeros((memos, 2), kernel.MEMO),
        moments=kernel.Moments(
            data=np.append(np.asarray(moments, np.int64), NEVER),
            errors=np.zeros(len(moments), np.int64),
            values=np.zeros((len(moments), width)),
        ),
        lent=np.empty((plan.room + 3 if lending else 0, width)),
        mistakes=np.zeros(len(tableaux.marks)),
    )


def _copied(records: kernel.Records) -> kernel.Records:
    return records.view(np.uint8).copy().view(records.dtype)  # ten times as fast as by fields


def _samples(width: int) -> list[kernel.Sample]:
    size = 5 * _padded(width, kernel.FEW)
    room = np.full(size + 8, -math.inf)
    padded = room[-room.ctypes.data % 64 // 8 :][:size].reshape(5, -1)  # on whole cache lines
    padded[:, :width] = weights = np.zeros((5, width))
    heights, rankings = np.zeros((5, _padded(width)), np.int32), np.zeros(5, kernel.RANKING)
    places, orders = np.zeros((2, 5, width), np.uint32)
    fields = zip(padded, heights, places, orders, rankings, weights, strict=True)
    return [kernel.Sample(row[:width], row.ctypes.data, *rest) for row, *rest in fields]


@lru_cache(maxsize=16)  # a run and the surveys of its accuracy, on each of several threads
def _plan(source: tuple[Tableau, ...], language: Language, framework: Framework) -> _Plan:
    tableaux, most_marks = _tableaux(source, framework)
    words = _words(language, tableaux)
    room = max(np.diff(tableaux.starts).max(), np.diff(words.parses.starts).max())
    return _Plan(tableaux, words, *_covers(tableaux, words, framework), most_marks, room)


def _padded(width: int, vector: int = 8) -> int:
    return math.ceil(width / vector) * vector  # no candidate violates the spare columns


def _starts(sizes: list[int] | Ints) -> Ints:
    starts = np.zeros(len(sizes) + 1, np.int64)
    starts[1:] = np.cumsum(sizes)
    return starts


@lru_cache(maxsize=8)  # an experiment makes thousands of runs on one set of tableaux
def _tableaux(source: tuple[Tableau, ...], framework: Framework) -> tuple[kernel.Tableaux, float]:
    ranked, positive = framework == Framework.OT, framework.is_exponential
    sizes = [len(tableau.candidates) for tableau in source]
    starts = _starts(sizes)
    marks = np.concatenate([tableau.marks for tableau in source])
    columns, width = marks.T.copy(), marks.shape[1] if ranked else 0
    codes = np.zeros((_padded(width), len(marks)), np.uint32)
    for k in range(width):
        codes[k] = np.unique(columns[k], return_inverse=True)[1]
    codes = codes.T.copy()
    kept = [unbounded(t.marks) for t in source if ranked or positive]
    members = np.concatenate([[], *map(np.add, kept, starts)]).astype(np.uint32)
    leaders = np.full(len(marks), kernel.NONE)
    for t, rows in enumerate(kept if positive else ()):
        _follow(source[t].marks, rows, starts[t], leaders[starts[t] : starts[t + 1]])
    followers = np.argsort(leaders, kind="stable")
    forms = [
        np.unique(t.overt_forms, return_inverse=True)[1] for t in source if framework.is_maxent
    ]
    tableaux = kernel.Tableaux(
        starts=starts,
        homes=np.repeat(np.arange(len(source)), sizes),
        marks=marks,
        columns=marks[members].T.copy() if positive else columns,
        forms=np.concatenate([[], *forms]).astype(np.uint32),
        codes=codes,
        contenders=_rivals(members, np.array([len(rows) for rows in kept], np.int64), codes),
        followers=followers.astype(np.uint32),
        follower_starts=np.searchsorted(leaders[followers], np.append(members, len(marks))),
    )
    return tableaux, float(max(marks.max(), -marks.min()))


def _follow(marks: kernel.Matrix, contenders: Ints, start: int, leaders: Ints) -> None:
    """Lead each bounded candidate by the worst contender that bounds it, which seldom wins."""
    bounded = np.setdiff1d(np.arange(len(marks)), contenders)
    columns = marks[bounded].T.copy()
    for c in contenders[np.argsort(marks[contenders].sum(axis=1))]:
        leaders[bounded[(columns >= marks[c, :, None]).all(axis=0)]] = start + c


def _rivals(members: kernel.Positions, sizes: Ints, codes: kernel.Positions) -> kernel.Rivals:
    starts, block_starts = _starts(sizes), _starts(-(-sizes // 64))
    places = np.arange(len(members)) - np.repeat(starts[:-1], sizes)
    own, shifts = codes[members].astype(np.int64), places[:, None] % 64
    bits = int(own.max(initial=0)).bit_length()
    depth = math.ceil(bits / kernel.PLANES) * kernel.PLANES
    planes = np.zeros((block_starts[-1], codes.shape[1], depth), np.int64)
    firsts = np.flatnonzero(shifts == 0)
    for bit in range(bits):
        planes[:, :, -1 - bit] = np.bitwise_or.reduceat((own >> bit & 1) << shifts, firsts)
    return kernel.Rivals(members, starts, block_starts, planes)


def _words(language: Language, tableaux: kernel.Tableaux) -> kernel.Words:
    source = language.words
    table = np.zeros(len(source), kernel.WORD)
    sizes = np.array([len(word.parses) for word in source])
    starts = _starts(sizes)
    table["start"], table["stop"] = starts[:-1], starts[1:]
    table["tableau"] = [w.tableaux[0] if len(w.tableaux) == 1 else kernel.NONE for w in source]
    weights = [word.weight for word in source]
    table["keep"], table["alias"] = _alias_table(weights)
    table["partial"] = [word.partial for word in source]
    homes = [word.tableaux[0] for word in source]
    totals = np.bincount(homes, weights, len(tableaux.starts))
    totals[[t for w in source if len(w.tableaux) > 1 for t in w.tableaux]] = math.nan  # not known
    shares = weights / totals[homes]
    table["usual"], table["rare"] = shares > 1 - _RARE, shares < _RARE
    parses = np.fromiter(chain.from_iterable(word.parses for word in source), np.uint32)
    wanted = np.zeros(len(tableaux.marks), np.bool_)
    wanted[parses[np.repeat(table["usual"], sizes)]] = True
    return kernel.Words(table, _rivals(parses, sizes, tableaux.codes), wanted)


def _alias_table(weights: list[float]) -> tuple[list[float], list[int]]:
    """Walker's method: choose a slot evenly, then keep its word or take its alias."""
    mean = sum(weight / len(weights) for weight in weights)
    keep = [weight / mean for weight in weights]
    alias = list(range(len(keep)))
    light = [w for w, share in enumerate(keep) if share < 1]
    heavy = [w for w, share in enumerate(keep) if share >= 1]
    while light and heavy:
        w, donor = light.pop(), heavy.pop()
        alias[w] = donor
        keep[donor] -= 1 - keep[w]
        (light if keep[donor] < 1 else heavy).append(donor)
    for w in light + heavy:  # what is left is 1, but for rounding
        keep[w] = 1.0
    return keep, alias


def _covers(
    tableaux: kernel.Tableaux, words: kernel.Words, framework: Framework
) -> tuple[Any, Any]:
    """Return the covers and the anchors as a run finds them."""
    sizes, table = np.append(np.diff(tableaux.starts), 0), words.table  # the last is the spare
    if ranked := framework == Framework.OT or framework.is_exponential:  # or nearly so
        contenders = np.append(np.diff(tableaux.contenders.starts), 8)
        pairs = np.minimum(contenders, 8) * (1 + framework.is_exponential)
        rooms = np.repeat(pairs * tableaux.marks.shape[1], 2)
    else:
        parses = np.add.reduceat(words.wanted, tableaux.starts[:-1], dtype=np.int64)
        rooms = np.column_stack([sizes[:-1] - parses, parses]).ravel()
        rooms = np.append(rooms, [0, np.diff(words.parses.starts).max()])
    covers = np.zeros(2 * len(sizes), kernel.COVER)
    covers["start"], covers["room"], covers["chance"] = _starts(rooms)[:-1], rooms, math.inf
    anchors = np.zeros(len(sizes), kernel.ANCHOR)
    anchors["cost"] = 400 + 8 * contenders if ranked else 80 + 2 * sizes
    anchors["witness"] = anchors["word"] = kernel.NONE
    anchors["word"][table["tableau"][table["usual"]]] = np.flatnonzero(table["usual"])
    # Covers serve to skip a usual word's data, and to prune a large tableau in Harmonic Grammar.
    useful = (sizes > 32) & (not ranked and not len(tableaux.forms))
    useful |= anchors["word"] != kernel.NONE
    anchors["patience"] = np.where(useful, anchors["cost"], NEVER)
    return covers, anchors
