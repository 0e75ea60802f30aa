"""A theory: symbols, inputs, GEN and CON, and the grammar that they make."""

import logging
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from math import prod
from typing import Any, Self

from otk.errors import OtkError, nearest
from otk.model import values
from otk.model.data import Data, Datum
from otk.model.grammar import Floats, Grammar, Tableau
from otk.model.letters import BOUNDARY, composed, unmarked
from otk.model.lexicon import NOTHING
from otk.options import whole
from otk.theory import candidates, notes
from otk.theory.candidates import Candidates
from otk.theory.classes import inventory_of
from otk.theory.constraints import Definition, check_new, definitions
from otk.theory.entries import KEYS, TheoryEntry
from otk.theory.lattice import Lattice
from otk.theory.outline import attested_in, outline_of
from otk.theory.schema import gen_of, shapes_of, spelling_of
from otk.theory.sizes import TooLargeError, costliest
from otk.theory.strings import StringSpace
from otk.theory.transcriptions import RED, bare, read_input
from otk.theory.typed import Typed
from otk.theory.units import MOST_CANDIDATES, Pair, Row, Word, indexed, plain

VERSION = 1
MOST_INPUTS = 200_000
MOST_SEARCHED = 20_000
MOST_MARKS = 30_000_000

NO_TABLEAUX = (
    "a serial theory has no fixed tableaux, because each step's input depends on the ranking; "
    "tableau, evaluate, solve, learn and typology without --bounded take the theory itself."
)

_log = logging.getLogger("otk")


