"""A common look. Colours are Okabe and Ito's, and never the only thing that tells marks apart."""

import itertools
import math
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import NullFormatter, StrMethodFormatter
from PIL import Image

from rave.study.analysis.results import Results
from rave.study.analysis.statistics import Estimate
from rave.study.config.outputs import FIGURE_FORMATS
from rave.study.present.prose import MADE_LABELS
from rave.tools.files import atomic

BLUE, ORANGE, GREEN, VERMILION = "#0072B2", "#E69F00", "#009E73", "#D55E00"
SKY, PURPLE, GREY = "#56B4E9", "#CC79A7", "#6b6b6b"
WIDTH = 7.2
"""Inches: the text width of a two-column paper."""
RC: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 8.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e4e4e4",
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "text.parse_math": False,
}
PUBLISHED: dict[str, Any] = {"marker": "D", "mfc": "white", "mec": "black", "ms": 4.5, "ls": ""}
_MARKS = {"*": "is told each sample's CWE.", "†": MADE_LABELS}


def figure(height: float) -> Figure:
    return Figure(figsize=(WIDTH, height), layout="constrained")


def line_styles() -> Iterator[dict[str, Any]]:
    colours = itertools.cycle([BLUE, ORANGE, GREEN, VERMILION, SKY, PURPLE, GREY])
    dashes = itertools.cycle(["-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1))])
    return ({"color": c, "ls": d, "lw": 1.3} for c, d in zip(colours, dashes, strict=False))


def label(results: Results, name: str) -> str:
    return name + mark(results, name)


def mark(results: Results, configuration: str) -> str:
    """For one that knows the labels. `save` explains the marks."""
    if configuration in results.labellers:
        return " †"
    return " *" if results.told_label(configuration) else ""


def point(axes: Axes, y: float, estimate: Estimate, scale: float = 100, /, **style: Any) -> None:
    """With its interval, and by default as a percentage."""
    if not math.isnan(estimate.value):
        value, low, high = (scale * part for part in (estimate.value, estimate.low, estimate.high))
        axes.errorbar(value, y, xerr=[[value - low], [high - value]], ms=4, lw=1, ls="", **style)


def published(axes: Axes, y: float, rate: float | None) -> None:
    if rate is not None:
        axes.plot(100 * rate, y, label="Published", zorder=3, **PUBLISHED)


def percent_rows(axes: Axes, labels: list[str]) -> None:
    axes.set_yticks(range(len(labels)), labels)
    axes.set(xlim=(-4, 104), ylim=(len(labels) - 0.4, -0.6))
    axes.grid(axis="x")


def plain_log(axes: Axes, which: str) -> None:
    axes.set(**{f"{which}scale": "log"})
    axis = getattr(axes, f"{which}axis")
    axis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axis.set_minor_formatter(NullFormatter())


def legend(drawing: Figure, columns: int = 4) -> None:
    """One entry per label, for all panels."""
    entries = {
        label: handle
        for axes in drawing.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    if entries:
        drawing.legend(entries.values(), entries, loc="outside lower center", ncols=columns)


def save(drawing: Figure, stem: Path, notice: str) -> None:
    for sign, meaning in _MARKS.items():
        if any(text.get_text().endswith(f" {sign}") for text in drawing.findobj(Text)):
            notice = f"{notice} {sign} {meaning}".strip()
    if notice:
        drawing.suptitle(textwrap.fill(notice, 120), fontsize=7.5, color=GREY, style="italic")
    for suffix in FIGURE_FORMATS:
        with atomic(stem.with_suffix(f".{suffix}")) as scratch:
            # Without a date, rebuilding a figure from the same data gives the same file.
            metadata = {"CreationDate": None} if suffix == "pdf" else {}
            drawing.savefig(scratch, format=suffix, dpi=170, metadata=metadata)
            if suffix == "png":
                _with_palette(scratch)
        drawing.set_layout_engine("none")  # laid out once is enough


def _with_palette(path: Path) -> None:
    """A third of the size, in the folder and in the page."""
    with Image.open(path) as drawn:
        colours = drawn.convert("RGB")
    colours.quantize(dither=Image.Dither.NONE).save(path, "png")
