"""Optimality Theory and Harmonic Grammar: read, learn, solve and draw grammars."""

import lazy_loader

from otk.results import Displayable as _Displayable
from otk.version import VERSION as _VERSION

__version__ = _VERSION

# The public names are listed in __init__.pyi and load on first use, so that commands start fast.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

_Displayable.html_writer = lambda thing: __getattr__("to_html")(thing)
