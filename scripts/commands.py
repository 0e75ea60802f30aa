"""The commands, with what the help of each shows first."""

from typing import NamedTuple


class Command(NamedTuple):
    """Its `options` are the parameters that most people need."""

    panel: str
    summary: str
    options: str
    examples: tuple[str, str]


# Each is the function of the same name in the module of that name, loaded only when it is run.
COMMANDS = {
    "tableau": Command(
        "Analyse",
        "Draw tableaux in the terminal, or for a paper or slides.",
        "ranking input comparative arguments output",
        (
            'table.xlsx --ranking "Max >> Dep >> NoCoda"',
            "theory.toml --input bad --output tableau.docx",
        ),
    ),
    "solve": Command(
        "Analyse",
        "Find a ranking or weights for the data, or show why there are none.",
        "framework method output plot show",
        ("table.xlsx --output handout.docx", "grammar.txt data.txt --framework hg"),
    ),
    "typology": Command(
        "Analyse",
        "List every language that the constraints can generate.",
        "framework fixed t_order bounded table show",
        ("theory.toml", "table.xlsx --framework hg --table languages.docx"),
    ),
    "marks": Command(
        "Analyse",
        "Show what each mark is for, or check a table against a theory.",
        "input candidate constraints",
        ("theory.toml --input bad", "theory.toml table.xlsx"),
    ),
    "learn": Command(
        "Learn",
        "Learn a grammar from data, as a child might.",
        "learner framework parser iterations seed output plot",
        (
            "grammar.txt data.txt --parser rrip",
            "table.xlsx --framework hg --seed 1 --output learned.json",
        ),
    ),
    "fit": Command(
        "Learn",
        "Fit MaxEnt weights to all the data at once.",
        "sigma columns output plot table",
        ("table.xlsx --output weights.json", "theory.toml trials.csv --sigma 10"),
    ),
    "evaluate": Command(
        "Learn",
        "Show what a grammar predicts, for its own words or for new ones.",
        "initial ranking framework noise temperature table",
        ("weights.json new-words.xlsx", 'theory.toml --ranking "Max >> Dep" --noise 0'),
    ),
    "compare": Command(
        "Learn",
        "Compare models by likelihood and by cross-validation.",
        "data drop_each sigma framework folds table",
        ("table.xlsx --drop-each", "first.toml second.toml --data trials.csv"),
    ),
    "validate": Command(
        "Learn",
        "Check otk against the real Praat, on your own files.",
        "framework update runs seed",
        ("grammar.txt data.txt", "table.xlsx --framework hg"),
    ),
    "experiment": Command(
        "Experiment",
        "Run a grid of languages and learners.",
        "runs seed framework parser iterations output",
        (
            "grammar.txt languages --parser rip,rrip --output runs.csv",
            "theory.toml --typology --framework ot,hg",
        ),
    ),
    "report": Command(
        "Experiment",
        "Compare the learners of an experiment.",
        "why plot curves table show",
        ("runs.csv", "runs.csv --table learners.docx"),
    ),
    "replicate": Command(
        "Experiment",
        "Run a paper's design, and show our figures beside its own.",
        "languages runs seed output",
        ("jarosz-2013 --languages languages", "jou-2023 --runs 1"),
    ),
    "generate": Command(
        "Experiment",
        "Make languages from random grammars.",
        "output count framework seed",
        (
            "grammar.txt --count 20 --output languages",
            "theory.toml --framework hg --output languages",
        ),
    ),
    "examples": Command(
        "Files",
        "List or save the built-in theories, constraints and data.",
        "write",
        ("", "devoicing --write ."),
    ),
    "info": Command(
        "Files",
        "Say what a file holds, and how otk reads it.",
        "columns sheet show",
        ("table.xlsx", "trials.csv --columns speaker=who"),
    ),
    "convert": Command(
        "Files",
        "Save a grammar or data in another format.",
        "to data data_output",
        ("theory.toml table.xlsx", "table.xlsx otsoft.txt --to otsoft"),
    ),
}


def epilog(name: str, everything: bool) -> str:
    lines = ["Examples:", *(f"otk {name} {example}" for example in COMMANDS[name].examples)]
    return "\n\n".join(lines + [f"For every option: otk {name} --help-all"] * (not everything))
