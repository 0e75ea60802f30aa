"""How candidates are written: the overt form and, after an arrow, any structure that is hidden."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate, pairwise

from otk.model.grammar import ARROW, overt_form
from otk.model.letters import composed, subscripted, unbracketed
from otk.model.lexicon import NOTHING
from otk.theory.units import CLOSES_FOOT, OPENS_FOOT, OPENS_SYLLABLE, Row, Rows, Unit, Word


def index(unit: Unit) -> str:
    return subscripted(f"{{{','.join(map(str, unit.sources))}}}") if unit.sources else ""


@dataclass(frozen=True)
class Spelling:
    """If `syllabic`, units are syllables, written as Praat does: `[L1 L] \\-> /(L1 L)/`.

    Otherwise they are segments, perhaps `dotted` as in `ˈpa.ta`. Symbols that sound like others
    are in `heard`, and `secondary` says whether secondary stress can be heard.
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
            full = self._whole(rows.joined(self._full), "//")
            names = list(map(ARROW.join, zip(overt, full, strict=True)))
        alike = []
        for first, last in pairwise([0, *accumulate(sizes)]):
            if len(counts := Counter(names[first:last])) < last - first:
                alike += [c for c in range(first, last) if counts[names[c]] > 1]
        aligned = rows.take(alike).joined(partial(self._full, aligned=True))
        for c, text in zip(alike, self._whole(aligned, "//"), strict=True):
            names[c] = f"{overt[c]}{ARROW}{text}"
        return names

    def showing(self, row: Row, start: int = 0, end: int = -1, aligned: bool = True) -> str:
        """Write out a candidate's structure, with one stretch of it between « and »."""
        pieces = [self._full(unit, aligned) for unit in row] + [""]
        for place, mark in ((end, "»"), (start, "«")) if end >= 0 else ():
            text = pieces[place].lstrip(" .") if mark == "«" and start < end else pieces[place]
            pieces[place] = pieces[place].removesuffix(text) + mark + text
        return "".join(pieces).lstrip(" .") or NOTHING

    def target(self, form: str) -> str:
        """Return an overt form as the text that its units' `overt` pieces add up to."""
        bare = unbracketed(overt_form(form)).replace(NOTHING, "")
        return f" {bare}" if self.syllabic else f".{bare}"

    def overt(self, unit: Unit) -> str:
        hidden = {OPENS_FOOT, CLOSES_FOOT} | (set() if self.secondary else {"stressed"})
        return self._full(Unit("", self.heard.get(unit.output, unit.output), unit.labels - hidden))

    def _full(self, unit: Unit, aligned: bool = False) -> str:
        text, labels = unit.output, unit.labels
        if aligned and unit.input != unit.output:
            text = f"{unit.input or 0}>{unit.output or 0}"
        if not text:
            return ""
        stress = 1 if "main" in labels else 2 * ("stressed" in labels)
        if stress and OPENS_SYLLABLE in labels:
            text = f"{text}{stress}" if self.syllabic else "ˈˌ"[stress - 1] + text
        if self.stray and unit.output and "parsed" not in labels:
            text = f"<{text}>"
        text = "(" * (OPENS_FOOT in labels) + text + ")" * (CLOSES_FOOT in labels)
        space = " " * (self.syllabic or aligned)
        dot = f"{space}." * (self.dotted and OPENS_SYLLABLE in labels)
        return dot + space + text

    def _whole(self, texts: list[str], ends: str) -> list[str]:
        left, right = (ends[0], ends[1]) if self.syllabic else ("", "")
        return [f"{left}{text.lstrip(' .') or NOTHING}{right}" for text in texts]
