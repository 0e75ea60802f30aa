"""Constraints and their values as users type them: `100; Max*=0`, or `A >> B, C`."""

import logging
import math
import re
from collections.abc import Mapping
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from otk.errors import OtkError, nearest
from otk.model.grammar import Grammar
from otk.notation import symbols
from otk.results import listed

Initial = float | str | Mapping[str, float] | None

STRATUM_GAP = 10.0  # between the values that a ranking gets: five times the usual noise
A_PRIORI_GAP = 20.0  # as in OTSoft: noise of 2 all but never reverses it
_RANDOM = "0..100"
_LARGEST = 1e12


class _Rule(NamedTuple):
    pattern: str | None  # None for every constraint
    low: float
    high: float


def matching(grammar: Grammar, pattern: str) -> list[int]:
    """Return the constraint with this name or abbreviation, or else those that fit it as a pattern.

    In a pattern `*` is any text and `?` any character, but a leading `*` is part of the name.
    """
    if found := _called(grammar, pattern):
        return found
    wildcards = {"*": ".*", "?": "."}
    expression = "".join(
        re.escape(c) if c == "*" and place == 0 and pattern != c else wildcards.get(c, re.escape(c))
        for place, c in enumerate(re.sub(r"(?<=.\*)\*+", "", pattern))
    )
    expression = "(?:[^:]*:)?" * bool(grammar.levels) + expression  # at any level
    return [k for k, name in enumerate(grammar.names) if re.fullmatch(expression, name, re.DOTALL)]


def named(grammar: Grammar, text: str) -> list[int]:
    """Return the constraints in a list such as `Onset, Max*`, in order. Names may hold commas."""
    pieces, found = text.split(","), []
    while pieces:
        joins = ((n, ",".join(pieces[:n]).strip()) for n in range(min(len(pieces), 20), 1, -1))
        count, name = next(
            (join for join in joins if matching(grammar, join[1])), (1, pieces[0].strip())
        )
        found += _required(grammar, name)
        del pieces[:count]
    return list(dict.fromkeys(found))


def strata(grammar: Grammar, ranking: str) -> list[list[int]]:
    """Return the strata of a ranking such as `A >> B, C >> D`, from the top."""
    tiers = [tier.strip() for tier in re.split(">>|≫", ranking)]
    found = [
        _called(grammar, tier) or named(grammar, re.sub(r"^\{(.*)\}$", r"\1", tier))
        for tier in tiers
    ]
    levels = [n for n in grammar.levels if re.search(rf"(?<![\w-]){re.escape(n)}:", ranking)]
    if len(levels) > 1:
        raise OtkError(
            f'the ranking "{ranking}" goes across levels; rank each apart, as in '
            f'"{levels[0]}:A >> B; {levels[1]}:B >> A".'
        )
    for level in levels:
        found = [[k for k in tier if grammar.level_of(k) == level] for tier in found]
    every = [k for tier in found for k in tier]
    if twice := [k for place, k in enumerate(every) if k in every[:place]]:
        raise OtkError(f'the ranking "{ranking}" has "{grammar.names[twice[0]]}" twice; keep one.')
    return found


def dominations(grammar: Grammar, ranking: str) -> list[tuple[int, int]]:
    """Return the (higher, lower) pairs that a ranking such as `A >> B, C` states."""
    pairs: list[tuple[int, int]] = []
    for tiers in _rankings(grammar, ranking):
        if len(tiers) < 2:
            raise OtkError(f'the fixed ranking "{ranking}" ranks nothing; write it as "A >> B".')
        pairs += (pair for above, below in pairwise(tiers) for pair in product(above, below))
    return [(a, b) for a, b in pairs if grammar.level_of(a) == grammar.level_of(b)]


def ranked(grammar: Grammar, ranking: str) -> dict[str, float]:
    """Return values that realise a ranking. The constraints that it leaves out come last."""
    values = dict.fromkeys(grammar.names, 0.0)
    for tiers in _rankings(grammar, ranking):
        own = {grammar.names[k]: n for n, tier in enumerate(reversed(tiers), 1) for k in tier}
        if {grammar.level_of(k) for tier in tiers for k in tier} & {
            grammar.level_of(k) for k, value in enumerate(values.values()) if value
        }:
            raise OtkError(f'"{ranking}" ranks a level twice; give each level one ranking.')
        values |= {name: height * STRATUM_GAP for name, height in own.items()}
    if left := [name for name, value in values.items() if not value]:
        names = listed(map(symbols, left), 10)
        logging.getLogger("otk").info(f"Not in the ranking, and so placed below it: {names}.")
    return values


