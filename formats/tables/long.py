"""A row for each trial and candidate, which is what R's glmer, brms and mclogit start from."""

from otk.errors import OtkError
from otk.formats.tables import delimited
from otk.formats.tables.grid import Rows, escape
from otk.formats.tables.numbers import plain_rows
from otk.model.data import Data
from otk.model.grammar import Grammar
from otk.model.language import match
from otk.model.titles import OF_TRIALS

MOST_ROWS = 5_000_000


def write(grammar: Grammar | Data) -> bytes:
    if not isinstance(grammar, Grammar) or grammar.data is None:
        raise OtkError("a long table needs tableaux and data; give the grammar, and --data FILE.")
    language, data = match(grammar, rated=True), [row for row in grammar.data if row.weight]
    if grammar.data.shares or any(datum.weight % 1 for datum in data):
        raise OtkError("a long table has rows for each trial, so the frequencies must be counts.")
    for word in (word for word in language.words if len(word.parses) > 1):
        raise OtkError(
            f'"{word.output}" has {len(word.parses)} parses, but in a long table each trial '
            "chooses one candidate; give the data their inputs and full structures."
        )
    starts = grammar.starts.tolist()
    spans = [range(starts[w.tableaux[0]], starts[w.tableaux[0] + 1]) for w in language.words]
    if (size := int(language.counts @ list(map(len, spans)))) > MOST_ROWS:
        raise OtkError(
            f"a long table would have {size:,} rows, past the limit of {MOST_ROWS:,}; use --to csv."
        )
    known = language.speakers, language.groups, language.ratings
    facts = [kind for kind, column in zip(OF_TRIALS, known, strict=True) if column]
    titles = ["trial", *facts, "input", "candidate", "position", "chosen"]
    for name in (name for name in grammar.names if name in titles):
        raise OtkError(f'a long table has its own column "{name}"; rename that constraint.')
    marks, names = plain_rows(grammar.marks), list(map(escape, grammar.candidates))
    inputs = [escape(grammar.tableaux[word.tableaux[0]].input) for word in language.words]
    rows: Rows = [[*titles, *map(escape, grammar.names)]]
    trial = 0
    for datum, (w, count) in zip(data, language.tokens, strict=True):
        own = [_cell(getattr(datum, kind)) for kind in facts]
        for _ in range(int(count)):
            trial += 1
            for position, c in enumerate(spans[w], 1):
                chosen = int(c in language.words[w].parses)
                rows.append([trial, *own, inputs[w], names[c], position, chosen, *marks[c]])
    return delimited.write(rows, ",")


def _cell(fact: str | float | None) -> str | float:
    return "" if fact in (None, "") else escape(fact) if isinstance(fact, str) else fact or 0
