"""Built-in grammars. The data that go with them are in `otk.distributions`."""

from otk.grammars.classics import nocoda, pater2008, polish
from otk.grammars.metrics import metrical

__all__ = ["metrical", "nocoda", "pater2008", "polish"]
