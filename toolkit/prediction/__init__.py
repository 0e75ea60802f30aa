"""What a grammar predicts, and how well that fits the data.

`Chances` say how often each candidate and word comes out: exactly, under noise, or under pairwise
probabilities. `Prediction` alone turns them into accuracy, likelihood, frequencies and verdicts.
"""
