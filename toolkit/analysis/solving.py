"""Moved."""

from otk.analysis.search.deciding import exists

__all__ = ["exists"]
