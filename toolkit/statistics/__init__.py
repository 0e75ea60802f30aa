"""Fitted grammars, their uncertainty, and their comparison."""
