"""Learning a grammar from data, one datum at a time."""
