"""What the parts of a report share: figures that may be undefined, and tables of them."""

import math
from collections.abc import Iterator, Mapping
from itertools import chain, zip_longest
from typing import Any

import pandas

from otk.results import Column, Table, finite


def halfway(times: "pandas.Series[float]") -> float:
    """Return the time by which half had got there. Those that never did have an endless one."""
    middle = times.median()  # which is endless, too, if exactly half got there
    return float(middle if middle < math.inf else times.quantile(0.5, interpolation="lower"))


def records(frame: pandas.DataFrame) -> list[dict[Any, Any]]:
    """Return the rows as JSON has them, with None for what is undefined or endless."""
    return [
        {key: finite(cell) if isinstance(cell, float) else cell for key, cell in row.items()}
        for row in frame.to_dict("records")
    ]


def by_learner(
    name: str,
    title: str,
    columns: Mapping[str, Column],
    frames: Mapping[str, pandas.DataFrame],
    detail: bool = False,
) -> Table:
    """Return these columns of each learner's frame. They take turns, so a screen shows them all."""

    def rows() -> Iterator[list[object]]:
        each = (
            [[label, *row.values()] for row in records(frame[list(columns)])]
            for label, frame in frames.items()
        )
        return filter(None, chain.from_iterable(zip_longest(*each)))

    return Table(name, title, ["Learner", *columns.values()], rows, detail)
