"""Published experiments: their designs and their figures. Another paper is one more `Study`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from otk.choices import Choice


class Published(NamedTuple):
    """A learner, and the percentage of languages that it learned, with the SD across runs."""

    label: str
    settings: Mapping[str, Any]
    mean: float
    sd: float | None = None


@dataclass(frozen=True)
class Study:
    """A design on the metrical grammar. `caveat` says what is unsure about its figures.

    Some papers also print `cases`, which are single languages with each learner's successes, and
    `medians`, which compare two learners' grammar changes.
    """

    year: int
    trochaic: bool
    languages: int
    runs: int
    cells: tuple[Published, ...]
    caveat: str | None = None
    cases: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    medians: Mapping[str, Any] = field(default_factory=dict)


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
_JAROSZ_2013 = tuple(
    Published(
        f"{parser}/{framework}".upper(),
        {"framework": framework, "parser": parser, "plasticity": plasticity, "noise": noise}
        | {"initial": 10, "iterations": 1_000_000},
        mean,
        sd,
    )
    for (framework, parser), (means, sds) in _MEANS_AND_SDS.items()
    for (plasticity, noise), mean, sd in zip(_COLUMNS, means, sds, strict=False)
)

# Jarosz (2015), as quoted by Prickett & Pater (2019).
_JAROSZ_2015 = (
    Published("EDL, batch", {"learner": "edl"}, 95.73),
    Published("EDL, online", {"learner": "edl-online"}, 95.65),
)

# Jou (2023), tables 1 to 3. Her standard deviations are across languages, not runs.
_JOU_2023 = tuple(
    Published(
        f"{parser}/OT".upper(),
        {"framework": "ot", "parser": parser, "update": "jou", "plasticity": 1, "noise": 2}
        | {"initial": 100, "iterations": 62_000, "order": "shuffled"},
        mean,
    )
    for parser, mean in (("rip", 76.77), ("erc", 78.83))
)

STUDIES = {
    "jarosz-2013": Study(2013, trochaic=False, languages=124, runs=10, cells=_JAROSZ_2013),
    "jarosz-2015": Study(
        2015,
        trochaic=False,
        languages=124,
        runs=3,
        cells=_JAROSZ_2015,
        caveat="The published figures are second-hand, as quoted by Prickett & Pater (2019), and "
        "their settings and number of runs are unknown. Our design takes otk's defaults.",
    ),
    "jou-2023": Study(
        2023,
        trochaic=True,
        languages=66,
        runs=30,
        cells=_JOU_2023,
        cases={"Lang 55": (9, 26), "Lang 3": (1, 17)},
        medians={"fewer_changes": (19, 41), "margins": (11.66, 1039.09), "equal_changes": 3},
    ),
}


def study_named(name: str) -> tuple[str, Study]:
    """Return a paper's own name and its study, however the name is capitalised or punctuated."""
    papers: Any = Choice("Paper", {each: each for each in STUDIES})  # type: ignore[arg-type]
    paper = str(papers.named(name))
    return paper, STUDIES[paper]
