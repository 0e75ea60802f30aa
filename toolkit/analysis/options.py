"""The options of `solve` and `typology`, and the grammars that they range over."""

from dataclasses import dataclass
from enum import StrEnum
from math import inf

from otk.analysis.limits import LANGUAGES, SECONDS
from otk.choices import Choice
from otk.errors import OtkError
from otk.model.framework import Framework
from otk.model.grammar import Grammar
from otk.model.settings import FRAMEWORK, GAP
from otk.model.values import A_PRIORI_GAP
from otk.options import SWITCH, Options, choice, number, option, texts, whole


class Space(StrEnum):
    """All the grammars of one kind, named as one of them is in a sentence."""

    RANKINGS = "ranking"
    POSITIVE = "positive weighting"
    SIGNED = "weighting"

    @property
    def framework(self) -> Framework:
        return Framework.OT if self == Space.RANKINGS else Framework.HG


class Method(Choice):
    RCD = "rcd"
    BCD = "bcd"
    LFCD = "lfcd"


@dataclass(frozen=True)
class Question(Options):
    framework: str | None = FRAMEWORK.field(
        help="ot (rankings) or hg (positive weights). By default, the kind that the file has."
    )
    seconds: float = option(SECONDS, "Stop a search after this many seconds.", number(0, inf))

    def space(self, grammar: Grammar) -> Space:
        named = Framework.named(self.framework or grammar.framework)
        if self.framework and named not in (Framework.OT, Framework.HG):
            cause = f"exact answers are for rankings or weights, not {named}; choose ot or hg."
            raise OtkError(cause)
        return Space.RANKINGS if named == Framework.OT else Space.POSITIVE


@dataclass(frozen=True)
class Solving(Question):
    negative: bool = option(False, "Look for weights, and let them be 0 or negative.", SWITCH)
    method: str = option(
        Method.RCD,
        "rcd ranks every constraint as high as it can; bcd and lfcd keep faithfulness low.",
        choice(Method),
    )
    faithfulness: tuple[str, ...] = option(
        (),
        'The faithfulness constraints for bcd and lfcd, as in "Id*,Max*". By default a theory\'s, '
        "or else guessed from the names.",
        texts("NAMES"),
    )
    gap: float | None = GAP.field(
        help=f"How far apart the values of fixed rankings are. By default {A_PRIORI_GAP:g} for "
        "--fixed and --apriori.",
        panel=None,
    )
    analyses: int | None = option(
        None, "Count and list the ways to parse the words, up to N of them.", whole(1, 10**9)
    )

    def space(self, grammar: Grammar) -> Space:
        space = super().space(grammar)
        if self.negative:
            if self.framework and space == Space.RANKINGS:
                raise OtkError("--negative is for weights, not rankings; use --framework hg.")
            grammar.require_every_candidate("a search with negative weights")
            space = Space.SIGNED
        if self.method == Method.RCD and self.faithfulness:
            raise OtkError("rcd treats all constraints alike; add --method bcd or --method lfcd.")
        if self.method != Method.RCD and space != Space.RANKINGS:
            raise OtkError(f"{self.method} finds a ranking, not weights; use --framework ot.")
        return space


@dataclass(frozen=True)
class Listing(Question):
    limit: int = option(LANGUAGES, "Stop beyond this many languages.", whole(1, 10**12))
    t_order: bool = option(False, "List which winners imply which others.", SWITCH)
    overt: bool = option(
        False, "Make the t-order one of overt forms, without their hidden structure.", SWITCH
    )
