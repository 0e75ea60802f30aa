"""What all plots share: the figure, the user's own axes and labels, and saving."""

import io
import logging
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypedDict

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from otk.errors import OtkError
from otk.files import PICTURES, AnyPath, check_suffix, replacing
from otk.formats.render.text import wrap
from otk.notation import symbols

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")

_STYLE: dict[Any, object] = {
    "text.parse_math": False,  # dollar signs in names are text,
    "text.usetex": False,  # and so are backslashes
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "svg.fonttype": "none",
    "savefig.bbox": "tight",
}


class Look(TypedDict, total=False):
    """`ax` is matplotlib axes to draw on, and `labels` maps names to the text shown for them."""

    ax: Axes | None
    title: str | None
    xlabel: str | None
    ylabel: str | None
    labels: Mapping[str, str] | None


class Picture(Figure):
    """A figure that keeps its style when saved, and shows in a notebook without pyplot."""

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with rc_context(_STYLE):
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        file = io.BytesIO()
        self.savefig(file, format="png", dpi=110)
        return file.getvalue()


@dataclass
class Canvas:
    """`own` says that the figure is the plot's to resize, and not the user's."""

    figure: Figure
    axes: Axes
    own: bool
    unused: dict[str, str]
    labels: Mapping[str, str]
    bottom: Axes

    def label(self, name: str, width: int = 50) -> str:
        """Return the text to show for a name: the user's, if there is one."""
        self.unused.pop(name, None)
        return "\n".join(wrap(symbols(self.labels.get(name, name)), width))

    def strip_below(self, share: float) -> Axes:
        """Give up this share of the axes' height to second axes with the same x."""
        x, y, width, height = self.axes.get_position().bounds
        self.axes.set_position((x, y + (share + 0.05) * height, width, (0.95 - share) * height))
        self.axes.tick_params(labelbottom=False)
        self.bottom = self.figure.add_axes((x, y, width, share * height), sharex=self.axes)
        return self.bottom


@contextmanager
def drawing(path: AnyPath | None, look: Look, width: float, height: float) -> Iterator[Canvas]:
    """Yield a canvas of this size in inches, then label it, and save it if there is a `path`."""
    if unknown := look.keys() - Look.__annotations__.keys():
        menu = ", ".join(Look.__annotations__)
        raise OtkError(f'a plot has no option "{min(unknown)}"; choose from {menu}.')
    if path is not None:
        check_suffix(path, PICTURES)
    with rc_context(_STYLE), warnings.catch_warnings(record=True) as complaints:
        given, labels = look.get("ax"), look.get("labels") or {}
        axes = Picture((width, height)).subplots() if given is None else given
        figure = axes.figure.figure
        canvas = Canvas(figure, axes, given is None, dict(labels), labels, axes)
        yield canvas
        if canvas.unused:
            raise OtkError(f'the plot has nothing called "{min(canvas.unused)}" to label.')
        for text, put in (
            (look.get("title"), axes.set_title),
            (look.get("xlabel"), canvas.bottom.set_xlabel),
            (look.get("ylabel"), axes.set_ylabel),
        ):
            if text is not None:
                put(text)
        if path is not None:
            with replacing(path) as scratch:
                figure.savefig(scratch, dpi=min(200, 8000 / max(figure.get_size_inches())))
    if any("missing from" in str(complaint.message) for complaint in complaints):
        logging.getLogger("otk").info("The plot's font lacks some letters; SVG keeps them as text.")
