"""Figures of what each configuration detects."""

from matplotlib.figure import Figure

from rave.study.analysis import sweep
from rave.study.analysis.results import Results
from rave.study.analysis.scoring import Score
from rave.study.config import ROUTED
from rave.study.present.figures import style


def aggregate_metrics(results: Results) -> Figure:
    """Detection rate, precision and F1 under the paper's score, with 95% intervals.

    From left to right. A diamond is the published value. Where all samples count as vulnerable,
    as in SecurityEval, precision is 100% by construction.
    """
    datasets = results.datasets()
    heights = [len(results.configurations(dataset)) + 1.2 for dataset in datasets]
    drawing = style.figure(1.1 + 0.35 * len(datasets) + 0.17 * sum(heights))
    grid = drawing.subplots(len(datasets), 3, squeeze=False, sharey="row", height_ratios=heights)
    titles = {"dr": "Detection rate (%)", "precision": "Precision (%)", "f1": "F1 × 100"}
    for dataset, panels in zip(datasets, grid, strict=True):
        names = results.configurations(dataset)
        for y, name in enumerate(names):
            score = Score(results.scored(dataset, name))
            for measure, axes in zip(titles, panels, strict=True):
                ours = getattr(score, measure)
                style.point(axes, y, ours, marker="o", color=style.BLUE, label="Ours, 95% interval")
                if measure != "precision":
                    style.published(
                        axes, y, results.published(measure, dataset=dataset, configuration=name)
                    )
        for axes in panels:
            style.percent_rows(axes, [style.label(results, name) for name in names])
        panels[0].set_title(results.config.title(dataset), loc="left", fontweight="bold")
    for axes, title in zip(grid[-1], titles.values(), strict=True):
        axes.set_xlabel(title)
    style.legend(drawing)
    return drawing


def simplex(results: Results) -> Figure:
    """Detection rate over all weights (left) and over all thresholds (right).

    Left: at the thresholds 0.4 and 0.7, with each named weight set as a ring. Right: the median
    over all weights.
    """
    datasets = sweep.datasets(results)
    drawing = style.figure(0.3 + 2.7 * len(datasets))
    for dataset, (left, right) in zip(
        datasets, drawing.subplots(len(datasets), 2, squeeze=False), strict=True
    ):
        grid = sweep.simplex(results, dataset)
        top = max(1.0, 100 * grid.dr.fillna(0).max())
        usual = grid[(grid.medium_from == 0.4) & (grid.high_from == 0.7)]
        x, y = usual.beta + usual.gamma / 2, usual.gamma
        left.scatter(x, y, c=100 * usual.dr, cmap="cividis", vmin=0, vmax=top, marker="h", s=85)
        for name, weights in results.config.sweeps.items():
            place = (weights.beta + weights.gamma / 2, weights.gamma)
            left.plot(*place, "o", mfc="white", mec="black", ms=4)
            box = {"facecolor": "white", "alpha": 0.85, "pad": 0.6, "lw": 0}
            label = name.removeprefix(f"{ROUTED}-")
            left.annotate(label, place, (5, -2), textcoords="offset points", fontsize=6.5, bbox=box)
        corners = {
            "α: severity": (0, -0.11),
            "β: prevalence": (1, -0.11),
            "γ: exploitability": (0.5, 1.06),
        }
        for corner, place in corners.items():
            left.text(*place, corner, ha="center")
        left.set(xlim=(-0.15, 1.15), ylim=(-0.13, 1.13))
        left.set_axis_off()
        title = f"{results.config.title(dataset)}, {style.label(results, ROUTED)}"
        left.set_title(title, loc="left", fontweight="bold")
        medians = 100 * grid.groupby(["high_from", "medium_from"]).dr.median().unstack()
        mesh = right.pcolormesh(
            medians.columns, medians.index, medians, cmap="cividis", vmin=0, vmax=top
        )
        right.set(xlabel="Threshold of Medium", ylabel="Threshold of High")
        right.set_title("Median over all weights", loc="left")
        drawing.colorbar(mesh, ax=right, label="Detection rate (%)")
    return drawing
