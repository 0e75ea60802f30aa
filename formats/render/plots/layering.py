"""Placing a graph in layers, so that its edges run down and pass between the nodes."""

import graphlib
import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise

import numpy as np
from scipy.optimize import isotonic_regression

from otk.model.grammar import Floats

Edge = tuple[int, int]
Point = tuple[float, int]  # across, and the layer from the top

_SWEEPS = 12


def spread(wanted: Sequence[float], sizes: Sequence[float]) -> Floats:
    """Return the centres nearest to those `wanted` at which things keep in order and apart."""
    offsets = np.cumsum(sizes) - np.array(sizes) / 2
    return np.asarray(offsets + isotonic_regression(wanted - offsets).x)


def arrange(
    widths: Sequence[float], edges: Sequence[Edge], lane: float
) -> tuple[list[Point], list[list[Point]]]:
    """Return each node's place and each edge's route, which needs a `lane` in every layer.

    An edge runs up only if it would close a cycle with earlier ones. Lone nodes stand aside.
    """
    layer, sizes, routes = _layers(len(widths), edges), list(widths), []
    for start, end in edges:
        step = 1 if layer[start] < layer[end] else -1
        between = range(layer[start] + step, layer[end], step)
        routes.append([start, *range(len(layer), len(layer) + len(between)), end])
        layer += between
        sizes += [lane] * len(between)
    across = _across(layer, sizes, [pair for route in routes for pair in pairwise(route)])
    points = {node: (x, layer[node]) for node, x in across.items()}
    alone = [node for node in range(len(widths)) if node not in points]
    left = max((x + sizes[node] / 2 + 2 * lane for node, x in across.items()), default=0)
    depth = max(max(layer) + 1, math.isqrt(len(alone)))
    for column in (alone[start : start + depth] for start in range(0, len(alone), depth)):
        width = max(sizes[node] for node in column)
        points |= {node: (left + width / 2, row) for row, node in enumerate(column)}
        left += width
    return [points[n] for n in range(len(widths))], [[points[n] for n in way] for way in routes]


def _layers(count: int, edges: Sequence[Edge]) -> list[int]:
    reaches = np.eye(count, dtype=bool)
    above: dict[int, set[int]] = {node: set() for node in range(count)}
    for edge in edges:
        high, low = edge[::-1] if reaches[edge[::-1]] else edge
        above[low].add(high)
        reaches[reaches[:, high]] |= reaches[low]
    layer = [0] * count
    for node in graphlib.TopologicalSorter(above).static_order():
        layer[node] = max((layer[high] + 1 for high in above[node]), default=0)
    # A node that nothing dominates stands just above its highest child, so its lines are short.
    for top in (node for node in above if not above[node]):
        layer[top] = min((layer[low] - 1 for low in above if top in above[low]), default=0)
    return layer


def _across(
    layer: Sequence[int], sizes: Sequence[float], links: Sequence[Edge]
) -> dict[int, float]:
    """Sweep down and up, moving each node towards the mean of its neighbours behind it."""
    x = dict.fromkeys(sorted({node for link in links for node in link}), 0.0)
    rows = [list(row) for _, row in groupby(sorted(x, key=layer.__getitem__), layer.__getitem__)]
    neighbours = defaultdict(list)
    for one, other in links:
        neighbours[one, layer[other]].append(other)
        neighbours[other, layer[one]].append(one)
    for sweep in range(_SWEEPS + 1):
        step = -1 if sweep % 2 else 1
        for row in rows[::step]:
            wanted = {}
            for node in row:
                near = neighbours[node, layer[node] - step] or [node]
                wanted[node] = sum(x[other] for other in near) / len(near)
            row.sort(key=wanted.__getitem__)
            places = spread([wanted[node] for node in row], [sizes[node] for node in row])
            for node, place in zip(row, places, strict=True):
                x[node] = float(place)
    return x
