"""The real Praat as the judge of otk, on the user's own files."""

from otk.crosscheck.verdicts import Check, Validation, Verdict

__all__ = ["Check", "Validation", "Verdict"]
