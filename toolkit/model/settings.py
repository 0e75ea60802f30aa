"""The options that learning, fitting, predicting and solving share, each declared once."""

import secrets
from typing import Any

from otk.model.framework import Framework
from otk.model.values import spelled
from otk.options import SWITCH, Kind, Option, choice, number, whole

MAIN, FINER = "Learner", "Finer points"  # headings in a command's help
SEEDS = 2**31  # R and spreadsheets keep whole numbers below this exactly

FRAMEWORK = Option(
    None, f"One of {', '.join(Framework)}. By default the file's own.", choice(Framework)
)
NOISE = Option(
    None,
    "The standard deviation of the evaluation noise. By default 2; 0 for MaxEnt.",
    number(0, 1e6),
)
INITIAL = Option(
    None,
    'Starting values: 10 for all, by name or pattern as in "100; Max*=0", or drawn from a '
    "range as in 0..100. By default the file's own, if it has any.",
    Kind(lambda _, value: spelled(value), str, "VALUES"),
)
FIXED_RANKINGS = Option(True, "Honour the grammar's fixed rankings.", SWITCH, FINER)
GAP = Option(
    None,
    "How far apart fixed rankings are kept. By default 20 for --fixed and --apriori, as in "
    "Praat for a Praat file's own, and 0 in a fit.",
    number(0, 1e6),
    FINER,
)
SEED = Option(
    None, "Repeats a run exactly. By default a new one is drawn and shown.", whole(0, 2**64 - 1)
)


def seed_or_new(seed: Any = None) -> int:
    return secrets.randbelow(SEEDS) if seed is None else int(seed)
