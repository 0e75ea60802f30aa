"""A serial grammar as learners and predictions see it: each input with its possible outputs."""

import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import fields, replace
from typing import Any, Self

import numpy as np

from otk.errors import OtkError
from otk.kernel.edl.circuit import circuit_of
from otk.model import optima
from otk.model.data import Data
from otk.model.framework import Framework
from otk.model.grammar import Grammar, Tableau
from otk.model.language import Word
from otk.model.letters import composed
from otk.model.lexicon import NOTHING
from otk.model.lookup import Index
from otk.model.settings import seed_or_new
from otk.model.strings import LEFT_OUT
from otk.prediction.chances import Chances
from otk.prediction.inputs import HiddenInputs
from otk.prediction.sources import FIT, Predicting, chances_of, heated
from otk.serial.chances import Derived, Draws, Outcomes, derivations_of, outputs, winners
from otk.serial.paths import SerialCircuit, paths_of
from otk.serial.steps import SerialGrammar


class Unfolded(Grammar):
    """Its tableaux are `Outcomes`, so data are matched and figures found as for any grammar."""

    marked = False

    @property
    def hierarchies(self) -> list[list[str]]:
        levels = derivations_of(self).columns
        return [[name for name in self.values if self.positions[name] in own] for own in levels]

    def without_strings(self) -> Self:
        blank = Tableau(LEFT_OUT, [NOTHING], [[0] * len(self.names)])
        return Grammar(**_fields(self) | {"tableaux": [blank], "data": None})  # type: ignore[return-value]

    def _problem(self) -> str | None:
        if not all(isinstance(tableau, Outcomes) for tableau in self.tableaux):
            return "a serial theory makes its own candidates; give it data without tableaux."
        return super()._problem()


def to_learn(grammar: SerialGrammar) -> Unfolded:
    """Give each input the outputs of all rankings."""
    paths, tableaux = paths_of(grammar.derivations), []
    for tableau in grammar.tableaux:
        forms = paths.ends[paths.start(tableau.input)]
        if not forms:
            raise OtkError(f'under no ranking does the derivation of "{tableau.input}" end.')
        tableaux.append(_outcomes(grammar, tableau, forms))
    return Unfolded(**_fields(grammar) | {"tableaux": tableaux, "pruned": False})


def to_evaluate(
    grammar: SerialGrammar, data: Data | None, given: Predicting
) -> tuple[Unfolded, Predicting]:
    """Give each input the outputs that this evaluation yields, and those that are attested."""
    framework = Framework.named(given.framework or grammar.framework)
    if framework.is_maxent:
        raise OtkError("MaxEnt has no winner to be the next step's input; use OT or HG.")
    if framework != Framework.OT and grammar.derivations.directional:
        raise OtkError("directional constraints have no counts to weight; use OT.")
    if given.temperature == FIT:
        raise OtkError("a temperature cannot be fitted to derivations; give a number.")
    if given.hidden_inputs == HiddenInputs.PARSED:
        raise OtkError("derivations have no best parse; use --hidden-inputs any or uniform.")
    seed = seed_or_new(given.seed)
    given = replace(given, seed=seed, hidden_inputs=given.hidden_inputs or HiddenInputs.ANY)
    found: list[dict[str, Any]]
    if grammar.pairs is not None and given.noise is None and framework == grammar.framework:
        found = [dict.fromkeys(tableau.candidates) for tableau in to_learn(grammar).tableaux]
    else:
        valued = grammar.with_values(grammar.rankings, framework)
        noise = framework.noise if given.noise is None else given.noise
        _, noise = heated(valued, noise, float(given.temperature))
        plain, inputs = Draws(tuple(grammar.rankings), framework), [t.input for t in grammar.tableaux]
        noisy = Draws(plain.values, framework, noise, given.trials, seed) if noise else plain
        each = (outputs(grammar.derivations, tuple(inputs), draws) for draws in (plain, noisy))
        found = [a | b for a, b in zip(*each, strict=True)]
    tableaux = [_outcomes(grammar, t, f) for t, f in zip(grammar.tableaux, found, strict=True)]
    index = Index(tableaux)
    for datum in data or ():  # a form that never came out still needs a row, with no chance
        with suppress(OtkError):
            index.parses(datum, bool(data and data.substring), False)
            continue
        for t in index.places(datum):
            for place in range(len(found)) if t is None else [t]:
                found[place][composed(datum.output)] = None
    tableaux = [_outcomes(grammar, t, f) for t, f in zip(grammar.tableaux, found, strict=True)]
    return Unfolded(**_fields(grammar) | {"tableaux": tableaux, "pruned": False}), given


def _outcomes(grammar: SerialGrammar, first: Tableau, forms: Iterable[str]) -> Outcomes:
    names = tuple(forms)
    fingerprint = zlib.crc32(first.input.encode() + first.marks.tobytes())
    outcomes = Outcomes(first.input, names, np.full((len(names), len(grammar.names)), fingerprint))
    vars(outcomes)["derivations"] = grammar.derivations
    return outcomes


def _fields(grammar: Grammar) -> dict[str, Any]:
    return {field.name: getattr(grammar, field.name) for field in fields(Grammar)}


circuit_of.register(Unfolded, SerialCircuit)
optima.winners.register(Unfolded, winners)


@chances_of.register(Unfolded)
def _chances(grammar: Grammar, noise: float, trials: int, seed: int, **options: Any) -> Chances:
    if grammar.pairs is not None:
        return chances_of.dispatch(Grammar)(grammar, noise, trials, seed, **options)
    draws = Draws(tuple(grammar.rankings), grammar.framework)
    if not noise:
        return Derived(grammar, draws)
    return Derived(grammar, draws._replace(noise=noise, trials=trials, seed=seed), trials=trials)


@optima.best_parses.register(Unfolded)
def _best_parses(grammar: Grammar, word: Word) -> list[int]:
    """Derivations are not compared, so a parse is better only by coming out."""
    best = {c for t in word.tableaux for c in winners(grammar, t)}
    return [parse for parse in word.parses if parse in best] or list(word.parses)


@optima.wrong_outputs.register(Unfolded)
def _wrong_outputs(grammar: Grammar, word: Word, pooled: bool = False) -> list[int]:
    return [c for t in word.tableaux for c in winners(grammar, t) if c not in word.parses]
