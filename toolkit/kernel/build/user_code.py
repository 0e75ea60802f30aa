"""A user's own parser or rule. It gets copies, and its indices and its answer are checked."""

import random
import re
from typing import Any

import numba
import numpy as np
from numba.extending import overload

from otk.errors import OtkError
from otk.kernel.build import sources
from otk.kernel import parts
from otk.kernel.build.compiling import OPTIONS, as_part, compiled, compiling
from otk.kernel.outputs import copy
from otk.kernel.state import NO_SUCH_ROW, NONE, PARSER_RAISED, RULE_RAISED, State
from otk.kernel.routines import Parser, Routine

_SAFELY: dict[str, Any] = {"_nrt": True, "boundscheck": True, "error_model": "python"}
_WHOLE = [numba.from_dtype(np.dtype(code)) for code in np.typecodes["AllInteger"]]
_EFFORT = 5_000  # for each call, so that Python gets its turn even if the function is slow
_DECLINED, _FORGOTTEN = -(2**62), -(2**61)  # a parser gives None sometimes, or always


def choose_parse(state: State) -> int:
    tally, marks, lent = state.tally, state.tableaux.marks, state.lent
    parses = state.words.parses.members[tally.first_parse : tally.end_parse]
    copy(marks[tally.produced], lent[0])
    copy(state.constraints.values, lent[1])
    copy(state.noisy.values, lent[2])
    for row in range(len(parses)):
        copy(marks[parses[row]], lent[3 + row])
    tally.effort += _EFFORT
    parts.own_parser(state)
    if tally.failure or tally.row == _DECLINED:
        return NONE
    if not 0 <= tally.row < len(parses):
        tally.failure = NO_SUCH_ROW
        return NONE
    return int(parses[tally.row])


def update(state: State) -> None:
    tally, constraints, lent = state.tally, state.constraints, state.lent
    values, before, leak = constraints.values, constraints.before, state.rules.leak
    copy(state.tableaux.marks[tally.produced], lent[0])
    copy(state.tableaux.marks[tally.parse], lent[1])
    copy(state.noisy.values, lent[2])
    tally.effort += _EFFORT
    parts.own_rule(state)
    for k in range(len(values)):
        change = values[k] - before[k]
        factor = constraints.plasticities[k] * (
            1 - (before[k] if change > 0 else -before[k]) * leak
        )
        if factor != 1:
            values[k] = before[k] + change * factor


def plug(routine: Routine) -> Any:
    """Compile a user's function as the part that calls it."""
    row, is_parser = numba.float64[::1], isinstance(routine, Parser)
    given = (numba.float64[:, ::1], *[row] * 3) if is_parser else (*[row] * 4, numba.float64)
    with compiling():
        python = sources.frozen(routine.function, numba.njit(**_SAFELY)).py_func
        try:
            function = numba.njit(given, **_SAFELY)(python)
        except Exception as error:  # numba has no one class for what it cannot do
            raise _uncompilable(routine, error) from None

        def number(result: Any) -> Any:
            """Stands for a conversion that suits the type of what the function returns."""

        @overload(number, jit_options=OPTIONS)  # type: ignore[untyped-decorator]
        def convert(result: Any) -> Any:
            _check_result(routine, result)
            nothing = _FORGOTTEN if result == numba.types.none else _DECLINED

            def whole(result: Any) -> Any:
                if result is None:
                    return nothing
                return result + 0

            return whole

        # Numba's generators belong to the thread, so each call seeds them from the run's own.
        draws = sources.may_draw(routine.function)

        def own_parser(state: State) -> None:
            tally, lent = state.tally, state.lent
            parses = lent[3 : 3 + tally.end_parse - tally.first_parse]
            if draws:
                _seed(state)
            try:
                tally.row = number(function(parses, lent[0], lent[1], lent[2]))
            except Exception:
                tally.failure = PARSER_RAISED

        def own_rule(state: State) -> None:
            tally, lent = state.tally, state.lent
            if draws:
                _seed(state)
            try:
                number(function(state.constraints.values, lent[0], lent[1], lent[2], tally.step))
            except Exception:
                tally.failure = RULE_RAISED

        return as_part(own_parser if is_parser else own_rule, parts.own_rule)


@compiled
def _seed(state: State) -> None:
    np.random.seed(parts.random_below(state, 2**32))
    random.seed(parts.random_below(state, 2**32))


def _check_result(routine: Routine, kind: Any) -> None:
    if not isinstance(routine, Parser):
        if kind != numba.types.none:
            raise _fault(routine, "returns a value; change `values` in place, and return nothing.")
    elif kind not in (numba.types.none, *_WHOLE, *map(numba.optional, _WHOLE)):
        raise _fault(routine, f"returns {kind}; return the whole number of a row of `parses`.")


def _uncompilable(routine: Routine, error: Exception) -> OtkError:
    text, path = re.sub(r"\x1b\[\d*m", "", str(error)), sources.place(routine.function)[0]
    lines = (line.strip() for line in text.splitlines())
    reasons = [line for line in lines if line and not line.startswith("Failed in ")]
    reason = " ".join(reasons[: 1 + reasons[0].endswith(":")]) if reasons else type(error).__name__
    reason = re.sub(r"Function\(<(?:built-in )?function (\w+)[^>]*>\)", r"\1", reason)
    line = re.search(rf'{re.escape(path.replace(chr(92), "/").rsplit("/")[-1])}", line (\d+)', text)
    advice = "Use only numbers, loops and the parts of numpy that numba supports."
    cause = f"cannot be compiled: {reason[:300].rstrip('.')}. {advice}"
    return _fault(routine, cause, line and int(line[1]))


def failure(state: State, parser: Routine, rule: Routine) -> OtkError:
    """Explain why a run stopped, repeating the call in plain Python to learn the cause."""
    tally, marks, before = state.tally, state.tableaux.marks, state.constraints.before
    parses = marks[state.words.parses.members[tally["first_parse"] : tally["end_parse"]]]
    loser, noisy, when = marks[tally["produced"]], state.noisy.values, f"at datum {tally['data']:,}"
    if tally["failure"] == NO_SUCH_ROW and tally["row"] == _FORGOTTEN:
        return _fault(parser, "returns nothing; return the number of a row of `parses`.")
    if tally["failure"] == NO_SUCH_ROW:
        rows = f"the rows of `parses` were numbered from 0 to {len(parses) - 1}"
        return _fault(parser, f"returned {tally['row']} {when}, but {rows}.")
    if tally["failure"] == PARSER_RAISED:
        return _raised(parser, when, parses, loser, before, noisy)
    if tally["failure"] == RULE_RAISED:
        return _raised(rule, when, before, loser, marks[tally["parse"]], noisy, tally["step"])
    if rule.digest:
        return _fault(rule, f"made a value undefined or boundless {when}.")
    return OtkError(
        f"the values grew beyond all bounds after {tally['data']:,} data; "
        "lower the plasticity or the leak."
    )


def _raised(routine: Routine, when: str, *arguments: Any) -> OtkError:
    try:
        with np.errstate(all="raise"):
            routine.function(*(argument.copy() for argument in arguments))
    except Exception as error:
        cause = f"stopped {when} with {type(error).__name__}: {error}".rstrip(": ")
        return _fault(routine, cause, sources.line_of(error, sources.place(routine.function)[0]))
    return _fault(routine, f"stopped {when} with an error, such as an index out of bounds.")


def _fault(routine: Routine, cause: str, line: Any = None) -> OtkError:
    path, first = sources.place(routine.function)
    return OtkError(f"the {routine.noun} {routine.function.__name__} {cause}", path, line or first)
