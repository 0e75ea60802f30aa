"""What a grammar with pairwise probabilities or a lexicon predicts."""

import logging
import secrets
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from otk.errors import OtkError
from otk.kernel.edl.circuit import Circuit
from otk.kernel.edl.engine import Beliefs, Engine
from otk.learning import curves, prediction
from otk.learning.evaluation import Evaluation, Interpretation
from otk.learning.likelihood import Likelihood, likelihood
from otk.learning.prediction import Predicting
from otk.model import optima, underlying
from otk.model.framework import Framework
from otk.model.frequencies import Frequency, frequencies
from otk.model.grammar import Floats, Grammar, Tableau
from otk.model.language import Language, Word
from otk.results import Progress


@dataclass(frozen=True, eq=False, repr=False)
class EdlEvaluation(Evaluation):
    """Its rankings come from the grammar's `pairs`, and its words' inputs from its `lexicon`."""

    @property
    def simulated(self) -> bool:
        return self.grammar.pairs is not None or super().simulated

    def method(self) -> str:
        if self.grammar.pairs is None:
            return super().method()
        return (
            f"from {self.trials:,} rankings drawn by the pairwise probabilities (seed {self.seed})"
        )

    @cached_property
    def interpretations(self) -> tuple[Interpretation, ...]:
        grammar = self.grammar
        return tuple(
            Interpretation(
                word.output,
                grammar.tableaux[word.tableaux[0]].input,
                parses(grammar, word),
                not optima.wrong_outputs(grammar, word, pooled=not self.simulated),
            )
            for heard in (self.language.words if self.language else ())
            for word in [with_input(grammar, heard)]
        )

    @cached_property
    def frequencies(self) -> tuple[Frequency, ...]:
        return frequencies(*self._by_gloss) if self._by_gloss else ()

    @cached_property
    def _fit(self) -> Likelihood | None:
        if self._by_gloss and self._by_gloss[0] is not self.grammar:
            return likelihood(*self._by_gloss, self.trials if self.simulated else None)
        return super()._fit

    @cached_property
    def _by_gloss(self) -> tuple[Grammar, Language, Floats] | None:
        """Restate the predictions with a tableau for each gloss, whose candidates are its words."""
        if self.language is None:
            return None
        if not any(word.morphemes for word in self.language.words):
            return self.grammar, self.language, self.probabilities
        variants: dict[object, list[Word]] = {}
        for word in self.language.words:
            variants.setdefault(word.source, []).append(word)
        tableaux = [
            Tableau(own[0].input or "", (word.output for word in own), np.zeros((len(own), 1)))
            for own in variants.values()
        ]
        placed = [(t, word) for t, own in enumerate(variants.values()) for word in own]
        words = tuple(replace(w, parses=(c,), tableaux=(t,)) for c, (t, w) in enumerate(placed))
        chances = np.array([_chance(self.grammar, w, self.probabilities) for _, w in placed])
        return Grammar(["any"], tableaux), Language(words, ()), chances


def predict(
    grammar: Grammar, language: Language | None, progress: Progress | None = None, **options: Any
) -> Evaluation:
    """As `otk.evaluate`. Asking for noise or another framework sets the pairs aside."""
    given, words = Predicting.of(options), language.words if language else ()
    by_values = given.noise is not None or given.framework not in (None, Framework.OT)
    if grammar.pairs is None or by_values:
        if grammar.pairs is not None:
            logging.getLogger("otk").info("Using the likeliest ranking, and not the probabilities.")
        lexical = any(word.morphemes for word in words)
        plain = prediction.predict(grammar, None if lexical else language, progress, **options)
        result = EdlEvaluation(**{each.name: getattr(plain, each.name) for each in fields(plain)})
    elif given.temperature != 1:
        raise OtkError("pairwise probabilities have no temperature; leave it out, or add --noise.")
    else:
        seed = secrets.randbelow(2**31) if given.seed is None else given.seed
        result = _sampled(grammar, language, given.trials, seed, progress)
    if language is None or result.accuracy is not None:
        return result
    chances = np.array([_chance(grammar, word, result.probabilities) for word in words])
    return replace(result, language=language, accuracy=float(curves.accuracy(chances, language)))


def with_input(grammar: Grammar, word: Word) -> Word:
    """Give a word one input: that of the likeliest forms, or else one that yields it."""

    def within(t: int) -> Word:
        own = tuple(p for p in word.parses if grammar.starts[t] <= p < grammar.starts[t + 1])
        return replace(word, parses=own, tableaux=(t,))

    if word.morphemes:
        likeliest = underlying.chances(grammar, word.morphemes).argmax()
        return within(word.inputs[likeliest])
    return min(map(within, word.tableaux), key=lambda w: bool(optima.wrong_outputs(grammar, w)))


def parses(grammar: Grammar, word: Word) -> tuple[str, ...]:
    """Return a word's best parses: none, if it is no candidate for the input that it was given."""
    best = optima.best_parses(grammar, word) if word.parses else ()
    return tuple(grammar.candidates[parse] for parse in best)


def _sampled(
    grammar: Grammar, language: Language | None, trials: int, seed: int, progress: Progress | None
) -> EdlEvaluation:
    ties, probabilities = Circuit(grammar).contenders(), np.zeros(len(grammar.candidates))
    words = language.words if language and not any(w.morphemes for w in language.words) else ()
    outputs = [Word(None, "", 1, tuple(tied), ()) for tied in ties]
    engine = Engine(replace(grammar, fixed_rankings=()), [*outputs, *words], seed)
    engine.given(Beliefs.of(grammar))
    shares = np.concatenate(engine.shares(trials, progress))
    for tied, share in zip(ties, shares.tolist(), strict=False):
        probabilities[tied] = share / len(tied)
    accuracy = float(curves.accuracy(shares[len(ties) :], language)) if language and words else None
    return EdlEvaluation(grammar, language, 0.0, 1.0, trials, seed, probabilities, accuracy)


def _chance(grammar: Grammar, word: Word, probabilities: Floats) -> float:
    """Sum over a word's inputs. One without morphemes has the best that it can."""
    by_input = dict.fromkeys(word.tableaux, 0.0)
    for parse in word.parses:
        by_input[grammar.tableau_of(parse)] += probabilities[parse]
    if not word.morphemes:
        return max(by_input.values())
    shares = [by_input.get(t, 0.0) for t in word.inputs]
    return min(float(shares @ underlying.chances(grammar, word.morphemes)), 1.0)
