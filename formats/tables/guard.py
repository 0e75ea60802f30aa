"""The guard against taking a harmony, a prediction or a count for a constraint."""

import re
from typing import NamedTuple

import numpy as np

from otk.model.grammar import Floats, Ints
from otk.model.titles import CHANCE, COUNT, SHARE, role, words

_HARMONY = r"h|(dis)?harmon(y|ies|ie|ía)|scores?|penalty|cost|totals?|sum|σ|weighted|viol\w*"
_RESULT = (
    rf"{CHANCE}|{SHARE}|pred\w*|expected|fitted|model|e ?h\w{{0,6}}|exp|max ?ent|z|ln|log\w*|ll"
    r"|lik|likelihood|err|errors?|residuals?|diff|difference"
)
_FILLER = r"neg|negative|hg|max ?ent|of|x|n|#"
_MORE = rf"{_HARMONY}|{_FILLER}|{COUNT}|e|y|abs|sq|squared|obs|observed|counts?|values?|\*"
HARMONY, RESULT, NUMBERING = "a harmony", "a result of the sheet", "row labels"
REMARK, COVARIATE = "text", "a fact about the words or speakers"
_KINDS = {
    HARMONY: rf"(({_FILLER}) )*({_HARMONY})( ({_HARMONY}|{_FILLER}))*",
    RESULT: rf"(({_MORE}) )*({_RESULT})( ({_RESULT}|{_MORE}))*",
    REMARK: r"(note|comment|remark|gloss|meaning|translation|source|example|annotation)(s|es)?",
    COVARIATE: r"((n|num|#) ?)?(speaker|subject|participant|item|trial|session|page|year|age|rank"
    r"|rating|type)s?( (id|no|number))?",
    NUMBERING: r"((row|tableau|input|cand|word|id|no|nr|number|index|#|x) ?)+",
}
_STANDARD = re.compile(
    r"N[Oo][A-Z_ -]|(?i:\*|noc|non|max|dep"
    r"|id|ons|align|agree|parse|faith|ocp|ftbin|wsp|c(on\w*)?\W?\d|lapse|clash|af[lr]$|all.?f"
    r"|(edge|left|right)most|anchor|contig|linear|integ|uniform|spread|troch|iamb|struc$)"
)
_COMPOUND = re.compile(r"[^\W\d]$|[A-Z]\w*[a-z][A-Z]|[A-Z]\w*[-(\[/]")  # as in MoraCount or Lic(x)
_MENTION = re.compile(rf"\b({COUNT}|{SHARE}|prob\w*|observ\w*|winner|times|responses|scores?)\b")


class Suspicion(NamedTuple):
    """What a column is or, unless that is `sure`, what it looks like."""

    what: str
    sure: bool = False


def kind(title: str) -> str:
    """Return what else than a constraint a title suggests, or ""."""
    said = "" if title.startswith("*") else words(title)[:40]
    return next((kind for kind, pattern in _KINDS.items() if re.fullmatch(pattern, said)), "")


def is_standard(title: str) -> bool:
    return bool(_STANDARD.match(title))


def is_familiar(title: str) -> bool:
    """Whether a title has the shape of a constraint's name."""
    return is_standard(title) or bool(_COMPOUND.match(title) and not _MENTION.search(words(title)))


def is_unlike_marks(column: Floats, usual: float = 0) -> bool:
    """Whether it has fractions, or numbers that dwarf the `usual` violations."""
    return bool(abs(column).max() > max(14, 5 * usual) or (column != np.floor(column)).any())


