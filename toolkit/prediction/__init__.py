"""What a grammar predicts, and how well that fits the data."""
