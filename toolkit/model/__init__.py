"""Grammars, data, and what a grammar makes of them. Immutable, and ignorant of files."""
