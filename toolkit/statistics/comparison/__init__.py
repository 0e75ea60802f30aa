"""Models of the same data side by side: likelihoods, criteria, tests and cross-validation."""