def spelled(initial: object) -> float | str:
    """Check starting values, and return them as one number or as rules in text."""
    if isinstance(initial, Mapping):
        initial = "; ".join(f"{name}={value}" for name, value in initial.items())
    first, *others = _rules(str(initial))
    single = first.pattern is None and first.low == first.high and not others
    return first.low if single else str(initial)


def assigned(grammar: Grammar, initial: Initial, seed: int | None = None) -> list[float]:
    """Return the grammar's values, in its order, after rules such as `100; Max*=0; Dep=40..60`.

    A range gives each of its constraints a value drawn evenly from it, by `seed`.
    """
    values = [constraint.ranking for constraint in grammar.constraints]
    for number, rule in enumerate([] if initial is None else _rules(str(spelled(initial)))):
        chosen = range(len(values)) if rule.pattern is None else _required(grammar, rule.pattern)
        drawn = [rule.low] * len(chosen)
        if rule.low < rule.high:
            if seed is None:
                raise OtkError("only a learner can start from random values; give numbers.")
            rng = np.random.default_rng([seed, number, 1])
            drawn = rng.uniform(rule.low, rule.high, len(chosen)).tolist()
        for k, value in zip(chosen, drawn, strict=True):
            values[k] = value
    return values


def fixed_gaps(
    grammar: Grammar, honoured: bool, gap: float | None, a_priori: float
) -> list[tuple[int, int, float]]:
    """Return each fixed ranking to honour, and its gap. By default only `a_priori` have one."""
    firm, pairs = set(grammar.a_priori), grammar.fixed_rankings if honoured else ()
    return [(*pair, a_priori * (pair in firm) if gap is None else gap) for pair in pairs]


def _rankings(grammar: Grammar, text: str) -> list[list[list[int]]]:
    """With levels, semicolons part their rankings."""
    return [strata(grammar, own) for own in (text.split(";") if grammar.levels else [text])]


def _called(grammar: Grammar, name: str) -> list[int]:
    """Find a name as it is written or, failing that, as it is abbreviated or shown."""
    if name in grammar.positions:
        return [grammar.positions[name]]
    if at_all := [n for level in grammar.levels if (n := f"{level}:{name}") in grammar.positions]:
        return [grammar.positions[n] for n in at_all]
    short = [k for k, c in enumerate(grammar.constraints) if c.abbreviation == name]
    found = short or [k for k, own in enumerate(grammar.names) if symbols(own) == symbols(name)]
    if len(found) > 1:
        raise OtkError(f'"{name}" stands for {len(found)} constraints; give the full name.')
    return found


def _required(grammar: Grammar, pattern: str) -> list[int]:
    if found := matching(grammar, pattern):
        return found
    similar = nearest(pattern, grammar.names)
    hint = " To rank one above another, write >> between them." * (">" in pattern)
    raise OtkError(f'"{pattern}" matches no constraint; the nearest are {similar}.{hint}')


def _rules(text: str) -> list[_Rule]:
    rules, pending = [], ""
    for piece in text.split(";"):
        pending += piece
        pattern, equals, value = pending.rpartition("=")
        low, dots, high = (_RANDOM if value.strip() == "random" else value).partition("..")
        ends = _number(low), _number(high if dots else low)
        if -_LARGEST <= ends[0] <= ends[1] <= _LARGEST:
            rules.append(_Rule(pattern.strip() if equals else None, *ends))
            pending = ""
        elif pending.strip():
            pending += ";"  # a name may hold one
    if pending.strip() or not rules:
        raise OtkError(
            f'cannot use the initial value "{pending.split(";")[0].strip()}"; give a number, '
            "NAME=NUMBER, or a grammar's file."
        )
    if any(one.pattern is not None and after.pattern is None for one, after in pairwise(rules)):
        raise OtkError(
            f'in "{text}", the bare number would undo the rules before it; put it first.'
        )
    return rules


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan
