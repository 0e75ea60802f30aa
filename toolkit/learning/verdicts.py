"""What a reader must know beside a learner's Success or failure."""

from collections.abc import Iterator
from statistics import NormalDist
from typing import TYPE_CHECKING

from otk.model.framework import Framework
from otk.model.frequencies import NOTICEABLE
from otk.model.grammar import Grammar
from otk.results import counted, listed, percent

if TYPE_CHECKING:
    from otk.learning.result import Result


def reversals(grammar: Grammar, noise: float) -> dict[str, float]:
    """Return for each fixed ranking, as in "A >> B", the chance that it is the other way round."""
    names, values = grammar.names, grammar.rankings.tolist()
    chance = NormalDist(0, noise * 2**0.5).cdf if noise else lambda deficit: float(deficit > 0)
    return {
        f"{names[a]} >> {names[b]}": chance(values[b] - values[a])
        for a, b in grammar.fixed_rankings
    }


def oftenest(chances: dict[str, float]) -> str:
    """List those that are worth a mention, with their chances."""
    often = sorted(chances.items(), key=lambda item: -item[1])
    return listed([f"{name} ({percent(p)})" for name, p in often if p >= NOTICEABLE])


def qualifications(result: "Result") -> Iterator[str]:
    noise = result.settings.noise
    if result.success is not None:
        subject = f"With its noise of {noise:g}, it" if noise else "It"
        yield f"{subject} produces the attested form {percent(result.accuracy)} of the time."
    if result.test_accuracy is not None:
        yield f"On the test words it is right {percent(result.test_accuracy)} of the time."
    if result.pooled:
        yield (
            "This rests on adding up the marks of constraints with equal values: "
            "some order of them gets a word wrong."
        )
    if result.negative:
        yield f"Negative weights reward violations of {listed(list(result.negative))}."
    if reversed_ := oftenest(result.reversals):
        yield (
            f"Noise reverses fixed rankings some of the time: {reversed_}. "
            "A larger --gap keeps them apart."
        )
    words = result.language.words
    if result.test and result.test.grammar.tableaux == result.grammar.tableaux:
        words += result.test.language.words
    heard = {t for word in words for t in word.tableaux}
    if silent := [each.input for t, each in enumerate(result.grammar.tableaux) if t not in heard]:
        yield f"The data say nothing of {counted(len(silent), 'input')}: {listed(silent)}."
    kind = "ranking" if result.grammar.framework == Framework.OT else "weighting"
    if result.solvable:
        yield f"A {kind} for these data exists, so the learner is at fault."
    elif result.solvable is False and not (result.varies or result.grammar.framework.is_maxent):
        yield f"No {kind} generates these data."


def course(result: "Result") -> Iterator[str]:
    """Yield how the run went, as far as its learner keeps count."""
    sentences = []
    if "errors" in result.statistics:
        facts = [f"{counted(result.errors, 'error')} in {result.settings.iterations:,} data"]
        if result.first_correct is not None:
            facts.append(f"first correct after {result.first_correct:,}")
        if result.errors:
            facts.append(f"last error at {result.last_error:,}")
        sentences.append("; ".join(facts) + ".")
    if result.criterion and result.checkpoints:
        unit = result.settings.algorithm.unit
        goal, needed = f"{100 * result.criterion:g}%", result.data_to_criterion
        sentences.append(
            f"Its accuracy ended below {goal}."
            if needed is None
            else f"Its accuracy stayed at {goal} or more after about {needed:,} {unit}."
        )
    if sentences:
        yield "\n".join(sentences)
