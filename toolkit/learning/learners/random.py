"""The baseline that a learner has to beat (Jarosz 2013): on each error, draw all values anew."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from otk.learning.learners.gla import Gla, iterations, require_candidates
from otk.learning.updates import RANDOM
from otk.model.framework import Framework
from otk.model.grammar import Grammar
from otk.model.language import Language

if TYPE_CHECKING:
    from otk.learning.settings import Settings

_STEPPING = ("parser", "update", "plasticity", "stages", "decrement", "plasticity_noise", "leak")


class Random(Gla):
    name = "random"
    shared = tuple(name for name in Gla.shared if name not in _STEPPING)
    rule = RANDOM

    def defaults(
        self, settings: "Settings", grammar: Grammar, language: Language
    ) -> Mapping[str, Any]:
        framework = Framework.named(settings.framework or grammar.framework)
        require_candidates(grammar, framework)
        count = iterations(settings, language, passes=1)
        return {"framework": framework, "noise": 0.0, "iterations": count}


LEARNERS = (Random(),)
