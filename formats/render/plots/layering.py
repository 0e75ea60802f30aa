"""Placing an acyclic graph in layers, so that arrows point down and pass between the nodes."""

import graphlib
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from otk.model.grammar import Floats

Edge = tuple[int, int]
Point = tuple[float, int]  # across, and the layer from the top

_SWEEPS = 12


def spread(wanted: Sequence[float], sizes: Sequence[float]) -> Floats:
    """Return the centres nearest to those `wanted` at which things keep in order and apart."""
    offsets = np.cumsum(sizes) - np.array(sizes) / 2
    blocks: list[tuple[float, int]] = []  # the sum and number of neighbours that touch
    for total in np.array(wanted) - offsets:
        count = 1
        while blocks and blocks[-1][0] / blocks[-1][1] > total / count:
            more, others = blocks.pop()
            total, count = total + more, count + others
        blocks.append((total, count))
    centres: Floats = offsets + [total / count for total, count in blocks for _ in range(count)]
    return centres


def arrange(
    widths: Sequence[float], edges: Sequence[Edge], lane: float
) -> tuple[list[Point], list[list[Point]]]:
    """Return each node's place and each edge's route, which needs a `lane` in every layer."""
    layer = _layers(len(widths), edges)
    sizes = list(widths)
    routes = []
    for start, end in edges:
        between = range(layer[start] + 1, layer[end])
        routes.append([start, *range(len(layer), len(layer) + len(between)), end])
        layer += between
        sizes += [lane] * len(between)
    across = _across(layer, sizes, [pair for route in routes for pair in pairwise(route)])
    points = list(zip(across, layer, strict=True))
    return points[: len(widths)], [[points[node] for node in route] for route in routes]


def _layers(count: int, edges: Sequence[Edge]) -> list[int]:
    above: dict[int, set[int]] = {node: set() for node in range(count)}
    for high, low in edges:
        above[low].add(high)
    layer = [0] * count
    for node in graphlib.TopologicalSorter(above).static_order():
        layer[node] = max((layer[high] + 1 for high in above[node]), default=0)
    return layer


def _across(layer: Sequence[int], sizes: Sequence[float], links: Sequence[Edge]) -> list[float]:
    """Sweep down and up, moving each node towards the mean of its neighbours behind it."""
    rows: list[list[int]] = [[] for _ in range(max(layer) + 1)]
    for node, depth in enumerate(layer):
        rows[depth].append(node)
    neighbours = defaultdict(list)
    for one, other in links:
        neighbours[one, layer[other]].append(other)
        neighbours[other, layer[one]].append(one)
    x = [0.0] * len(layer)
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
