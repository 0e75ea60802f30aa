"""Exact answers: solving and typologies."""

from otk.analysis.contenders import bounded, without_bounded
from otk.analysis.solution import Solution
from otk.analysis.solving import solve
from otk.analysis.typologies import Typology, typology

__all__ = ["Solution", "Typology", "bounded", "solve", "typology", "without_bounded"]
