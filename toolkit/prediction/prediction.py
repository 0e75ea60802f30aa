"""How well a grammar's chances fit the data."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from otk.model import optima
from otk.model.grammar import ARROWS, Floats, Grammar, Ints, Tableau
from otk.model.language import Language, Word, varies_across_inputs
from otk.model.letters import unmarked
from otk.model.sayable import Sayable, require_inputs, sayable
from otk.prediction import frequencies, harmonies
from otk.prediction.chances import UNSEEN, Chances, can_win
from otk.prediction.frequencies import Frequency
from otk.prediction.inputs import HiddenInputs, as_judged, terms
from otk.results import Column, Table, listed


@dataclass(frozen=True)
class Mistake:
    """A word that the grammar gets wrong, what it produces, and how it parses the word."""

    input: str
    expected: str
    produced: str
    parse: str


@dataclass(frozen=True, eq=False, repr=False)
class Prediction:
    """A grammar set against data. Every figure comes from the same chance for each word."""

    chances: Chances
    language: Language
    hidden_inputs: HiddenInputs = HiddenInputs.PARSED
    unheated: Grammar | None = None  # the user's own, if a temperature has changed its weights

    @property
    def grammar(self) -> Grammar:
        return self.chances.grammar

    @cached_property
    def words(self) -> Floats:
        """The chance of producing each of `language.words`."""
        return self.chances.words(self.language, self.hidden_inputs)

    @cached_property
    def harmonies(self) -> Floats | None:
        """Each candidate's harmony without noise or temperature, if there are weights."""
        return harmonies.of_marks(self.grammar.marks, self.unheated or self.grammar)

    def harmony(self, word: Word) -> float | None:
        """Return the harmony of a word's best parse."""
        return None if self.harmonies is None else float(self.harmonies[list(word.parses)].max())

    @cached_property
    def accuracy(self) -> float:
        """The chance of producing a random datum correctly."""
        return float(self.mean(self.words))

    @cached_property
    def overlap(self) -> float:
        """The share of the data that the grammar's own frequencies account for."""
        counts = self.language.counts
        return float(np.minimum(counts, self.words * self._totals).sum() / counts.sum())

    @cached_property
    def logs(self) -> Floats:
        """The logarithms of `words`, in which those that are `unseen` count half an occurrence."""
        found = self.chances.logs(self.language, self.hidden_inputs, self.words)
        found[self._unseen] = math.log(UNSEEN / (self.chances.trials or 1))
        return found

    @cached_property
    def log_likelihood(self) -> float:
        """The natural logarithm of the data's probability: -inf if some word is impossible."""
        return float(self.language.counts @ self.logs)

    @property
    def impossible(self) -> tuple[str, ...]:
        """The words that the grammar cannot produce."""
        return tuple(self.language.words[w].output for w in np.flatnonzero(np.isinf(self.logs)))

    @property
    def unseen(self) -> tuple[str, ...]:
        """The words that it could produce, but never did in the simulation."""
        return tuple(self.language.words[w].output for w in self._unseen)

    @cached_property
    def wrong_words(self) -> tuple[Word, ...]:
        """The words that do not win without noise; in MaxEnt, that are not the likeliest."""
        return self.chances.wrong(self.language, self.hidden_inputs)

    @property
    def success(self) -> bool | None:
        """Whether no word is wrong; None if the data have free variation."""
        return None if self.language.varies else not self.wrong_words

    @cached_property
    def mistakes(self) -> tuple[Mistake, ...]:
        grammar = self.grammar
        return tuple(
            Mistake(
                input=grammar.tableaux[grammar.tableau_of(produced)].input,
                expected=word.output,
                produced=grammar.candidates[produced],
                parse="".join(self.interpretation(word)[1][:1]),
            )
            for word in self.wrong_words
            for produced in self.chances.rivals(word, self.hidden_inputs)[:1]
        )

    def interpretation(self, word: Word) -> tuple[str, tuple[str, ...]]:
        """Return the input by which a word is judged, and its best parses there, if it has any."""
        grammar = self.grammar
        judged = as_judged(grammar, word, self.hidden_inputs, self.chances.pooled)
        best = optima.best_parses(grammar, judged) if judged.parses else []
        tableau = grammar.tableau_of(best[0]) if best else judged.tableaux[0]
        return grammar.tableaux[tableau].input, tuple(grammar.candidates[parse] for parse in best)

    @property
    def varies_across_inputs(self) -> bool:
        """Whether the only variation is between inputs with the same marks."""
        several = len(self.grammar.tableaux) > 1
        return several and varies_across_inputs(self.grammar, self.language)

    @cached_property
    def frequencies(self) -> tuple[Frequency, ...]:
        """Observed against predicted frequencies."""
        groups, chances = self._groups.tolist(), self.words.tolist()
        return frequencies.frequencies(
            self.grammar, self.language.words, groups, chances, self.harmony
        )

    @cached_property
    def pooled_frequencies(self) -> tuple[Frequency, ...]:
        """The same, with one input standing for all that have its marks."""
        return frequencies.pooled(
            self.grammar, self.language, self._groups, self.words, self.harmony
        )

    @cached_property
    def unheard(self) -> list[int]:
        """The tableaux of which the data say nothing."""
        heard = {t for word in self.language.words for t in word.tableaux}
        return [t for t in range(len(self.grammar.tableaux)) if t not in heard]

    def overt_forms(self, t: int) -> tuple[tuple[str, ...], Ints]:
        """Return a tableau's distinct overt forms, and which of them each candidate has."""
        tableau = self.grammar.tableaux[t]
        hidden = ARROWS.search("\n".join(tableau.candidates))  # quicker than splitting each
        each = tableau.overt_forms if hidden else tableau.candidates
        if len(set(each)) == len(each):
            return each, np.arange(len(each))
        numbers = {form: n for n, form in enumerate(dict.fromkeys(each))}
        return tuple(numbers), np.array([numbers[form] for form in each])

    def yielded(self, t: int, least: float = 0.0) -> Iterator[Frequency]:
        """Yield a tableau's overt forms that have at `least` some chance, as if none was heard."""
        (forms, numbers), rows = self.overt_forms(t), slice(*self.grammar.starts[t : t + 2])
        chances, best = np.bincount(numbers, self.chances.candidates[rows]), None
        if self.harmonies is not None:
            np.maximum.at(best := np.full(len(forms), -np.inf), numbers, self.harmonies[rows])
        input = self.grammar.tableaux[t].input
        for n in np.flatnonzero(chances >= least).tolist():
            harmony = None if best is None else float(best[n])
            yield Frequency(input, forms[n], 0.0, 0.0, float(chances[n]), harmony)

    @cached_property
    def wugs(self) -> tuple[Frequency, ...]:
        """The forms of the tableaux without data."""
        return tuple(row for t in self.unheard for row in self.yielded(t))

    def wug_table(self) -> Table:
        titles: list[Column | str] = ["Input", "Output", Column("Predicted", ".3f")]
        columns, cells = harmonies.beside(titles, (row.harmony for row in self.wugs))
        rows = [cells(r.input, r.output, r.predicted, r.harmony) for r in self.wugs]
        return Table("predictions", "For the inputs without data:", columns, rows)

    @cached_property
    def forms(self) -> dict[tuple[int, str], float]:
        """The chance of each overt form that a tableau can yield."""
        tableaux = range(len(self.grammar.tableaux))
        return {(t, row.output): row.predicted for t in tableaux for row in self.yielded(t)}

    @cached_property
    def predictions(self) -> tuple[tuple[str, str, float], ...]:
        """An input, an output and its probability, for the tableaux without data: wug words."""
        return tuple((row.input, row.output, row.predicted) for row in self.wugs)

    @cached_property
    def open_inputs(self) -> tuple[str, ...]:
        """The inputs for which other weights, that fitted just as well, predict otherwise."""
        grammar, ways = self.grammar, np.array(self.grammar.open)
        if not len(ways):
            return ()
        matter = self.chances.candidates > 1e-6  # the others hardly occur, unless they were heard
        for w in np.flatnonzero(self.words <= 1e-6):
            matter[list(self.language.words[w].parses)] = True
        return tuple(
            tableau.input
            for tableau, rows in zip(
                grammar.tableaux, np.split(matter, grammar.starts[1:-1]), strict=True
            )
            for margins in [tableau.marks[rows] - tableau.marks[rows.argmax()]]
            if (abs(margins @ ways.T) > 1e-6 * (abs(margins) @ abs(ways.T)) + 1e-9).any()
        )

    def mean(self, chances: Floats, evenly: bool = False) -> Floats:
        """Average words' chances, in the last dimension: by frequency, or with all inputs alike."""
        counts = self.language.counts / self._totals if evenly else self.language.counts
        return np.asarray(np.minimum((chances * counts).sum(axis=-1) / counts.sum(), 1.0))

    @property
    def tokens(self) -> Floats:
        """The frequency of each input."""
        return np.asarray(np.bincount(self._groups, self.language.counts), np.float64)

    @property
    def shares(self) -> Floats:
        """Each word's share of the data for its input."""
        return self.language.counts / self._totals

    def speak(self, draws: int = 100_000) -> Language:
        """Return what the grammar says for the language's inputs, each as common as it was.

        A simulation makes about so many `draws`.
        """
        every, weights = self._said(draws)
        return every.weighted(weights)

    def winners(self) -> Language:
        """As `speak`, but with only the likeliest forms of each input, which share it equally."""
        every, weights = self._said(100_000)
        inputs, firsts = every.inputs, np.flatnonzero(np.diff(every.inputs, prepend=-1))
        best = weights >= np.maximum.reduceat(weights, firsts)[inputs] * (1 - 1e-9)
        return every.weighted(
            best * (np.bincount(inputs, weights) / np.bincount(inputs, best))[inputs]
        )

    def overgeneration(self, also: Language | None = None) -> float:
        """Return the chance of an overt form that is in neither the language nor `also`.

        Every input of the grammar counts alike, whether or not the data have it.
        """
        unattested, plain = _unattested(self.grammar.tableaux, self.language, also)
        tableaux = len(self.grammar.tableaux)
        if plain:  # which saves a simulation
            return max(1 - float(self.words.sum()) / tableaux, 0.0)
        return min(float(self.chances.candidates[unattested].sum()) / tableaux, 1.0)

    def along(self, states: Floats, draws: int) -> Floats:
        """Return `words` under each of a learner's states, from so many productions in all."""
        trials = math.ceil(draws / len(self.tokens))
        return self.chances.along(states, self.language, self.hidden_inputs, trials)

    def likelihood(self) -> str:
        """State the log-likelihood, and how far it can be trusted."""
        if self.impossible:
            words = listed(self.impossible)
            return f"Log-likelihood: minus infinity, because the grammar cannot produce {words}."
        figure, trials = f"Log-likelihood: {self.log_likelihood:z,.3f}", self.chances.trials
        if self.unseen:
            return (
                f"{figure} or much lower (simulated): {trials:,} trials never gave "
                f"{listed(self.unseen)}, and each such word counts as half an occurrence."
            )
        return f"{figure} ({'simulated' if trials else 'exact'})."

    def assumption(self) -> list[str]:
        """Name the rule for hidden inputs, if any word needs it."""
        hidden = [word.output for word in self.language.words if word.has_hidden_input]
        rule = self.hidden_inputs
        sentence = (
            f'A word with a hidden input {rule.meaning} (the rule "{rule}"): {listed(hidden)}.'
        )
        return [sentence] * bool(hidden)

    def frequency_tables(self, detail: bool = False) -> Iterator[Table]:
        if pooling := self.varies_across_inputs:
            title = "Each input here stands for all those with the same marks:"
            yield frequencies.table(
                "pooled", title, self.pooled_frequencies, self.open_inputs, detail
            )
        yield frequencies.table(
            "frequencies", "", self.frequencies, self.open_inputs, pooling or detail
        )

    def to_dict(self) -> dict[str, Any]:
        """Return the figures that every result with data has in its JSON."""
        hidden = any(word.has_hidden_input for word in self.language.words)
        return {
            "accuracy": self.accuracy,
            "log_likelihood": None if self.impossible else self.log_likelihood,
            "impossible": list(self.impossible),
            "unseen": list(self.unseen),
            "hidden_inputs": str(self.hidden_inputs) if hidden else None,
            "frequencies": [dict(vars(row)) for row in self.frequencies],
        }

    def _said(self, draws: int) -> tuple[Sayable, Floats]:
        require_inputs(self.language, "speaking")
        grammar, counts = self.grammar, self.language.counts
        every, inputs = sayable(grammar.tableaux, self.language)
        heard = [(t, w.weight) for w in self.language.words for t in w.inputs or w.tableaux]
        homes, weights = zip(*heard, strict=True)
        shares = np.bincount(homes, weights, len(grammar.tableaux))
        candidates = self.chances.spoken(shares / shares.sum(), draws)
        chances = terms(grammar, every.language, self.hidden_inputs).summed(candidates)
        scales = np.bincount(inputs, counts) / np.bincount(every.inputs, chances)
        return every, chances * scales[every.inputs]

    @cached_property
    def _groups(self) -> Ints:
        return terms(self.grammar, self.language, self.hidden_inputs).groups

    @cached_property
    def _totals(self) -> Floats:
        """For each word, the frequency of its input."""
        return self.tokens[self._groups]

    @cached_property
    def _unseen(self) -> list[int]:
        never = np.flatnonzero(self.words == 0).tolist() if self.chances.trials else []
        return [w for w in never if can_win(self.grammar, self.language.words[w])]


