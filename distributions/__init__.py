"""Built-in languages. The grammars that go with them are in `otk.grammars`."""

from otk.distributions.classics import nocoda, pater2008, polish
from otk.distributions.generation import generate
from otk.distributions.jou import lang3, lang55

__all__ = ["generate", "lang3", "lang55", "nocoda", "pater2008", "polish"]
