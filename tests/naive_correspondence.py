"""The correspondence constraints from their definitions, on sets of pairs. It uses nothing of otk.

`before` and `after` are strings, `pairs` holds (place in before, place in after), and `morphemes`
has a number for each place in `before`.
"""

from typing import NamedTuple


class Related(NamedTuple):
    before: str
    after: str
    pairs: set
    morphemes: list

    def outputs(self, i):
        return {o for j, o in self.pairs if j == i}

    def inputs(self, o):
        return {i for i, p in self.pairs if p == o}

    def spans(self):
        """Yield each morpheme that is heard, with the output places of its segments."""
        for m in set(self.morphemes):
            if own := {o for i, o in self.pairs if self.morphemes[i] == m}:
                yield m, own


def runs(places):
    return sum(place - 1 not in places for place in places)


def contiguity(c):
    marks = 0
    for m, own in c.spans():
        kept = {i for i, _ in c.pairs if c.morphemes[i] == m}
        marks += runs(set(range(min(kept), max(kept))) - kept)
        marks += runs(set(range(min(own), max(own))) - own)
    return marks


def faithfulness(c, nasal):
    ins, outs = range(len(c.before)), range(len(c.after))
    values = [(c.before[i] in nasal, c.after[o] in nasal) for i, o in c.pairs]
    return {
        "Max": sum(not c.outputs(i) for i in ins),
        "Dep": sum(not c.inputs(o) for o in outs),
        "Ident": sum(c.before[i] != c.after[o] for i, o in c.pairs),
        "Ident(nasal)": sum(a != b for a, b in values),
        "Ident(+nasal)": values.count((True, False)),
        "Ident(-nasal)": values.count((False, True)),
        "Linearity": len({(i, j) for i, o in c.pairs for j, p in c.pairs if i < j and p < o}),
        "Uniformity": sum(max(len(c.inputs(o)) - 1, 0) for o in outs),
        "Integrity": sum(max(len(c.outputs(i)) - 1, 0) for i in ins),
        "Contiguity": contiguity(c),
        "Anchor-L": int(bool(c.before) and (0, 0) not in c.pairs),
        "Anchor-R": int(bool(c.before) and (ins[-1], len(c.after) - 1) not in c.pairs),
    }


def morphology(c, affixes):
    spans = [own for m, own in c.spans() if m in affixes]
    edges = {edge for _, own in c.spans() for edge in (min(own), max(own) + 1)}
    return {
        "Max(affix)": sum(m in affixes and not c.outputs(i) for i, m in enumerate(c.morphemes)),
        "Align-L(affix)": sum(min(own) for own in spans),
        "Align-R(affix)": sum(len(c.after) - 1 - max(own) for own in spans),
        "a -": sum(c.after[:edge].endswith("a") for edge in edges),
        "- m": sum(c.after[edge:].startswith("m") for edge in edges),
        "p - X": sum(c.after[:edge].endswith("p") for edge in edges - {len(c.after)}),
    }
