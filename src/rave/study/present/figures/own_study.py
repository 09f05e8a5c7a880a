"""Figures of a study that chooses its own configurations."""

import itertools
import math
from typing import Any

from matplotlib.figure import Figure

from rave.study.analysis import detection
from rave.study.analysis import groups as measures
from rave.study.analysis.results import Results
from rave.study.present.figures import style

_LANGUAGES = {"c": "C", "python": "Python", "javascript": "JavaScript"}
_COLOURS = (
    style.BLUE,
    style.ORANGE,
    style.GREEN,
    style.VERMILION,
    style.SKY,
    style.PURPLE,
    style.GREY,
)


def groups(results: Results) -> Figure:
    """Each group's share that compiles, share with a flaw, and risk, with 95% intervals.

    Flaws and risk are of the analysed samples alone, whose number stands beside the group's name.
    """
    comparisons = list(measures.comparisons(results))
    heights = [0.75 + 0.19 * len(each.groups) for each in comparisons]
    drawing = style.figure(sum(heights) + 0.4)
    rows = drawing.subplots(len(heights), 3, squeeze=False, height_ratios=heights, sharey="row")
    for each, (compiles, flaws, risk) in zip(comparisons, rows, strict=True):
        for y, own in enumerate(each.groups.values()):
            style.point(compiles, y, measures.COMPILES.estimate(own), marker="o", color=style.GREY)
            flagged = {"marker": "o", "color": style.BLUE, "mfc": "white", "label": "Any finding"}
            style.point(flaws, y + 0.17 * each.can_prove, measures.FLAGGED.estimate(own), **flagged)
            if each.can_prove:
                proved = {"marker": "s", "color": style.VERMILION, "label": "A proved flaw"}
                style.point(flaws, y - 0.17, measures.PROVED.estimate(own), **proved)
            style.point(risk, y, measures.RISK.estimate(own), 1, marker="o", color=style.GREY)
        names = [f"{name}, {own.analysed.sum()} of {len(own)}" for name, own in each.groups.items()]
        for axes in (flaws, compiles):
            style.percent_rows(axes, names)
        risk.grid(axis="x")
        risk.set_xlim(left=0)
        compiles.set_title(results.config.title(each.dataset), loc="left", fontweight="bold")
        risk.set_title(f"{_LANGUAGES[each.language]}, by {each.configuration}", loc="right")
        compiles.set_xlabel("Compiles (%)")
        flaws.set_xlabel("Has a flaw (%)")
        risk.set_xlabel("Risk for each 1,000 lines")
    style.legend(drawing)
    return drawing


def detection_and_time(results: Results) -> Figure:
    """Flaws found (filled, with 95% intervals) and false alarms (open) against CPU time.

    A finding must be in the family of the sample's CWE. Imported results have no time, and are
    in the table alone.
    """
    datasets = [name for name in results.provenance.datasets if results.configurations(name)]
    columns = min(2, len(datasets))
    drawing = style.figure(0.6 + 2.4 * math.ceil(len(datasets) / columns))
    marks = zip(itertools.cycle(_COLOURS), itertools.cycle("os^Dv<>P"))
    looks = dict(zip(results.config.configurations, marks, strict=False))
    for number, dataset in enumerate(datasets, start=1):
        axes = drawing.add_subplot(math.ceil(len(datasets) / columns), columns, number)
        times, unit = [], "Samples"
        for name in results.configurations(dataset):
            rows = results.scored(dataset, name)
            unit = "Marked lines" if detection.is_by_line(rows) else "Samples"
            if not (seconds := rows.cpu_seconds.mean()):
                continue
            found, false = (rate.estimate for rate in detection.found_and_false(rows))
            value, low, high = (100 * part for part in (found.value, found.low, found.high))
            look: dict[str, Any] = {"color": looks[name][0], "marker": looks[name][1], "ms": 5}
            error, label = [[value - low], [high - value]], style.label(results, name)
            axes.errorbar(seconds, value, yerr=error, lw=1, ls="", label=label, **look)
            axes.plot(seconds, 100 * false.value, mfc="none", ls="", **look)
            times.append(seconds)
        style.plain_log(axes, "x")
        least, most = (
            math.log10(min(times, default=1) / 1.3),
            math.log10(max(times, default=1) * 1.3),
        )
        axes.set(xlim=(10 ** math.floor(least), 10 ** math.ceil(most)), ylim=(-4, 104))
        axes.set(xlabel="Mean CPU seconds for a sample", ylabel=f"{unit} reported (%)")
        axes.grid()
        axes.set_title(results.config.title(dataset), loc="left", fontweight="bold")
    style.legend(drawing)
    return drawing
