"""Exact answers about grammars and data: what is possible, and why."""
