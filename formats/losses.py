"""The parts of a grammar, besides its tableaux, that a format may have no place for."""

import logging
from collections.abc import Collection
from enum import StrEnum

from otk.model.data import Data
from otk.model.framework import Framework
from otk.model.grammar import Grammar


class Part(StrEnum):
    VALUES = "the constraints' values"
    FRAMEWORK = "the framework"
    PLASTICITIES = "plasticities"
    LEAK = "the leak"
    FIXED = "fixed rankings"
    A_PRIORI = "which fixed rankings must hold under noise"
    FAITHFULNESS = "which constraints are faithfulness"
    PRUNED = "the fact that GEN is infinite"
    PAIRS = "the pairwise probabilities"
    OPEN = "what the fit left open"
    LEXICON = "the lexicon"
    MORPHEMES = "the words' morphemes"
    DATA_MORPHEMES = "the morphemes of the grammar's data"
    SPEAKERS = "the speakers"
    GROUPS = "the groups"
    RATINGS = "the ratings"


PRAAT = (Part.VALUES, Part.FRAMEWORK, Part.PLASTICITIES, Part.LEAK, Part.FIXED)
_CONSEQUENCES = {
    Part.FIXED: "For OTSoft, save the fixed rankings apart, with --to otsoft-apriori.",
    Part.PAIRS: "Of the rankings that those probabilities allow, it can hold only the likeliest.",
    Part.PRUNED: "Its tableaux hold only the contenders, which can win in OT or with positive "
    "weights. Do not use it for MaxEnt, negative weights or hidden structure.",
}


def parts_of(content: Grammar | Data | None) -> list[Part]:
    """Return the parts that a grammar or data have, other than by default."""
    if not isinstance(grammar := content, Grammar):
        rows = [row for data in (grammar.columns if grammar else ()) for row in data.rows]
        found = {
            Part.MORPHEMES: any(row.morphemes[1:] for row in rows),
            Part.SPEAKERS: any(row.speaker for row in rows),
            Part.GROUPS: any(row.group for row in rows),
            Part.RATINGS: any(row.rating is not None for row in rows),
        }
        return [part for part in found if found[part]]
    of_data = parts_of(grammar.data)
    has = {
        Part.VALUES: (grammar.rankings != 100).any(),
        Part.FRAMEWORK: grammar.framework != Framework.OT,
        Part.PLASTICITIES: any(c.plasticity != 1 for c in grammar.constraints),
        Part.LEAK: grammar.leak,
        Part.FIXED: grammar.fixed_rankings,
        Part.A_PRIORI: grammar.a_priori,
        Part.FAITHFULNESS: any(c.faithfulness is not None for c in grammar.constraints),
        Part.PRUNED: grammar.pruned,
        Part.PAIRS: grammar.pairs,
        Part.OPEN: grammar.open,
        Part.LEXICON: grammar.lexicon,
        Part.DATA_MORPHEMES: Part.MORPHEMES in of_data,
        Part.MORPHEMES: False,
    }
    return [part for part in Part if has.get(part, part in of_data)]


def note(content: Grammar | Data, kept: Collection[Part]) -> None:
    """Say what a format that has only the `kept` parts leaves behind."""
    log = logging.getLogger("otk").info
    lost = [part for part in parts_of(content) if part not in kept]
    if lost:
        log(f"This format has no place for {', or '.join(lost)}. A .json file keeps everything.")
    for part in lost:
        if part in _CONSEQUENCES:
            log(_CONSEQUENCES[part])
