"""A serial derivation: the tableau of each step, and then its forms in one line."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from otk.errors import OtkError
from otk.formats.render import choosing
from otk.formats.render.drawing import Drawing, Style, chosen_columns, remark_on_values
from otk.formats.render.layout import TICK, Violations
from otk.formats.render.standings import Standings
from otk.formats.render.table import Block
from otk.model.data import Data, Datum
from otk.model.grammar import Grammar, Tableau, overt_form, structure
from otk.model.lookup import Index
from otk.results import listed
from otk.serial.steps import Derivation, Derivations, Stage, StepTableau

_MOST_LINES = 10  # ties can give a word very many outputs


def derivations(theory: Derivations, data: Data | None, style: Style) -> Drawing:
    """Lay out the derivation of each input under the grammar's values, without noise."""
    grammar, inputs = theory.outline, list(theory.starts)
    remark_on_values(grammar)
    found = [theory.derive(inputs[t]) for t in choosing.inputs(inputs, style.input, grammar.source)]
    steps = [step for derivation in found for step in derivation.steps.values()]
    standings = [_standings(theory, step, winners) for step, winners in steps]
    shown = zip(standings, choosing.candidates(standings, style.candidates, style.all), strict=True)
    columns, picked = chosen_columns(grammar, style) or [], style.candidates is not None
    attested, blocks = _attested(theory, data), list[Block]()
    for derivation in found:
        layouts = []
        for (step, title), (each, rows) in zip(_titled(theory, derivation), shown, strict=False):
            level = theory.columns[step.level]
            if rows:
                among = [level.index(k) for k in columns if k in level] or None
                layouts.append((step.level, title, style.layout(each, rows, picked, among)))
        if own := list(_aligned(layouts)):
            lines = _lines(derivation, bool(theory.levels))
            notes = [*lines, *_verdict(derivation, attested[derivation.input], style.annotate)]
            blocks += [*own[:-1], replace(own[-1], notes=[*own[-1].notes, *notes])]
    return Drawing(tuple(blocks))


def _aligned(layouts: Sequence[tuple[int, str, Violations]]) -> Iterator[Block]:
    """Give the titled steps of each level the same columns, so that they can be read down."""
    needed = {(level, k) for level, _, layout in layouts for k in layout.constraints}
    for level, title, layout in layouts:
        columns = layout.columns or [k for k in layout.stratum if (level, k) in needed]
        yield replace(replace(layout, columns=columns).block(), title=title)


def _standings(theory: Derivations, step: StepTableau, winners: Sequence[int]) -> Standings:
    """Return a step as a tableau of its level's constraints, under their plain names."""
    outline, level = theory.outline, theory.columns[step.level]
    prefix = f"{theory.levels[step.level]}:" if theory.levels else ""
    constraints = [
        replace(outline.constraints[k], name=outline.names[k].removeprefix(prefix)) for k in level
    ]
    names = [overt_form(c) if overt_form(c) == structure(c) else c for c in step.candidates]
    tableau = Tableau(structure(step.input), names, step.marks[:, level])
    positions = {
        level.index(k): [step.cells(row, k) for row in range(len(step.next))]
        for k in step.positions
    }
    grammar = Grammar(constraints, [tableau], outline.framework)
    standings = Standings(grammar, 0, positions=positions, preferred=winners)
    for stratum in standings.disagreements(range(len(names))):
        if positions.keys() & set(stratum):
            tied = listed((grammar.names[k] for k in stratum), 10)
            raise OtkError(
                f'{tied} are unranked and disagree about "{tableau.input}", and positions cannot '
                "be added up; rank them with --ranking.",
                outline.source,
            )
    return standings


def _titled(theory: Derivations, derivation: Derivation) -> Iterator[tuple[StepTableau, str]]:
    """Yield the steps in order. After a tie, each branch counts on from where it began."""
    numbers = {derivation.start: 1}
    for state, (step, winners) in derivation.steps.items():
        following = [then for row in winners if (then := step.next[row])]
        numbers = dict.fromkeys(following, numbers[state] + 1) | numbers
        if theory.levels:
            yield step, f"Level {step.level + 1}: {theory.levels[step.level]}"
        else:
            ending = "" if following else ": convergence"
            yield step, f"Step {numbers[state]}{ending}"


def _lines(derivation: Derivation, stratal: bool) -> Iterator[str]:
    """Yield one way to each output."""
    ways: dict[Stage, list[str]] = {derivation.start: [derivation.input]}
    ends: dict[str, list[str]] = {}
    for state, (step, winners) in derivation.steps.items():
        for row in winners:
            then, form = step.next[row], structure(step.form(row))
            repeats = row in step.unchanged and len(ways[state]) > 1 and form == ways[state][-1]
            unfinished = stratal and then and then.level == step.level  # a sister is still to come
            way = ways[state] if repeats or unfinished else [*ways[state], form]
            if then:
                ways.setdefault(then, way)
            else:
                ends.setdefault(form, way)
    yield from (" → ".join(way) for way in list(ends.values())[:_MOST_LINES])
    if len(ends) > _MOST_LINES:
        yield f"{len(ends) - _MOST_LINES:,} of {len(ends):,} outputs left out."


def _attested(theory: Derivations, data: Data | None) -> dict[str, list[Datum]]:
    found = defaultdict(list)
    for datum in data or ():
        if datum.input and datum.weight:
            found[theory.steps.theory.name(datum.input)].append(Datum(None, datum.output))
    return found


def _verdict(derivation: Derivation, attested: Sequence[Datum], always: bool) -> Iterator[str]:
    """Name the attested forms if the outputs are not just those."""
    outputs = derivation.outputs
    index = Index([Tableau(derivation.input, outputs, [[0]] * len(outputs))])
    try:
        right = len({p for d in attested for p in index.parses(d, False, False)}) == len(outputs)
    except OtkError:  # no output is this form
        right = False
    if attested and not right:
        forms = sorted({datum.output for datum in attested})
        yield f"But what is observed is {listed(forms, _MOST_LINES)}."
    elif attested and always:
        yield f"{TICK} as observed."