@lru_cache(maxsize=8)  # an experiment makes many runs on one language
def _unattested(
    tableaux: tuple[Tableau, ...], language: Language, also: Language | None
) -> tuple[Ints, bool]:
    """Return the candidates that sound like no word, and whether the rest are just its parses."""
    forms = _form_numbers(tableaux)
    own = [parse for word in language.words for parse in word.parses]
    more = [parse for word in also.words for parse in word.parses] if also else []
    attested = np.zeros(len(forms), bool)
    attested[forms[own + more]] = True
    plain = not any(word.morphemes or word.has_hidden_input for word in language.words)
    plain &= attested[forms].sum() == len(own) == len(set(own))
    return np.flatnonzero(~attested[forms]), bool(plain)


@lru_cache(maxsize=2)
def _form_numbers(tableaux: tuple[Tableau, ...]) -> Ints:
    """Number each candidate by how it sounds, whatever its boundaries and indices."""
    numbers: dict[str, int] = {}
    forms = (unmarked(form) for tableau in tableaux for form in tableau.overt_forms)
    return np.array([numbers.setdefault(form, len(numbers)) for form in forms], np.int64)


class Predicts:
    """A result that holds a `prediction`, and so has its grammar and its figures."""

    prediction: Prediction

    @property
    def grammar(self) -> Grammar:
        """The grammar, with the values that were found."""
        return self.prediction.grammar

    @property
    def language(self) -> Language:
        return self.prediction.language

    @property
    def values(self) -> dict[str, float]:
        """Each constraint's value, from the highest down."""
        return self.prediction.grammar.values

    @property
    def accuracy(self) -> float:
        """The chance of producing a random datum correctly."""
        return self.prediction.accuracy

    @property
    def log_likelihood(self) -> float:
        """The natural logarithm of the data's probability, leaving out any prior."""
        return self.prediction.log_likelihood

    @property
    def success(self) -> bool | None:
        """Whether no word is wrong without noise; None if the data have free variation."""
        return self.prediction.success
