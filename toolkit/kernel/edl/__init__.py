"""Expectation Driven Learning (Jarosz 2015) of rankings and underlying forms.

`sampling`, `winning` and `updating` are compiled, and work on the arrays in `state`.
"""
