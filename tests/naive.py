"""A slow twin of the learner that reads like the textbook and shares no code with otk.

It takes from a grammar only its numbers and strings. Candidates are numbered through the grammar.
"""

import math
import random
from collections import Counter
from itertools import permutations, product

MAXENT = ("maxent", "exponential-maxent")
WEIGHT = {
    "hg": lambda value: value,
    "maxent": lambda value: value,
    "linear-ot": lambda value: max(value, 0),
    "positive-hg": lambda value: max(value, 1),
    "exponential-hg": math.exp,
    "exponential-maxent": math.exp,
}


def cost(row, values, framework):
    """What a candidate minimises: marks pooled by stratum in OT, else their weighted sum."""
    if framework == "ot":
        strata = dict.fromkeys(sorted(values, reverse=True), 0)
        for marks, value in zip(row, values, strict=True):
            strata[value] += marks
        return list(strata.values())
    total = 0
    for marks, value in zip(row, values, strict=True):
        total += WEIGHT[framework](value) * marks
    return total


def optima(rows, values, framework):
    costs = [cost(row, values, framework) for row in rows]
    least = min(costs)
    return [i for i, c in enumerate(costs) if c == least]


def chances(rows, values, framework):
    if framework in MAXENT:
        costs = [cost(row, values, framework) for row in rows]
        odds = [math.exp(min(costs) - c) for c in costs]
    else:
        best = optima(rows, values, framework)
        odds = [i in best for i in range(len(rows))]
    return [odd / sum(odds) for odd in odds]


def ranked(values):
    """The constraints from the top down; tied ones in the order of the file."""
    return sorted(range(len(values)), key=lambda k: -values[k])


def orders(values):
    """Every way of parting equal values, as a list of distinct values."""
    tiers = [[k for k, v in enumerate(values) if v == value] for value in sorted(set(values))]
    for choice in product(*map(permutations, tiers)):
        upwards = [k for tier in choice for k in tier]
        yield [upwards.index(k) for k in range(len(values))]


def lw_distance(loser, parse, values):
    """Jou (2023): how many constraints the highest W must pass to outrank the highest L."""
    order = ranked(values)
    ws = [place for place, k in enumerate(order) if loser[k] > parse[k]]
    ls = [place for place, k in enumerate(order) if loser[k] < parse[k]]
    if not ws:
        return math.inf
    return max(ws[0] - ls[0], 0) if ls else 0


def parses_of(grammar, input, output, substring=False):
    rows = [(t.input, candidate) for t in grammar.tableaux for candidate in t.candidates]
    for fits in (
        lambda candidate: candidate == output,
        lambda candidate: candidate.split(" \\-> ")[0] == output,
        lambda candidate: output in (candidate if substring else candidate.split(" \\-> ")),
    ):
        if found := [c for c, row in enumerate(rows) if input in (None, row[0]) and fits(row[1])]:
            return found
    return []


def updated(rule, values, noisy, loser, parse, step, *, framework, own, leak=0, pick=None):
    """The values after one update. `own` are the plasticities; symmetric-one moves `pick`."""
    new = list(values)
    ups = [k for k in ranked(noisy) if loser[k] > parse[k]]
    downs = [k for k in ranked(noisy) if loser[k] < parse[k]]

    def move(constraints, sign, share=1, counts=None):
        for k in constraints:
            count = counts[k] if counts else abs(loser[k] - parse[k])
            size = step * own[k] * (1 if framework == "ot" else count) * share
            new[k] += sign * size * (1 - sign * new[k] * leak)

    if rule == "demotion-only":
        for k in downs[:1]:
            new[k] -= step * own[k]
    elif rule == "symmetric-one":
        move({pick} & set(ups), +1)
        move({pick} & set(downs), -1)
    elif rule == "weighted-all":
        raised, lowered = ([k for k, m in enumerate(row) if m > 0] for row in (loser, parse))
        if raised:
            move(lowered, -1, 1 / max(len(lowered), 1), parse)
            move(raised, +1, 1 / len(raised), loser)
    elif not ups and rule not in ("symmetric-all", "jou"):
        pass
    elif rule in ("symmetric-all", "symmetric-all-skippable"):
        move(ups, +1)
        move(downs, -1)
        if framework == "exponential-hg":
            new = [value - sum(new) / len(new) for value in new]
    elif rule == "jou":
        move(ups, +1, 1 / max(len(ups), 1))
        move(downs, -1)
    elif rule == "weighted-uncancelled":
        move(ups, +1, 1 / len(ups))
        move(downs, -1, 1 / max(len(downs), 1))
    elif rule in ("highest-down", "highest-down-2012"):
        move(ups, +1, 1 / (len(ups) + (rule == "highest-down-2012")))
        move(downs[:1], -1)
    elif rule in ("high-down", "magri"):
        high = [k for k in downs if noisy[k] >= noisy[ups[0]]]
        move(ups, +1, len(high) / (len(ups) + (rule == "magri")))
        move(high, -1)
    else:
        pivot = values[ups[0]]
        demoted = [k for k in downs if values[k] >= pivot]
        vacation = {"edcd": False, "edcd-vacation": True}[rule]
        for k, value in enumerate(values):
            if vacation and value < pivot:
                new[k] -= step * own[k] * len(demoted)
        for place, k in enumerate(demoted, 1):
            new[k] = pivot - step * own[k] * (place if vacation else 1)
    return new


