"""The languages of the paka system (Tesar 2006), found by trying every ranking."""

from itertools import permutations

import otk

ROOTS = {"r1": "pa", "r2": "pa:", "r3": "pA", "r4": "pA:"}
SUFFIXES = {"s1": "ka", "s2": "ka:", "s3": "kA", "s4": "kA:"}
LEXICON = {name: list(forms.values()) for forms in (ROOTS, SUFFIXES) for name in forms}


def outputs(grammar, ranking):
    """Return each input's winner, given the constraints' positions from the top down."""
    return {
        t.input: min(zip(t.marks[:, ranking].tolist(), t.overt_forms, strict=True))[1]
        for t in grammar.tableaux
    }


def languages(grammar):
    """A learner gets each of the 16 words with its morphemes, but no input."""
    maps = {tuple(outputs(grammar, order).items()) for order in permutations(range(6))}
    return [
        otk.Data(
            otk.Datum(None, dict(winners)[ROOTS[root] + SUFFIXES[suffix]], morphemes=(root, suffix))
            for root in ROOTS
            for suffix in SUFFIXES
        )
        for winners in sorted(maps)
    ]
