"""What fixed values produce under noise, by the learner's own compiled productions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from otk.kernel import layout, survey
from otk.kernel.build import assembly
from otk.kernel.build.compiling import entry
from otk.kernel.loop import EFFORT
from otk.kernel.state import State
from otk.model.grammar import Floats
from otk.model.language import Language, Word
from otk.prediction.chances import Chances
from otk.prediction.inputs import HiddenInputs, terms
from otk.results import Progress


@dataclass(frozen=True, eq=False)
class Noisy(Chances):
    """If it is `quick`, words are simulated directly, which skips the noise that cannot matter."""

    noise: float
    seed: int
    quick: bool = False
    progress: Progress | None = None

    @cached_property
    def candidates(self) -> Floats:
        every = _prompts((1,) * len(self.grammar.tableaux))
        return self._survey(every, self.grammar.rankings[None], self.trials or 1)[1]

    def spoken(self, shares: Floats, draws: int) -> Floats:
        if not self.noise:
            return self.candidates
        inputs = np.count_nonzero(shares)
        turns = np.ceil(shares * inputs * (1 - 1e-9)).astype(int)  # a common input has several
        prompts, trials = _prompts(tuple(turns.tolist())), -(-draws // inputs)
        found = self._survey(prompts, self.grammar.rankings[None], int(trials))[1]
        return np.asarray(found / np.repeat(np.maximum(turns, 1), np.diff(self.grammar.starts)))

    def method(self) -> str:
        if not self.trials:
            return "exact"
        trials = f"{self.trials:,} trials of each input"
        return f"simulated with noise {self.noise:g}, from {trials} (seed {self.seed})"

    def words(self, language: Language, rule: HiddenInputs) -> Floats:
        if not self.quick:
            return super().words(language, rule)
        return np.asarray(
            self.along(self.grammar.rankings[None], language, rule, self.trials or 1)[0]
        )

    def joint(self, words: Sequence[Word], rule: HiddenInputs) -> Floats:
        alone, trials = Language(tuple(words), ()), min(self.trials or 1, 10**7 // len(words))
        return np.asarray(self.along(self.grammar.rankings[None], alone, rule, trials)[0])

    def along(self, states: Floats, language: Language, rule: HiddenInputs, trials: int) -> Floats:
        heard, places = _surveyed(language, rule)
        if heard is language:
            return self._survey(heard, states, trials, rule)[0]
        sums, found = terms(self.grammar, language, rule), []
        state = self._state(heard, len(states) * len(heard.words) * trials)
        for values in states:
            state.mistakes[:] = 0
            direct, others = self._survey(heard, values[None], trials, rule, state)
            found.append(sums.summed(others))
            found[-1][places] = direct[0, : len(places)]
        return np.array(found)

    def wrong(self, language: Language, rule: HiddenInputs) -> tuple[Word, ...]:
        if not (self.quick and rule == HiddenInputs.PARSED) or self.grammar.lexicon:
            return super().wrong(language, rule)
        state = self._state(language, 0)
        state.tally["auditing"], nothing = True, np.zeros((1, len(language.words)))
        entry(survey.survey)(state, self.grammar.rankings[None], 0, nothing, False)
        return tuple(language.words[w] for w in np.flatnonzero(state.words.table["wrong"]))

    def _state(self, language: Language, length: int) -> State:
        grammar, noise = self.grammar, self.noise
        return layout.state(
            grammar,
            language,
            grammar.framework,
            noise=noise,
            seed=self.seed,
            length=length,
            screened=bool(noise and length),
        )._replace(parts=assembly.addresses(grammar.framework))

    def _survey(
        self,
        language: Language,
        states: Floats,
        trials: int,
        rule: HiddenInputs | None = None,
        state: State | None = None,
    ) -> tuple[Floats, Floats]:
        """Return the words' chances under each state, and the candidates' as errors under all."""
        states, trials = np.array(states, np.float64, order="C"), trials if self.noise else 1
        if states.shape[1:] != (len(self.grammar.constraints),):
            raise ValueError("each row needs one value for each constraint")
        wrong = np.zeros((len(states), len(language.words)))
        state = state or self._state(language, wrong.size * trials)
        any_input = rule == HiddenInputs.ANY
        batch = max(8 * EFFORT // state.tableaux.marks.size, 1)  # so that Python gets its turn
        rows = max(batch // trials, 1)
        for row in range(0, len(states), rows):
            for done in range(0, trials, batch):
                count, some = min(batch, trials - done), slice(row, row + rows)
                entry(survey.survey)(state, states[some], count, wrong[some], any_input)
                if self.progress:
                    self.progress(row * trials + done + count, len(states) * trials)
        right = 1 - wrong / trials
        return np.where(right > 1e-12, right, 0.0), state.mistakes / trials  # ties leave rounding


@lru_cache(maxsize=8)  # an experiment makes many runs on one language
def _surveyed(language: Language, rule: HiddenInputs) -> tuple[Language, list[int]]:
    """Return the words to produce, and the places of those that are the language's own.

    An input is tried once for all its words: the errors on its commonest are the others.
    """
    words = language.words
    summed = [word for word in words if not rule.is_joint(word)]
    claims = Counter(parse for word in summed for parse in word.parses)
    commonest: dict[int, int] = {}
    for w, word in sorted(enumerate(words), key=lambda each: each[1].weight):
        plain = len(word.tableaux) == 1 and not word.morphemes
        if plain and all(claims[parse] == 1 for parse in word.parses):
            commonest[word.tableaux[0]] = w
    joint = (w for w, word in enumerate(words) if rule.is_joint(word))
    if len(places := sorted([*commonest.values(), *joint])) == len(words):
        return language, places
    rest = sorted({t for word in summed for t in word.tableaux} - commonest.keys())
    return Language((*(words[w] for w in places), *map(_nothing, rest)), ()), places


@lru_cache(maxsize=8)
def _prompts(turns: tuple[int, ...]) -> Language:
    """A word without parses makes every output an error, and the kernel counts those."""
    return Language(tuple(_nothing(t) for t, count in enumerate(turns) for _ in range(count)), ())


def _nothing(tableau: int) -> Word:
    return Word(None, "", 1.0, (), (tableau,))
