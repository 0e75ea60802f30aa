"""Check 4: whole noisy runs agree statistically.

Both programs learn many times from the same start. Each constraint's final values, their
distances from the median, and the principal components are compared by rank (Mann-Whitney);
Bonferroni's correction keeps the chance of any false alarm below FALSE_ALARM_RATE.
"""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy import stats

from otk.crosscheck.case import Case
from otk.crosscheck.praat import PraatRefused
from otk.crosscheck.steps import EDCD, FRAGILE, HIGH_DOWN, HIGHEST_DOWN
from otk.crosscheck.verdicts import Check, Difference
from otk.learning.parsers import Parser
from otk.learning.running import run
from otk.learning.settings import Settings
from otk.model.data import Data, Datum
from otk.model.framework import Framework
from otk.model.grammar import Floats
from otk.model.language import Language

FALSE_ALARM_RATE = 0.001
BUDGET = 12.0  # seconds of Praat's learning, shared among the learners
LENGTHS = [1 << n for n in range(2, 13)]  # data in a run
MATCHES = 1_000_000  # words times candidates: Praat matches them all anew for every run

_COMMANDS = {name: each.facts.praat for name, each in Parser.built_in.items() if each.facts.praat}


def check_runs(case: Case, check: Check, learners: Sequence[Settings], runs: int) -> None:
    """Compare `runs` runs of each of `learners`, with every parser that Praat has."""
    case = _manageable(case)
    words = case.language.words
    parsers = list(_COMMANDS)
    case.hand_over("forms", Data(Datum(None, case.form(w), x.weight) for w, x in enumerate(words)))
    if all(len(word.parses) == 1 for word in words):
        parsers.append("eip-rrip")  # with nothing to parse, this is Praat's plain "Learn"
        tableaux, candidates = case.for_praat.tableaux, case.for_praat.candidates
        pairs = ((tableaux[w.tableaux[0]].input, candidates[w.parses[0]], w.weight) for w in words)
        case.hand_over("pairs", Data(pairs))
    design = [
        replace(settings, parser=Parser.named(parser))
        for settings in learners
        for parser in parsers
    ]
    lengths = []
    for settings in case.each(design):
        what = f"{settings.framework}, {settings.update}, {settings.parser}"
        case.use(Framework.named(str(settings.framework)))
        try:
            length = settings.iterations or _affordable(case, settings, BUDGET / len(design) / runs)
            length += -length % (settings.stages or 1)  # Praat's stages are equally long
            settings = replace(settings, iterations=length, cooling=0.0).resolved(
                case.grammar, case.language
            )
            theirs = np.array([_praat_run(case, settings, length) for _ in range(runs)])
        except PraatRefused as refusal:
            if settings.update in FRAGILE:
                check.differences[Difference.NEVER_FAILS] += 1
            else:
                check.count(f"{what}: Praat fails: {refusal}")
            continue
        lengths.append(length)
        ours = _otk_runs(case, settings, runs)
        p, k = least_p(ours, theirs)
        if p > FALSE_ALARM_RATE / len(design):
            check.count(None)
        elif excuses := list(_differences(case, settings, min(ours.min(), theirs.min()))):
            check.differences.update(excuses)
        else:
            check.count(
                f'{what}: after {length:,} data, "{case.grammar.names[k]}" is at '
                f"{ours[:, k].mean():.2f} (SD {ours[:, k].std():.2f}) in otk, and at "
                f"{theirs[:, k].mean():.2f} (SD {theirs[:, k].std():.2f}) in Praat (p = {p:.1g})"
            )
    span = " to ".join(f"{n:,}" for n in sorted({min(lengths, default=0), max(lengths, default=0)}))
    compared = check.agreed + len(check.disagreements)
    check.summary = f"{compared} of {len(design)} learners, {runs} runs each of {span} data"


