"""Showing things to people: tableaux, plots, accounts of learning, and notebook displays.

A tableau goes from `contest` (what the grammar says) through `layout` to one `table`, which
`text`, `latex`, `html` and `word` each draw.
"""

from otk.formats.render.drawing import Drawing, draw
from otk.formats.render.notebook import to_html

__all__ = ["Drawing", "draw", "to_html"]
