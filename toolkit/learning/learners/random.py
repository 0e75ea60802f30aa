"""The baseline that a learner has to beat (Jarosz 2013): on each error, draw all values anew."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from otk.learning.learners.gla import Gla, iterations
from otk.model.grammar import Grammar
from otk.model.language import Language

if TYPE_CHECKING:
    from otk.learning.settings import Settings


class Random(Gla):
    name = "random"
    shared = tuple(
        [
            "framework",
            "noise",
            "initial",
            "iterations",
            "order",
            "chews",
            "fixed_rankings",
            "gap",
            "seed",
        ]
    )

    def defaults(
        self, settings: "Settings", grammar: Grammar, language: Language
    ) -> Mapping[str, Any]:
        count = iterations(settings, language, passes=1)
        return {"framework": grammar.framework, "noise": 0.0, "iterations": count}


LEARNERS = (Random(),)
