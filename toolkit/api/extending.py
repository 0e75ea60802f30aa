"""A user's own parser, update rule or learner."""

from collections.abc import Collection
from functools import partial
from typing import Any

from otk.kernel.routines import Facts, Parser, Routine, Update
from otk.learning.learners.own import UserClass


def parser(
    function: Any = None,
    *,
    frameworks: Collection[str] = Facts.frameworks,
    noise: float | None = None,
    words: str | None = None,
) -> Any:
    """Mark `function(parses, loser, values, noisy)` as a parser, for `parser=` or `--parser`.

    After each error it is given the marks of the word's `parses`, one row each, the marks of the
    `loser`, the constraints' `values`, and the `noisy` values that made the error. It returns the
    number of a row, counted from 0, or None to learn nothing from this error.

    `frameworks` limits it to those named, `noise` is its default noise, and `words` describe its
    choice in a trace. It is compiled by numba, so it may use numbers, loops and most of numpy.
    """
    return _marked(Parser, function, Facts(frameworks, noise, words))


def update_rule(
    function: Any = None,
    *,
    frameworks: Collection[str] = Facts.frameworks,
    noise: float | None = None,
) -> Any:
    """Mark `function(values, loser, parse, noisy, step)` as a rule, for `update=` or `--update`.

    After each error it changes the constraints' `values` in place, given the marks of the `loser`
    and of the chosen `parse`, the `noisy` values that made the error, and the `step`, which is the
    plasticity with any noise of its own. otk then scales each change by the constraint's own
    plasticity and the leak, and restores any fixed rankings. `frameworks` and `noise` are as
    for `parser`.
    """
    return _marked(Update, function, Facts(frameworks, noise))


def learner(
    cls: Any = None,
    *,
    frameworks: Collection[str] = Facts.frameworks,
    noise: float | None = None,
) -> Any:
    """Mark a class as a learner, for `learner=` or `--learner`. It is not compiled.

    Each run makes one with `cls(values, rng)`: the starting values, and a numpy generator that is
    seeded by the run. If `__init__` names `plasticity`, `noise`, `framework` or `fixed`, it is
    given those too; `fixed` has the fixed rankings as (higher, lower, gap), counted from 0, and a
    learner without it is refused a grammar that has any.

    For each datum otk calls `hear(marks, parses)`, with the tableau's marks and the numbers of the
    rows that are parses of the datum. otk judges the attribute `values` in the run's framework and
    noise. `frameworks` and `noise` are as for `parser`.
    """
    return _marked(UserClass, cls, Facts(frameworks, noise))


def _marked(kind: type[Routine], function: Any, facts: Facts) -> Any:
    mark = partial(kind.mark, facts=facts)
    return mark if function is None else mark(function)
