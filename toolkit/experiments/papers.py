"""Two published experiments: their designs, their figures, and ours set beside them."""

import statistics
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from otk.choices import Choice
from otk.errors import OtkError, nearest
from otk.experiments.columns import columns, lines_of
from otk.experiments.summary import Report, Summary, compare
from otk.files import AnyPath
from otk.learning.settings import Settings


class Paper(Choice):
    JAROSZ = "jarosz-2013"
    JOU = "jou-2023"


@dataclass(frozen=True)
class Study:
    """A design on the metrical grammar, with each learner's published mean and SD in percent."""

    year: int
    trochaic: bool
    languages: int
    runs: int
    published: Mapping[Settings, tuple[float, float | None]]


# Jarosz (2013), tables 15 and 17. The columns are these pairs of plasticity and noise.
_COLUMNS = ((0.05, 2), (0.1, 2), (0.25, 2), (0.5, 2), (0.1, 4), (0.1, 8))
_MEANS_AND_SDS = {
    ("ot", "rip"): ((55.81, 56.13, 56.21, 57.50), (1.82, 1.62, 2.15, 2.28)),
    ("ot", "rrip"): ((84.19, 82.58, 81.13, 80.08), (1.91, 1.91, 2.29, 3.09)),
    ("ot", "eip"): ((93.87, 93.95, 93.71, 92.82), (0.78, 0.57, 1.69, 1.29)),
    ("hg", "rip"): (
        (88.79, 88.71, 85.48, 82.90, 91.05, 90.89),
        (0.97, 0.66, 1.57, 2.92, 1.11, 1.14),
    ),
    ("hg", "rrip"): (
        (89.44, 89.27, 87.58, 82.98, 92.42, 90.97),
        (0.71, 0.94, 1.79, 1.84, 0.78, 1.60),
    ),
    ("hg", "eip"): (
        (88.23, 88.31, 85.56, 83.23, 94.19, 91.94),
        (0.56, 1.02, 1.96, 2.57, 0.74, 1.26),
    ),
}
_JAROSZ = {
    Settings(
        framework=framework,
        parser=parser,
        plasticity=plasticity,
        noise=noise,
        initial=10,
        iterations=1_000_000,
    ): (mean, sd)
    for (framework, parser), (means, sds) in _MEANS_AND_SDS.items()
    for (plasticity, noise), mean, sd in zip(_COLUMNS, means, sds, strict=False)
}

# Jou (2023), tables 1 to 3. Her standard deviations are across languages, not runs.
_JOU = {
    Settings(
        framework="ot",
        parser=parser,
        update="jou",
        plasticity=1,
        noise=2,
        initial=100,
        iterations=62_000,
        order="shuffled",
    ): (mean, None)
    for parser, mean in (("rip", 76.77), ("erc", 78.83))
}
_JOU_CASES = {"Lang 55": (9, 26), "Lang 3": (1, 17)}  # successes of RIP and ERC, of 30
_JOU_MEDIANS = {"fewer_changes": (19, 41), "margins": (11.66, 1039.09), "equal_changes": 3}

STUDIES = {
    Paper.JAROSZ: Study(2013, trochaic=False, languages=124, runs=10, published=_JAROSZ),
    Paper.JOU: Study(2023, trochaic=True, languages=66, runs=30, published=_JOU),
}


def cells(study: Study, report: Report) -> list[dict[str, Any]]:
    """Set each learner's success beside the published one. They come in the study's order."""
    return [
        {
            **{name: getattr(s, name) for name in ("framework", "parser", "plasticity", "noise")},
            "mean": ours.mean,
            "sd": ours.sd,
            "published_mean": mean,
            "published_sd": sd,
            "difference": None if ours.mean is None else ours.mean - mean,
        }
        for (s, (mean, sd)), ours in zip(study.published.items(), report.learners, strict=True)
    ]


def jou_details(
    report: Report, cases: Mapping[str, str], successes: Mapping[str, tuple[int, int]] | None
) -> dict[str, Any]:
    """Return her case studies, her comparison of medians, and the correlation with `successes`.

    `cases` gives the names that Lang 55 and Lang 3 have here. Pairs are (RIP, ERC).
    """
    rip, erc = report.learners
    ours = compare(rip, erc)
    return {
        "cases": [
            {
                "case": case,
                "language": name,
                "successes": (rip.successes[name][0], erc.successes[name][0]),
                "runs": rip.successes[name][1],
                "published_successes": _JOU_CASES[case],
                "published_runs": STUDIES[Paper.JOU].runs,
            }
            for case, name in cases.items()
        ],
        "medians": {name: getattr(ours, name) for name in _JOU_MEDIANS},
        "published_medians": _JOU_MEDIANS,
        "correlations": successes
        and [_correlation(rip, successes, 0), _correlation(erc, successes, 1)],
    }


def _correlation(
    ours: Summary, published: Mapping[str, tuple[int, int]], column: int
) -> float | None:
    """Pearson's r across languages, which is undefined if either side is constant."""
    try:
        return statistics.correlation(
            [won for won, _ in ours.successes.values()],
            [published[name][column] for name in ours.successes],
        )
    except statistics.StatisticsError:
        return None


def read_successes(path: AnyPath, languages: Collection[str]) -> dict[str, tuple[int, int]]:
    """Read her successes per language, which must cover `languages`."""
    rows = columns(lines_of(path), path, ("language", "rip_of_30", "erc_of_30"))
    successes = {}
    for line, (name, *counts) in rows:
        if name in successes or not all(n.isdecimal() and int(n) <= 30 for n in counts):
            raise OtkError("a language needs one row, with two counts from 0 to 30.", path, line)
        successes[name] = int(counts[0]), int(counts[1])
    for name in languages:
        if name not in successes:
            cause = f'has no row for "{name}"; the nearest are {nearest(name, successes)}.'
            raise OtkError(cause, path)
    return successes
