"""From any theory to its grammar, which is serial if the theory is."""

from collections.abc import Iterable
from dataclasses import replace

from otk.model.data import Data
from otk.model.grammar import Grammar
from otk.serial.harmonic import HarmonicSteps
from otk.serial.levels import StratalSteps
from otk.serial.steps import Derivations, SerialGrammar
from otk.theory import notes
from otk.theory.theory import Theory


def grammar_of(theory: Theory, without: Iterable[str] = ()) -> Grammar:
    return SerialGrammar.of(derivations_of(theory)) if theory.is_serial else theory.grammar(without)


def derivations_of(theory: Theory) -> Derivations:
    entry, outline = theory.entry, theory.outline
    if entry["levels"] and entry["gen"]["serial"].value:
        entry["levels"].fail("each level is a parallel evaluation; remove this, or serial = true.")
    for key in (key for key in ("candidates", "strings") if entry[key]):
        entry[key].fail(
            "this has no meaning for a serial theory, because GEN must make the candidates of "
            "each new step; list inputs, and say under [gen] what may change."
        )
    if entry["bases"]:
        entry["bases"].fail("a step compares a candidate only with its input; remove this table.")
    steps = (StratalSteps if outline.levels else HarmonicSteps)(theory, range(len(outline.names)))
    starts = {name: steps.start(row) for name, row in theory.inputs(steps.read)}
    if not starts:
        entry.fail('there are no inputs; add inputs = ["..."].')
    if outline.levels:
        notes.on_gen(theory.gen, [])
        outline = replace(outline, provisos=notes.provisos(theory.gen))
    data = Data(theory.data, theory.source) if theory.data else None
    derivations = Derivations(outline, starts, data, steps)
    derivations.check(outline.framework)
    return derivations
