"""From the model to the kernel's arrays."""

import math
from functools import lru_cache

import numpy as np

from otk.analysis.bounding import unbounded
from otk.learning.kernel import arrays
from otk.learning.kernel.covering import REMOTE, STEPS, TOP_LEVEL
from otk.learning.kernel.screening import PATIENCE
from otk.model.grammar import Floats, Ints, Tableau
from otk.model.language import Language

# The chance of a half-space at each level. One at level 0 may hold all the noise.
_TAIL = np.array(
    [math.inf]
    + [math.erfc(min(level, REMOTE) / STEPS / 2**0.5) / 2 for level in range(1, TOP_LEVEL + 1)]
)


def _starts(sizes: list[int] | Ints) -> Ints:
    return np.concatenate([[0], np.cumsum(sizes)]).astype(np.int64)


@lru_cache(maxsize=4)  # an experiment makes thousands of runs on one set of tableaux
def tableaux(source: tuple[Tableau, ...], ranked: bool) -> arrays.Tableaux:
    sizes = [len(tableau.candidates) for tableau in source]
    starts = _starts(sizes)
    marks = np.concatenate([tableau.marks for tableau in source])
    kept = [np.asarray(unbounded(t.marks)) + starts[i] for i, t in enumerate(source) if ranked]
    planes = [_planes(marks[rows]) for rows in kept]
    block_starts = _starts([len(blocks) for blocks in planes])
    depths = np.array([blocks.shape[2] for blocks in planes], np.int64)
    stacked = np.zeros((block_starts[-1], marks.shape[1], depths.max(initial=0)), np.int64)
    for start, blocks in zip(block_starts, planes, strict=False):
        stacked[start : start + len(blocks), :, : blocks.shape[2]] = blocks
    return arrays.Tableaux(
        starts=starts,
        homes=np.repeat(np.arange(len(source)), sizes),
        marks=marks,
        columns=marks.T.copy(),
        contenders=np.concatenate([[], *kept]).astype(np.uint32),
        contender_starts=_starts([len(rows) for rows in kept]),
        block_starts=block_starts,
        depths=depths,
        planes=stacked,
    )


def _planes(marks: Floats) -> Ints:
    """Replace marks by their places among each constraint's, and slice those into bit planes."""
    order = marks.argsort(axis=0)
    rises = np.diff(np.take_along_axis(marks, order, axis=0), axis=0) > 0
    places = np.zeros((-(-len(marks) // 64) * 64, marks.shape[1]), np.int64)
    np.put_along_axis(places, order[1:], rises.cumsum(axis=0), axis=0)
    depth = int(places.max()).bit_length()
    bits = places[:, :, None] >> np.arange(depth)[::-1] & 1
    blocks = bits.reshape(len(places) // 64, 64, marks.shape[1], depth)
    return np.asarray(np.bitwise_or.reduce(blocks << np.arange(64)[:, None, None], axis=1))


def words(language: Language, tableaux: arrays.Tableaux) -> arrays.Words:
    source = language.words
    table = np.zeros(len(source), arrays.WORD)
    sizes = [len(word.parses) for word in source]
    starts = _starts(sizes)
    table["start"], table["stop"] = starts[:-1], starts[1:]
    table["tableau"] = [w.tableaux[0] if len(w.tableaux) == 1 else arrays.NONE for w in source]
    table["keep"], table["alias"] = _alias_table([word.weight for word in source])
    table["partial"] = [word.partial for word in source]
    sharing = np.bincount(table["tableau"] + 1)[table["tableau"] + 1]
    table["alone"] = (sharing == 1) & (table["tableau"] != arrays.NONE)
    parses = np.array([parse for word in source for parse in word.parses], np.uint32)
    wanted = np.zeros(len(tableaux.marks), np.bool_)
    wanted[parses[np.repeat(table["alone"], sizes)]] = True
    return arrays.Words(table, parses, wanted)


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
    return keep, alias


def screen(tableaux: arrays.Tableaux, words: arrays.Words, ranked: bool) -> arrays.Screen:
    sizes = np.diff(tableaux.starts)
    count, width = len(sizes), tableaux.marks.shape[1]
    if ranked:
        contenders = np.diff(tableaux.contender_starts)
        rooms = np.repeat(np.minimum(contenders, 8) * width, 2)
    else:
        parses = np.add.reduceat(words.wanted, tableaux.starts[:-1], dtype=np.int64)
        rooms = np.column_stack([sizes - parses, parses]).ravel()
    covers = np.zeros(2 * count, arrays.COVER)
    covers["start"], covers["room"], covers["chance"] = _starts(rooms)[:-1], rooms, math.inf
    anchors = np.zeros(count, arrays.ANCHOR)
    anchors["patience"] = PATIENCE
    return arrays.Screen(
        covers=covers,
        halves=np.zeros(rooms.sum(), arrays.HALF_SPACE),
        anchors=anchors,
        anchor_weights=np.zeros((count, width)),
        tail=_TAIL.copy(),
        draft=np.zeros(sizes.max(), arrays.HALF_SPACE),
        counts=np.zeros(2 * (TOP_LEVEL + 1), np.int64),
    )


def sample(width: int) -> arrays.Sample:
    return arrays.Sample(np.zeros(width), np.arange(width, dtype=np.uint32), np.zeros(width))


def outcomes(tableaux: arrays.Tableaux, words: arrays.Words) -> arrays.Outcomes:
    room = max(np.diff(tableaux.starts).max(), (words.table["stop"] - words.table["start"]).max())
    return arrays.Outcomes(np.zeros(room, np.uint32), np.zeros(room))
