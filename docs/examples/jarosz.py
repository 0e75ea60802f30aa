"""Learning from many sampled parses, as Jarosz (2013, section 5) suggests.

She gives no formula. This learner takes the mean of the steps that EIP would take for each of them.
Run it with --learner jarosz.py:MeanParse --plasticity 0.5 --iterations 5000.
"""

import numpy as np

import otk

SAMPLES = 100  # productions at a time, up to EIP's limit of 1,000


@otk.learner(frameworks=["ot"])
class MeanParse:
    def __init__(self, values, rng, plasticity, noise):
        self.values, self.rng, self.plasticity, self.noise = values, rng, plasticity, noise

    def produce(self, marks, count):
        noisy = self.values + self.rng.normal(0, self.noise, (count, len(self.values)))
        # To act as a ranking, each weight outweighs all the marks of the constraints below it.
        spans, upwards = marks.max(axis=0) + 1, noisy.argsort()
        if spans.prod() > 2**53:
            raise ValueError("there are too many constraints to rank them by weights")
        weights = np.empty_like(noisy)
        weights[np.arange(count)[:, None], upwards] = spans[upwards].cumprod(axis=1)
        return (weights / spans @ marks.T).argmin(axis=1)

    def hear(self, marks, parses):
        loser = self.produce(marks, 1)[0]
        if loser in parses:
            return
        for _ in range(1000 // SAMPLES):
            outputs = self.produce(marks, SAMPLES)
            sampled = outputs[(outputs[:, None] == parses).any(axis=1)]
            if len(sampled):
                self.values += self.plasticity * np.sign(marks[loser] - marks[sampled]).mean(axis=0)
                return
