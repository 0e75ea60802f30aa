"""Tableaux kept as tables: OTSoft's layout and its many relatives, as text or as .xlsx.

A file becomes a `grid` of cells, a `header` with `margins` and `columns`, and then `tableaux`.
"""
