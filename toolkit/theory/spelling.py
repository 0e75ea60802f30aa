"""How candidates are written: the overt form and, after an arrow, any structure that is hidden."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import accumulate, combinations, pairwise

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


def _in_need_of_indices(row: Row) -> set[int]:
    """Find the segments that fuse, split or move, and the copies whose originals are in doubt."""
    base = {k: unit for k, unit in enumerate(row) if unit.output and COPY not in unit.labels}
    links = [(k, place) for k, unit in base.items() for place in unit.sources]
    needed = set()
    if any(k == j or a >= b for (k, a), (j, b) in pairwise(links)):
        needed = {
            n for (k, a), (j, b) in combinations(links, 2) if k == j or a >= b for n in (k, j)
        }
    if copy := {k: unit for k, unit in enumerate(row) if COPY in unit.labels and unit.sources}:
        # A copy speaks for itself where its earliest and its latest match in the base agree.
        places = list(enumerate((unit.output for unit in base.values()), 1))
        for step in 1, -1:
            rest = iter(places[::step])
            for k, unit in list(copy.items())[::step]:
                if next((n for n, symbol in rest if symbol == unit.output), 0) != unit.sources[0]:
                    needed.add(k)
    return needed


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
        names = overt = self._whole(rows.joined(self.overt), "[]")
        if self.feet or self.heard or not self.secondary:
            full = self._whole(
                rows.joined(lambda unit: self._full(unit._replace(sources=()))), "//"
            )
            names = list(map(ARROW.join, zip(overt, full, strict=True)))
        alike = []
        for first, last in pairwise([0, *accumulate(sizes)]):
            if len(counts := Counter(names[first:last])) < last - first:
                alike += [c for c in range(first, last) if counts[names[c]] > 1]
        if any(unit.sources or (unit.morpheme and self.morphemes) for unit in rows.units):
            piece, doubtful = cache(self._full), set(alike)
            for c in range(len(rows)):
                shown = self._shown(rows.row(c))
                marked = any(mark or unit.sources for mark, unit in shown)
                edited = any(unit.input != unit.output for _, unit in shown)
                if marked or c in doubtful:
                    spelled = c in doubtful and (edited or not marked)
                    text = "".join(piece(unit, spelled, mark) for mark, unit in shown)
                    names[c] = f"{overt[c]}{ARROW}{self._whole([text], '//')[0]}"
            return names
        aligned = rows.take(alike).joined(partial(self._full, aligned=True))
        for c, text in zip(alike, self._whole(aligned, "//"), strict=True):
            names[c] = f"{overt[c]}{ARROW}{text}"
        return names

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

    def _shown(self, row: Row) -> list[tuple[str, Unit]]:
        """Return each unit, with the boundary before it and an index only if it needs one.

        A blank unit comes last, to bear a closing tilde.
        """
        needed, shown = _in_need_of_indices(row), []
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
