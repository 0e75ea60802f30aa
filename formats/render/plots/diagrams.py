"""Names joined by lines, as a picture, as TikZ or as Graphviz's DOT."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from io import BytesIO
from itertools import pairwise
from math import copysign
from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch
from matplotlib.path import Path as Line

from otk.errors import OtkError
from otk.files import DIAGRAMS, AnyPath, check_suffix, replacing
from otk.formats.render import latex
from otk.formats.render.plots.canvas import Canvas, Look, drawing
from otk.formats.render.plots.layering import arrange
from otk.formats.render.table import FONTS, Illustration, ems
from otk.notation import Span, heading

MOST_LINES = 600  # no picture with more can be read

# Lengths in inches.
_EM, _LINE, _GAP, _LANE, _BETWEEN, _CLEAR = 0.125, 0.16, 0.25, 0.12, 0.4, 0.03
_WIDEST = 200  # for TeX and for PDF

Spot = tuple[float, float]


class Link(NamedTuple):
    start: int
    end: int
    dashed: bool = False
    arrow: bool = False


@dataclass(frozen=True)
class Diagram:
    """Each node has some lines of text, or none if it is the "or" of a disjunction.

    Links run down where they can. With `capitals`, the text is constraints' names.
    """

    nodes: Sequence[Sequence[str]]
    links: Sequence[Link]
    capitals: bool = False
    title: str | None = None

    def gathered(self) -> "Diagram":
        """List together the constraints that no line touches, so that they do not look ranked."""
        linked = sorted({end for link in self.links for end in link[:2]})
        alone = [" ".join(lines) for n, lines in enumerate(self.nodes) if n not in linked]
        if not (alone and self.capitals):
            return self
        rows = [", ".join(alone[n : n + 3]) for n in range(0, len(alone), 3)]
        listing = ["Not ranked:", *(f"{row}," for row in rows[:-1]), rows[-1]]
        links = [
            link._replace(start=linked.index(link.start), end=linked.index(link.end))
            for link in self.links
        ]
        return replace(self, nodes=[*(self.nodes[n] for n in linked), listing], links=links)

    @cached_property
    def texts(self) -> list[Sequence[str]]:
        return [lines or ["or"] for lines in self.nodes]

    @cached_property
    def widths(self) -> list[float]:
        return [max(map(ems, lines)) * _EM + _GAP for lines in self.texts]

    @cached_property
    def layout(self) -> tuple[list[Spot], list[list[Spot]]]:
        """The middle of each node, and the corners of each link."""
        places, routes = arrange(self.widths, [link[:2] for link in self.links], _LANE)
        halves = [_LINE * len(lines) / 2 + _CLEAR for lines in self.texts]
        tallest = [0.0] * (1 + max(layer for _, layer in places))
        for (_, layer), half in zip(places, halves, strict=True):
            tallest[layer] = max(tallest[layer], half)
        reach = max((abs(a[0] - b[0]) for route in routes for a, b in pairwise(route)), default=0.0)
        between = min(max(_BETWEEN, reach / 6), 1.5)  # or long lines would lie too flat
        heights = [0.0]
        for upper, lower in pairwise(tallest):
            heights.append(heights[-1] - upper - between - lower)
        corners = []
        for link, route in zip(self.links, routes, strict=True):
            # Straight through each layer, and aslant only between them, where there is no text.
            down = 1 if route[0][1] < route[-1][1] else -1
            points = [
                (x, heights[n] + side * tallest[n]) for x, n in route for side in (down, -down)
            ]
            # A line that runs up starts to one side, clear of the arrows that end at its node.
            (x, layer), text = route[0], self.widths[link.start] - _GAP
            x += (down < 0) * copysign(text / 3, route[1][0] - x)
            points[:2] = (x, heights[layer] - down * halves[link.start]), (x, points[1][1])
            points[-1] = route[-1][0], heights[route[-1][1]] + down * halves[link.end]
            corners.append(list(dict.fromkeys(points)))
        return [(x, heights[layer]) for x, layer in places], corners

    @cached_property
    def bounds(self) -> tuple[float, float, float, float]:
        """The left, right, bottom and top."""
        middles, corners = self.layout
        xs, ys = zip(
            *(corner for route in corners for corner in route),
            *(
                (x + side * width / 2, y + side * (_LINE * len(lines) + _GAP) / 2)
                for (x, y), width, lines in zip(middles, self.widths, self.texts, strict=True)
                for side in (-1, 1)
            ),
            strict=True,
        )
        return min(xs) - _CLEAR, max(xs) + _CLEAR, min(ys), max(ys)


def show(diagram: Diagram, path: AnyPath | None, look: Look, remedy: str) -> Figure:
    """Draw a diagram with the user's labels, and save it in the format that `path` names."""
    if path is not None:
        check_suffix(path, DIAGRAMS)
    writer = {".tex": _tikz, ".dot": _dot}.get(Path(path or "").suffix.lower())
    with drawing(None if writer else path, look, 1, 1) as canvas:
        width = 24 if diagram.capitals else 60
        nodes = [
            [line for text in lines for line in canvas.label(text, width).split("\n")]
            for lines in diagram.nodes
        ]
        diagram = Diagram(nodes, diagram.links, diagram.capitals, look.get("title")).gathered()
        if len(diagram.links) <= MOST_LINES and max(map(abs, diagram.bounds)) < _WIDEST / 2:
            _picture(diagram, canvas)
        elif writer is not _dot:
            size = f"{len(diagram.nodes):,} nodes and {len(diagram.links):,} lines"
            raise OtkError(f"a diagram of {size} is too large to draw; {remedy}, or save as .dot.")
    if path and writer:
        with replacing(path) as scratch:
            scratch.write_bytes(writer(diagram))
    return canvas.figure


