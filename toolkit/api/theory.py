"""Theories: reading one, showing and checking its marks, and adding constraints to a table."""

from collections.abc import Mapping
from os import PathLike
from typing import Any, Unpack, overload

from otk.api.catalogue import source_of
from otk.api.keywords import keywords
from otk.api.reading import GrammarLike, HintKeywords, Reading, Texts
from otk.errors import OtkError
from otk.files import AnyPath
from otk.formats.hints import Hints
from otk.formats.theory import theory_in
from otk.model import values
from otk.model.grammar import Grammar
from otk.options import texts
from otk.theory import notes
from otk.theory.checking import MarkCheck, checked
from otk.theory.extending import extended
from otk.theory.inventory import inferred
from otk.theory.marks import Marks
from otk.theory.theory import Theory
from otk.theory.transcriptions import bare
from otk.theory.typed import Typed

_TEXTS = texts("")


def read_theory(path: AnyPath, *, encoding: str | None = None) -> Theory:
    """Return the theory in a file. `otk.read` gives instead the grammar that the theory makes."""
    if not (theory := _theory(path, Hints(encoding=encoding))):
        raise OtkError("is not a theory, which is a .toml file. The theory comes first.", path)
    return theory


@overload
def marks(
    theory: Theory | AnyPath,
    table: None = None,
    *,
    input: Texts = (),
    candidate: Texts = (),
    constraints: Texts = (),
    **options: Unpack[HintKeywords],
) -> Marks: ...
@overload
def marks(
    theory: Theory | AnyPath,
    table: GrammarLike,
    *,
    constraints: Texts = (),
    **options: Unpack[HintKeywords],
) -> MarkCheck: ...
@keywords(Hints)
def marks(
    theory: Theory | AnyPath,
    table: "GrammarLike | None" = None,
    *,
    input: Texts = (),
    candidate: Texts = (),
    constraints: Texts = (),
    **options: Unpack[HintKeywords],
) -> Marks | MarkCheck:
    """Show the stretch of the word behind each of a theory's marks, or check a table's marks.

    `input` and `candidate` choose words, which need not be among the theory's own, and
    `constraints` chooses by name. With a `table` of tableaux, such as one counted by hand, the
    result lists the cells in which the theory differs from it. The `options` say how to read it.
    """
    reading = Reading.among(options)
    if not isinstance(theory, Theory):
        if not isinstance(theory, str | PathLike):
            raise OtkError("the first argument must be a theory, or the name of its file.")
        theory = read_theory(theory, encoding=reading.encoding)
    theory.require_parallel()
    inputs, candidates = _TEXTS.check("input", input), _TEXTS.check("candidate", candidate)
    outline = theory.outline
    wanted = [
        k for text in _TEXTS.check("constraints", constraints) for k in values.named(outline, text)
    ]
    gone = {k for text in reading.without for k in values.named(outline, text)}
    kept = [c for k, c in enumerate(theory.constraints) if k not in gone]
    chosen = [theory.constraints[k] for k in dict.fromkeys(wanted) if k not in gone] or kept
    if table is not None:
        if inputs or candidates:
            raise OtkError("a table is checked as a whole; leave out --input and --candidate.")
        return checked(_tableaux(table, reading), theory, chosen)
    reading.check_met()
    if not candidates:
        batches = theory.batches(kept, inputs)
        notes.on_gen(theory.gen, batches)
        changes = [f"{a}>{b}" for a, others in theory.gen.changes.items() for b in others]
        notes.listing("GEN makes these changes", changes, most=60)
    elif len(inputs) != 1 and any(c.faithfulness is not False or "-" in c.names for c in chosen):
        raise OtkError("these constraints look at the input; give one --input too.")
    else:
        pairs = [(i, c) for c in candidates for i in inputs or [c]]
        typed = Typed(pairs, theory.inventory, theory.gen, chosen)
        batches = [typed.as_they_are()]
        for cause in typed.problems.values():
            raise OtkError(cause)
    notes.on_structure(chosen, theory.inventory, batches)
    return Marks(batches, chosen)


@keywords(Hints)
def add_constraints(
    grammar: "GrammarLike | Theory",
    constraints: Mapping[str, Any] | Texts,
    classes: Mapping[str, str] | Theory | AnyPath | None = None,
    **options: Unpack[HintKeywords],
) -> Grammar:
    """Return a grammar with more constraints, whose marks otk counts.

    `constraints` maps each name to a pattern, a list of patterns, or a function that takes an
    input and a candidate as text and returns a number. They may also be texts, either
    `NAME=PATTERN` or a name from the library. The patterns' `classes` come from a mapping such as
    `{"voice": "b d g"}` or from a theory; without any, each letter is a symbol, V is the vowels
    and C the rest. A theory gains the constraints before its candidates are made. The `options`
    say how to read the file. The result has every column, even one that is named in `without`.
    """
    reading = Reading.among(options)
    added = dict(constraints) if isinstance(constraints, Mapping) else _declared(constraints)
    if theory := _theory(grammar, reading):
        if classes is not None:
            raise OtkError("a theory has its own classes; add new ones there.", theory.source)
        return theory.adding(added).grammar(reading.without)
    table = _tableaux(grammar, reading)
    if isinstance(classes, Theory | str | PathLike):
        theory = classes if isinstance(classes, Theory) else read_theory(classes)
        return extended(table, added, theory, theory.inventory)
    found = inferred(bare(form) for t in table.tableaux for form in (t.input, *t.candidates))
    theory = Theory(symbols=list(found.symbols), classes=classes) if classes else Theory()
    return extended(table, added, theory, theory.inventory if classes else found)


def _declared(constraints: Texts) -> dict[str, Any]:
    """Read `NAME=PATTERN`. The patterns of one name add up, and a name alone is the library's."""
    declared: dict[str, list[Any]] = {}
    for text in _TEXTS.check("constraints", constraints):
        name, equals, pattern = (part.strip() for part in text.partition("="))
        declared.setdefault(name, []).append(pattern if equals else {"library": name})
    return declared


def _theory(source: object, hints: Hints) -> Theory | None:
    if isinstance(source, str | PathLike):
        return theory_in(source_of(source, hints))
    return source if isinstance(source, Theory) else None


def _tableaux(source: object, reading: Reading) -> Grammar:
    if not isinstance(content := reading.open(source), Grammar):
        raise OtkError("holds no tableaux, so there are no marks to count.", content.source)
    content.require_tableaux()
    reading.check_met()
    return content
