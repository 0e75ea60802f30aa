"""Small random serial theories, derived the slow way, with nothing from otk.

A candidate is a list of pairs of an input symbol and an output symbol, either of which may be "".
"""

import json
import random
from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import permutations, product

LETTERS = "abc"
INERT = "k"  # every input has one, so that no form is empty
PAIRS = [f"{a}>{b}" for a, b in permutations(LETTERS, 2)]


@dataclass(frozen=True)
class Constraint:
    name: str
    kind: str  # ban, LR, RL, order, Ident, Max or Dep
    about: str | tuple = ""  # the banned string, or the two constraints in their order

    def toml(self):
        pattern = json.dumps(" ".join(self.about)) if self.kind != "order" else None
        if self.kind in ("LR", "RL"):
            return f'{{ count = {pattern}, direction = "{self.kind}" }}'
        if self.kind == "order":
            return f"{{ order = {json.dumps([each.name for each in self.about])} }}"
        return {"ban": pattern, "Ident": '"changed"', "Max": '"X>0"', "Dep": '"0>X"'}[self.kind]

    def stretches(self, candidate):
        """Return the first and the last unit of each occurrence of the banned string."""
        kept = [i for i, (_, out) in enumerate(candidate) if out]
        size, form = len(self.about), output(candidate)
        found = [i for i in range(len(form)) if form.startswith(self.about, i)]
        return [(kept[i], kept[i + size - 1]) for i in found]

    def reduced(self, candidate):
        before = unchanged("".join(given for given, _ in candidate))
        return len(self.stretches(candidate)) < len(self.stretches(before))

    def marks(self, candidate, history):
        if self.kind == "ban":
            return len(self.stretches(candidate))
        if self.kind == "order":
            first, second = self.about
            return first.reduced(candidate) * sum(map(second.reduced, [*history, candidate]))
        if self.kind in ("LR", "RL"):
            places = [
                candidate[: last + 1] if self.kind == "LR" else candidate[first:]
                for first, last in self.stretches(candidate)
            ]
            tally = Counter(sum(given != "" for given, _ in place) for place in places)
            return tuple(tally[position] for position in range(len(candidate) + 1))
        kinds = [
            "Dep" if not given else "Max" if not out else "Ident"
            for given, out in candidate
            if given != out
        ]
        return kinds.count(self.kind)


def unchanged(form):
    return tuple(zip(form, form, strict=True))


def output(candidate):
    return "".join(out for _, out in candidate)


@dataclass(frozen=True)
class Theory:
    inputs: tuple
    constraints: tuple
    change: tuple
    delete: str = ""
    insert: str = ""
    levels: tuple = ()

    def toml(self):
        gen = {"change": self.change, "delete": self.delete, "insert": self.insert}
        gen["serial"] = not self.levels
        top = {"symbols": " ".join(LETTERS + INERT), "inputs": self.inputs, "levels": self.levels}
        top |= {f"gen.{key}": value for key, value in gen.items()}
        lines = [f"{key} = {json.dumps(value)}" for key, value in top.items() if value]
        own = [f"{each.name} = {each.toml()}" for each in self.constraints]
        return "\n".join([*lines, "[constraints]", *own, ""])

    def fates(self, symbol):
        """In a parallel evaluation, one change may follow another."""
        reached = {symbol}
        for _ in range(len(LETTERS) if self.levels else 1):
            reached |= {pair[-1] for pair in self.change if pair[0] in reached}
        return sorted(reached - {symbol}) + [""] * (symbol == self.delete)

    def one_change(self, form):
        same = unchanged(form)
        for i, symbol in enumerate(form):
            for fate in self.fates(symbol):
                yield (*same[:i], (symbol, fate), *same[i + 1 :])
        for i in range(len(form) + 1 if self.insert else 0):
            yield (*same[:i], ("", self.insert), *same[i:])

    def any_changes(self, form):
        return product(*([(s, fate) for fate in (s, *self.fates(s))] for s in form))

    def converge(self, form, score, history=()):
        """Follow every branch of a derivation in Harmonic Serialism."""
        best = winners([unchanged(form), *self.one_change(form)], score, history)
        if unchanged(form) in best:
            return {form}
        return set().union(*(self.converge(output(c), score, (*history, c)) for c in best))

    def through(self, form, scores):
        """Pass a form through a level for each of the scores."""
        forms = {form}
        for score in scores:
            forms = {output(c) for f in forms for c in winners(list(self.any_changes(f)), score)}
        return forms

    def language(self, scores):
        """Return each input's set of outputs, given a way to score candidates at each level."""
        return tuple(
            frozenset(self.through(form, scores) if self.levels else self.converge(form, *scores))
            for form in self.inputs
        )

    def volumes(self):
        """Count the rankings of each language, by trying them all."""
        rankings = list(map(ranked, permutations(self.constraints)))
        return Counter(map(self.language, product(rankings, repeat=len(self.levels) or 1)))

    def language_of(self, values, framework):
        """Return the language of these values, which are named as otk names them."""
        scores = []
        for prefix in [f"{level}:" for level in self.levels] or [""]:
            own = {each: values[prefix + each.name] for each in self.constraints}
            order = sorted(own, key=own.get, reverse=True)
            scores.append(ranked(order) if framework == "ot" else weighted(own))
        return self.language(scores)


marks = cache(Constraint.marks)


def ranked(order):
    return lambda candidate, history: [marks(each, candidate, history) for each in order]


def weighted(weights):
    return lambda candidate, history: round(
        sum(weight * marks(each, candidate, history) for each, weight in weights.items()), 9
    )


def winners(candidates, score, history=()):
    scores = [score(candidate, history) for candidate in candidates]
    least = min(scores)
    return [c for c, own in zip(candidates, scores, strict=True) if own == least]


def random_theory(kind, seed):
    """Invent a theory that is `plain`, `directional`, `ordered` or `stratal`."""
    rng = random.Random(f"{kind} {seed}")
    words = ["".join(rng.choices(LETTERS, k=rng.randint(2, 4))) for _ in range(4)]
    stretches = sorted({w[i : i + n] for w in words for n in (1, 2) for i in range(len(w) - 1)})
    banned = rng.sample(stretches, 2 if kind in ("stratal", "ordered") else 3)
    kinds = ["LR", "RL"] if kind == "directional" else ["ban"]
    constraints = [Constraint(f"No{each}", rng.choice(kinds), each) for each in banned]
    if kind == "ordered":
        constraints += [
            Constraint(f"{a.name}First", "order", (a, b)) for a, b in permutations(constraints)
        ]
    delete, insert = rng.choice(LETTERS), rng.choice(LETTERS) * (kind == "plain" and seed % 2)
    faithful = ["Ident", "Dep" if insert else "Max"][: 1 if kind in ("stratal", "ordered") else 2]
    return Theory(
        tuple(dict.fromkeys(word + INERT for word in words)),
        (*constraints, *(Constraint(name, name) for name in faithful)),
        tuple(rng.sample(PAIRS, 3)),
        delete,
        insert,
        ("stem", "word") if kind == "stratal" else (),
    )