def judge(
    cells: dict[int, Floats], names: dict[int, str], counts: Floats, starts: Ints, weights: set[int]
) -> dict[int, Suspicion]:
    """Judge those of the columns with `names` that may be no constraints.

    Tableaux begin at the rows `starts`. Some columns may have `weights` in a row of their own.
    """
    letters = {ord(name) for name in names.values() if len(name) == 1}
    kinds = {
        c: "counts" if role(name) == "frequency" and kind(name) in ("", NUMBERING) else kind(name)
        for c, name in names.items()
        if name[1:] or not letters & {ord(name) - 1, ord(name) + 1}  # F, G, H are constraints
    }
    rising = {c for c in kinds if cells[c].max() > 2 and (np.diff(cells[c]) >= 0).all()}
    kinds = {c: said for c, said in kinds.items() if said != NUMBERING or c in rising}
    if not (suspects := [c for c in names if kinds.get(c) or not is_familiar(names[c])]):
        return {}
    tops = {c: abs(column).max() for c, column in cells.items()}
    usual = sorted(tops.values())[(len(tops) - 1) // 2] if len(tops) > 1 else 0
    odd = {c for c in suspects if is_unlike_marks(cells[c], usual)}
    worked = any(kinds.get(c) == RESULT for c in odd)
    basis, found = [c for c in cells if c not in suspects], dict[int, Suspicion]()
    last = {c: 2 - (c in odd) for c in suspects if kinds.get(c) == RESULT}  # harmonies come first
    for c in sorted(suspects, key=lambda c: (last.get(c, 0), abs(cells[c]).sum())):
        column, said, fractional = cells[c], kinds.get(c), bool((cells[c] % 1).any())
        parts = [k for k in basis if tops[k] and not cells[k][column == 0].any()]
        broad = len(parts) > max(1, len(basis) / 2)  # a harmony takes in most constraints
        spare = _spare(column, [cells[k] for k in parts]) if said == HARMONY or broad else None
        shares = c in odd and _are_shares(column, counts, starts)
        titled = c in odd or names[c][1:] or column.all() or found  # one letter says little
        if said == HARMONY and (c in odd or spare is not None or 0 < len(parts) == len(basis)):
            sure = bool(fractional or (broad and (weights or (worked and spare))))
            found[c] = Suspicion(HARMONY, sure and spare is not None and c not in weights)
        elif said == RESULT and titled:
            sheet = weights or Suspicion(HARMONY, True) in found.values()
            sure = bool(counts.any() if shares else sheet and (c in odd or not tops[c]))
            found[c] = Suspicion(RESULT, sure and not (c in weights and tops[c] and not shares))
        elif said in (COVARIATE, NUMBERING, REMARK, "counts") and titled:
            found[c] = Suspicion(said)
        elif spare is not None and (
            spare > 1 or fractional or column.max() <= 0 < cells[parts[0]].max()
        ):
            found[c] = Suspicion(HARMONY)
        elif fractional and (shares or worked or column.all() or (column.round(2) != column).any()):
            found[c] = Suspicion(RESULT)
        elif not fractional and (
            c in odd or (column.all() and tops[c] > max([2, *(tops[k] for k in basis)]) * 3)
        ):
            found[c] = Suspicion("counts")
        elif worked and not (said or tops[c] or c in weights):  # it may have been rounded to 0
            found[c] = Suspicion(RESULT)
        else:
            basis.append(c)
    return found


def _are_shares(column: Floats, counts: Floats, starts: Ints) -> bool:
    """Whether in each tableau a column adds up to 1, to 100 or to the frequencies."""
    sums, totals = np.add.reduceat([column, counts], starts, axis=1)
    return any(((abs(sums - n) <= 0.02 * n) | (sums == 0)).all() for n in (1, 100, totals))


def _spare(column: Floats, parts: list[Floats]) -> int | None:
    """If a column is a weighted sum of the `parts`, return how many rows confirm it."""
    if not parts:
        return None
    rows = np.unique(np.array([*parts, column]).T[column != 0][:5000], axis=0)
    weights, _, rank, _ = np.linalg.lstsq(rows[:, :-1], rows[:, -1])
    slack = 0.1 if (column % 1).any() else 1e-6  # fractions may have been rounded
    fits = np.allclose(rows[:, :-1] @ weights, rows[:, -1], atol=slack)
    return len(rows) - int(rank) if fits else None
