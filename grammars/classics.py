"""Small grammars from the literature."""

from otk.model.grammar import ARROW, Constraint, Grammar, Tableau


def nocoda() -> Grammar:
    """Return the first grammar of Praat's tutorial, in which NoCoda deletes the t of /pat/."""
    return Grammar(
        [Constraint("NoCoda", 100), Constraint("Parse", 90)],
        [
            Tableau("pat", ["pa", "pat"], [[0, 1], [1, 0]]),
            Tableau("pa", ["pa"], [[0, 0]]),
        ],
    )


def polish() -> Grammar:
    """Return tableau (2) of Jarosz (2013), whose ranking wrongly gives final stress."""
    parses = {
        f"[ˈtɛlɛfɔn]{ARROW}/(ˈtɛlɛ)fɔn/": [1, 1, 0, 0],
        f"[tɛˈlɛfɔn]{ARROW}/(tɛˈlɛ)fɔn/": [1, 0, 1, 0],
        f"[tɛˈlɛfɔn]{ARROW}/tɛ(ˈlɛfɔn)/": [0, 1, 0, 1],
        f"[tɛlɛˈfɔn]{ARROW}/tɛ(lɛˈfɔn)/": [0, 0, 1, 1],
    }
    values = {"AllFeetRight": 106, "Iambic": 104, "Trochaic": 102, "AllFeetLeft": 100}
    return Grammar(
        [Constraint(name, value) for name, value in values.items()],
        [Tableau("|tɛlɛfɔn|", parses, list(parses.values()))],
    )


def pater2008() -> Grammar:
    """Return the problem of Pater (2008): only A >> B >> C >> D >> E makes every a-form win."""
    return Grammar(
        "ABCDE",
        [
            Tableau("1", ["1a", "1b"], [[0, 1, 0, 0, 0], [1, 0, 1, 0, 0]]),
            Tableau("2", ["2a", "2b"], [[0, 0, 1, 0, 0], [0, 1, 0, 1, 0]]),
            Tableau("3", ["3a", "3b"], [[0, 0, 0, 1, 0], [0, 0, 1, 0, 1]]),
            Tableau("4", ["4a", "4b"], [[0, 0, 0, 0, 1], [0, 0, 0, 1, 0]]),
        ],
    )
