"""The model in which each group of speakers has its own values."""

from dataclasses import replace

import numpy as np

from otk.errors import OtkError
from otk.model.grammar import Constraint, Grammar, Tableau
from otk.model.language import Language
from otk.statistics.maxent.search import NEWTON_LIMIT

MAX_MARKS = 50_000_000


def names(language: Language) -> list[str]:
    return sorted(set(language.groups))


def apart(grammar: Grammar, language: Language) -> tuple[Grammar, Language]:
    """Copy the constraints and the attested tableaux for each group. Tokens keep their order."""
    groups, count = {name: g for g, name in enumerate(names(language))}, len(grammar.names)
    said = [(groups[g], w) for g, (w, _) in zip(language.groups, language.tokens, strict=True)]
    places = {pair: place for place, pair in enumerate(dict.fromkeys(said))}
    met = sorted({(g, t) for g, w in places for t in language.words[w].tableaux})
    rows, width = sum(len(grammar.tableaux[t].candidates) for _, t in met), len(groups) * count
    if width > NEWTON_LIMIT or rows * width > MAX_MARKS:
        raise OtkError(
            f"giving {len(groups):,} groups their own weights takes {width:,} weights and "
            f"{rows * width:,} marks, and the limits are {NEWTON_LIMIT:,} and {MAX_MARKS:,}; "
            "merge some groups, or leave their column out with --ignore."
        )

    def copied(pairs: tuple[tuple[int, int], ...]) -> list[tuple[int, int]]:
        return [(high + k, low + k) for k in range(0, width, count) for high, low in pairs]

    own = Grammar(
        [Constraint(f"{name} ({group})") for group in groups for name in grammar.names],
        [
            Tableau(old.input, old.candidates, np.kron(np.arange(len(groups)) == g, old.marks))
            for g, t in met
            for old in [grammar.tableaux[t]]
        ],
        fixed_rankings=copied(grammar.fixed_rankings),
        a_priori=copied(grammar.a_priori),
        source=grammar.source,
        pruned=grammar.pruned,
    )
    tokens = tuple((places[pair], n) for pair, (_, n) in zip(said, language.tokens, strict=True))
    totals = np.bincount([w for w, _ in tokens], [n for _, n in tokens]).tolist()
    homes, words = {pair: t for t, pair in enumerate(met)}, []
    for (g, w), total in zip(places, totals, strict=True):
        word = language.words[w]
        shifts = {t: int(own.starts[homes[g, t]] - grammar.starts[t]) for t in word.tableaux}
        parses = tuple(p + shifts[grammar.tableau_of(p)] for p in word.parses)
        tableaux = tuple(homes[g, t] for t in word.tableaux)
        words.append(replace(word, weight=total, parses=parses, tableaux=tableaux))
    return own, Language(tuple(words), tokens, language.speakers, language.groups)
