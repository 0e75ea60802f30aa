"""What the checks found, and the differences from Praat that are meant."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from otk.results import Part, Presentable, Table

SHOWN = 3  # disagreements for each check


class Difference(StrEnum):
    """Where otk departs from Praat on purpose."""

    MATCHING = (
        "Praat takes any candidate of any tableau that contains a form as its parse; otk prefers "
        "equal forms, and keeps to the datum's input."
    )
    NEVER_FAILS = (
        "Praat stops at tied constraints, or if the top constraint that matters prefers the parse, "
        "under demotion-only, highest-down, high-down and magri; otk carries on."
    )
    TIE_ORDER = "Praat orders tied constraints by name; otk by their position in the file."
    LEAK = "Praat's leak has the wrong sign for the constraints that high(est)-down rules lower."
    RISES = "With weights, Praat's highest-down rules raise the constraint that should fall."
    PRODUCT = "With weights, Praat's weighted-all multiplies the two candidates' counts."
    VACATION = "Praat's edcd-vacation does not spread the demoted constraints over the room made."
    REPAIR = "Praat leaves fixed rankings unrepaired after some errors; otk always repairs them."
    TIED_PARSE = (
        "Praat's RIP updates whenever the output is not the best parse, even if it is another "
        "parse that tied with it or that MaxEnt sampled; otk counts no parse as an error."
    )
    ROUNDING = "Weighted sums that are equal but for rounding tie in otk, and not in Praat."
    SAMPLED_PARSE = "Under MaxEnt, Praat takes the best parse; otk samples one."
    ERROR_ORDER = (
        "Under eip, Praat ranks constraints by the sample in which the parse won; otk by the one "
        "that made the error."
    )
    CHEWS = (
        "Praat's RIP keeps one noise sample for all the chews, and for undoing EDCD; otk draws "
        "afresh, and undoes without noise."
    )


class Verdict(StrEnum):
    AGREE = "agree"
    DISAGREE = "disagree"
    NOT_COMPARED = "not compared"  # every case fell under a deliberate difference
    NOT_RUN = "not run"  # Praat crashed or ran out of time


@dataclass
class Check:
    """One check's tally of cases: `agreed`, `disagreements`, and deliberate `differences`."""

    name: str
    summary: str = ""
    agreed: int = 0
    disagreements: list[str] = field(default_factory=list)
    differences: Counter[Difference] = field(default_factory=Counter)
    finished: bool = False

    def count(self, disagreement: str | None) -> None:
        if disagreement:
            self.disagreements.append(disagreement)
        else:
            self.agreed += 1

    @property
    def verdict(self) -> Verdict:
        if self.disagreements:
            return Verdict.DISAGREE
        if not self.finished:
            return Verdict.NOT_RUN
        return Verdict.AGREE if self.agreed else Verdict.NOT_COMPARED

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "verdict": self.verdict,
            "summary": self.summary,
            "agreed": self.agreed,
            "disagreed": len(self.disagreements),
            "disagreements": self.disagreements[:20],
            "differences": dict(self.differences),
        }


@dataclass(frozen=True, repr=False)
class Validation(Presentable):
    """What `otk.validate` found: the `checks` against the Praat of version `praat`, with `notes`
    on what Praat was given.

    `false_alarm_rate` bounds the chance that two identical programs are said to disagree.
    """

    checks: tuple[Check, ...]
    notes: tuple[str, ...]
    praat: str
    false_alarm_rate: float
    seed: int

    @property
    def verdict(self) -> Verdict:
        """The worst of the checks' verdicts."""
        verdicts = {check.verdict for check in self.checks}
        worst = (Verdict.DISAGREE, Verdict.NOT_RUN, Verdict.NOT_COMPARED, Verdict.AGREE)
        return next(verdict for verdict in worst if verdict in verdicts)

    @property
    def passed(self) -> bool:
        """Whether all the checks were run, and all agree."""
        return self.verdict == Verdict.AGREE

    @property
    def differences(self) -> tuple[Difference, ...]:
        """The deliberate differences that were met."""
        return tuple(d for d in Difference if any(d in c.differences for c in self.checks))

    def to_dict(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "passed": self.passed,
            "checks": [check.to_dict() for check in self.checks],
            "differences": self.differences,
            "notes": self.notes,
            "praat": self.praat,
            "false_alarm_rate": self.false_alarm_rate,
            "seed": self.seed,
        }

    def parts(self) -> Iterator[Part]:
        outcomes = {Verdict.AGREE: "agree", Verdict.DISAGREE: "DISAGREE"}
        outcome = outcomes.get(self.verdict, "could not be compared in full")
        yield (
            f"otk and Praat {self.praat} {outcome} (false-alarm rate at most "
            f"{self.false_alarm_rate:.1%}, seed {self.seed})."
        )
        rows = [(check.name, str(check.verdict), check.summary) for check in self.checks]
        yield Table("checks", "", ["Check", "Verdict", "Summary"], rows)
        sections = {
            **{
                f"Disagreements in {c.name} ({len(c.disagreements):,})": c.disagreements[:SHOWN]
                for c in self.checks
            },
            "Deliberate differences, not counted": self.differences,
            "Notes": self.notes,
        }
        for title, lines in sections.items():
            if lines:
                yield "\n".join([f"{title}:", *(f"- {line}" for line in lines)])
        if every := [(check.name, case) for check in self.checks for case in check.disagreements]:
            yield Table("disagreements", "Every disagreement", ["Check", "Case"], every, True)

    def __repr__(self) -> str:
        return f"<Validation against Praat {self.praat}: {self.verdict}, seed={self.seed}>"
