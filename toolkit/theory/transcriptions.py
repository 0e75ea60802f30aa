"""Reading candidates as people type them: `bat`, `(L1 L) H`, `ˈpa.ta`, or `p a t>0 z>s`."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import groupby

from otk.errors import OtkError
from otk.model.grammar import ARROWS
from otk.model.letters import BOUNDARIES, unbracketed
from otk.notation import symbols
from otk.theory.inventory import MARKS, Inventory
from otk.theory.units import (
    CLOSES_FOOT,
    CLOSES_SYLLABLE,
    OPENS_FOOT,
    OPENS_SYLLABLE,
    ROLES,
    WHOLE_SYLLABLE,
    Row,
    Unit,
    Word,
    plain,
)

_STRESSES = {"ˈ": 1, "'": 1, "ˌ": 2, "1": 1, "2": 2}
_STRAY = re.compile(r"<([^<>\s]+>[^<>\s]+|[^<>]*)>")


def bare(form: str) -> str:
    """Return the fullest level of a form, without the brackets, slashes or bars around it."""
    level = ARROWS.split(form)[-1].strip()
    return _STRAY.sub(r"⟨\1⟩", unbracketed(symbols(level) if "\\" in level else level))


def input_word(input: str, inventory: Inventory, ignored: str = f".{BOUNDARIES}") -> Word:
    return tuple(s for s in inventory.split(bare(input), ignored) if s in inventory.symbols)


def read_input(input: str, inventory: Inventory) -> Row:
    """Return an input with its morphemes, and any prosody that it shows."""
    return plain(input_word(input, inventory))


@dataclass
class _Segment:
    input: str
    output: str
    syllable: int  # 0 if it is stray
    foot: int  # 0 if it has none
    stress: int = 0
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

    def read(self, candidate: str) -> tuple[Row, bool]:
        """Return the units, and whether the candidate spells out their inputs."""
        tokens = self.inventory.split(bare(candidate), MARKS)
        try:
            segments = list(self._segments(list(tokens)))
            heard = [segment for segment in segments if segment.output]
            for syllable in self._syllables(heard):
                self._label(syllable)
        except OtkError as error:
            raise OtkError(f'the candidate "{candidate}" {error.cause}') from None
        for number, (*foot,) in groupby(heard, lambda segment: segment.foot):
            if number:
                foot[0].labels.add(OPENS_FOOT)
                foot[-1].labels.add(CLOSES_FOOT)
                is_main = any("main" in segment.labels for segment in foot)
                for segment in foot:
                    segment.labels |= {"footed", "mainfoot"} if is_main else {"footed"}
        row = tuple(Unit(s.input, s.output, frozenset(s.labels)) for s in segments)
        return row, ">" in tokens and ">" not in self.inventory.symbols

    def _segments(self, tokens: list[str]) -> Iterator[_Segment]:
        known, zero = self.inventory.symbols, {"0": "", "∅": ""}
        syllable, feet, in_foot, stray, stress = 1, 0, False, False, 0
        last: _Segment | None = None
        while tokens:
            token = tokens.pop(0)
            is_pair = tokens[:1] == [">"] and len(tokens) > 1 and ">" not in known
            if is_pair and all(t in known or t in zero for t in (token, tokens[1])):
                pair = zero.get(token, token), zero.get(tokens[1], tokens[1])
                del tokens[:2]
            elif token in known:
                pair = token, token
            else:
                if token in "12" and last:
                    last.stress = _STRESSES[token]
                elif token in "()" and in_foot == (token == ")"):
                    feet, in_foot = feet + 1, not in_foot
                elif token in "ˈ'ˌ⟨⟩":
                    stress, stray = _STRESSES.get(token, 0), token == "⟨"
                elif token not in f".0∅{BOUNDARIES}":
                    raise OtkError(f'has a "{token}" out of place.')
                syllable += token in ".()ˈ'ˌ⟨⟩"
                continue
            last = _Segment(*pair, syllable * (not stray), feet * in_foot)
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
            if stresses or {*ROLES, ".", "syllable"} & {*self.names}:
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
