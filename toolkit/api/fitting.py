"""Fitting MaxEnt weights, and comparing models."""

from otk.formats.tables.priors import read_priors
from otk.learning.maxent.fitting import Fit, Prior, fit

__all__ = ["Fit", "Prior", "fit", "read_priors"]
