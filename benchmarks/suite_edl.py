"""Run the Hidden Structure Suite's EDL on otk's objects, and read what it prints."""

import re
import resource
import subprocess
import tempfile
import time
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

import otk

NEVER = 10**9


class Run(NamedTuple):
    seconds: float
    iterations: int
    pairs: np.ndarray  # after each iteration, to two decimals, if they were `shown`
    forms: np.ndarray  # likewise: the probability of each form of each morpheme


def learn(jar, grammar, data, *, iterations, online=False, samples=50, every=NEVER, shown=False):
    """Learn on one core, testing for success `every` so many iterations."""
    settings = {
        "GRAMMAR_FILE": "grammar.txt",
        "DIST_FILE": "data.txt",
        "FINAL_EVAL_SAMPLE": 1,
        "ITERATIONS": iterations,
        "LEARNING_RATE": 0.1,
        "INITIAL_BIAS": "false",
        "LEARNER": "online" if online else "batch",
        "SAMPLE_SIZE": samples,
        "MAXDEPTH": 8,
        **{"UR_LEARNING": "true", "UR_FILE": "urs.txt", "PHONO_ITERATIONS": 0},
        "PRINT_INPUT": "false",
        "FINAL_EVAL_ACC": "false",
        "MINI_EVAL": 1,
        "MINI_EVAL_FREQ": 1 if shown else min(every, NEVER),
        "MINI_EVAL_SAMPLE": 1,
        "QUIT_EARLY_FREQ": every,
        "QUIT_EARLY_SAMPLE": 100,
    }
    lines = [
        f'"{key}" : {value}'
        for key, value in settings.items()
        if grammar.lexicon or not key.startswith(("UR_", "PHONO"))
    ]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _write(folder, grammar, data)
        (folder / "settings.txt").write_text("\n".join(lines) + "\n")
        java = ["java", "-XX:+UseSerialGC", "-jar", Path(jar).resolve(), "EDL", "settings.txt"]
        began = time.perf_counter(), _cpu_of_children()
        said = subprocess.run(java, cwd=folder, capture_output=True, text=True, check=True).stdout
        seconds = min(time.perf_counter() - began[0], _cpu_of_children() - began[1])
    assert "FINAL" in said, said
    reports = said.partition("The final grammar")[0].split("The new grammar is:\n")[1:]
    return Run(
        seconds,
        int(re.findall(r"Starting iteration (\d+)", said)[-1]) + 1,
        np.array([_pairs(report, len(grammar.names)) for report in reports]),
        np.array([_forms(report, grammar) for report in reports]),
    )


def _cpu_of_children():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def _write(folder, grammar, data):
    if not grammar.lexicon:
        otk.write(
            replace(grammar, data=data),
            folder / "grammar.txt",
            "suite",
            data_path=folder / "data.txt",
        )
        return
    otk.write(replace(grammar, data=None, lexicon=()), folder / "grammar.txt", "suite")
    numbers = {morpheme.name: str(k) for k, morpheme in enumerate(grammar.lexicon, 1)}
    words = [
        f'"" "{datum.output}" {datum.weight:g} {",".join(map(numbers.get, datum.morphemes))} '
        + "".join(grammar.morphemes[name].forms[0] for name in datum.morphemes)
        for datum in data
    ]
    (folder / "data.txt").write_text("\n".join([f"{len(words)} pairs", *words, ""]))
    lines = [f"{len(numbers)} morphs"]
    for morpheme in grammar.lexicon:
        lines.append(f"morph {numbers[morpheme.name]}")
        values = product("01", repeat=len(morpheme.features))
        for k, (form, bits) in enumerate(zip(morpheme.forms, values, strict=True), 1):
            lines.append(f"UR [{k}]:\t{form}\t{' '.join(bits)}")
    (folder / "urs.txt").write_text("\n".join([*lines, ""]))


def _pairs(report, n):
    rows = [re.findall(r"\b[01](?:\.\d\d)?\b", line[6:]) for line in report.split("\n")[1 : n + 1]]
    return [[*map(float, row[:k]), 0.5, *map(float, row[k:])] for k, row in enumerate(rows)]


def _forms(report, grammar):
    blocks = re.split(r"Morpheme \d+ Dist:", report)[1:]
    listed = [dict(re.findall(r"\t(\S+) - ([0-9.E-]+)\n", block)) for block in blocks]
    both = zip(grammar.lexicon, listed, strict=False)
    return [float(own[form]) for morpheme, own in both for form in morpheme.forms]


def agreement(jar, grammar, data, *, iterations, runs, ours=200, online=False):
    """Return the Suite's probabilities as standard scores among otk's, as (runs, probabilities)."""
    n, options = (
        len(grammar.names),
        {"learner": "edl-online" if online else "edl", "phonotactic": 0},
    )
    upper, found = np.triu_indices(n, 1), []
    for seed in range(ours):
        learned = otk.learn(grammar, data, iterations=iterations, seed=seed, **options).grammar
        forms = [p for morpheme in learned.lexicon for p in morpheme.probabilities]
        found.append([*np.array(learned.pairs)[upper], *forms])
    theirs = [
        [*run.pairs[-1][upper], *run.forms[-1]]
        for _ in range(runs)
        for run in [learn(jar, grammar, data, iterations=iterations, online=online, shown=True)]
    ]
    mean, spread = np.mean(found, axis=0), np.std(found, axis=0, ddof=1)
    return ((theirs - mean) / np.maximum(spread, 1e-9))[:, spread > 0.02]  # it prints two decimals
