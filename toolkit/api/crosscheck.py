"""Checking otk against Praat."""

from otk.crosscheck import Validation, validate

__all__ = ["Validation", "validate"]
