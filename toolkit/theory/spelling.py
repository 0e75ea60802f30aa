"""How candidates are written: the overt form and, after an arrow, any structure that is hidden."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from itertools import accumulate, chain, combinations, pairwise

from otk.model.grammar import ARROW, overt_form
from otk.model.letters import BOUNDARY, TILDE, composed, subscripted, unbracketed
from otk.model.lexicon import NOTHING
from otk.theory.units import (
    CLOSES_FOOT,
    COPY,
    OPENS_FOOT,
    OPENS_SYLLABLE,
    PADDING,
    Row,
    Rows,
    Unit,
    Word,
)


def index(unit: Unit) -> str:
    return subscripted(f"{{{','.join(map(str, unit.sources))}}}") if unit.sources else ""


@cache
def _said(unit: Unit) -> Unit:
    return Unit(unit.output, unit.output, unit.labels, unit.morpheme)


def _moving(row: Row, hyphens: bool) -> set[int]:
    """Find the segments that fuse, split or move, unless `hyphens` can tell the whole story."""
    links = [(k, n) for k, u in enumerate(row) if u.input and u.output for n in u.sources]
    if all(k < j and a < b for (k, a), (j, b) in pairwise(links)):
        return set()
    pairs = [(k, j) for (k, a), (j, b) in combinations(links, 2) if k == j or a >= b]
    if hyphens and all(row[k].morpheme != row[j].morpheme for k, j in pairs):
        return set()
    return set(chain(*pairs))


def _unclear_copies(row: Row) -> set[int]:
    """A faithful copy speaks for itself where its earliest and latest match in the base agree."""
    copy = [(k, u.output, u.sources[0]) for k, u in enumerate(row) if u.sources and not u.input]
    base = list(enumerate((u.output for u in row if u.output and COPY not in u.labels), 1))
    if any((source, symbol) not in base for _, symbol, source in copy):
        return {k for k, _, _ in copy}
    return {
        k
        for step, rest in ((1, iter(base)), (-1, reversed(base)))
        for k, symbol, source in copy[::step]
        if next((place for place, own in rest if own == symbol), 0) != source
    }


@dataclass(frozen=True)
class Spelling:
    """If `syllabic`, units are syllables, written as Praat does: `[L1 L] \\-> /(L1 L)/`.

    Otherwise they are segments, perhaps `dotted` as in `ˈpa.ta`. Symbols that sound like others
    are in `heard`, and `secondary` says whether secondary stress can be heard. Indices, the
    tildes around a copy and, with `morphemes`, boundaries are hidden structure, as feet are.
    """

    syllabic: bool = False
    dotted: bool = False
    stray: bool = False
    feet: bool = False
    heard: Mapping[str, str] = field(default_factory=dict)
    secondary: bool = True
    morphemes: bool = False

    def input(self, word: Word) -> str:
        return f"|{' '.join(word)}|" if self.syllabic else composed("".join(word))

    def names(self, rows: Rows, sizes: Sequence[int]) -> list[str]:
        """Name the candidates. Two of one input that would look alike show their alignments."""
        names = overt = self._whole(rows.joined(self._pieces[0]), "[]")
        if self.feet or self.heard or not self.secondary:
            full = self._whole(rows.joined(self._pieces[1]), "//")
            names = list(map(ARROW.join, zip(overt, full, strict=True)))
        alike = []
        for first, last in pairwise([0, *accumulate(sizes)]):
            if len(counts := Counter(names[first:last])) < last - first:
                alike += [c for c in range(first, last) if counts[names[c]] > 1]
        if any(unit.sources or (unit.morpheme and self.morphemes) for unit in rows.units):
            piece, doubtful = cache(self._full), set(alike)
            for c in range(len(rows)):
                row = rows.row(c)
                # A deletion and an insertion together could be taken for a move.
                inserts = any(not (unit.input or unit.sources) for unit in row)
                unclear = c in doubtful or (inserts and not all(unit.output for unit in row))
                shown = self._shown(row, terse=not unclear)
                marked = any(mark or unit.sources for mark, unit in shown)
                edited = any(unit.input != unit.output for _, unit in shown)
                if marked or unclear:
                    spelled = unclear and (edited or not marked)
                    text = "".join(piece(unit, spelled, mark) for mark, unit in shown)
                    names[c] = f"{overt[c]}{ARROW}{self._whole([text], '//')[0]}"
            return names
        aligned = rows.take(alike).joined(partial(self._full, aligned=True))
        for c, text in zip(alike, self._whole(aligned, "//"), strict=True):
            names[c] = f"{overt[c]}{ARROW}{text}"
        return names

    def output(self, row: Row) -> str:
        """Name one form as it stands, with no trace of what it was made from."""
        said = tuple([_said(unit) for unit in row if unit.output])
        return self.names(Rows.of([said]), [1])[0]

    def showing(self, row: Row, start: int = 0, end: int = -1, aligned: bool = True) -> str:
        """Write out a candidate's structure, with one stretch of it between « and »."""
        pieces = [self._full(unit, aligned, mark) for mark, unit in self._shown(row)]
        for place, mark in ((end, "»"), (start, "«")) if end >= 0 else ():
            text = (
                pieces[place].lstrip(f" .-{TILDE}")
                if mark == "«" and start < end
                else pieces[place]
            )
            pieces[place] = pieces[place].removesuffix(text) + mark + text
        return "".join(pieces).lstrip(" .") or NOTHING

    def target(self, form: str) -> str:
        """Return an overt form as the text that its units' `overt` pieces add up to."""
        bare = BOUNDARY.sub("", unbracketed(overt_form(form))).replace(NOTHING, "")
        return f" {bare}" if self.syllabic else f".{bare}"

    def overt(self, unit: Unit) -> str:
        hidden = {OPENS_FOOT, CLOSES_FOOT} | (set() if self.secondary else {"stressed"})
        return self._full(Unit("", self.heard.get(unit.output, unit.output), unit.labels - hidden))

    @cached_property
    def _pieces(self) -> tuple[Callable[[Unit], str], Callable[[Unit], str]]:
        """A unit as it is heard and in full. Derivations name many small sets of candidates."""
        return cache(self.overt), cache(lambda unit: self._full(unit._replace(sources=())))

    def _shown(self, row: Row, terse: bool = False) -> list[tuple[str, Unit]]:
        """Return each unit, with the boundary before it and an index only if it needs one.

        A blank unit comes last, to bear a closing tilde.
        """
        needed, shown = _moving(row, terse and self.morphemes) | _unclear_copies(row), []
        morpheme, copying, begun, prefixed = 0, False, False, False
        for k, unit in enumerate(row):
            mark, is_copy = "", COPY in unit.labels
            if unit.output:
                if is_copy != copying:
                    prefixed |= is_copy and not begun and unit.morpheme == 1
                    mark = "" if prefixed and not begun else TILDE
                    copying, morpheme = is_copy, 0
                elif self.morphemes and 0 != morpheme != unit.morpheme != 0:
                    mark = "-"
                morpheme, begun = unit.morpheme or morpheme, True
            input = unit.output if is_copy or k in needed else unit.input
            shown.append(
                (mark, Unit(input, unit.output, unit.labels, 0, unit.sources * (k in needed)))
            )
        return [*shown, (TILDE * (copying and morpheme == 1), PADDING)]

    def _full(self, unit: Unit, aligned: bool = False, mark: str = "") -> str:
        text, labels = unit.output + index(unit), unit.labels
        if aligned and unit.input != unit.output:
            text = f"{unit.input or 0}>{unit.output or 0}"
        if not text:
            return mark
        stress = 1 if "main" in labels else 2 * ("stressed" in labels)
        if stress and OPENS_SYLLABLE in labels:
            text = f"{text}{stress}" if self.syllabic else "ˈˌ"[stress - 1] + text
        if self.stray and unit.output and "parsed" not in labels:
            text = f"<{text}>"
        text = "(" * (OPENS_FOOT in labels) + text + ")" * (CLOSES_FOOT in labels)
        space = " " * (self.syllabic or aligned)
        dot = f"{space}." * (self.dotted and OPENS_SYLLABLE in labels)
        return (mark and space + mark) + dot + space + text

    def _whole(self, texts: list[str], ends: str) -> list[str]:
        left, right = (ends[0], ends[1]) if self.syllabic else ("", "")
        return [f"{left}{text.lstrip(' .') or NOTHING}{right}" for text in texts]
