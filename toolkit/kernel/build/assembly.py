"""Which function serves as each part of a run."""

from collections.abc import Callable
from functools import cache, partial
from types import CodeType
from typing import Any

import numpy as np

from otk.kernel.build import sources
from otk.kernel.build import user_code
from otk.kernel import parsing
from otk.kernel import parts
from otk.kernel import production
from otk.kernel.skipping import ot_covers
from otk.kernel.winners import ot
from otk.kernel.skipping import screening
from otk.kernel import success
from otk.kernel.winners import hg
from otk.kernel.skipping import hg_covers
from otk.kernel.skipping import hg_draws
from otk.kernel.build.compiling import LOCK, as_part, inlined, stored
from otk.kernel.state import Ints, State
from otk.kernel.routines import Parser, Routine
from otk.kernel.state import Error
from otk.model.framework import Framework

Table = dict[Callable[..., Any], Callable[..., Any]]

_SHARED: Table = {
    parts.perturb: production.perturb,
    parts.attempt: production.attempt,
    parts.renew: screening.renew,
    parts.settle: success.settle,
    parts.best_parse: parsing.best_parse,
    parts.resample: parsing.resample,
    parts.first_parse_produced: parsing.first_parse_produced,
    parts.random_below: parsing.random_below,
    parts.random_share: parsing.random_share,
}
_RANKED: Table = {
    parts.evaluate: ot.evaluate,
    parts.interpret: ot.interpret,
    parts.is_wrong: success.is_wrong_ranked,
}
_PAIRS: Table = {
    parts.build_covers: ot_covers.build_covers,
    parts.chance_of: ot_covers.chance_of,
    parts.draw_within: ot_covers.draw_within,
}
_WEIGHTED: Table = {
    parts.evaluate: hg.evaluate,
    parts.interpret: hg.interpret,
    parts.keep_best: hg.keep_best,
    parts.is_wrong: success.is_wrong_weighted,
    parts.build_covers: hg_covers.build_covers,
    parts.chance_of: hg_draws.chance_of,
    parts.draw_within: hg_draws.draw_within,
}
_MAXENT: Table = _WEIGHTED | {
    parts.keep_best: hg.keep_likely,
    parts.is_wrong: success.is_wrong_maxent,
    parts.draw_within: hg_draws.draw_within_maxent,
}

chosen: Any = None  # in the next two functions, `stored` binds it to a parser or a rule
_plugs: dict[tuple[type, str], dict[Callable[..., Any], int]] = {}
_guests: list[Any] = []  # their code lasts only as long as they do
_helpers: dict[CodeType, Any] = {}


def choose_parse(state: State) -> int:
    return int(chosen(state))


def update(state: State) -> None:
    rules, tally, marks, own = state.rules, state.tally, state.tableaux.marks, state.constraints
    loser, parse, noisy = marks[tally.produced], marks[tally.parse], state.noisy.values
    step, leak, ranked = tally.step, rules.leak, rules.ranked
    chosen(Error(own.values, loser, parse, noisy, step, own.plasticities, leak, ranked, state))


def addresses(framework: Framework, *routines: Routine) -> int:
    """Return `State.parts`, compiling what is missing. Parts that are never called have none."""
    with LOCK:
        found = _for_framework(framework).copy()
        for routine in routines:
            key = type(routine), routine.digest or str(routine)
            if key not in _plugs:
                _plugs[key] = _for_routine(routine)
            found |= _plugs[key]
        return _table(*(found.get(part, 0) for part in parts.PARTS)).ctypes.data


@cache  # which keeps it in memory
def _table(*addresses: int) -> Ints:
    return np.array(addresses, np.int64)


@cache
def _for_framework(framework: Framework) -> dict[Callable[..., Any], int]:
    own = _RANKED if framework == Framework.OT else _MAXENT if framework.is_maxent else _WEIGHTED
    if framework.is_exponential:
        own = {part: own[part] for part in (parts.interpret, parts.keep_best, parts.is_wrong)}
        own[parts.evaluate] = hg.evaluate_exponential
    if framework in (Framework.OT, Framework.EXPONENTIAL_HG):
        own = own | _PAIRS
    return {part: _built(function, part).address for part, function in (_SHARED | own).items()}


def _for_routine(routine: Routine) -> dict[Callable[..., Any], int]:
    is_parser = isinstance(routine, Parser)
    part = parts.choose_parse if is_parser else parts.update
    if routine.digest is None:
        return {part: _built(choose_parse if is_parser else update, part, routine).address}
    _guests.append(user_code.plug(routine))
    host = _built(user_code.choose_parse if is_parser else user_code.update, part)
    return {
        part: host.address,
        parts.own_parser if is_parser else parts.own_rule: _guests[-1].address,
    }


@cache
def _built(function: Any, part: Any, routine: Routine | None = None) -> Any:
    build = partial(as_part, declared=part)
    if routine is None:
        return stored(build, function)
    inner = sources.frozen(routine.function, lambda f: _helpers.setdefault(f.__code__, inlined(f)))
    return stored(build, function, routine, chosen=inner)
