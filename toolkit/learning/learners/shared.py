"""The settings that several learners share. A learner's module declares those that are its own."""

from collections.abc import Mapping
from dataclasses import dataclass

from otk.choices import Choice
from otk.learning.parsers import Parser
from otk.learning.updates import Update
from otk.model.framework import Framework
from otk.model.values import spelled
from otk.options import SWITCH, Kind, Options, choice, number, option, whole

MAIN, FINER = "Learner", "Finer points"  # headings in a command's help


class Order(Choice):
    RANDOM = "random"  # drawn by frequency, with replacement
    SHUFFLED = "shuffled"  # each word exactly as often as its frequency says, in random order
    FILE = "file"  # as listed


@dataclass(frozen=True)
class Shared(Options):
    framework: str | None = option(
        None, f"One of {', '.join(Framework)}. By default the file's own.", choice(Framework), MAIN
    )
    parser: Parser = option(
        Parser.named("eip-rrip"),
        f"One of {', '.join(Parser.built_in)}; or your own, as FILE.py:NAME.",
        Parser.kind(),
        MAIN,
    )
    update: Update = option(
        Update.named("symmetric-all"),
        f"One of {', '.join(Update.built_in)}; or your own, as FILE.py:NAME.",
        Update.kind(),
        MAIN,
    )
    plasticity: float | None = option(
        None,
        "The size of a learning step. By default 0.1; if the data vary, it falls by stages.",
        number(1e-12, 1e6),
        MAIN,
    )
    noise: float | None = option(
        None,
        "The standard deviation of the evaluation noise. By default 2; 0 for MaxEnt and EDCD.",
        number(0, 1e6),
        MAIN,
    )
    initial: float | str | Mapping[str, float] | None = option(
        None,
        "Starting values: 10 for all, by name or pattern as in '100; Max*=0', or drawn from a "
        "range as in 0..100. By default the file's own, if it has any.",
        Kind(lambda _, value: spelled(value), str, "VALUES"),
        MAIN,
    )
    iterations: int | None = option(
        None,
        "How long to learn. By default 1000000 data, or one pass in file order.",
        whole(1, 10**12),
        MAIN,
    )
    order: str = option(
        Order.RANDOM, f"How the data are presented: {', '.join(Order)}.", choice(Order), FINER
    )
    stages: int | None = option(
        None, "Split the data into this many stages of falling plasticity.", whole(1, 1000), FINER
    )
    decrement: float = option(
        0.1, "What each stage multiplies the plasticity by.", number(1e-6, 1), FINER
    )
    plasticity_noise: float = option(
        0.0, "The standard deviation of a step, relative to the plasticity.", number(0, 10), FINER
    )
    chews: int = option(1, "How often each datum is processed.", whole(1, 1000), FINER)
    leak: float | None = option(
        None, "Praat's leak. By default the file's own.", number(0, 1), FINER
    )
    fixed_rankings: bool = option(True, "Honour the grammar's fixed rankings.", SWITCH, FINER)
    gap: float | None = option(
        None,
        "How far apart fixed rankings are kept. By default 20 for --fixed and --apriori, as in "
        "Praat for a Praat file's own, and 0 in a fit.",
        number(0, 1e6),
        FINER,
    )
    seed: int | None = option(
        None,
        "Repeats a run exactly. By default a new one is drawn and shown.",
        whole(0, 2**64 - 1),
        MAIN,
    )


def default_noise(framework: Framework) -> float:
    return 0.0 if framework.is_maxent else 2.0
