"""Praat's own learner, in this process, for the benchmarks to measure against."""

import tempfile
import time
import warnings
from dataclasses import replace
from pathlib import Path

import parselmouth
from parselmouth.praat import call

import otk
from otk.model.language import match

warnings.simplefilter("ignore", parselmouth.PraatWarning)


def load(content):
    with tempfile.TemporaryDirectory() as folder:
        otk.write(content, Path(folder, "object.txt"))
        return parselmouth.read(str(Path(folder, "object.txt")))


def learn(grammar, data, **options):
    """Return Praat's seconds and its learned grammar. Overt forms go to its RIP, RRIP or EIP."""
    language = match(grammar, data)
    settings = otk.Settings(**{"parser": "rip", **options}).own(grammar, language)
    start = grammar.with_values(settings.values, settings.framework)
    theirs = load(replace(start, data=None))
    rule = settings.update.facts.praat
    arguments = [settings.noise, rule, settings.plasticity, settings.iterations, 1, 1, 0, True, 1]
    if any(len(word.parses) > 1 for word in language.words):
        heard = load(otk.Data(otk.Datum(None, w.output, w.weight) for w in language.words))
        command = [settings.parser.facts.praat, 1, *arguments, 0]
    else:
        heard = load(otk.Data((w.input, w.output, w.weight) for w in language.words))
        command = ["Learn", *arguments]
    began = time.process_time()
    call([theirs, heard], *command)
    seconds = time.process_time() - began
    values = [call(theirs, "Get ranking value", k + 1) for k in range(len(grammar.constraints))]
    return seconds, start.with_values(values)
