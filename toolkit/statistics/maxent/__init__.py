"""Batch MaxEnt: the likelihood of weights, its maximum, and what that says about them."""
