"""Brute-force twins of the exact analyses: try every ranking, or every choice of winners."""

import random
from collections import Counter
from itertools import combinations, permutations, product

from scipy.optimize import linprog

import otk
from otk.model.language import Word


def random_grammar(seed, constraints=4, tableaux=3, candidates=5):
    """Small and awkward: ties, negative and fractional marks, hidden structure, fixed rankings.

    With some seeds, overt forms recur across tableaux, so that inputs can be hidden too.
    """
    rng = random.Random(seed)
    size = rng.randint(2, constraints)
    marks = rng.choice([[0, 1], [0, 0, 1, 2], [0, 1, 2, 3], [-1, 0, 0.5, 1]])
    forms, common = rng.choice([2, 3, 50]), rng.random() < 0.4
    made = []
    for t in range(rng.randint(1, tableaux)):
        count = rng.randint(1, candidates) if rng.random() < 0.2 else candidates
        names = [
            f"[{'' if common else t}{rng.randrange(forms)}] \\-> {t}.{c}" for c in range(count)
        ]
        rows = [[rng.choice(marks) for _ in range(size)] for _ in names]
        made.append(otk.Tableau(f"in{t}", names, rows))
    order = rng.sample(range(size), size)
    pairs = [sorted(rng.sample(range(size), 2)) for _ in range(rng.choice([0, 0, 1, 2]))]
    fixed = [(order[high], order[low]) for high, low in pairs]
    return otk.Grammar([f"C{c}" for c in range(size)], made, fixed_rankings=fixed)


def random_data(grammar, seed):
    """Mostly forms that can win, some without their input, and now and then two for one input."""
    rng = random.Random(seed)
    rows = []
    for tableau in grammar.tableaux:
        for _ in range(2 if rng.random() < 0.07 else 1):
            order = rng.sample(range(len(grammar.names)), len(grammar.names))
            best = ranked(tableau.marks.tolist(), order)[0]
            row = best if rng.random() < 0.85 else rng.randrange(len(tableau.candidates))
            rows.append(otk.Datum(rng.choice([tableau.input, None]), tableau.overt_forms[row]))
    return otk.Data(rows)


def ranked(marks, order):
    profiles = [[row[c] for c in order] for row in marks]
    return [i for i, profile in enumerate(profiles) if profile == min(profiles)]


def orders(grammar):
    for order in permutations(range(len(grammar.names))):
        if all(order.index(high) < order.index(low) for high, low in grammar.fixed_rankings):
            yield order


def spans(grammar):
    return [range(*grammar.starts[t : t + 2]) for t in range(len(grammar.tableaux))]


def _best(marks, among, order):
    return tuple(among[i] for i in ranked([marks[c] for c in among], order))


def _field(grammar, best):
    return [span for span in spans(grammar) if any(parse in span for parse in best)]


def ot_analyses(grammar, words):
    """Map each successful choice of parses to the rankings that make it."""
    marks, found = grammar.marks.tolist(), {}
    for order in orders(grammar):
        choice = tuple(_best(marks, word.parses, order) for word in words)
        if all(
            set(_best(marks, span, order)) <= set(word.parses)
            for word, best in zip(words, choice, strict=True)
            for span in _field(grammar, best)
        ):
            found.setdefault(choice, []).append(order)
    return found


def ot_languages(grammar):
    return set(volumes(grammar))


def feasible(grammar, pairs, signed=False):
    """Whether some weights make each (winner, loser) pair come out strictly."""
    size = len(grammar.names)
    rows = [grammar.marks[winner] - grammar.marks[loser] for winner, loser in pairs]
    rows += [
        [(c == low) - (c == high) for c in range(size)] for high, low in grammar.fixed_rankings
    ]
    bounds = (None if signed else 1, None)
    return not rows or linprog([0] * size, rows, [-1] * len(rows), bounds=bounds).status == 0


def _alike(grammar, among):
    marks = grammar.marks.tolist()
    return sorted({tuple(c for c in among if marks[c] == marks[one]) for one in among})


