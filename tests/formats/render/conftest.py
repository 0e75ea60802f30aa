import numpy as np
import pytest

from otk import Constraint, Grammar, Tableau


@pytest.fixture
def awkward():
    """Names that mean something to HTML, LaTeX, rich, Praat or matplotlib."""
    return ["<script>", "a&b", "50%", "_V__V", "*C#", r"\input{x}", "[bold]", "$x^2$", "=ta"]


@pytest.fixture
def awkward_grammar(awkward):
    constraints = [Constraint(name, -place) for place, name in enumerate(awkward)]
    return Grammar(constraints, [Tableau("<b>in</b>", awkward, np.eye(len(awkward)))])


@pytest.fixture
def wide():
    """74 constraints in strata of three, all of them violated, and one with a very long name."""
    names = [f"Constraint{k:02}" for k in range(74)]
    names[40] = "Align(the left edge of every prosodic word, with the left edge of some foot)"
    marks = np.random.default_rng(1).integers(1, 4, (3, 74))
    forms = ["one", "two words", "a long candidate " * 6]
    constraints = [Constraint(name, -(k // 3)) for k, name in enumerate(names)]
    return Grammar(constraints, [Tableau("wide", forms, marks)])
