"""Check 2: the same winners and interpretive parses under random rankings and weightings.

Praat breaks ties at random, so its choice must be one of otk's optima, and the two must count
equally many. The compiled learner is held to the same optima.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from otk.crosscheck.case import CERTAIN, Case
from otk.crosscheck.verdicts import Check, Difference
from otk.learning.parsers import Parser
from otk.learning.run import Run
from otk.learning.settings import Settings
from otk.model.framework import Framework
from otk.model.grammar import Floats, Grammar, Ints
from otk.model.optima import optima, penalties, probabilities

TRIALS = 30  # sets of values for each framework
SAMPLE = 24  # tableaux, and words, for each set of values

_WINNER = """
winner = Get winner: {0}
count = Get number of optimal candidates: {0}
appendInfoLine: winner, " ", count
"""


def check_winners(case: Case, check: Check) -> None:
    for framework in case.each(case.frameworks):
        grammar = case.use(framework)
        settings = Settings(
            parser=Parser.named("rip"), initial=0, seed=case.random.integers(2**31).item()
        )
        run = Run(grammar, case.language, settings.own(grammar, case.language))
        for trial in range(TRIALS):
            values = case.random_values(framework, tied=trial % 3 == 0)
            if trial == 0 and framework == case.grammar.framework and not framework.is_exponential:
                values = grammar.rankings
            case.praat.set_values(values)
            for problem in (
                *_winners(case, check, grammar, values),
                *_parses(case, grammar, values, run),
            ):
                check.count(problem and f"{framework} with values {values.tolist()}: {problem}")
    check.summary = (
        f"{check.agreed + len(check.disagreements):,} winners and parses under "
        f"{TRIALS * len(case.frameworks)} rankings and weightings"
    )


def possible(grammar: Grammar, candidates: Sequence[int] | Ints, values: Floats) -> list[int]:
    """Return those of `candidates` that can win among them, barring a freak of MaxEnt."""
    chances = probabilities(grammar.marks.take(candidates, axis=0), values, grammar.framework)
    return [int(c) for c in np.compress(chances > 1 - CERTAIN, candidates)]


def rivals(grammar: Grammar, tableau: int) -> Ints:
    return np.arange(grammar.starts[tableau], grammar.starts[tableau + 1])


def _winners(case: Case, check: Check, grammar: Grammar, values: Floats) -> Iterable[str | None]:
    tableaux = case.random.permutation(len(grammar.tableaux))[:SAMPLE]
    answers = case.praat.run("grammar", "".join(_WINNER.format(t + 1) for t in tableaux))
    for t, (winner, count) in zip(tableaux, answers.astype(int).reshape(-1, 2), strict=True):
        ours = possible(grammar, rivals(grammar, t), values)
        what = f'the winner for "{grammar.tableaux[t].input}"'
        if count < len(ours) and count == _tied_to_the_last_bit(grammar, ours, values):
            check.differences[Difference.ROUNDING] += 1
        elif count != len(ours) and not grammar.framework.is_maxent:
            yield f"{what} is one of {len(ours)} in otk, and of {count} in Praat"
        else:
            yield _outside(grammar, what, grammar.starts[t] + winner - 1, "Praat", ours)


def _tied_to_the_last_bit(grammar: Grammar, best: list[int], values: Floats) -> int:
    if grammar.framework == Framework.OT or grammar.framework.is_maxent:
        return len(best)
    sums = penalties(grammar.marks[best], values, grammar.framework)
    return int((sums == sums.min()).sum())


def _parses(case: Case, grammar: Grammar, values: Floats, run: Run) -> Iterable[str | None]:
    for w in case.random.permutation(len(case.language.words))[:SAMPLE].tolist():
        word = case.language.words[w]
        parses = list(word.parses)
        what = f'the parse of "{word.output}"'
        best = [parses[i] for i in optima(grammar.marks[parses], values, grammar.framework)]
        problem = _outside(grammar, what, _praat_parse(case, w), "Praat", best)

        run.reset(values)
        step = run.step(w, values)
        best = possible(grammar, parses, values)
        tableaux = dict.fromkeys(map(grammar.tableau_of, best))
        winners = [c for t in tableaux for c in possible(grammar, rivals(grammar, t), values)]
        if step.parse is not None:
            problem = problem or _outside(grammar, what, step.parse, "otk's learner", best)
        what = f'the output on hearing "{word.output}"'
        yield problem or _outside(grammar, what, step.produced, "otk's learner", winners)


def _praat_parse(case: Case, w: int) -> int:
    # The answer is "Best input = 2: INPUT" and, on a new line, "Best output = 3: CANDIDATE".
    head, rest = case.praat.call("grammar", "Get interpretive parse", case.form(w)).split(": ", 1)
    t = int(head.split()[-1]) - 1
    head = rest.removeprefix(case.for_praat.tableaux[t].input).split(": ", 1)[0]
    return int(case.grammar.starts[t]) + int(head.split()[-1]) - 1


def _outside(grammar: Grammar, what: str, choice: int, who: str, best: list[int]) -> str | None:
    if choice in best:
        return None
    names = grammar.candidates
    return f'{what} is "{names[choice]}" in {who}, but "{names[best[0]]}" by otk\'s evaluation'
