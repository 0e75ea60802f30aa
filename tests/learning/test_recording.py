"""A seed decides a run, however it is watched."""

import numpy as np
import pytest

import otk

GRAMMAR, DATA = otk.grammars.metrical(trochaic=True), otk.distributions.lang55()


def learn(**options):
    return otk.learn(GRAMMAR, DATA, **{"iterations": 70_000, "initial": 10, "seed": 3, **options})


@pytest.mark.parametrize(
    "settings",
    [
        {"parser": "rip"},
        {"framework": "hg"},
        {"parser": "erc", "order": "shuffled", "update": "jou"},
        {"parser": "rrip", "chews": 3, "stages": 3, "plasticity_noise": 0.2},
        {"parser": "rip", "update": "edcd", "chews": 2, "iterations": 5000},
        {"framework": "maxent", "iterations": 3000},
    ],
    ids=str,
)
@pytest.mark.slow
def test_history_trace_and_progress_do_not_change_the_result(settings):
    plain = learn(**settings)
    for watching in (
        {"history": 200},
        {"trace": 300},
        {"criterion": 0.9, "test": DATA},
        {"progress": lambda *_: None, "trace": 1},
    ):
        watched = learn(**settings, **watching)
        assert (watched.values, watched.statistics) == (plain.values, plain.statistics)


def test_the_settings_shown_repeat_the_run_and_another_seed_does_not():
    first = learn(seed=None).to_dict()
    assert otk.learn(GRAMMAR, DATA, **first["settings"]).to_dict() == first
    assert learn(seed=1).values != learn(seed=2).values


def test_the_history_is_what_the_trace_adds_up_to():
    result = learn(iterations=2000, history=30, trace=2000)
    trace, history = result.trace, result.history
    assert len(trace) == result.errors
    assert trace[-1].datum == result.last_error
    assert (history.data[0], history.data[-1]) == (0, 2000)
    for data, errors, values in zip(history.data, history.errors, history.values, strict=True):
        steps = [step for step in trace if step.datum <= data]
        assert errors == len(steps)
        assert values == pytest.approx(np.full(12, 10) + sum(s.after - s.before for s in steps))


def test_an_exception_in_progress_stops_the_run():
    def stop(done, total):
        assert done < total == 10**11
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        learn(iterations=10**11, progress=stop)