def repaired(values, fixed_rankings, draw_step):
    values = list(values)
    while any(values[high] <= values[low] for high, low in fixed_rankings):
        for high, low in fixed_rankings:
            while values[high] <= values[low]:
                values[low] -= draw_step()
    return values


class Learner:
    """The Gradual Learning Algorithm with hidden structure, one datum at a time."""

    def __init__(
        self,
        grammar,
        data,
        *,
        seed,
        parser="eip-rrip",
        update="symmetric-all",
        plasticity=0.1,
        noise=2,
        plasticity_noise=0,
        chews=1,
        fixed_rankings=True,
    ):
        self.framework, self.leak = str(grammar.framework), grammar.leak
        self.fixed = grammar.fixed_rankings if fixed_rankings else ()
        self.values = [constraint.ranking for constraint in grammar.constraints]
        self.own = [constraint.plasticity for constraint in grammar.constraints]
        self.marks, self.rivals = [], []
        for tableau in grammar.tableaux:
            rivals = range(len(self.marks), len(self.marks) + len(tableau.candidates))
            self.marks += tableau.marks.tolist()
            self.rivals += [rivals] * len(rivals)
        self.data = [(row, parses_of(grammar, row.input, row.output)) for row in data]
        self.parser, self.update, self.chews = parser, update, chews
        self.plasticity, self.noise, self.plasticity_noise = plasticity, noise, plasticity_noise
        self.random = random.Random(seed)
        self.seen = self.errors = self.last_error = 0
        self.previous = None  # the last noisy values of the previous chew of an overt form
        self.chosen = Counter()  # of (loser, parse); the parse is None if none was found

    def noisy(self):
        return [value + self.random.gauss(0, self.noise) for value in self.values]

    def resampled(self):
        return self.previous or self.noisy()

    def best(self, candidates, values):
        odds = chances([self.marks[c] for c in candidates], values, self.framework)
        return self.random.choices(candidates, odds)[0]

    def step(self):
        return self.random.gauss(self.plasticity, self.plasticity * self.plasticity_noise)

    def parse(self, parses, rivals, loser, noisy, guess):
        if self.parser in ("erc", "erc-noisy"):
            values = self.values if self.parser == "erc" else noisy
            far = {c: lw_distance(self.marks[loser], self.marks[c], values) for c in parses}
            return self.random.choice([c for c in parses if far[c] == min(far.values())])
        if self.parser == "eip" or (self.parser == "eip-rrip" and len(parses) > 1):
            for _ in range(1000):
                values = self.noisy()
                if (sample := self.best(rivals, values)) in parses:
                    self.latest = values
                    return sample
            if self.parser == "eip":
                return None
        if guess is not None:
            return guess
        return self.best(parses, noisy if self.parser == "rip" else self.resampled())

    def chew(self, parses):
        """Process a datum once, and return whether the rule changed anything."""
        noisy = self.latest = self.noisy()
        guess = None
        if self.rivals[parses[0]] != self.rivals[parses[-1]]:  # a hidden input: parse to find it
            resampled = self.parser in ("rrip", "eip", "eip-rrip")
            guess = self.best(parses, self.resampled() if resampled else noisy)
        rivals = self.rivals[parses[0] if guess is None else guess]
        loser = self.best(rivals, noisy)
        if loser in parses:
            return False
        self.errors += 1
        self.last_error = self.seen
        parse = self.parse([c for c in parses if c in rivals], rivals, loser, noisy, guess)
        self.chosen[loser, parse] += 1
        if parse is None:
            return False
        before = self.values
        after = updated(
            self.update,
            before,
            noisy,
            self.marks[loser],
            self.marks[parse],
            self.step(),
            framework=self.framework,
            own=self.own,
            leak=self.leak,
            pick=self.random.randrange(len(noisy)),
        )
        self.values = repaired(after, self.fixed, self.step)
        return after != before

    def hear(self, datum, parses):
        self.seen += 1
        before, self.previous = self.values, None
        partial = datum.input is None or len(parses) > 1
        for _ in range(self.chews):
            if not self.chew(parses) and partial:
                return
            self.previous = self.latest if partial else None
        if partial and self.chews > 1 and self.update == "edcd" and not self.knows(parses):
            self.values = before

    def knows(self, parses):
        """Whether every optimal candidate is one of these parses, however noise may part ties."""

        def best(candidates):
            rows = [self.marks[c] for c in candidates]
            each = orders(self.values) if self.framework == "ot" and self.noise else [self.values]
            return {candidates[i] for values in each for i in optima(rows, values, self.framework)}

        return all(c in parses for parse in best(parses) for c in best(self.rivals[parse]))

    def learn(self, iterations, order="random", stages=1, decrement=0.1):
        if order == "random":
            heard = self.random.choices(self.data, [d.weight for d, _ in self.data], k=iterations)
        else:
            once = [row for row in self.data for _ in range(int(row[0].weight))]
            heard = [once[i % len(once)] for i in range(iterations)]
            if order == "shuffled":
                self.random.shuffle(heard)
        for i, row in enumerate(heard):
            if i and i % (iterations // stages) == 0:
                self.plasticity *= decrement
            self.hear(*row)
        return self
