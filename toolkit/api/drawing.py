"""Tableaux, and results as documents."""

from otk.formats.render import Drawing, draw, to_html

__all__ = ["Drawing", "draw", "to_html"]
