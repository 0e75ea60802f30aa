"""The parts that a run plugs into the loop, as their callers see them.

Each is compiled on its own when a run first needs it, and is called through `State.parts`. So a
run compiles one parser, one rule and one kind of grammar, and a new rule recompiles nothing else.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from otk.kernel.state import Sample, State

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


# The parser and the rule.


@part
def choose_parse(state: State) -> int:
    """Return the parse to learn from, or NONE."""


@part
def update(state: State) -> None:
    """Move the values from the loser towards the parse."""


@part
def own_parser(state: State) -> None:
    """Call a user's parser on `State.lent`."""


@part
def own_rule(state: State) -> None:
    """Call a user's rule on `State.lent`."""


# What depends on the kind of grammar. An evaluation fills `State.outputs`, and returns how many.


@part
def evaluate(state: State, t: int, sample: Sample) -> int:
    """Find the winners of tableau t; in MaxEnt, all that have a chance."""


@part
def interpret(state: State, w: int, sample: Sample) -> int:
    """The same, among the parses of word w."""


@part
def keep_best(state: State, count: int, sample: Sample) -> int:
    """With weights, the same among outputs that hold their penalties in place of odds."""


@part
def is_wrong(state: State, w: int, thorough: bool) -> bool:
    """Judge word w without noise. Unless `thorough`, a ranking's ties are tried one way only."""


@part
def build_covers(state: State, w: int, t: int, slot: int) -> None:
    """Cover the candidates of tableau t that are not parses of w (side 0) and those that are (1).

    The `slot` is t itself, or for a rare word the spare one, which needs only side 1.
    """


@part
def chance_of(state: State, t: int, side: int) -> float:
    """Return the chance of a cover under the current values: infinite if it is of no use."""


@part
def draw_within(state: State, t: int, side: int, sample: Sample) -> bool:
    """Draw noisy values in a cover, and say whether they are to be evaluated."""


# What all runs share, kept apart so that it is compiled once and not for each caller.


@part
def perturb(state: State, sample: Sample) -> None:
    """Give the sample the current values with fresh noise."""


@part
def attempt(state: State, w: int, t: int, tries: int, sample: Sample, noise: int) -> int:
    """Produce once, and return the output if it is what is sought, or else NONE.

    That is an error if `tries` is 0, and otherwise a parse. The `noise` is FREE, DRAWN or WITHIN.
    """


@part
def renew(state: State, t: int) -> None:
    """Rebuild a tableau's covers, and decide how long they must last."""


@part
def settle(state: State) -> None:
    """Bring the noise-free sample up to date, and see whether it gets every word right."""


FREE, DRAWN, WITHIN = range(3)  # noise is to be drawn, is in the sample, or must lie in a cover
