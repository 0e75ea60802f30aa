"""A typology in sentences and tables."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from otk.analysis.solve.analyses import described
from otk.analysis.solve.wording import some
from otk.model.framework import Framework
from otk.notation import indexed
from otk.results import Column, Part, Table, counted

if TYPE_CHECKING:
    from otk.analysis.typology.languages import Typology

_RANKINGS = Column("Rankings", ",")


def parts(typology: "Typology") -> Iterator[Part]:
    yield "\n".join(_summary(typology))
    if typology.proposal and typology.given:
        names, undecided = typology.given["languages"], typology.given["undecided"]
        named = some(names, joint=" or ") or "none of these languages"
        lines = [f"The {typology.proposal.noun} that you gave yields {named}."]
        lines += [f"It leaves the winner open for {some(undecided)}."] * bool(undecided)
        yield " ".join([*lines, *typology.proposal.caveats()])
    languages, aside = typology.languages, typology.asked.t_order
    if aside:
        title = f"The t-order has {counted(len(typology.t_order), 'implication')}."
        header = ["If this input", "has this output", "then this input", "has that output"]
        yield Table("t-order", title, header, typology.t_order)
    titles = ["Language", "Overt"][: 1 + typology.hides_structure]
    inputs, printed = _printed(typology)
    grid = (
        (
            *(each.name, each.overt)[: len(titles)],
            each.rankings,
            *map(dict.get, printed, each.outputs),
        )
        for each in languages
    )
    yield Table("grid", "", [*titles, _RANKINGS, *inputs], grid, detail=aside)
    grammars = ((each.name, described(each.values, typology.framework)) for each in languages)
    yield Table("grammars", "", ["Language", "Grammar"], grammars, detail=aside)
    winners = (
        (each.name, *pair)
        for each in languages
        for pair in zip(typology.inputs, each.outputs, strict=True)
    )
    yield Table("winners", "", ["Language", "Input", "Winner"], winners, detail=True)
    title = "The share of all rankings that generate each language, as a learner hears it:"
    columns = [Column("Language"), Column("Analyses", ","), _RANKINGS, Column("Share", ".4%")]
    yield Table("volumes", title, columns, lambda: _volumes(typology), detail=True)


def _printed(typology: "Typology") -> tuple[list[str], list[dict[str, str]]]:
    """Return each input as a journal prints it, and the same for each of its winners."""
    inputs, printed = [], []
    columns = zip(*(each.outputs for each in typology.languages), strict=True)
    for input, column in zip(typology.inputs, columns, strict=False):
        tied = {label: label.split(" ~ ") for label in set(column)}
        forms = list({form for own in tied.values() for form in own})
        shown, texts = indexed(input, forms)
        text = dict(zip(forms, texts, strict=True))
        inputs.append(shown)
        printed.append({label: " ~ ".join(text[f] for f in own) for label, own in tied.items()})
    return inputs, printed


def _summary(typology: "Typology") -> Iterator[str]:
    total = f"{counted(len(typology.table), 'language')} under {typology.framework.upper()}"
    heard = len({each.overt for each in typology.languages})
    yield total + (f"; {heard:,} differ in their overt forms." if typology.hides_structure else ".")
    yield _shares(typology)
    if any(label != typology.grammar.candidates[n] for n, label in typology.labels.items()):
        yield "Candidates joined by ~ have the same marks, and so win together."


def _shares(typology: "Typology") -> str:
    if not typology.volumes:
        return "Their rankings could not be counted in time; raise --seconds."
    allowed = " that obey the fixed ones" * bool(typology.grammar.fixed_rankings)
    rankings = f"{counted(sum(typology.volumes), 'total ranking')}{allowed}"
    if typology.framework == Framework.OT:
        return f"They share the {rankings}."
    return f"Under OT, {sum(map(bool, typology.volumes)):,} of them share the {rankings}."


def _volumes(typology: "Typology") -> Iterator[tuple[object, ...]]:
    sizes, rankings = Counter(each.overt for each in typology.languages), Counter[str]()
    for each in typology.languages:
        rankings[each.overt] += each.rankings or 0
    total = rankings.total()
    for name, number in rankings.most_common():
        yield name, sizes[name], *((number, number / total) if total else (None, None))
