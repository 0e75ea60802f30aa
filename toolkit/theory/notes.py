"""What a user should know about the tableaux that a theory has made."""

import logging
from collections.abc import Sequence

import numpy as np

from otk.model.grammar import Floats
from otk.results import counted, listed
from otk.theory.candidates import Candidates
from otk.theory.constraints import Definition
from otk.theory.gen import Gen
from otk.theory.inventory import Inventory
from otk.theory.units import COPY, FEET, LABELS, ROLES, WEIGHTS

_STRUCTURES = {
    "footed": ("feet", {*FEET, "(", ")"}),
    "stressed": ("stress", {"stressed"}),
    "main": ("a main stress", {"main", "mainfoot"}),
    "parsed": ("syllables", {*ROLES, *WEIGHTS, "parsed", "syllable", "."}),
}
_log = logging.getLogger("otk")


def listing(heading: str, names: Sequence[str], most: int = 10) -> None:
    if names:
        _log.info(f"{heading}: {listed(names, most)}.")


def on_gen(gen: Gen, batches: Sequence[Candidates]) -> None:
    empty = [i for b in batches for i, size in zip(b.inputs, b.sizes, strict=True) if not size]
    listing("GEN gives these inputs no candidate, so they are left out", empty)
    for proviso in provisos(gen):
        _log.info(proviso)


def provisos(gen: Gen) -> tuple[str, ...]:
    if not gen.insert or gen.max_insertions is None:
        return ()
    most = counted(gen.max_insertions, "insertion")
    return (
        f"A word may have at most {most}, so results are approximate: a candidate with more "
        "might win.",
    )


def on_marks(constraints: Sequence[Definition], marks: Floats, pruned: bool = False) -> None:
    idle = [c.name for c, own in zip(constraints, marks.T, strict=True) if not own.any()]
    listing("Check these constraints, which mark no candidate" + " that can win" * pruned, idle)


def on_structure(
    constraints: Sequence[Definition], inventory: Inventory, batches: Sequence[Candidates]
) -> None:
    """Point out constraints that look for a structure which is not there, and what was assumed."""
    used = (
        b.rows.units[u] for b in batches for u in np.bincount(b.rows.table.ravel()).nonzero()[0]
    )
    present = {label for unit in used for label in unit.labels}
    own = {*inventory.classes, *inventory.symbols}
    for label, (structure, names) in _STRUCTURES.items():
        if label not in present:
            blind = [c.name for c in constraints if names & (c.names - own)]
            listing(f"No candidate has {structure}, which these constraints look for", blind)
    if COPY not in present:
        blind = [c.name for c in constraints if {"BR", "copy"} & (c.names - own)]
        listing("No candidate has a reduplicant, which these constraints look for", blind)
    if inventory.inferred and any(c.names & {"V", "C", *LABELS} for c in constraints):
        vowels = sorted(inventory.classes.get("V", ()))
        if vowels and vowels != ["V"]:
            _log.info(f"No classes are given, so the vowels are taken to be {' '.join(vowels)}.")
        elif not vowels:
            _log.info("No classes are given, so each letter is taken to be a syllable.")
