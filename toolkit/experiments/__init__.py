"""Grids of runs: their design, their rows on disk, the workers, and what the rows show."""
