"""Data for the small grammars of the same names in `otk.grammars`."""

from otk.model.data import Data


def nocoda() -> Data:
    """Return a language that keeps its codas, so that Parse must rise above NoCoda."""
    return Data([("pat", "pat"), ("pa", "pa")])


def polish() -> Data:
    """Return a word with penultimate stress, which two footings produce (Jarosz 2013)."""
    return Data([("|tɛlɛfɔn|", "[tɛˈlɛfɔn]")])


def pater2008() -> Data:
    """Return the winners on which the symmetric update diverges (Pater 2008)."""
    return Data([(number, f"{number}a") for number in "1234"])
