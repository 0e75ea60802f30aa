"""Tableaux kept as tables: OTSoft's layout and its many relatives, as text or as .xlsx.

Contents goes file -> `grid` of cells -> `header` -> `columns` -> `body` -> grammar, and `writing`
is the way back.
"""
