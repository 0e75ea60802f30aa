"""How often noise reverses a fixed ranking."""

from statistics import NormalDist

from otk.model.grammar import Grammar
from otk.results import NOTICEABLE, listed, percent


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
    return listed(f"{name} ({percent(p)})" for name, p in often if p >= NOTICEABLE)
