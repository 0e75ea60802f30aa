"""Grids of runs, their reports, and the papers' designs."""

from otk.experiments.running import experiment
from otk.experiments.summary import Report, report

__all__ = ["Report", "experiment", "report"]
