"""Tesar's (2004) inconsistency detection keeps every hypothesis that fits the words so far.

When a hypothesis gets a word wrong, it splits into one for each parse, and those that no ranking
satisfies are dropped. Run it with --learner tesar.py:InconsistencyDetection --iterations 500.
"""

import numpy as np

import otk


@otk.learner(frameworks=["ot"], noise=0)
class InconsistencyDetection:
    def __init__(self, values, rng):
        self.values = values
        # A hypothesis is its winner-loser pairs (a W is positive), and a ranking that fits them.
        self.hypotheses = [(np.empty((0, len(values))), np.argsort(-values, kind="stable"))]

    def hear(self, marks, parses):
        kept = []
        for pairs, ranking in self.hypotheses:
            if (marks[parses] == marks[optimum(marks, ranking)]).all(axis=1).any():
                kept.append((pairs, ranking))
            else:
                kept += filter(None, (commit(pairs, ranking, marks, parse) for parse in parses))
        self.hypotheses = kept or self.hypotheses  # a word that fits none is passed over
        self.values[self.hypotheses[0][1]] = 10 * np.arange(len(self.values), 0, -1)


def optimum(marks, ranking):
    rows = np.arange(len(marks))
    for k in ranking:
        column = marks[rows, k]
        rows = rows[column == column.min()]
        if len(rows) == 1:
            break
    return rows[0]


def commit(pairs, ranking, marks, parse):
    """Multi-Recursive Constraint Demotion: add pairs until the parse wins, if it can."""
    while (pair := marks[optimum(marks, ranking)] - marks[parse]).any():
        pairs = left = np.vstack([pairs, pair])
        unranked, ranking = np.arange(len(pair)), []
        while len(unranked):
            free = (left[:, unranked] >= 0).all(axis=0)
            if not free.any():
                return None
            ranking.extend(unranked[free])
            left, unranked = left[~left[:, unranked[free]].any(axis=1)], unranked[~free]
    return pairs, ranking
