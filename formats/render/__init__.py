"""Showing things to people: tableaux, tables of results, plots, and accounts of learning.

A tableau goes from its `standings` (what the grammar says) through `layout` or `comparative` to a
block (see `table`), which `text`, `latex`, `html`, `word` and `picture` each draw. `documents`
sends a result's tables the same way, or to a spreadsheet.
"""
