"""From the model to the kernel's arrays."""

import math
from functools import lru_cache

import numpy as np

from otk.learning.kernel import state as arrays
from otk.learning.kernel.covering import REMOTE, STEPS, TOP_LEVEL
from otk.model.bounding import unbounded
from otk.model.grammar import Ints, Tableau
from otk.model.language import Language

# The chance of a half-space at each level. One at level 0 may hold all the noise.
_TAIL = np.array(
    [math.inf]
    + [math.erfc(min(level, REMOTE) / STEPS / 2**0.5) / 2 for level in range(1, TOP_LEVEL + 1)]
)


def _padded(width: int) -> int:
    return math.ceil(width / 8) * 8  # whole vectors; no candidate violates the spare columns


def _starts(sizes: list[int] | Ints) -> Ints:
    return np.concatenate([[0], np.cumsum(sizes)]).astype(np.int64)


def tableaux(source: tuple[Tableau, ...], ranked: bool) -> arrays.Tableaux:
    shared = _tableaux(source, ranked)
    return shared._replace(contenders=shared.contenders._replace(memos=memos()))


@lru_cache(maxsize=4)  # an experiment makes thousands of runs on one set of tableaux
def _tableaux(source: tuple[Tableau, ...], ranked: bool) -> arrays.Tableaux:
    sizes = [len(tableau.candidates) for tableau in source]
    starts = _starts(sizes)
    marks = np.concatenate([tableau.marks for tableau in source])
    width = marks.shape[1] if ranked else 0
    codes = np.zeros((len(marks), _padded(width)), np.uint32)
    for k in range(width):
        codes[:, k] = np.unique(marks[:, k], return_inverse=True)[1]
    kept = [unbounded(t.marks) + starts[i] for i, t in enumerate(source) if ranked]
    members = np.concatenate([[], *kept]).astype(np.uint32)
    return arrays.Tableaux(
        starts=starts,
        homes=np.repeat(np.arange(len(source)), sizes),
        marks=marks,
        columns=marks.T.copy(),
        codes=codes,
        contenders=_contests(members, np.array([len(rows) for rows in kept], np.int64), codes),
    )


def _contests(members: arrays.Positions, sizes: Ints, codes: arrays.Positions) -> arrays.Contests:
    starts, block_starts = _starts(sizes), _starts(-(-sizes // 64))
    places = np.arange(len(members)) - np.repeat(starts[:-1], sizes)
    own, shifts = codes[members].astype(np.int64), places[:, None] % 64
    bits = int(own.max(initial=0)).bit_length()
    depth = math.ceil(bits / arrays.PLANES) * arrays.PLANES
    planes = np.zeros((block_starts[-1], codes.shape[1], depth), np.int64)
    firsts = np.flatnonzero(shifts == 0)
    for bit in range(bits):
        planes[:, :, -1 - bit] = np.bitwise_or.reduceat((own >> bit & 1) << shifts, firsts)
    return arrays.Contests(members, starts, block_starts, planes, memos())


def memos() -> arrays.Records:
    return np.zeros(arrays.MEMOS, arrays.MEMO)


def words(language: Language, tableaux: arrays.Tableaux) -> arrays.Words:
    source = language.words
    table = np.zeros(len(source), arrays.WORD)
    sizes = np.array([len(word.parses) for word in source])
    starts = _starts(sizes)
    table["start"], table["stop"] = starts[:-1], starts[1:]
    table["tableau"] = [w.tableaux[0] if len(w.tableaux) == 1 else arrays.NONE for w in source]
    table["keep"], table["alias"] = _alias_table([word.weight for word in source])
    table["partial"] = [word.partial for word in source]
    sharing = np.bincount([t for word in source for t in word.tableaux])
    table["alone"] = (sharing[table["tableau"]] == 1) & (table["tableau"] != arrays.NONE)
    parses = np.array([parse for word in source for parse in word.parses], np.uint32)
    wanted = np.zeros(len(tableaux.marks), np.bool_)
    wanted[parses[np.repeat(table["alone"], sizes)]] = True
    return arrays.Words(table, _contests(parses, sizes, tableaux.codes), wanted)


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


def screen(tableaux: arrays.Tableaux, words: arrays.Words, rules: arrays.Records) -> arrays.Screen:
    sizes = np.diff(tableaux.starts)
    count, width, ranked = len(sizes), tableaux.marks.shape[1], rules["ranked"]
    if ranked:
        contenders = np.diff(tableaux.contenders.starts)
        rooms = np.repeat(np.minimum(contenders, 8) * width, 2)
    else:
        parses = np.add.reduceat(words.wanted, tableaux.starts[:-1], dtype=np.int64)
        rooms = np.column_stack([sizes - parses, parses]).ravel()
    covers = np.zeros(2 * count, arrays.COVER)
    covers["start"], covers["room"], covers["chance"] = _starts(rooms)[:-1], rooms, math.inf
    anchors = np.zeros(count, arrays.ANCHOR)
    anchors["cost"] = 400 + 8 * contenders if ranked else 80 + 2 * sizes
    # Covers serve to skip a lone word's data, and to prune a large weighted tableau.
    useful = (sizes > 32) & (not ranked)
    useful[words.table["tableau"][words.table["alone"]]] = True
    anchors["patience"] = np.where(useful & rules["screened"], anchors["cost"], 2**62)
    return arrays.Screen(
        covers=covers,
        halves=np.zeros(rooms.sum(), arrays.HALF_SPACE),
        anchors=anchors,
        anchor_weights=np.zeros((count, width)),
        tail=_TAIL.copy(),
        draft=np.zeros(sizes.max(), arrays.HALF_SPACE),
        separations=np.zeros(sizes.max()),
        counts=np.zeros(2 * (TOP_LEVEL + 1), np.int64),
    )


def sample(width: int) -> arrays.Sample:
    return arrays.Sample(
        values=np.zeros(width),
        heights=np.zeros(_padded(width), np.int32),
        places=np.arange(width, dtype=np.uint32),
        order=np.arange(width, dtype=np.uint32),
        ranking=np.zeros(1, arrays.RANKING)[0],
        weights=np.zeros(width),
    )


def outcomes(tableaux: arrays.Tableaux, words: arrays.Words) -> arrays.Outcomes:
    room = max(np.diff(tableaux.starts).max(), (words.table["stop"] - words.table["start"]).max())
    return arrays.Outcomes(np.zeros(room, np.uint32), np.zeros(room))