def _manageable(case: Case) -> Case:
    words, room = case.language.words, max(MATCHES // len(case.grammar.candidates), 4)
    if len(words) <= room:
        return case
    case.notes.append(f"To spare Praat's time, whole runs used {room} of the {len(words)} words.")
    kept = [words[w] for w in sorted(case.random.permutation(len(words))[:room])]
    tokens = tuple((w, word.weight) for w, word in enumerate(kept))
    smaller = replace(case, language=Language(tuple(kept), tokens))
    case.hand_over("grammar", smaller.for_praat)
    return smaller


def least_p(ours: Floats, theirs: Floats) -> tuple[float, int]:
    """Return the corrected p-value for two samples of (runs, values), and the worst column."""
    pooled = np.vstack([ours, theirs])
    offsets = pooled - np.median(pooled, axis=0)
    # Constraints move together, so a bias can hide in all but one direction. The axes are found
    # without knowing whose run is whose, which keeps the test fair.
    axes = np.linalg.svd(pooled - pooled.mean(axis=0), full_matrices=False)[2]
    # Rounding keeps the order of floating-point sums from counting as a difference.
    measures = np.hstack([offsets, abs(offsets), offsets @ axes.T]).round(7)
    varying = np.flatnonzero((measures != measures[0]).any(axis=0))
    if not len(varying):
        return 1.0, 0
    one, other = np.split(measures[:, varying], [len(ours)])
    p = np.nan_to_num(stats.mannwhitneyu(one, other, method="asymptotic").pvalue)
    by_constraint = np.where(varying < 2 * pooled.shape[1], p, 1)
    return float(p.min()) * len(varying), int(varying[by_constraint.argmin()]) % pooled.shape[1]


def _affordable(case: Case, settings: Settings, seconds: float) -> int:
    """Return the longest run that Praat makes in about this time: its EIP can be very slow."""
    settings = settings.resolved(case.grammar, case.language)

    def duration(length: int) -> float:
        start = time.perf_counter()
        _praat_run(case, settings, length)
        return time.perf_counter() - start

    overhead = min(duration(1), duration(1))
    for length in LENGTHS:  # one slow run may be bad luck
        if all(duration(length) - overhead > 0.7 * seconds for _ in range(2)):
            break
    case.praat.seed(case.random.integers(1, 2**31).item())
    return length


def _praat_run(case: Case, settings: Settings, length: int) -> Floats:
    case.praat.set_values(settings.own(case.grammar, case.language).values)
    arguments = (
        settings.noise,
        settings.update.facts.praat,
        settings.plasticity,
        -(-length // (settings.stages or 1)),
        settings.decrement,
        settings.stages,
        settings.plasticity_noise,
        settings.fixed_rankings,
        settings.chews,
    )
    if command := _COMMANDS.get(settings.parser):
        case.praat.call("grammar forms", command, 1, *arguments, 0)
    else:
        case.praat.call("grammar pairs", "Learn", *arguments)
    return case.praat.get_values()[0]


def _otk_runs(case: Case, settings: Settings, runs: int) -> Floats:
    # Hear the words as Praat's command does, as pairs or as partial outputs: chews depend on it.
    words = (replace(word, partial=settings.parser in _COMMANDS) for word in case.language.words)
    language = replace(case.language, words=tuple(words))
    seeded = (replace(settings, seed=seed) for seed in case.random.integers(2**63, size=runs))
    return np.array([run(case.grammar, language, each).grammar.rankings for each in seeded])


def _differences(case: Case, settings: Settings, lowest: float) -> Iterator[Difference]:
    """Yield the deliberate differences that can change this learner's results."""
    framework, update = Framework.named(str(settings.framework)), settings.update
    weighted, noise = framework != Framework.OT, settings.noise or 0
    ambiguous = any(len(word.parses) > 1 for word in case.language.words)
    hidden = any(len(word.tableaux) > 1 for word in case.language.words)
    ties = not noise or lowest - 4 * noise < framework.floor
    applies = {
        Difference.RISES: update in HIGHEST_DOWN and weighted,
        Difference.LEAK: update in (*HIGHEST_DOWN, *HIGH_DOWN) and settings.leak,
        Difference.PRODUCT: update == "weighted-all" and weighted,
        Difference.VACATION: update == "edcd-vacation",
        Difference.TIE_ORDER: update in FRAGILE and not noise,
        Difference.REPAIR: update in (*EDCD, *HIGH_DOWN) and case.grammar.fixed_rankings,
        Difference.TIED_PARSE: settings.parser == "rip"
        and ambiguous
        and (ties or framework.is_maxent),
        Difference.ROUNDING: weighted
        and ties
        and not framework.is_maxent
        and (framework.floor > 0 or not noise),
        Difference.SAMPLED_PARSE: framework.is_maxent
        and (hidden or (ambiguous and settings.parser != "eip")),
        Difference.ERROR_ORDER: settings.parser == "eip" and update in (*FRAGILE, *EDCD),
        Difference.CHEWS: settings.chews > 1 and (settings.parser == "rip" or update in EDCD),
    }
    return (difference for difference, so in applies.items() if so)
