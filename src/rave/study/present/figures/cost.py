"""Figures of what detection costs."""

import numpy as np
from matplotlib.figure import Figure

from rave.core.verdict import Verdict
from rave.study.analysis import budget as policies
from rave.study.analysis import sweep
from rave.study.analysis.results import Results
from rave.study.config.validation import Language
from rave.study.present.figures import style


def budget(results: Results) -> Figure:
    """Flaws found against the total CPU budget, by the strict score.

    Above, each policy has the time limit that serves it best at that budget. Below, each has the
    limit that it ran with. Lines are means over seeded orders: uniform configurations take samples
    in random order. Of the sweeps, only that with the baseline weights is drawn.
    """
    datasets = sweep.datasets(results)
    drawing = style.figure(6.4)
    styles = style.line_styles()
    chosen = {
        policies.BEST: {"color": "black", "ls": ":", "lw": 1.2},
        policies.RISK_ORDER: {"color": "black", "ls": "-", "lw": 2},
        policies.RANDOM_ORDER: {"color": "black", "ls": "--", "lw": 1.3},
    }
    grid = drawing.subplots(2, len(datasets), squeeze=False, sharex="col", sharey="col")
    for dataset, (above, below) in zip(datasets, grid.T, strict=True):
        costs = (rows.cpu_seconds.sum() for rows in policies.comparable(results, dataset).values())
        most = max(1.0, 1.2 * max(costs))
        amounts = np.geomspace(most / 1000, most, 150)
        as_run = policies.curves(results, dataset, amounts)
        drawn = [each for each in policies.policies(results, dataset) if _is_drawn(results, each)]
        marks = {each.name: style.mark(results, each.configuration) for each in drawn}
        every = policies.all_tuned(results, dataset, drawn, amounts)
        tuned = as_run | {each.policy.name: each.found for each in every}
        panels = ((above, tuned, "with the best limit"), (below, as_run, "as it was run"))
        for axes, curves, title in panels:
            for name, mark in (*marks.items(), (policies.BEST, "")):
                if name not in chosen:
                    chosen[name] = next(styles)
                axes.plot(amounts, curves[name].mean(axis=0), label=name + mark, **chosen[name])
            style.plain_log(axes, "x")
            axes.set_ylabel("Flaws found")
            axes.grid()
            heading = f"{results.config.title(dataset)}, {title}"
            axes.set_title(heading, loc="left", fontweight="bold")
        below.set_xlabel("Budget (CPU seconds)")
    style.legend(drawing)
    return drawing


def _is_drawn(results: Results, policy: policies.Policy) -> bool:
    weights = results.config.sweeps.get(policy.configuration)
    return weights is None or weights is results.config.baseline_weights


def runtime_quantiles(results: Results) -> Figure:
    """The n-th fastest run that reached a verdict.

    A line ends where the timeouts begin. That of rave also lacks the samples that it skips.
    """
    datasets = results.datasets(Language.C)
    drawing = style.figure(3.6)
    ran = {name for _, name, _ in results.each(Language.C)}
    in_c = (name for name in results.config.configurations if name in ran)
    styles = dict(zip(in_c, style.line_styles(), strict=False))
    unfinished = [
        Verdict.TIMEOUT,
        Verdict.OUT_OF_MEMORY,
        Verdict.ERROR,
        Verdict.UNSUPPORTED,
        Verdict.NOT_RUN,
    ]
    for dataset, axes in zip(
        datasets, drawing.subplots(1, len(datasets), squeeze=False)[0], strict=True
    ):
        for name in results.configurations(dataset):
            rows = results.scored(dataset, name, Language.C)
            seconds = np.sort(rows.cpu_seconds[~rows.verdict.isin(unfinished)].clip(lower=0.01))
            if name in styles and len(seconds):
                ranks = np.arange(1, len(seconds) + 1)
                axes.plot(ranks, seconds, label=style.label(results, name), **styles[name])
        style.plain_log(axes, "y")
        axes.set(xlabel="Samples with a verdict", ylabel="CPU seconds")
        axes.set_ylim(0.01, 1.5 * results.config.limits.cpu_seconds)
        axes.grid()
        axes.set_title(results.config.title(dataset), loc="left", fontweight="bold")
    style.legend(drawing)
    return drawing
