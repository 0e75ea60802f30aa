"""What winner-loser pairs demand of a ranking (ERCs) or of weights."""
