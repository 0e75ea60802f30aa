"""From `--initial` and `--ranking` to the values of a grammar's constraints."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from otk.api.reading import Reading, ReadingKeywords, check_constraints
from otk.errors import OtkError
from otk.files import AnyPath
from otk.model import values
from otk.model.grammar import Grammar
from otk.model.letters import composed
from otk.options import Options, anything, option, text

Initial: TypeAlias = float | AnyPath | Mapping[str, Any] | Grammar | Sequence[str] | None


class LoadingKeywords(ReadingKeywords, total=False):
    initial: Initial
    ranking: str | None


@dataclass(frozen=True)
class Values(Options):
    """The two ways to give a grammar other values than its own."""

    initial: Any = option(
        None,
        'The constraints\' values: 10 for all, by name or pattern as in "100; Max*=0", or the '
        "file of a saved grammar. A learner can also draw them from a range, as in 0..100.",
        anything(list[str], "VALUES"),
    )
    ranking: str | None = option(
        None, 'The values as a ranking, as in "A >> B, C >> D".', text("RANKING")
    )

    def rules(self, grammar: Grammar, reading: Reading) -> float | str | None:
        """Return them as rules for `otk.model.values.assigned`."""
        given = self._initials
        parts = [_by_rule(each, grammar, reading) for each in given if each is not None]
        if self.ranking is not None:
            if parts:
                raise OtkError("a ranking and initial values both set the values; give only one.")
            parts = [values.spelled(values.ranked(grammar, composed(self.ranking)))]
        if len(parts) > 1 and not any(isinstance(each, str) for each in given):
            raise OtkError("initial values go by name, as in {'Max': 10}, not in a list.")
        return values.spelled(composed("; ".join(map(str, parts)))) if parts else None

    def saved(self, grammar: Grammar, reading: Reading) -> Grammar | None:
        """Return the saved grammar that gives the values, if nothing else does."""
        given = self._initials
        return _saved(given[0], grammar, reading) if len(given) == 1 and not self.ranking else None

    @property
    def _initials(self) -> list[Any]:
        return list(self.initial) if isinstance(self.initial, list | tuple) else [self.initial]


def _by_rule(initial: Any, grammar: Grammar, reading: Reading) -> float | str:
    if saved := _saved(initial, grammar, reading):
        return values.spelled(saved.values)
    return values.spelled(dict(initial) if hasattr(initial, "keys") else initial)


def _saved(initial: Any, grammar: Grammar, reading: Reading) -> Grammar | None:
    """Return the grammar that `initial` names, with its constraints in the order of `grammar`."""
    if isinstance(initial, str):
        with suppress(OtkError):
            values.spelled(initial)
            return None
        initial = Path(initial) if len(initial) < 255 and Path(initial).is_file() else None
    if not isinstance(initial, Grammar | PathLike):
        return None
    saved = Reading(encoding=reading.encoding, object=reading.object).grammar(initial, serial=True)
    if len(saved.names) > len(grammar.names):  # which has already lost those in `without`
        (saved,) = reading.reduced(saved)
    check_constraints(grammar, saved, "set the values by name instead")
    return saved.keeping([saved.positions[name] for name in grammar.names])
