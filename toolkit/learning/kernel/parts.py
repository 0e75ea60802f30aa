"""The parts that a run plugs into the loop, as their callers see them.

Each is compiled on its own when a run first needs it, and is called through `State.parts`. So a
run compiles one parser, one rule and one kind of grammar, and a new rule recompiles nothing else.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from otk.learning.kernel.state import Sample, State

Function = TypeVar("Function", bound=Callable[..., Any])
PARTS: list[Callable[..., Any]] = []


def part(declared: Function) -> Function:
    PARTS.append(declared)
    return declared


# What a parser may ask for. The word and the loser are those of the error in hand.


@part
def best_parse(state: State, sample: Sample) -> int:
    """Return the word's best parse under `sample`; in MaxEnt, one drawn by its probability."""


@part
def resample(state: State) -> Sample:
    """Add fresh noise to the values."""


@part
def first_parse_produced(state: State, tries: int) -> int:
    """Produce with fresh noise until the output is a parse; NONE if it never is."""


@part
def random_below(state: State, count: int) -> int:
    """Draw one of 0 to `count` - 1."""


@part
def random_share(state: State) -> float:
    """Draw evenly from [0, 1)."""
