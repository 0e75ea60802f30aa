"""The parsers. After an error, each chooses the parse of the word that the learner learns from.

A constraint is a W if the loser violates it more than the parse does, and an L if less.

A function added here, or in `updates`, becomes a choice of every command. It can do more than a
user's, such as produce the word again with fresh noise.
"""

from otk.kernel.parts import best_parse, first_parse_produced, random_below, resample
from otk.kernel.routines import Parser as Parser
from otk.kernel.state import NONE, Floats, State
from otk.learning.updates import highest, outranks

EIP_SAMPLES = 1000
_PRAAT = "Learn from partial outputs"
_EXPECTED = "the first parse that it produced when it tried again with fresh noise"
_ECONOMICAL = "the parse at the least LW distance from the loser in the {} ranking"


@Parser.register(praat=_PRAAT, words="{best} under the same noisy values")
def rip(learner: State) -> int:
    """Robust Interpretive Parsing (Tesar & Smolensky 2000), under the noise that made the error."""
    return best_parse(learner, learner.noisy)


@Parser.register(praat=f"{_PRAAT} (rrip)", words="{best} under fresh noise", resamples=True)
def rrip(learner: State) -> int:
    """Resampling RIP (Jarosz 2013): the best parse under fresh noise."""
    return best_parse(learner, resample(learner))


@Parser.register(praat=f"{_PRAAT} (eip)", words=_EXPECTED, resamples=True, may_decline=True)
def eip(learner: State) -> int:
    """Expected Interpretive Parsing (Jarosz 2013): sample productions until one is a parse."""
    return first_parse_produced(learner, EIP_SAMPLES)


@Parser.register(
    words=_EXPECTED + " or, if there was none, {best} under fresh noise", resamples=True
)
def eip_rrip(learner: State) -> int:
    """EIP, or RRIP for a word that the learner cannot yet produce (otk's default)."""
    parse = eip(learner)
    return parse if parse != NONE else rrip(learner)


@Parser.register(frameworks=["ot"], words=_ECONOMICAL.format("noise-free"), distances="before")
def erc(learner: State) -> int:
    """Jou (2023): the parse that asks for the least reranking, in the ranking without noise."""
    return most_economical(learner, learner.still.values)


@Parser.register(frameworks=["ot"], words=_ECONOMICAL.format("noisy"), distances="disharmonies")
def erc_noisy(learner: State) -> int:
    """Jou's parser, in the noisy ranking that made the error (otk's variant)."""
    return most_economical(learner, learner.noisy.values)


def most_economical(learner: State, values: Floats) -> int:
    """Return a parse at the least LW distance from the loser, ties at random."""
    marks, tally, tied = learner.tableaux.marks, learner.tally, learner.outputs.candidates
    least, count = len(values), 0
    for parse in learner.words.parses.members[tally.first_parse : tally.end_parse]:
        distance = lw_distance(marks[tally.produced], marks[parse], values)
        if distance < least:
            least, count = distance, 0
        if distance == least:
            tied[count] = parse
            count += 1
    return int(tied[random_below(learner, count)])


def lw_distance(loser: Floats, parse: Floats, values: Floats) -> int:
    """Count the constraints that the highest W must pass to outrank every L (Jou 2023).

    A parse with no W comes after all others. Equal values are ranked as the file lists them.
    """
    top_w, top_l = highest(loser, parse, values), highest(parse, loser, values)
    if top_w == NONE:
        return len(values)
    passed = 0
    for k in range(len(values) if top_l != NONE else 0):
        passed += outranks(values, k, top_w) and not outranks(values, k, top_l)
    return passed
