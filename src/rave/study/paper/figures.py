"""The figures that stand beside the paper's own."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rave.core.verdict import Verdict
from rave.risk.score import Tier
from rave.study.analysis import sweep
from rave.study.analysis.results import Results, by_cwe
from rave.study.analysis.scoring import STRICT, Score
from rave.study.config import BASELINE, ROUTED, Origin
from rave.study.config.validation import Language
from rave.study.paper import measures
from rave.study.paper.measures import ablated
from rave.study.present.figures import style


def per_cwe_gains(results: Results) -> Figure:
    """Points of detection rate gained over uniform, by CWE, under the paper's score.

    A dash stands where the paper's text gives no figure.
    """
    datasets = results.datasets(Language.C)
    heights = [len(results.configurations(dataset)) + 1.5 for dataset in datasets]
    drawing = style.figure(0.7 + 0.5 * len(datasets) + 0.19 * sum(heights))
    panels = drawing.subplots(len(datasets), squeeze=False, height_ratios=heights)[:, 0]
    for dataset, axes in zip(datasets, panels, strict=True):
        baseline = results.scored(dataset, BASELINE).query("vulnerable")
        cwes = [cwe for cwe, _ in by_cwe(baseline)]
        gains = {}
        for name in results.configurations(dataset):
            rows = results.scored(dataset, name, Language.C).query("vulnerable")
            if name != BASELINE and len(rows):
                gains[style.label(results, name)] = (
                    (rows.detected.astype(int) - baseline.detected)
                    .groupby(baseline.cwe)
                    .mean()[cwes]
                )
            if name == ROUTED:
                where = {"dataset": dataset, "configuration": name}
                paper = [results.published("dr_gain", **where, cwe=cwe) for cwe in cwes]
                if any(paper):
                    gains[f"{name}, published"] = np.array(paper, dtype=float)
        axes.set_title(results.config.title(dataset), loc="left", fontweight="bold")
        if cwes:
            _heatmap(axes, 100 * np.array(list(gains.values())), list(gains), cwes)
    if images := [image for axes in panels for image in axes.images]:
        drawing.colorbar(images[0], ax=panels, label=f"Points of DR over {BASELINE}", aspect=35)
    return drawing


def _heatmap(axes: Axes, values: np.ndarray, rows: list[str], cwes: list[str]) -> None:
    axes.imshow(values, cmap="PuOr", vmin=-100, vmax=100, aspect="auto")
    axes.set_yticks(range(len(rows)), rows)
    crowded = len(cwes) > 18
    numbers = [cwe.removeprefix("CWE-") for cwe in cwes]
    axes.set_xticks(range(len(cwes)), numbers, rotation=90 if crowded else 0)
    axes.set_xlabel("CWE")
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    for (y, x), value in np.ndenumerate(values):
        if not crowded:
            text = "–" if np.isnan(value) else f"{value:+.0f}" if round(value) else "0"
            colour = "white" if abs(value) > 55 else "black"
            axes.text(x, y, text, ha="center", va="center", fontsize=7, color=colour)


def ablations(results: Results) -> Figure:
    """Each configuration under both scores. The gap between them is off-target findings."""
    datasets = ablated(results)
    names = {
        dataset: [
            name
            for name in results.configurations(dataset)
            if results.origin(name) is not Origin.BEYOND
            and len(results.scored(dataset, name, Language.C))
        ]
        for dataset in datasets
    }
    drawing = style.figure(0.9 + sum(0.4 + 0.25 * len(each) for each in names.values()))
    grid = drawing.subplots(len(datasets), 2, squeeze=False, sharey="row")
    for dataset, (found, right) in zip(datasets, grid, strict=True):
        for y, name in enumerate(names[dataset]):
            rows = results.scored(dataset, name, Language.C)
            for score, offset, marker, colour, label in (
                (Score(rows), -0.16, "o", style.BLUE, "Any violation (the paper's score)"),
                (Score(rows, STRICT), 0.16, "s", style.ORANGE, "Strict score"),
            ):
                for axes, estimate in ((found, score.dr), (right, score.precision)):
                    style.point(
                        axes, y + offset, estimate, marker=marker, color=colour, label=label
                    )
            style.published(
                found, y - 0.16, results.published("dr", dataset=dataset, configuration=name)
            )
        for axes, title in ((found, "Detection rate (%)"), (right, "Precision (%)")):
            style.percent_rows(axes, [style.label(results, name) for name in names[dataset]])
            axes.set_xlabel(title)
        found.set_title(results.config.title(dataset), loc="left", fontweight="bold")
    style.legend(drawing)
    return drawing


def weight_sensitivity(results: Results) -> Figure:
    """Detection rate under each weight set, when tiers are computed from the risk score."""
    datasets, sweeps = sweep.datasets(results), results.config.sweeps
    drawing = style.figure(1.4 + 0.32 * len(sweeps))
    panels = drawing.subplots(1, len(datasets), squeeze=False, sharey=True)[0]
    for dataset, axes in zip(datasets, panels, strict=True):
        for y, (name, weights) in enumerate(sweeps.items()):
            ours = Score(results.scored(dataset, name)).dr
            wider = Score(sweep.rerouted(results, dataset, weights, medium_too=True)).dr
            style.point(
                axes, y - 0.15, ours, marker="o", color=style.BLUE, label="High has its flags"
            )
            style.point(
                axes, y + 0.15, wider, marker="s", color=style.ORANGE, label="Medium has them too"
            )
            style.published(
                axes, y - 0.15, results.published("dr", dataset=dataset, configuration=name)
            )
        for name, dashes in ((BASELINE, ":"), (ROUTED, "--")):
            rate = 100 * Score(results.scored(dataset, name)).dr.value
            axes.axvline(rate, color=style.GREY, ls=dashes, lw=1, label=name)
        style.percent_rows(axes, [style.label(results, name) for name in sweeps])
        axes.set_xlabel("Detection rate (%)")
        axes.set_title(results.config.title(dataset), loc="left", fontweight="bold")
    style.legend(drawing, 5)
    return drawing


def runtime_per_tier(results: Results) -> Figure:
    """CPU time of each entry under rave. Low-tier entries are timed under uniform."""
    datasets, limit = ablated(results), results.config.limits.cpu_seconds
    drawing = style.figure(0.5 + 2.7 * len(datasets))
    jitter = np.random.default_rng(0)
    for dataset, axes in zip(
        datasets, drawing.subplots(len(datasets), squeeze=False)[:, 0], strict=True
    ):
        timed = measures.timed(results, dataset)
        labels: list[str] = []
        for tier in reversed(Tier):
            groups = by_cwe(timed[timed.tier == tier])
            if groups and labels:
                axes.axvline(len(labels) - 0.5, color=style.GREY, lw=0.6)
            if groups:
                axes.text(len(labels) + (len(groups) - 1) / 2, 2.6 * limit, tier, ha="center")
            for cwe, rows in groups:
                x = len(labels) + jitter.uniform(-0.3, 0.3, len(rows))
                out = (rows.verdict == Verdict.TIMEOUT).to_numpy()
                seconds = rows.cpu_seconds.clip(lower=0.01).to_numpy()
                axes.plot(
                    x[~out],
                    seconds[~out],
                    "o",
                    ms=2.2,
                    alpha=0.5,
                    mew=0,
                    color=style.BLUE,
                    label="Finished",
                )
                axes.plot(x[out], seconds[out], "x", ms=4, color=style.VERMILION, label="Timeout")
                if out.any():
                    axes.text(len(labels), 1.35 * limit, out.sum(), ha="center", fontsize=7)
                axes.plot(len(labels), seconds.mean(), "_", ms=16, color="black", label="Mean")
                if paper := results.published("mean_seconds", dataset=dataset, cwe=cwe):
                    axes.plot(len(labels), paper, label="Published mean", **style.PUBLISHED)
                labels.append(cwe.removeprefix("CWE-") or "none")
        axes.axhline(limit, color=style.GREY, ls=":", lw=1, label=f"Limit, {limit} s")
        style.plain_log(axes, "y")
        axes.set_xticks(range(len(labels)), labels, rotation=90 if len(labels) > 18 else 0)
        axes.set(xlabel="CWE", ylabel="CPU seconds", ylim=(0.08, max(4.5 * limit, 70)))
        axes.set_title(results.config.title(dataset), loc="left", fontweight="bold")
    style.legend(drawing, 5)
    return drawing
