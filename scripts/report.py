"""otk report"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import otk
from otk.errors import OtkError
from otk.files import PICTURES, check_suffix, check_writable
from otk.scripts.console import show, show_json, show_table
from otk.scripts.options import AsJson

if TYPE_CHECKING:
    from otk.experiments.summary import Comparison, Report

_PICTURE = "as PNG, SVG or PDF"


def report(
    runs: Annotated[
        list[Path], typer.Argument(metavar="RUNS...", help="CSV files from otk experiment.")
    ],
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help=f"Draw success by learner, {_PICTURE}.")
    ] = None,
    curves: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help=f"Draw success against data seen, {_PICTURE}."),
    ] = None,
    hardest: Annotated[int, typer.Option(min=0, help="How many hard languages to list.")] = 10,
    all_pairs: Annotated[
        bool,
        typer.Option(
            "--all-pairs",
            help="Compare all pairs. By default, of more than six learners, only those that "
            "differ in one setting.",
        ),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Compare an experiment's learners by success and by the data they need."""
    from otk.formats.render import plots

    pictures = [(p, draw) for p, draw in ((plot, plots.success), (curves, plots.curves)) if p]
    for path, _ in pictures:
        check_writable(path, *runs)
        check_suffix(path, PICTURES)
    if plot and curves and plot.resolve() == curves.resolve():
        raise OtkError("is named for both plots; give each its own file.", plot)
    summary = otk.report(*runs)
    if pictures and not summary.scored:
        raise OtkError("there is no success to plot, as all the languages have free variation.")
    for path, draw in pictures:
        draw(summary, path)
    if as_json:
        show_json(summary.to_dict(hardest, all_pairs))
        return
    show_success(summary)
    if summary.scored:
        _show_effort(summary)
    if comparisons := summary.comparisons(all_pairs):
        _show_comparisons(comparisons)
    if failed := summary.hardest(hardest):
        show("\nThe hardest languages, over all learners\n")
        rows = [(name, f"{won:,} of {n:,}", f"{100 * won / n:.1f}") for name, won, n in failed]
        show_table(["Language", "Successes", "%"], rows, "lrr")


def figure(number: float | None, style: str = ".2f") -> str:
    return "-" if number is None else format(number, style)


def show_success(summary: "Report") -> None:
    rows = []
    for learner in summary.learners:
        counts, interval = learner.to_dict(), learner.interval
        span = "{:.2f} to {:.2f}".format(*interval) if interval else "-"
        figures = figure(learner.mean), figure(learner.sd), span
        rows.append((learner.label, counts["languages"], counts["runs"], *figures))
    show("Percent of languages learned: mean and SD across runs\n")
    show_table(["Learner", "Languages", "Runs", "Mean", "SD", "95% interval"], rows, "lrrrrr")
    if any(learner.unscored for learner in summary.learners):
        show("\nLanguages with free variation are not scored; see otk evaluate for those.")


def _show_effort(summary: "Report") -> None:
    rows = [
        (
            learner.label,
            *(
                figure(learner.median(c), ",.10g")
                for c in ("changes", "first_correct", "last_error")
            ),
            figure(learner.half_learned, ",.10g"),
        )
        for learner in summary.scored
    ]
    show("\nGrammar changes and data needed: medians of the successful runs\n")
    header = ["Learner", "Changes", "First correct", "Last error", "Half learned"]
    show_table(header, rows, "lrrrr")
    show("\nHalf learned is the median first correct of all runs, with failures as endless.")


def _against(pair: "Comparison") -> str:
    """Shorten a long second label to what differs from the first."""
    words = [word for word in pair.second.split() if word not in pair.first.split()]
    return " ".join(["with", *words]) if words and len(pair.second) > 20 else pair.second


def _show_comparisons(comparisons: "list[Comparison]") -> None:
    rows = [
        (
            pair.first,
            _against(pair),
            figure(pair.difference, "+.2f"),
            figure(pair.t),
            figure(pair.df, ".1f"),
            figure(pair.p, ".2g"),
            "{} vs {}".format(*pair.fewer_changes),
        )
        for pair in comparisons
    ]
    show("\nWelch tests on success: two-sided, not corrected for multiple comparisons\n")
    show_table(["Learner", "Against", "Lead", "t", "df", "p", "Fewer changes"], rows, "llrrrrr")
    show("\nFewer changes counts the languages on which each has the lower median.")
