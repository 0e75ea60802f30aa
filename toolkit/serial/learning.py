"""A serial grammar as learners and predictions see it: each input with its possible outputs."""

import zlib
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import fields, replace
from functools import singledispatch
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
from otk.model.lookup import Index
from otk.model.settings import seed_or_new
from otk.prediction.chances import Chances
from otk.prediction.inputs import HiddenInputs
from otk.prediction.sources import FIT, Predicting, chances_of, heated
from otk.serial.chances import Derivational, Draws, outputs, winners
from otk.serial.paths import SerialCircuit, paths_of
from otk.serial.steps import SerialGrammar


class Unfolded(SerialGrammar):
    """Its tableaux list final forms, so data are matched and figures found as for any grammar.

    A whole derivation has no marks. An input's rows all hold one number, which tells it apart.
    """

    marked = False

    @classmethod
    def listing(cls, grammar: SerialGrammar, outputs: Mapping[str, Collection[str]]) -> Self:
        derivations, tableaux = grammar.derivations, []
        for input, forms in outputs.items():
            first = derivations.step(derivations.start(input))
            number = zlib.crc32(input.encode() + first.marks.tobytes())
            tableaux.append(
                Tableau(input, forms, np.full((len(forms), len(grammar.names)), number))
            )
        own = {each.name: getattr(grammar, each.name) for each in fields(SerialGrammar)}
        own.update(tableaux=tableaux, pruned=False)
        return cls(**own)


@singledispatch
def to_learn(grammar: Grammar) -> Grammar:
    """Return the grammar with each input's possible outputs as its candidates."""
    return grammar


@singledispatch
def to_evaluate(
    grammar: Grammar, data: Data | None, given: Predicting
) -> tuple[Grammar, Predicting]:
    """As `to_learn`, for one evaluation, with its settings filled in."""
    return grammar, given


@to_learn.register(SerialGrammar)
def _to_learn(grammar: SerialGrammar) -> Unfolded:
    """Give each input the outputs of all rankings."""
    derivations = grammar.derivations
    paths = paths_of(derivations.steps)
    found = {input: paths.ends[paths.start(start)] for input, start in derivations.starts.items()}
    for input in (input for input, forms in found.items() if not forms):
        raise OtkError(f'under no ranking does the derivation of "{input}" end.', grammar.source)
    return Unfolded.listing(grammar, found)


@to_evaluate.register(SerialGrammar)
def _to_evaluate(
    grammar: SerialGrammar, data: Data | None, given: Predicting
) -> tuple[Unfolded, Predicting]:
    """Give each input the outputs that this evaluation yields, and those that are attested."""
    framework = Framework.named(given.framework or grammar.framework)
    grammar.derivations.check(framework)
    inputs = list(grammar.derivations.starts)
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
        plain = Draws(tuple(grammar.rankings), framework)
        noisy = Draws(plain.values, framework, noise, given.trials, seed) if noise else plain
        each = (outputs(grammar, inputs, draws) for draws in (plain, noisy))
        found = [a | b for a, b in zip(*each, strict=True)]
    forms = dict(zip(inputs, found, strict=True))
    index = Index(Unfolded.listing(grammar, forms).tableaux)
    for datum in data or ():  # a form that never came out still needs a row, with no chance
        with suppress(OtkError):
            index.parses(datum, bool(data and data.substring), False)
            continue
        for t in index.places(datum):
            for place in range(len(found)) if t is None else [t]:
                found[place][composed(datum.output)] = None
    return Unfolded.listing(grammar, forms), given


circuit_of.register(Unfolded, SerialCircuit)
optima.winners.register(Unfolded, winners)


@chances_of.register(Unfolded)
def _chances(grammar: Unfolded, noise: float, trials: int, seed: int, **options: Any) -> Chances:
    if grammar.pairs is not None:
        return chances_of.dispatch(Grammar)(grammar, noise, trials, seed, **options)
    draws = Draws(tuple(grammar.rankings), grammar.framework)
    if not noise:
        return Derivational(grammar, draws)
    return Derivational(
        grammar, draws._replace(noise=noise, trials=trials, seed=seed), trials=trials
    )


@optima.best_parses.register(Unfolded)
def _best_parses(grammar: Unfolded, word: Word) -> list[int]:
    """Derivations are not compared, so a parse is better only by coming out."""
    best = {c for t in word.tableaux for c in winners(grammar, t)}
    return [parse for parse in word.parses if parse in best] or list(word.parses)


@optima.wrong_outputs.register(Unfolded)
def _wrong_outputs(grammar: Unfolded, word: Word, pooled: bool = False) -> list[int]:
    return [c for t in word.tableaux for c in winners(grammar, t) if c not in word.parses]
