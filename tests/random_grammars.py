"""Seeded random grammars and data for the tests of the learner."""

import numpy as np

import otk
from otk.learning.run import Run
from otk.model.language import match
from otk.model.optima import winners


def random_grammar(
    seed,
    framework="ot",
    *,
    constraints=5,
    tableaux=3,
    candidates=6,
    forms=3,
    marks=(0, 0, 1, 1, 2),
    centre=10,
    spread=2,
    hidden=False,
    extras=False,
    leak=0,
):
    """Each tableau has `forms` overt forms, shared among the tableaux if inputs are `hidden`.

    `extras` adds fixed rankings and each constraint's own plasticity.
    """
    rng = np.random.default_rng(seed)
    values = rng.normal(centre, spread, constraints)
    own = rng.choice([0.5, 1, 2] if extras else [1], constraints)
    top, middle, bottom = rng.permutation(max(constraints, 3))[:3]
    return otk.Grammar(
        # Named against the alphabet, so that order by name and by position differ.
        [otk.Constraint(f"C{99 - k}", values[k], plasticity=own[k]) for k in range(constraints)],
        [
            otk.Tableau(
                f"|{t}|",
                [f"[{0 if hidden else t}.{c % forms}] \\-> /{t}.{c}/" for c in range(candidates)],
                rng.choice(marks, (candidates, constraints)),
            )
            for t in range(tableaux)
        ],
        framework,
        leak,
        [(middle, bottom), (top, middle)] if extras else [],
    )


def first_forms(grammar):
    """Each tableau's first overt form, ever more frequent: data that no grammar need fit."""
    return otk.Data((t.input, t.overt_forms[0], n) for n, t in enumerate(grammar.tableaux, 1))


def shared_forms(grammar):
    """Two overt forms without inputs, for a grammar with `hidden` inputs."""
    forms = grammar.tableaux[0].overt_forms
    return otk.Data([otk.Datum(None, forms[0], 2), otk.Datum(None, forms[1], 1)])


def own_forms(grammar):
    """What the grammar itself says without noise, so that it seldom errs."""
    best = (winners(grammar, t)[0] - grammar.starts[t] for t in range(len(grammar.tableaux)))
    return otk.Data(
        (t.input, t.overt_forms[c]) for t, c in zip(grammar.tableaux, best, strict=True)
    )


def start(grammar, data, *, shortcuts=True, moments=(), **options):
    language = match(grammar, data)
    settings = otk.Settings(**{"seed": 1, **options}).own(grammar, language)
    return Run(grammar, language, settings, shortcuts=shortcuts, moments=moments)
