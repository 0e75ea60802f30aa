"""Moved."""

from otk.analysis.typology.languages import Typology

__all__ = ["Typology"]
