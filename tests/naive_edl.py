"""Expectation Driven Learning as it is described, slowly. It shares no code with otk.

A word is (frequency, morphemes, form), and `tableaux` maps each input to its (form, marks) rows.
The lexicon maps each morpheme to (P(1) for each feature, a string for each tuple of values).
"""

from itertools import combinations


def ranking(pairs, rng, forced=None):
    """Return the constraints from the top down."""
    n, above = len(pairs), set()

    def settle(a, b):
        if (a, b) not in above and (b, a) not in above:
            highs = [a, *(c for c in range(n) if (c, a) in above)]
            lows = [b, *(c for c in range(n) if (b, c) in above)]
            above.update((high, low) for high in highs for low in lows)

    visits = list(combinations(range(n), 2))
    for a, b in visits:
        if pairs[a][b] in (0, 1):
            settle(*((a, b) if pairs[a][b] else (b, a)))
    if forced:
        settle(*forced)
    rng.shuffle(visits)
    for a, b in visits:
        settle(*((a, b) if rng.random() < pairs[a][b] else (b, a)))
    return tuple(sorted(range(n), key=lambda c: sum(low == c for _, low in above)))


def output(rows, order):
    return min(rows, key=lambda row: [row[1][c] for c in order])[0]


def input_of(morphemes, lexicon, rng, forced=None):
    """`forced` is a morpheme, one of its features, and a value."""
    spelled = ""
    for name in morphemes:
        chances, strings = lexicon[name]
        values = [int(rng.random() < chance) for chance in chances]
        if forced and forced[0] == name:
            values[forced[1]] = forced[2]
        spelled += strings[tuple(values)]
    return spelled


def expectations(tableaux, words, pairs, lexicon, samples, rng, filtering=False):
    """Return each word's q for each pair (a, b) and for each of its (morpheme, feature).

    With `filtering`, which is wrong, free draws are sorted by the way that the pair fell.
    """

    def right(word, orders, forced=None):
        inputs = (input_of(word[1], lexicon, rng, forced) for _ in orders)
        return sum(output(tableaux[i], o) == word[2] for i, o in zip(inputs, orders, strict=True))

    def draws(forced=None):
        found = []
        while len(found) < samples:
            order = ranking(pairs, rng, None if filtering else forced)
            if not forced or order.index(forced[0]) < order.index(forced[1]):
                found.append(order)
        return found

    def bayes(x, y, p):
        return (x + 0.0001) * p / ((x + 0.0001) * p + (y + 0.0001) * (1 - p))

    found = [{} for _ in words]
    for a, b in combinations(range(len(pairs)), 2):
        above, below = draws((a, b)), draws((b, a))
        for word, own in zip(words, found, strict=True):
            own[a, b] = bayes(right(word, above), right(word, below), pairs[a][b])
    free = draws(), draws()  # all words share these too, as in otk; the Suite draws anew for each
    for word, own in zip(words, found, strict=True):
        for name in word[1]:
            for feature, p in enumerate(lexicon[name][0]):
                x, y = (right(word, free[value], (name, feature, value)) for value in (1, 0))
                own[name, feature] = bayes(x, y, p)
    return found


def iteration(tableaux, words, pairs, lexicon, samples, rng, rate=None, filtering=False):
    """Return the new P(a >> b) for a < b, and then P(1) for each feature. A `rate` means online."""
    old = {(a, b): pairs[a][b] for a, b in combinations(range(len(pairs)), 2)}
    old |= {(name, f): p for name in lexicon for f, p in enumerate(lexicon[name][0])}
    if rate:
        words = rng.choices(words, [word[0] for word in words])
    found = expectations(tableaux, words, pairs, lexicon, samples, rng, filtering)
    new = []
    for key, p in old.items():
        votes = [(word[0], own[key]) for word, own in zip(words, found, strict=True) if key in own]
        mean = sum(w * q for w, q in votes) / sum(w for w, _ in votes) if votes else p
        new.append((1 - rate) * p + rate * mean if rate else mean)
    return new
