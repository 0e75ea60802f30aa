"""Plots. Each returns a figure, saves it if given a path, and takes the options of `Look`."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
