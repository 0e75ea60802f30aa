"""Exact answers: solving and typologies."""

from otk.analysis.solve.solution import Solution
from otk.analysis.solve.solving import solve
from otk.analysis.typology.contenders import bounded, without_bounded
from otk.analysis.typology.languages import Typology, typology

__all__ = ["Solution", "Typology", "bounded", "solve", "typology", "without_bounded"]