def hg_analyses(grammar, words, signed=False):
    found = [((), [])]
    for word in words:
        longer = []
        for (choice, pairs), best in product(found, _alike(grammar, word.parses)):
            rivals = set(word.parses).union(*_field(grammar, best)) - set(best)
            more = pairs + [(best[0], rival) for rival in rivals]
            if feasible(grammar, more, signed):
                longer.append(((*choice, best), more))
        found = longer
    return {choice for choice, _ in found}


def hg_languages(grammar):
    words = [Word(None, "", 1, tuple(span), ()) for span in spans(grammar)]
    return hg_analyses(grammar, words)


def analyses(grammar, words, framework, signed=False):
    if framework == "ot":
        return set(ot_analyses(grammar, words))
    return hg_analyses(grammar, words, signed)


def volumes(grammar):
    marks = grammar.marks.tolist()
    return Counter(
        tuple(_best(marks, span, order) for span in spans(grammar)) for order in orders(grammar)
    )


def zeroed(grammar, names):
    """The grammar in which these constraints assign no marks."""
    keep = [name not in names for name in grammar.names]
    tableaux = [otk.Tableau(t.input, t.candidates, t.marks * keep) for t in grammar.tableaux]
    return otk.Grammar(grammar.names, tableaux, fixed_rankings=grammar.fixed_rankings)


def sufficient(grammar, words, framework, signed=False):
    """The sets of constraints that generate the words, and have no subset that does."""
    found = []
    for size in range(len(grammar.names) + 1):
        for kept in combinations(grammar.names, size):
            fewer = zeroed(grammar, set(grammar.names) - set(kept))
            new = not any(set(smaller) <= set(kept) for smaller in found)
            if new and analyses(fewer, words, framework, signed):
                found.append(kept)
    return found


def restrictive(grammar, winners, faithful, method):
    """BCD or LFCD as the papers state them. Return the strata, and BCD's tied sets by stratum."""
    marks, every = grammar.marks.tolist(), range(len(grammar.names))
    pairs = [
        [marks[loser][c] - marks[winner][c] for c in every]
        for winner, span in zip(winners, spans(grammar), strict=True)
        for loser in span
    ]
    if method == "lfcd":
        pairs = [pair for pair in pairs if min(pair) < 0]

    def pending(placed):
        return [pair for pair in pairs if not any(pair[c] > 0 for c in placed)]

    def free(placed):
        held = {low for high, low in grammar.fixed_rankings if high not in placed}
        harmless = [c for c in every if all(pair[c] >= 0 for pair in pending(placed))]
        return [c for c in harmless if c not in placed and c not in held]

    def freed(placed):
        more = [c for c in free(placed) if c not in faithful]
        return len(more) + freed([*placed, *more]) if more else 0

    def specific(one, other):
        return any(row[one] for row in marks) and all(row[one] <= row[other] for row in marks)

    def helpers(c, placed):
        return min(
            sum(pair[k] > 0 and not (k in faithful and specific(c, k)) for k in every)
            for pair in pending(placed)
            if pair[c] > 0
        )

    strata, ties, placed = [], {}, []
    while stratum := free(placed):
        active = [c for c in stratum if any(pair[c] > 0 for pair in pending(placed))]
        if markedness := [c for c in stratum if c not in faithful]:
            stratum = markedness
        elif active and method == "lfcd":
            left = [c for c in active if not any(specific(k, c) > specific(c, k) for k in active)]
            stratum = [
                c for c in left if helpers(c, placed) == min(helpers(k, placed) for k in left)
            ]
        elif active:
            stratum = active
            for size in range(1, len(active) + 1):
                scores = {each: freed([*placed, *each]) for each in combinations(active, size)}
                if most := max(scores.values()):
                    stratum, *others = [list(each) for each in scores if scores[each] == most]
                    ties |= {len(strata) + 1: others} if others else {}
                    break
        strata.append(stratum)
        placed += stratum
    return strata, ties