class Theory:
    """Symbols, inputs, GEN and constraints, from which otk makes tableaux.

    The keywords are the keys of a theory file, with a dict for each of its tables. Here a
    constraint may also be a function, which takes an input and a candidate as text and returns
    the number of marks. A theory is accepted wherever a grammar is.

        otk.Theory(symbols="L H", inputs=["L L", "L H"], gen={"stress": "grid"},
                   constraints={"WSP": "[H -stressed]", "Initial": "# -stressed"})
    """

    def __init__(
        self, declaration: Mapping[str, Any] | TheoryEntry | None = None, /, **keys: Any
    ) -> None:
        entry = (
            declaration if isinstance(declaration, TheoryEntry) else TheoryEntry(declaration or {})
        )
        self.entry = entry = replace(entry, value={**entry.table(), **keys})
        if entry["version"].checked(whole(1, 10**9), VERSION) > VERSION:
            entry["version"].fail("this theory is in a later notation; upgrade otk to read it.")
        entry.table(KEYS)
        self.source, self._attested = entry.file, attested_in(entry)
        self._typed: list[Pair] = []
        for input, own in entry["candidates"].items():
            forms = own.texts() or own.fail("list at least one candidate.")
            self._typed += [(input, form.strip() or NOTHING) for form in forms]
        if isinstance(entry["inputs"].value, str) and " " in entry["inputs"].value.strip():
            entry["inputs"].fail('put each word in quotes of its own, as in ["pat", "bad"].')
        words = [word.value for word in entry["inputs"].each() if isinstance(word.value, str)]
        # One input has one name, even if it is written both with slashes and without.
        named = [*(input for input, _ in self._typed), *words]
        self._names = {bare(input): composed(input) for input in reversed(named)}
        for input in (input for input, _ in self._typed if self._names[bare(input)] != input):
            entry["candidates"][input].fail("this input is listed twice; join its candidates.")
        words += [form for pair in self._typed for form in pair]
        words += [form for datum in self._attested for form in (datum.input or "", datum.output)]
        words += [form for _, base in entry["bases"].items() for form in base.texts()]
        copy = entry["gen"]["copy"].value or RED
        morphemes = (m for word in words for m in BOUNDARY.split(bare(word)) if m != copy)
        with entry.blamed():
            self.inventory = inventory_of(entry, morphemes)
        self.constraints = tuple(definitions(entry, self.inventory))
        self.gen = gen_of(entry, self.inventory)
        self.spelling = spelling_of(entry["gen"], self.inventory, self.gen)
        self.is_serial = bool(entry["gen"]["serial"].value or entry["levels"])
        self._space = StringSpace.of(entry, self.inventory, self.most) if entry["strings"] else None

    def __reduce__(self) -> tuple[Any, ...]:
        """Patterns cannot be pickled, so another process reads them again."""
        return type(self), (self.entry,)

    @classmethod
    def from_text(cls, text: str, source: str = "") -> Self:
        """Return the theory in the text of a theory file. `source` names it in messages."""
        return cls(TheoryEntry.parsed(text, source))

    def replacing(self, **keys: Any) -> Self:
        """Return a copy with other values for these keys, such as other `inputs`."""
        return type(self)(self.entry, **keys)

    def adding(self, constraints: Mapping[str, Any]) -> Self:
        """Return a copy with more constraints, each a pattern, a list of them, or a function."""
        own = self.entry["constraints"].table()
        check_new(constraints, own)
        return self.replacing(constraints={**own, **constraints})

    def grammar(self, without: Iterable[str] = ()) -> Grammar:
        """Return the tableaux, with the theory's values and attested forms.

        The constraints in `without` keep their columns, but have no say in which candidates of
        an infinite GEN are kept.
        """
        grammar = self.outline
        gone: set[int] = set()
        for name in without:
            with suppress(OtkError):  # whoever removes the columns reports a wrong name
                gone |= set(values.named(grammar, name))
        batches = self.batches([c for k, c in enumerate(self.constraints) if k not in gone])
        tableaux = []
        for batch in batches:
            marks = batch.marks(self.constraints)
            tableaux += [
                Tableau(i, batch.names[s], marks[s]) for i, s in batch.spans if s.stop > s.start
            ]
        if not tableaux:
            nuclei = ", ".join(f'"{nucleus}"' for nucleus in sorted(self.gen.prosody.nuclei))
            self.entry["gen"].fail(
                "no input has any candidate; allow more edits, or ban less."
                + f" Each syllable needs one of the symbols {nuclei}." * bool(nuclei)
            )
        data = Data(self.data, self.source) if self._attested else None
        grammar = replace(
            grammar,
            tableaux=tuple(tableaux),
            data=data,
            pruned=self.gen.is_infinite,
            provisos=notes.provisos(self.gen),
        )
        if self._space:
            grammar = replace(grammar, strings=_Strings(self, self._space))
        if grammar.framework.is_maxent:
            grammar.require_every_candidate("MaxEnt")
        notes.on_gen(self.gen, batches)
        notes.on_marks(self.constraints, grammar.marks, grammar.pruned)
        notes.on_structure(self.constraints, self.inventory, batches)
        return grammar

    def batches(
        self, deciding: Sequence[Definition] | None = None, only: Sequence[str] = ()
    ) -> list[Candidates]:
        """Return the candidates of the theory's inputs, or `only` of these words."""
        self.require_parallel()
        if self._space:
            return [self._space.typed(only) if only else self._space.candidates()]
        typed = {self.name(input) for input, _ in self._typed}
        if only:
            inputs = {self.name(w): self.read(w) for w in only}
            pairs = [pair for pair in self._typed if self.name(pair[0]) in inputs]
        else:
            inputs, pairs = dict(self.inputs(self.read)), self._typed
        inputs = {name: word for name, word in inputs.items() if name not in typed}
        for name, row in inputs.items():
            if (
                not self.gen.copy
                and RED not in self.inventory.symbols
                and RED in (u.input for u in row)
            ):
                self.entry["gen"].fail(f'to fill the {RED} of "{name}", add copy = "{RED}".')
        if not (self.gen.edits or self.gen.prosody):
            for input in (d.input for d in self.data if typed and d.input in inputs):
                similar = nearest(input or "", typed)
                self.entry["attested"].fail(
                    f'"{input}" is not in [candidates]; the nearest are {similar}.'
                )
            notes.listing(
                "With no [gen], the only candidate of these inputs is the input", [*inputs]
            )
        if not inputs and not pairs:
            self.entry.fail('there are no inputs; add inputs = ["..."], or a table [candidates].')
        if self.gen.edits and not inputs and not only:
            _log.info("All candidates are typed, so the edits in [gen] only guide their alignment.")
        batches = [self._from_typed(pairs)] if pairs else []
        with self.entry["gen"].blamed(), self._sized(inputs.values()):
            if inputs and self.gen.is_infinite:
                forms = [(d.input, d.output) for d in self.data if d.input not in typed]
                deciding = self.constraints if deciding is None else deciding
                batches.append(
                    candidates.searched(inputs, self.gen, self.spelling, deciding, forms)
                )
            elif inputs:
                batches.append(candidates.listed(inputs, self.gen, self.spelling, self.most))
        return batches

    def require_parallel(self) -> None:
        if self.is_serial:
            raise OtkError(NO_TABLEAUX, self.source)

    @cached_property
    def outline(self) -> Grammar:
        """A grammar with the constraints and all that is said of them, but no words yet."""
        return outline_of(self.entry, self.constraints)

    @property
    def data(self) -> list[Datum]:
        return [replace(d, input=d.input and self.name(d.input)) for d in self._attested]

    @property
    def most(self) -> int:
        return min(MOST_CANDIDATES, MOST_MARKS // max(len(self.constraints), 1))

    def read(self, input: str) -> Row:
        return read_input(input, self.inventory, self.gen.copy)

    @contextmanager
    def _sized(self, inputs: Collection[Row]) -> Iterator[None]:
        """Blame a GEN that is too large on the key that does most to make it so."""
        try:
            yield
        except TooLargeError as error:
            key = costliest(self.gen, inputs)
            entry = self.entry[key] if key == "inputs" else self.entry["gen"][key]
            entry.fail(error.cause)

    def name(self, input: str) -> str:
        """An input is called as it was first typed, unless it is a row of syllables."""
        if self.spelling.syllabic and not {*"[]"} & {*bare(input)}:
            word = tuple(unit.input for unit in self.read(input))
            if self.read(input) == plain(word):
                return self.spelling.input(word)
        return self._names.get(bare(input), composed(input))

    def _from_typed(self, pairs: Sequence[Pair]) -> Candidates:
        typed = Typed(pairs, self.inventory, self.gen, self.constraints)
        with self.entry["candidates"].blamed():
            batch = typed.through_gen(self.spelling)
        for (input, _), cause in typed.problems.items():
            self.entry["candidates"][input].fail(cause)
        if len(set(pairs)) < len(pairs):
            input, twice = next(pair for k, pair in enumerate(pairs) if pair in pairs[:k])
            self.entry["candidates"][input].fail(f'"{twice}" is listed twice; keep one.')
        for input, span in batch.spans:
            first: dict[object, str] = {}
            for c, form in enumerate(batch.typed[span], span.start):
                row = indexed(batch.rows.row(c))
                other = first.setdefault((unmarked(form, False), row), form)
                if other != form and not any(each.by_hand for each in self.constraints):
                    cause = f'"{other}" and "{form}" are one candidate; keep one.'
                    self.entry["candidates"][input].fail(cause)
        notes.listing("GEN rules out these typed candidates", [c for _, c in typed.lost])
        return replace(batch, inputs=[self.name(input) for input in batch.inputs])

    def inputs(self, read: Callable[[str], Row]) -> Iterator[tuple[str, Row]]:
        """Yield the inputs that are listed or described, and then any others that are attested."""
        entries = self.entry["inputs"].each()
        described = [
            shapes_of(e, self.inventory) if isinstance(e.value, Mapping) else [] for e in entries
        ]
        self._check_size([shape for shapes in described for shape in shapes])
        names = dict.fromkeys(datum.input for datum in self._attested if datum.input)
        attested = [replace(self.entry, value=name, keys=("attested", name)) for name in names]
        for entry, shapes in [*zip(entries, described, strict=True), *((e, []) for e in attested)]:
            for word in (word for shape in shapes for word in product(*shape)):
                name = self.spelling.input(word)
                row = read(" ".join(word)) if self.inventory.morphemes else plain(word)
                yield self._names.get(name, name), row
            for text in [] if shapes else entry.texts():
                with entry.blamed():
                    named = self.name(text), read(text)
                yield named

    def _check_size(self, shapes: Sequence[tuple[Word, ...]]) -> None:
        """Count the candidates of described inputs without making a single one."""
        gen, count = self.gen, sum(prod(map(len, shape)) for shape in shapes)
        with self.entry["inputs"].blamed():
            if not gen.is_infinite and not self.entry["gen"]["serial"].value:
                slots = {p: sum(map(gen.slot, p), ()) for shape in shapes for p in shape}
                Lattice(gen, self.most).roots([slots[p] for p in shape] for shape in shapes)
            if count > (most := MOST_SEARCHED if gen.is_infinite else MOST_INPUTS):
                raise OtkError(f"there are {count:,}, and the limit is {most:,}; use shorter ones.")

    def __repr__(self) -> str:
        return (
            f"<Theory: {len(self.inventory.symbols)} symbols, {len(self.constraints)} constraints>"
        )


@dataclass(frozen=True)
class _Strings:
    """What a grammar keeps of a theory of strings, to find words and to mark new ones."""

    theory: Theory
    space: StringSpace

    def __len__(self) -> int:
        return len(self.space)

    def place(self, datum: Datum) -> int | None:
        return self.space.place(datum)

    def row(self, datum: Datum) -> int:
        return self.space.row(datum)

    def marks(self, words: Sequence[str], constraints: Sequence[str]) -> Floats:
        named = {constraint.name: constraint for constraint in self.theory.constraints}
        return self.space.typed(words).marks([named[name] for name in constraints])
