"""The settings that several learners share. A learner's module declares those that are its own."""

from dataclasses import dataclass
from typing import Any

from otk.choices import Choice
from otk.errors import OtkError
from otk.learning import hearing
from otk.learning.parsers import Parser
from otk.learning.updates import Update
from otk.model.framework import Framework
from otk.model.grammar import Grammar
from otk.model.language import Language
from otk.model.sayable import require_inputs
from otk.model.settings import FINER, FIXED_RANKINGS, FRAMEWORK, GAP, INITIAL, MAIN, NOISE, SEED
from otk.options import Options, anything, choice, number, option, whole

HEARING = ("frequencies", "speech_errors")  # a run applies these, whatever its learner


class Order(Choice):
    RANDOM = "random"  # drawn by frequency, with replacement
    SHUFFLED = "shuffled"  # each word exactly as often as its frequency says, in random order
    FILE = "file"  # as listed


@dataclass(frozen=True)
class Shared(Options):
    framework: str | None = FRAMEWORK.field(panel=MAIN)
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
        "The size of a learning step. By default 0.1; 0.01 in exponential-maxent.",
        number(1e-12, 1e6),
        MAIN,
    )
    noise: float | None = NOISE.field(help=f"{NOISE.help[:-1]} and EDCD.", panel=MAIN)
    initial: float | str | None = INITIAL.field(panel=MAIN)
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
    fixed_rankings: bool = FIXED_RANKINGS.field()
    gap: float | None = GAP.field()
    cooling: float | None = option(
        None,
        "The share of the run, at its end, in which the step falls away. By default "
        "0; but 0.5 if the data vary and you choose no plasticity or stages.",
        number(0, 1),
        FINER,
    )
    frequencies: Any = option(
        None,
        "A table of inputs and how common each is, in place of the data's own frequencies.",
        anything(str, "FILE"),
        FINER,
    )
    speech_errors: float = option(
        0.0,
        "The share of the data in which another form of the same input is heard. "
        "The learner is judged on the language without them.",
        number(0, 1),
        FINER,
    )
    seed: int | None = SEED.field(panel=MAIN)

    def target(self, grammar: Grammar, language: Language) -> Language:
        """Return the language to be learned, with its `frequencies`, unless it cannot be heard."""
        if self.speech_errors:
            require_inputs(language, "--speech-errors")
            grammar.require_every_candidate("--speech-errors")
            if self.order == Order.FILE:
                raise OtkError("speech errors have no place in file order; use --order shuffled.")
        if self.frequencies is None:
            return language
        return hearing.with_frequencies(grammar, language, self.frequencies)

    def heard(self, grammar: Grammar, language: Language) -> Language:
        """Return what the learner hears of a language."""
        if not self.speech_errors:
            return language
        return hearing.with_errors(grammar, language, self.speech_errors)


@dataclass(frozen=True)
class Stepping:
    """The same with every default filled in, and the `values` and `fixed` gaps that they give."""

    framework: Framework
    parser: Parser
    update: Update
    plasticity: float
    noise: float
    initial: float | str | None  # only for the record
    values: list[float]
    iterations: int
    order: Order
    stages: int
    decrement: float
    cooling: float
    plasticity_noise: float
    chews: int
    leak: float
    fixed: list[tuple[int, int, float]]
    seed: int
