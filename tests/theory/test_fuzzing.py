"""Random theories, right and nearly right, give tableaux or a refusal: never a traceback."""

import random
from contextlib import suppress

import pytest

import otk
from otk import OtkError

SOUNDS = "p t d m n a i aː"
INPUTS = "pat an-pa um-ta RED-ta ta-RED ta{2}-i ta-i ˈpa.ta (ˈta.ti)=n taːn+ti a pa-RED-ti ai"
LIBRARY = (
    "Max Dep Ident Onset NoCoda Linearity Linearity(C) Uniformity Integrity Contiguity Anchor-L "
    "Anchor-R(root) Max(root) Align-L(affix) Align-R(root,syllable) Align-L(root,foot) WSP FootBin "
    "Ident(place) Ident(+nasal) Ident(voice,C) Agree(place,C) Ident-Stress Max-Stress Max-BR "
    "Dep-BR Ident-BR(voice) Linearity-BR Anchor-L-BR Contiguity-BR Max-OO Ident-Stress-OO Dep-OO"
)
TERMS = (
    "V C X t a - - # . ( ) ... root -affix heavy light coda stressed copy αvoice -αvoice αplace "
    "-αplace βhigh X>0 0>X root>0 stressed>-stressed αnasal>-αnasal [V,root] [heavy,-stressed] "
    "{t,affix} C* V? changed"
)
GEN = {
    "change": ["voice", "place", "nasal", "t>d", "long"],
    "delete": ["C", "V", "t"],
    "insert": ["i", "t"],
    "move": ["affix", "root"],
    "swap": ["C", "X"],
    "fuse": [["n p -> m"], ["a i -> aː"], ["V V -> a", "nasal C -> n"]],
    "copy": ["RED"],
    "stress": ["feet", "grid"],
    "stray": [True],
    "never": ["onset onset", "heavy heavy", "αplace -αplace"],
}
SIGNS = [*"-+=~.ˈˌ(){}[]<>,0₁₂₉α '*#∅a", "{1}", "{2,3}", "{0}", "{99}", "{2,2}", "RED", "->", "-BR"]
ODD = ["", [], {}, 0, True, [[]], {"a": 1}, "X", "ipa", ["a", 1], 1.5]


def declaration(rng):
    def some(choices, most):
        return rng.sample(choices, rng.randint(1, most))

    def pattern():
        return " ".join(some(TERMS.split(), 3))

    def candidate(input):
        letters = [c for c in input.replace("RED", "ta~").replace("{2}", "") if c in "ptdmnaiu-~"]
        for _ in range(rng.randint(0, 2)):
            k, index = rng.randrange(len(letters)), "{" + ",".join(sorted(some("123", 2))) + "}"
            letters[k] = rng.choice(["", "i", "." + letters[k], letters[k] + index, "m" + index])
        return "".join(letters)

    inputs, library = some(INPUTS.split(), 2), some(LIBRARY.split(), 3)
    gen = {key: rng.choice(GEN[key]) for key in some(list(GEN), 2)} | {"syllables": "V"}
    if "insert" in gen and rng.random() < 0.8:
        gen["max_insertions"] = 1
    if "RED" in "".join(inputs):
        gen["copy"] = "RED"
    own = {"A": pattern(), "B": {"count": pattern(), "between": rng.choice(["IO", "BR", "IO"])}}
    if rng.random() < 0.4:
        domain = rng.choice(["segment", "syllable", "foot", "morpheme", "word"])
        own["Both"] = {"conjoin": rng.choices([*library, "A", "B"], k=2), "domain": domain}
    keys = {
        "symbols": f"{SOUNDS} u",
        "features": "ipa",
        "heavy": some(["long", "coda", "V C"], 2),
        "morphemes": {"root": "ta pat pa ta{2}", "affix": "um i an RED"},
        "library": library,
        "constraints": own,
        "gen": gen,
    }
    if "OO" in "".join(library):
        keys["bases"] = {input: rng.choice(["ta", "ˈpa.ta", "pat"]) for input in inputs}
    if rng.random() < 0.5:
        return keys | {"inputs": inputs, "attested": {inputs[0]: candidate(inputs[0])}}
    typed = {input: sorted({candidate(input) for _ in range(2)}) for input in inputs}
    if rng.random() < 0.3:
        own["Hand"] = {"marks": {inputs[0]: {typed[inputs[0]][0]: 1}}}
    return keys | {"candidates": typed}


def mistyped(value, rng):
    """Spoil one value, or one key, somewhere inside."""
    if rng.random() < 0.08 or not isinstance(value, str | list | dict):
        return rng.choice(ODD)
    if isinstance(value, str):
        k = rng.randint(0, len(value))
        return value[:k] + rng.choice(SIGNS) + value[k + rng.randint(0, 1) :]
    if isinstance(value, list):
        return [*value[:-1], mistyped(value[-1], rng)]
    key, rest = rng.choice(list(value)), dict(value)
    if rng.random() < 0.15:
        return {str(mistyped(key, rng)): rest.pop(key)} | rest
    return rest | {key: mistyped(value[key], rng)}


def builds(seed):
    rng = random.Random(seed)
    keys = declaration(rng)
    if rng.random() < 0.5:
        key = rng.choice(list(keys))
        keys[key] = mistyped(keys[key], rng)
    with suppress(OtkError):
        theory = otk.Theory(keys)
        grammar, marks = theory.grammar(), otk.marks(theory)
        assert all(len(set(t.candidates)) == len(t.candidates) for t in grammar.tableaux), keys
        if len(grammar.candidates) < 300:
            matched = {c.name for c in theory.constraints if c.matchers}
            explained = (c for c in marks.cells if c.constraint in matched)
            assert all(len(cell.stretches) == cell.marks for cell in explained), keys
        return True
    return False


@pytest.mark.parametrize("first", [0, 50])
@pytest.mark.slow
def test_a_theory_is_built_and_explained_or_is_refused(first):
    assert sum(map(builds, range(first, first + 50))) >= 10
