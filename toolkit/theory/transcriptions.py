"""Reading words as people type them: `bat`, `(L1 L) H`, `ˈpa.ta`, or `p a t>0 z>s`.

`-`, `+` and `=` part morphemes. In an input, a number tells homophones apart: `pat{2}-a` or
`pat₂-a`. In a candidate, numbers give a segment's correspondents, counting the input's segments
from 1: `am{2,3}a` or `am₂,₃a`. A tilde parts a reduplicant from its base, as in `ta~takun`, and two
enclose one inside a word. Numbers in a reduplicant count the segments of the base.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from unicodedata import category, normalize

from otk.errors import OtkError
from otk.model.grammar import ARROWS
from otk.model.letters import (
    BOUNDARIES,
    BOUNDARY,
    SUBSCRIPTS,
    TILDE,
    composed,
    subscripted,
    unbracketed,
)
from otk.notation import symbols
from otk.theory.inventory import MARKS, PROSODY, Inventory
from otk.theory.spelling import index
from otk.theory.units import (
    CLOSES_FOOT,
    CLOSES_SYLLABLE,
    COPY,
    IN,
    OPENS_FOOT,
    OPENS_SYLLABLE,
    ROLES,
    WEIGHTS,
    WHOLE_SYLLABLE,
    Row,
    Unit,
    as_input,
    plain,
)

RED = "RED"  # the reduplicant, unless GEN gives it another name

_INDICES = f"{SUBSCRIPTS},"
_STRESSES = {"ˈ": 1, "'": 1, "ˌ": 2, "1": 1, "2": 2}
_STRAY = re.compile(r"<([^<>\s]+>[^<>\s]+|[^<>]*)>")


def bare(form: str) -> str:
    """Return the fullest level of a form, without the brackets, slashes or bars around it."""
    level = subscripted(ARROWS.split(form)[-1].strip())
    return _STRAY.sub(r"⟨\1⟩", unbracketed(symbols(level) if "\\" in level else level))


def read_input(
    input: str, inventory: Inventory, copy: str | None = None, nuclei: frozenset[str] = frozenset()
) -> Row:
    """Return an input with its morphemes, and any prosody that it shows.

    The morpheme named `copy`, or else RED, is one unit. With `nuclei`, prosody must show its
    syllables.
    """
    text, copy = bare(input), copy or RED
    if copy in BOUNDARY.split(text)[: -(text == copy) or None]:
        inventory = replace(inventory, symbols=(*inventory.symbols, copy))
    tokens = _tokens(text, inventory)
    if not inventory.morphemes and all(token in inventory.symbols for token in tokens):
        return plain(tuple(tokens))
    if {">", TILDE} & {*tokens} - {*inventory.symbols}:
        raise OtkError(f'the input "{input}" has a > or a ~, which belong in candidates.')
    shown = {*tokens} & {*PROSODY} - {*inventory.symbols}
    dotted = bool(shown if nuclei else {".", "⟨"} & shown)
    nuclei = nuclei or inventory.members("nucleus") or inventory.members("V") or frozenset()
    row, _ = Reader(inventory, dotted, bool(shown) and not dotted, nuclei).read(input, "input")
    names = {m: _name(units) for m, (*units,) in groupby(row, lambda unit: unit.morpheme)}
    classes = {
        IN + name: {subscripted(composed(member)).strip(BOUNDARIES) for member in members}
        for name, members in inventory.morphemes.items()
    }
    return tuple(
        unit._replace(
            labels=unit.labels | {c for c in classes if names[unit.morpheme] in classes[c]}
        )
        for unit in as_input(row)
    )


def _name(units: Iterable[Unit]) -> str:
    return composed("".join(unit.output + index(unit) for unit in units))


def _tokens(text: str, inventory: Inventory) -> list[str]:
    """Split a word. Where nobody declared the symbols, only letters are taken for segments."""
    signs = f"{MARKS}{_INDICES}{TILDE}"
    tokens = list(inventory.split(text, signs))
    for token in tokens if inventory.inferred else ():
        if token == "Ø" or not (category(token[0])[0] == "L" or token[0] in f"{signs}?"):
            raise OtkError(
                f'"{text}" has the sign "{token}", which may not be a segment. Remove it, or list '
                "it among the symbols of a theory; write ∅ for nothing, and ˈ for stress."
            )
    return tokens


@dataclass
class _Segment:
    input: str
    output: str
    syllable: int  # 0 if it is stray
    foot: int  # 0 if it has none
    morpheme: int
    copy: bool
    stress: int = 0
    sources: tuple[int, ...] = ()
    labels: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class Reader:
    """With `dotted`, words are divided into syllables. With `syllabic`, each unit is one.

    If there are `nuclei`, they alone are syllables of the second kind. `names` are those that the
    patterns mention.
    """

    inventory: Inventory
    dotted: bool = False
    syllabic: bool = False
    nuclei: frozenset[str] = frozenset()
    names: Collection[str] = ()

    def read(self, candidate: str, kind: str = "candidate") -> tuple[Row, bool]:
        """Return the units, and whether the candidate spells out their inputs.

        As yet a unit's `morpheme` counts the pieces between the boundaries that were typed, and
        each tilde turns `COPY` on or off.
        """
        tokens = _tokens(bare(candidate), self.inventory)
        spelled = ">" in tokens and ">" not in self.inventory.symbols
        try:
            for piece in bare(candidate).split() if spelled else ():
                self._check_edit(piece)
            segments = list(self._segments(list(tokens)))
            heard = [segment for segment in segments if segment.output]
            for syllable in self._syllables(heard):
                self._label(syllable)
        except OtkError as error:
            raise OtkError(f'the {kind} "{candidate}" {error.cause}') from None
        for number, (*foot,) in groupby(heard, lambda segment: segment.foot):
            if number:
                foot[0].labels.add(OPENS_FOOT)
                foot[-1].labels.add(CLOSES_FOOT)
                is_main = any("main" in segment.labels for segment in foot)
                for segment in foot:
                    segment.labels |= {"footed", "mainfoot"} if is_main else {"footed"}
        return tuple(
            Unit(s.input, s.output, frozenset([*s.labels, *[COPY] * s.copy]), s.morpheme, s.sources)
            for s in segments
        ), spelled

    def _check_edit(self, piece: str) -> None:
        sides = [_tokens(side, self.inventory) for side in piece.split(">")]
        if len(sides) > 1 and any(sum(t in self.inventory.symbols for t in s) > 1 for s in sides):
            raise OtkError(
                f'has several segments on one side of "{piece}". Put spaces around each edit, as '
                "in t a i>e, or number the correspondents of segments that fuse or split, as in "
                "te{2,3} for /tai/."
            )

    def _segments(self, tokens: list[str]) -> Iterator[_Segment]:
        known, zero = self.inventory.symbols, {"0": "", "∅": ""}
        syllable, feet, in_foot, stray, stress = 1, 0, False, False, 0
        last: _Segment | None = None
        morpheme, copy, peaked = int(any(t in BOUNDARIES for t in tokens)), False, 0
        while tokens:
            token = tokens.pop(0)
            is_pair = tokens[:1] == [">"] and len(tokens) > 1 and ">" not in known
            if is_pair and all(t in known or t in zero for t in (token, tokens[1])):
                pair = zero.get(token, token), zero.get(tokens[1], tokens[1])
                del tokens[:2]
            elif token in SUBSCRIPTS and last and not last.sources:
                while tokens and tokens[0] in _INDICES:
                    token += tokens.pop(0)
                last.sources = tuple(int(n[:9] or 0) for n in normalize("NFKC", token).split(","))
                continue
            elif token in f"{BOUNDARIES}{TILDE}" and token not in known:
                morpheme, copy = morpheme + (token != TILDE), copy ^ (token == TILDE)
                continue
            elif token in known:
                pair = token, token
            else:
                if token in "12" and last:
                    last.stress = _STRESSES[token]
                elif token in "()" and in_foot == (token == ")"):
                    feet, in_foot = feet + 1, not in_foot
                elif token in "ˈ'ˌ⟨⟩":
                    stress, stray = _STRESSES.get(token, 0), token == "⟨"
                elif token not in ".0∅":
                    raise OtkError(f'has a "{token}" out of place.')
                # A mark of stress may stand between a syllable's onset and its nucleus.
                inside = peaked != syllable and bool(self.nuclei & {*tokens[:1]})
                syllable += token in ".()⟨⟩" or (token in "ˈ'ˌ" and not inside)
                continue
            last = _Segment(
                *pair, syllable * (not stray), feet * in_foot, morpheme, copy and bool(pair[1])
            )
            peaked = syllable if last.output in self.nuclei else peaked
            if last.output and (self.dotted or not self.nuclei or last.output in self.nuclei):
                last.stress, stress = stress, 0
            yield last
        if in_foot or stress:
            raise OtkError('has a "(" with no ")".' if in_foot else "ends in a mark of stress.")

    def _syllables(self, heard: list[_Segment]) -> list[list[_Segment]]:
        if self.dotted:
            return [list(run) for number, run in groupby(heard, lambda s: s.syllable) if number]
        peaks = [s for s in heard if self.syllabic and s.output in (self.nuclei or [s.output])]
        if any(s.stress and all(s is not peak for peak in peaks) for s in heard):
            raise OtkError("has stress on a consonant; put the digit after the vowel.")
        return [[peak] for peak in peaks]

    def _label(self, syllable: list[_Segment]) -> None:
        stresses = [segment.stress for segment in syllable if segment.stress]
        nuclei = [k for k, segment in enumerate(syllable) if segment.output in self.nuclei]
        text = "".join(segment.output for segment in syllable)
        if len(stresses) > 1 or (nuclei and nuclei[-1] - nuclei[0] >= len(nuclei)):
            if stresses or {*ROLES, *WEIGHTS, ".", "syllable"} & {*self.names}:
                raise OtkError(f'has several nuclei in "{text}"; put dots between its syllables.')
        elif not nuclei and self.dotted and ROLES & {*self.names}:
            raise OtkError(
                f'has no nucleus in "{text}"; write a stray segment as <{text}>.'
                if self.nuclei
                else "needs nuclei; put them in a class V, or name them under [gen] as syllables."
            )
        for k, segment in enumerate(syllable):
            segment.labels |= {"parsed"} if self.dotted else WHOLE_SYLLABLE
            segment.labels |= {"stressed"} if stresses else set()
            segment.labels |= {"main"} if 1 in stresses else set()
            if nuclei:
                segment.labels.add(
                    "onset" if k < nuclei[0] else "coda" if k > nuclei[-1] else "nucleus"
                )
        syllable[0].labels.add(OPENS_SYLLABLE)
        syllable[-1].labels.add(CLOSES_SYLLABLE)
        syllable[nuclei[0] if nuclei else 0].labels.add("syllable")
