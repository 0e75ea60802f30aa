"""Built-in grammars. The data that go with them are in `otk.distributions`."""

from dataclasses import replace
from functools import cache
from importlib.resources import files

from otk.errors import OtkError
from otk.model.grammar import Grammar, Tableau
from otk.theory.theory import Theory

__all__ = ["metrical", "nocoda", "pater2008", "polish", "theory", "theory_files"]


def theory_files() -> dict[str, str]:
    """Return the text of each built-in theory file, by its name."""
    found = (file for file in files(__name__).iterdir() if file.name.endswith(".toml"))
    return {file.name.removesuffix(".toml"): file.read_text("utf-8") for file in found}


def theory(name: str) -> Theory:
    """Return one of the theories that `otk examples` lists, such as "cv" or "tongue-root"."""
    texts = theory_files()
    if name not in texts:
        raise OtkError(f'no theory is called "{name}"; choose from {", ".join(sorted(texts))}.')
    return Theory.from_text(texts[name])


def _as_in_praat(name: str) -> Grammar:
    """Return a theory's grammar with no more than a Praat file can hold."""
    grammar = theory(name).grammar()
    plain = (replace(constraint, faithfulness=None) for constraint in grammar.constraints)
    return replace(grammar, constraints=tuple(plain))


@cache
def metrical(trochaic: bool = False) -> Grammar:
    """Return the 62 tableaux of light (L) and heavy (H) syllables, all constraints at 100.

    Trochees are favoured by FtNonfinal, as in Tesar & Smolensky (2000) and Jarosz (2013), or by
    Trochaic, as in Jou (2023). A candidate is an overt form and a footing, as in
    `[L1 L] \\-> /(L1 L)/`, where 1 is primary stress and 2 secondary.
    """
    return _as_in_praat("metrical-trochaic" if trochaic else "metrical")


def nocoda() -> Grammar:
    """Return the first grammar of Praat's tutorial, in which NoCoda deletes the t of /pat/."""
    return _as_in_praat("nocoda")


def polish() -> Grammar:
    """Return tableau (2) of Jarosz (2013), whose ranking wrongly gives final stress."""
    return _as_in_praat("polish")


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
