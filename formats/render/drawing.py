"""The tableaux of a grammar, laid out once and saved in any format."""

import importlib
import logging
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from otk.errors import OtkError, nearest
from otk.files import AnyPath, check_writable, replacing
from otk.formats.render import text
from otk.formats.render.contest import Contest
from otk.formats.render.layout import Comparisons, Violations
from otk.formats.render.table import Table
from otk.learning.settings import Settings
from otk.model.data import Data
from otk.model.evaluation import best_parses
from otk.model.framework import Framework
from otk.model.grammar import Grammar
from otk.model.language import Word, match
from otk.notation import symbols
from otk.results import Displayable

FEW_CANDIDATES = 10
RENDERERS = {".tex": "latex", ".html": "html", ".htm": "html", ".docx": "word", ".txt": "text"}


@dataclass(frozen=True, repr=False)
class Drawing(Displayable):
    """Tableaux that show themselves in a notebook, print as text, and `save` to a file."""

    tables: tuple[Table, ...]

    def save(self, path: AnyPath) -> None:
        """Write LaTeX (.tex), HTML (.html), Word (.docx) or text (.txt), by the extension."""
        check(path)
        renderer = importlib.import_module(f"{__package__}.{RENDERERS[Path(path).suffix.lower()]}")
        with replacing(path) as scratch:
            scratch.write_bytes(renderer.encode(self.tables))

    def to_text(self, width: int = text.UNLIMITED) -> str:
        return text.render(self.tables, width)

    def __repr__(self) -> str:
        return self.to_text()


def check(path: AnyPath, *inputs: AnyPath | None, suffixes: Iterable[str] = RENDERERS) -> None:
    """Refuse, before any work is done, a file that cannot be written or has no known format."""
    check_writable(path, *inputs)
    if Path(path).suffix.lower() not in suffixes:
        raise OtkError(f"the extension sets the format; use one of {', '.join(suffixes)}.", path)


def draw(
    grammar: Grammar,
    data: Data | None = None,
    *,
    input: str | Iterable[str] | None = None,
    framework: str | None = None,
    initial: float | str | Mapping[str, float] | None = None,
    comparative: bool = False,
    numbers: bool = False,
    candidates: int | None = None,
    all: bool = False,
) -> Drawing:
    """Lay out the tableaux of the given inputs, or of all, under the grammar's noise-free values.

    `initial` sets values as in `otk.learn`. `comparative` gives W, L and e, and `numbers` gives
    counts for stars. A tableau shows at most `candidates` rows: by default ten, unless `all` asks
    for every candidate and constraint. Without `data`, the grammar's own are used, if it has any.
    """
    if candidates is not None and candidates < 1:
        raise OtkError(f"candidates must be 1 or more, not {candidates}.")
    attested = data is not None or not isinstance(grammar, Grammar) or _has_data(grammar)
    words = match(grammar, data).words if attested else ()
    grammar = grammar.with_values(Settings(initial=initial).initial_values(grammar), framework)
    if grammar.framework == Framework.OT and len(grammar.names) > len({*grammar.rankings}) == 1:
        logging.getLogger("otk").info(
            "All constraints have the same value, so none outranks another. Draw a grammar saved "
            "by otk learn or otk solve, or give values with --initial 'A=3; B=2; C=1'."
        )
    observed = _by_tableau(grammar, words)
    tables = []
    for number in _chosen(grammar, [input] if isinstance(input, str) else list(input or ())):
        contest = Contest(grammar, number, observed[number])
        rows = contest.relevant(candidates or (len(contest.places) if all else FEW_CANDIDATES))
        kind = Comparisons if comparative else Violations
        tables.append(kind(contest, rows, numbers, every_constraint=all).table())
    return Drawing(tuple(tables))


def _by_tableau(grammar: Grammar, words: Iterable[Word]) -> dict[int, list[Word]]:
    """File each word under its input. A hidden input is that of the word's best parse."""
    found = defaultdict(list)
    for word in words:
        hidden = len(word.tableaux) > 1
        for t in (
            {*map(grammar.tableau_of, best_parses(grammar, word))} if hidden else word.tableaux
        ):
            found[t].append(word)
    return found


def _has_data(grammar: Grammar) -> bool:
    return any(datum.weight for datum in grammar.data or ())


def _chosen(grammar: Grammar, wanted: Sequence[str]) -> list[int]:
    """Find inputs as written or, failing that, as shown, with or without the marks around them."""
    inputs = [tableau.input for tableau in grammar.tableaux]
    chosen = [] if wanted else list(range(len(inputs)))
    for form in wanted:
        found = [t for t, input in enumerate(inputs) if input == form] or [
            t for t, input in enumerate(inputs) if _bare(input) == _bare(form)
        ]
        if not found:
            near = nearest(symbols(form), map(symbols, inputs))
            cause = f'no tableau has the input "{form}"; the nearest are {near}.'
            raise OtkError(cause, grammar.source)
        chosen += found
    return chosen


def _bare(form: str) -> str:
    return symbols(form).strip("|/[] ")
