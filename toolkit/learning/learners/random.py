"""The baseline that a learner has to beat (Jarosz 2013): on each error, draw all values anew."""

from dataclasses import replace

from otk.learning.learners.gla import Gla, stepping
from otk.learning.shared import Shared, Stepping
from otk.learning.updates import RANDOM
from otk.model.grammar import Grammar
from otk.model.language import Language

_UNUSED = "parser update plasticity stages decrement cooling plasticity_noise leak"


class Random(Gla):
    name = "random"
    shared = tuple(name for name in Gla.shared if name not in _UNUSED.split())

    def resolve(self, asked: Shared, grammar: Grammar, language: Language) -> Stepping:
        own = stepping(asked, grammar, language, noise=0.0, cooling=0.0, initial=asked.initial)
        return replace(own, update=RANDOM)


LEARNERS = (Random(),)
