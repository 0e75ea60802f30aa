"""`otk typology`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import otk
from otk.analysis.limits import LANGUAGES, SECONDS
from otk.errors import OtkError
from otk.files import check_writable
from otk.results import counted
from otk.scripts.console import note, say, show, show_json
from otk.scripts.examples import write_new
from otk.scripts.options import AsJson, GrammarFile, Seconds, Theory

MOST_WINNERS = 5000  # more than this are printed only on request


def typology(
    grammar: GrammarFile,
    framework: Theory = None,
    write: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Save each overt language as a data file in this folder."),
    ] = None,
    full: Annotated[
        bool, typer.Option("--full", help="With --write: save the languages' full structures.")
    ] = False,
    winners: Annotated[
        bool, typer.Option("--winners", help="Print every winner, however many there are.")
    ] = False,
    bounded: Annotated[
        bool, typer.Option("--bounded", help="List the harmonically bounded candidates instead.")
    ] = False,
    output: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="With --bounded: save the grammar without them."),
    ] = None,
    limit: Annotated[int, typer.Option(help="Stop beyond this many languages.")] = LANGUAGES,
    seconds: Seconds = SECONDS,
    as_json: AsJson = False,
) -> None:
    """List every language that the constraints can generate, each with a grammar."""
    if bounded and (write or winners):
        raise OtkError("--bounded lists candidates, not languages; drop --write and --winners.")
    if output and not bounded:
        raise OtkError("--output goes with --bounded; to save the languages, use --write DIR.")
    if full and not write:
        raise OtkError("--full says what to save; add --write DIR.")
    if output:
        check_writable(output, grammar)
    if write and write.exists() and not write.is_dir():
        raise OtkError("is a file; name a folder to write into.", write)
    loaded = otk.read(grammar, otk.Grammar)
    if bounded:
        _bounded(loaded, framework, seconds, output, as_json)
        return
    found = otk.typology(loaded, framework=framework, limit=limit, seconds=seconds)
    if write:
        data = {each.name: each.data for each in found.languages} if full else found.overt_languages
        write_new({f"{name}.txt": rows for name, rows in data.items()}, write)
        note(f"Saved {counted(len(data), 'language')} in {write}.")
    if as_json:
        show_json(found.to_dict())
    else:
        _show_languages(found, winners or found.table.size <= MOST_WINNERS)


def _show_languages(found: "otk.Typology", winners: bool) -> None:
    from otk.analysis.solve.analyses import described

    inputs = [tableau.input for tableau in found.grammar.tableaux]
    for language in found.languages:
        overt = f" ({language.overt})" if found.hides_structure else ""
        say(f"{language.name}{overt}: {described(language.values, found.framework)}")
        if winners:
            for input, winner in zip(inputs, language.outputs, strict=True):
                say(f"  {input}: {winner}")
            show()
    if not winners:
        show()
        note("To see their winners, add --winners, --json or --write DIR.")
    total = f"{counted(len(found.languages), 'language')} under {found.framework.upper()}"
    heard = len({language.overt for language in found.languages})
    show(
        f"{total}; {heard:,} differ in their overt forms." if found.hides_structure else f"{total}."
    )


def _bounded(
    grammar: "otk.Grammar",
    framework: str | None,
    seconds: float,
    output: Path | None,
    as_json: bool,
) -> None:
    from otk.analysis.search.problem import ot_or_hg
    from otk.analysis.typology.contenders import without

    losers = otk.bounded(grammar, framework=framework, seconds=seconds)
    if output:
        otk.write(without(grammar, losers), output)
    total, chosen = len(grammar.candidates), ot_or_hg(grammar, framework)
    if as_json:
        counts = {"framework": chosen, "candidates": total, "contenders": total - len(losers)}
        show_json(counts | {"bounded": list(map(asdict, losers))})
        return
    for loser in losers:
        why = ", given the fixed rankings" if loser.fixed else ""
        say(f"{loser.input}: {loser.candidate} loses to {' or '.join(loser.by)}{why}")
    show(f"Bounded under {chosen.upper()}: {len(losers):,} of {counted(total, 'candidate')}.")
