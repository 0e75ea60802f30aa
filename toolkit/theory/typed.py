"""Candidates that someone typed, in a theory or in a table, made ready for counting."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from itertools import accumulate, groupby, pairwise

import numpy as np

from otk.errors import OtkError
from otk.model.grammar import ARROW, ARROWS, Grammar
from otk.model.letters import subscripted
from otk.theory.alignment import MOST_ALIGNMENTS
from otk.theory.candidates import Candidates
from otk.theory.constraints import Definition
from otk.theory.gen import Gen
from otk.theory.inventory import PROSODY, Inventory
from otk.theory.lattice import Lattice
from otk.theory.readings import Readings
from otk.theory.spelling import Spelling
from otk.theory.transcriptions import Reader, bare, read_input
from otk.theory.units import COPY, ROLES, WEIGHTS, Pair, Row, Rows

_INDEXING = (
    "number the correspondents of the segments that move or fuse, as in ak{3}s{2} for /ask/ and "
    "te{2,3} for /tai/"
)


def pairs_in(grammar: Grammar) -> list[Pair]:
    return [(t.input, candidate) for t in grammar.tableaux for candidate in t.candidates]


class Typed:
    """All the `pairs` are read in one way, which depends on what any of them shows.

    Those that give no candidate are `lost`, and any that cannot be read are in `problems` too.
    """

    def __init__(
        self,
        pairs: Sequence[Pair],
        inventory: Inventory,
        gen: Gen,
        constraints: Sequence[Definition],
    ) -> None:
        self.pairs, self.inventory, self.gen, self.constraints = pairs, inventory, gen, constraints
        self.problems: dict[Pair, str] = {}
        self.lost: list[Pair] = []
        self._meanings = Readings(inventory, gen)
        self._input = cache(lambda input: read_input(input, inventory, gen.copy))
        matchers = [*gen.never, *(matcher for c in constraints for matcher in c.matchers)]
        names = {name for matcher in matchers for name in matcher.pattern.names}
        names -= {*inventory.classes, *inventory.symbols}
        self._aligns = bool({">", "-"} & names or inventory.morphemes or gen.rearranges)
        text = " ".join(bare(candidate) for _, candidate in pairs)
        for symbol in sorted(inventory.symbols, key=len, reverse=True):
            text = text.replace(symbol, "") if set(symbol) & set(PROSODY) else text
        self.shown = set(text) & set(PROSODY)
        prosody = gen.prosody
        syllabic = prosody.syllabic
        nuclei = prosody.nuclei or inventory.members("nucleus") or inventory.members("V")
        divided = bool(prosody.nuclei or {".", "⟨"} & self.shown or {*ROLES, "."} & names)
        divided |= bool(nuclei and WEIGHTS & names)
        self.reader = reader = Reader(
            inventory,
            dotted=divided and not syllabic,
            syllabic=syllabic
            or (not divided and bool(self.shown or {"syllable", *WEIGHTS} & names)),
            nuclei=frozenset(() if syllabic else nuclei or ()),
            names=names,
        )
        self.spelling = Spelling(
            reader.syllabic and not reader.nuclei,
            reader.dotted,
            stray="⟨" in self.shown,
            morphemes=bool(inventory.morphemes or gen.copy),
        )

    def as_they_are(self) -> Candidates:
        """Return a row for each pair that can be read. This is for the candidates of a table."""
        readings = [self._readings(pair, self.reader) for pair in self.pairs]
        flat = [row for own in readings for row in own]
        rows = self.gen.weighed(Rows.of(flat))
        chosen = self._chosen(readings, rows, [1] * len(flat))
        return self._batch(rows, chosen)

    def through_gen(self, spelling: Spelling) -> Candidates:
        """Leave out what `never` bans. If no candidate shows prosody, GEN gives every parse."""
        parse = bool(self.gen.prosody and not self.shown)
        reader = Reader(self.inventory, names=self.reader.names) if parse else self.reader
        for pair in dict(self.pairs).items():
            with self._noting(pair):
                self._input(pair[0])
        readings = [self._readings(pair, reader) for pair in self.pairs]
        flat = [row for own in readings for row in own]
        if parse and flat:
            lattice = Lattice(replace(self.gen, insert=(), delete=()))
            rows, sizes = lattice.rows(lattice.roots([(unit,) for unit in row] for row in flat))
        else:
            rows = self.gen.weighed(Rows.of(flat))
            allowed = sum((m.count(rows) for m in self.gen.never), np.zeros(len(rows))) == 0
            rows, sizes = rows.take(allowed.nonzero()[0]), allowed.astype(int).tolist()
        chosen = self._chosen(readings, rows, sizes)
        batch = self._batch(rows, chosen)
        if parse:
            batch = replace(batch, names=spelling.names(batch.rows, batch.sizes), spelling=spelling)
        else:
            batch = replace(batch, names=self._plain_names(batch))
        firsts: dict[Pair, str] = {}
        for pair, typed in zip(batch.pairs, batch.typed, strict=True):
            if (first := firsts.setdefault(pair, typed)) != typed:
                cause = f'"{first}" and "{typed}" are the same candidate; keep one.'
                self.problems.setdefault((pair[0], typed), cause)
        return batch

    def _readings(self, pair: Pair, reader: Reader) -> list[Row]:
        """Return the candidate as it is spelled out, or else in all its shortest alignments."""
        input, candidate = pair
        with self._noting(pair):
            typed, spelled = reader.read(candidate)
            marked = any(unit.sources or COPY in unit.labels for unit in typed)
            if not (spelled or marked or self._aligns):
                return [typed]
            word = self._input(input)
            try:
                found = self._meanings.of(word, typed, bare(candidate), spelled)
            except OtkError as error:
                raise OtkError(f'the candidate "{candidate}" {error.cause}') from None
            for row in found if ">" in reader.names and not spelled else ():
                if doubt := self._meanings.doubt(row, typed):
                    raise OtkError(
                        f'the candidate "{candidate}" may be {doubt} of "{input}". If it is, '
                        f"{_INDEXING}, or allow that under [gen]. If not, spell it out, as in "
                        f'"{self.spelling.showing(row)}".'
                    )
            if len(found) > MOST_ALIGNMENTS:
                self._ambiguous(pair, f"over {MOST_ALIGNMENTS:,} ways", found[:2])
            return found
        return []

    def _chosen(self, readings: list[list[Row]], rows: Rows, sizes: list[int]) -> list[range]:
        """Return each pair's rows, given how many each reading has. Its readings must agree."""
        spans = iter(pairwise([0, *accumulate(sizes)]))
        marks = np.array([constraint.count(rows) for constraint in self.constraints]).T
        chosen = []
        for pair, own in zip(self.pairs, readings, strict=True):
            options = [(row, span) for row in own if (span := range(*next(spans)))]
            chosen.append(range(0))
            with self._noting(pair):
                for row, span in options[1:]:
                    first, other = marks[options[0][1]], marks[span]
                    if not np.array_equal(first, other):
                        apart = (first.sum(axis=0) != other.sum(axis=0)).nonzero()[0]
                        names = ", ".join(self.constraints[k].name for k in apart) or "marks"
                        self._ambiguous(pair, f"ways that differ in {names}", [options[0][0], row])
                chosen[-1] = options[0][1] if options else range(0)
        return chosen

    def _ambiguous(self, pair: Pair, ways: str, examples: list[Row]) -> None:
        spelled = " or ".join(f'"{self.spelling.showing(row)}"' for row in examples)
        raise OtkError(
            f'the candidate "{pair[1]}" can be aligned with "{pair[0]}" in {ways}; '
            f"spell out the one you mean, such as {spelled}. Or {_INDEXING}."
        )

    def _batch(self, rows: Rows, chosen: list[range]) -> Candidates:
        self.lost = [pair for pair, own in zip(self.pairs, chosen, strict=True) if not own]
        kept = [(k, row) for k, own in enumerate(chosen) for row in own]
        runs = [(i, len(list(run))) for i, run in groupby(self.pairs[k][0] for k, _ in kept)]
        names = [self.pairs[k][1] for k, _ in kept]
        return Candidates(
            [input for input, _ in runs],
            [size for _, size in runs],
            names,
            rows.take(row for _, row in kept),
            self.spelling,
            typed=names,
        )

    def _plain_names(self, batch: Candidates) -> list[str]:
        """Call a spelled-out candidate by its form, and add the alignment where two share one."""
        typed = [(input, subscripted(name)) for input, name in batch.pairs]
        plain = [
            (input, self.spelling.showing(batch.rows.row(c), aligned=False))
            if ">" in bare(name) and not ARROWS.search(name) and ">" not in self.inventory.symbols
            else (input, name)
            for c, (input, name) in enumerate(typed)
        ]
        counts = Counter(plain)
        return [
            pair[1] if counts[pair] == 1 or pair == own else f"{pair[1]}{ARROW}{own[1]}"
            for pair, own in zip(plain, typed, strict=True)
        ]

    @contextmanager
    def _noting(self, pair: Pair) -> Iterator[None]:
        try:
            yield
        except OtkError as error:
            self.problems.setdefault(pair, error.cause)
