"""Skipping, exactly, the noise that could not change a winner."""
