"""Random numbers, inlined: calling numpy's generator from the loop would cost more than the loop.

The bits are numpy's SFC64; the Gaussians come from a ziggurat (Marsaglia & Tsang 2000).
"""

import math

import numpy as np
from numpy.typing import NDArray

from otk.kernel.build.compiling import compiled, inlined

Generator = NDArray[np.uint64]
Words = tuple[np.uint64, np.uint64, np.uint64, np.uint64]

_BASE = 3.6541528853610088  # where the tail of a ziggurat of 256 layers begins


def seeded(seed: int) -> Generator:
    return np.array(np.random.SFC64(seed).state["state"]["state"], dtype=np.uint64)


def _layers() -> NDArray[np.float64]:
    """Return the half-widths of 256 layers of equal area under exp(-x²/2), the widest first."""
    height = math.exp(-(_BASE**2) / 2)
    area = _BASE * height + math.sqrt(math.pi / 2) * math.erfc(_BASE / math.sqrt(2))
    widths = [area / height, _BASE]
    while len(widths) < 256:
        height += area / widths[-1]
        widths.append(math.sqrt(-2 * math.log(height)))
    return np.array([*widths, 0.0])


_WIDTHS = _layers()
_SCALES = _WIDTHS * 2.0**-52
_HEIGHTS = np.exp(-(_WIDTHS**2) / 2)


@inlined
def following(words: Words) -> tuple[np.int64, Words]:
    a, b, c, count = words
    result = a + b + count
    turned = (c << np.uint64(24)) | (c >> np.uint64(40))
    words = b ^ (b >> np.uint64(11)), c + (c << np.uint64(3)), turned + result, count + np.uint64(1)
    return np.int64(result), words


@inlined
def bits(rng: Generator) -> np.int64:
    drawn, (rng[0], rng[1], rng[2], rng[3]) = following((rng[0], rng[1], rng[2], rng[3]))
    return drawn


@inlined
def uniform(rng: Generator) -> float:
    """Draw from [0, 1)."""
    return share(bits(rng))


@inlined
def share(drawn: np.int64) -> float:
    return float((drawn >> 11) & (2**53 - 1)) * 2.0**-53


@inlined
def misses(rng: Generator, chance: float, most: int) -> int:
    """Draw how many tries miss before one with this chance hits: `most` or more, if all do."""
    u = uniform(rng)
    return most if u >= chance * most else int(math.log1p(-u) / math.log1p(-chance))


@compiled
def fill_gaussians(rng: Generator, out: NDArray[np.float64]) -> None:
    """Draw many at once, which keeps the generator in registers."""
    words = rng[0], rng[1], rng[2], rng[3]
    for i in range(len(out)):
        drawn, words = following(words)
        out[i] = x = (drawn >> 11) * _SCALES[drawn & 255]
        if abs(x) >= _WIDTHS[(drawn & 255) + 1]:
            rng[0], rng[1], rng[2], rng[3] = words
            out[i] = _gaussian_from(rng, drawn)
            words = rng[0], rng[1], rng[2], rng[3]
    rng[0], rng[1], rng[2], rng[3] = words


@inlined
def gaussian(rng: Generator) -> float:
    return _gaussian_from(rng, bits(rng))


@compiled
def _gaussian_from(rng: Generator, drawn: np.int64) -> float:
    while True:
        layer = drawn & 255
        x: float = (drawn >> 11) * _SCALES[layer]
        if abs(x) < _WIDTHS[layer + 1]:
            return x
        if layer == 0:
            return math.copysign(gaussian_above(rng, _BASE), x)
        low, high = _HEIGHTS[layer], _HEIGHTS[layer + 1]
        if low + uniform(rng) * (high - low) < math.exp(-x * x / 2):
            return x
        drawn = bits(rng)


@compiled
def gaussian_above(rng: Generator, least: float) -> float:
    """Draw a Gaussian given that it exceeds `least` >= 0, by rejection from an exponential."""
    rate = (least + math.sqrt(least * least + 4)) / 2
    while True:
        x = least - math.log(1 - uniform(rng)) / rate
        u, loss = uniform(rng), (x - rate) * (x - rate) / 2
        if u < 1 - loss or u < math.exp(-loss):  # the first is usually enough
            return x
