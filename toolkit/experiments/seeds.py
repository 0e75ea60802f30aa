"""A run's seed, which must never change: people publish an experiment by its command."""

import hashlib
from typing import Any

from otk.learning.settings import Settings
from otk.model.grammar import Grammar
from otk.model.settings import SEEDS

# The settings of the first release, in its order, each with what stood for an unused one.
FIRST: dict[str, Any] = {
    "learner": "gla",
    "framework": "ot",
    "parser": "eip-rrip",
    "update": "symmetric-all",
    "plasticity": 0.1,
    "noise": 0.0,
    "initial": None,
    "iterations": 1_000_000,
    "order": "random",
    "stages": 1,
    "decrement": 0.1,
    "plasticity_noise": 0.0,
    "chews": 1,
    "leak": 0.0,
    "fixed_rankings": True,
    "sigma": None,
}


def signature(given: Settings, resolved: Settings, grammar: Grammar) -> dict[str, Any]:
    """Describe a learner as the first release did, and add the later settings that were changed.

    So neither a new setting nor a new default alters a seed, or the record of an experiment.
    """
    asked, declared = given.to_dict(), Settings.declared()
    values = resolved.to_dict() | {n: asked[n] for n in ("plasticity", "stages", "initial")}
    values["leak"] = grammar.leak if given.leak is None else given.leak
    later = sorted(asked.keys() - {*FIRST, "seed"})
    return {name: FIRST[name] if values[name] is None else values[name] for name in FIRST} | {
        name: asked[name] for name in later if asked[name] not in (None, declared[name].default)
    }


def first_seed(seed: int, language: str, learner: dict[str, Any]) -> int:
    """Depend on no position, so that a larger grid with the same seed repeats these rows."""
    texts = [str(value) if name in FIRST else f"{name}={value}" for name, value in learner.items()]
    return int(digest(seed, language, [*texts, "0"]), 16)


def generation_seed(seed: int, generation: int) -> int:
    """The first generation of a chain is the ordinary run with its seed."""
    return seed if generation == 1 else int(digest(seed, generation), 16) % SEEDS


def digest(*content: object) -> str:
    return hashlib.sha256(ascii(content).encode()).hexdigest()