def illustration(diagram: Diagram, remedy: str) -> Illustration:
    figure, file = show(diagram, None, {}, remedy), BytesIO()
    figure.savefig(file, format="png", dpi=min(300, 8000 / max(figure.get_size_inches())))
    return Illustration(file.getvalue(), figure.get_figwidth(), _tikz_picture(diagram.gathered()))


def _picture(diagram: Diagram, canvas: Canvas) -> None:
    axes, (middles, corners) = canvas.axes, diagram.layout
    ring = {"boxstyle": "circle,pad=0.2", "fc": "white", "ec": "black", "lw": 0.7}
    for lines, text, (x, y) in zip(diagram.nodes, diagram.texts, middles, strict=True):
        look = {"ha": "center", "va": "center", "bbox": None if lines else ring}
        axes.text(x, y, "\n".join(text), look, family=[*FONTS, "serif"])
    for link, route in zip(diagram.links, corners, strict=True):
        axes.add_patch(
            FancyArrowPatch(
                path=Line(route),
                arrowstyle="-|>" if link.arrow else "-",
                mutation_scale=8,
                color="black",
                linestyle=(0, (4, 2)) if link.dashed else "-",
                linewidth=0.7,
            )
        )
    left, right, bottom, top = diagram.bounds
    axes.set(xlim=(left, right), ylim=(bottom, top), xticks=[], yticks=[], frame_on=False)
    if canvas.own:
        axes.set_position((0, 0, 1, 1))
        canvas.figure.set_size_inches(right - left, top - bottom)


def _tikz(diagram: Diagram) -> bytes:
    return latex.document(_tikz_picture(diagram), latex.TIKZ)


def _tikz_picture(diagram: Diagram) -> str:
    def lines() -> Iterator[str]:
        middles, corners = diagram.layout
        yield r"\begin{center}"
        if diagram.title:
            yield latex.escaped([Span(diagram.title)]) + r"\par\medskip"
        yield r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
        yield r"\begin{tikzpicture}[x=1in, y=1in, font=\small, align=center, inner sep=2pt]"
        for n, (node, (x, y)) in enumerate(zip(diagram.nodes, middles, strict=True)):
            parts = (heading(line) if diagram.capitals else [Span(line)] for line in node)
            text = r"\\".join(f"{{{latex.escaped(part)}}}" for part in parts)
            style = "" if node else "[draw, circle, inner sep=1pt]"
            yield rf"\node{style} (n{n}) at ({x:.2f}, {y:.2f}) {{{text or 'or'}}};"
        for link, route in zip(diagram.links, corners, strict=True):
            style = ", ".join(["dashed"] * link.dashed + ["-latex"] * link.arrow)
            via = [f"({x:.2f}, {y:.2f})" for x, y in route[:-1]]
            into = "north" if route[0][1] > route[-1][1] else "south"
            if into == "north":
                via[0] = f"(n{link.start}.south)"
            way = " -- ".join([*via, f"(n{link.end}.{into})"])
            yield rf"\draw{f'[{style}]' if style else ''} {way};"
        yield r"\end{tikzpicture}}"
        yield r"\end{center}"

    return "\n".join(lines())


def _dot(diagram: Diagram) -> bytes:
    def quoted(lines: Sequence[str]) -> str:
        escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
        return '"' + "\\n".join(line.translate(escapes) for line in lines) + '"'

    lines = ["digraph {", "  node [shape=plaintext, height=0, width=0];"]
    if diagram.title:
        lines.append(f"  label={quoted([diagram.title])}; labelloc=t;")
    for n, node in enumerate(diagram.nodes):
        ring = "" if node else ", shape=circle, margin=0.02"
        lines.append(f"  n{n} [label={quoted(diagram.texts[n])}{ring}];")
    for link in diagram.links:
        style = ", ".join(["style=dashed"] * link.dashed + ["dir=none"] * (not link.arrow))
        lines.append(f"  n{link.start} -> n{link.end} [{style}];")
    return "\n".join([*lines, "}\n"]).encode()
