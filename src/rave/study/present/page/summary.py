"""What a study found, in a sentence for each configuration or group."""

from collections.abc import Iterator

from rave.study.analysis import detection, groups
from rave.study.analysis.results import Results
from rave.study.analysis.scoring import STRICT, Score, count
from rave.study.config import Origin
from rave.study.present.prose import Prose, joined, percent, say


def sentences(results: Results) -> dict[str, list[Prose]]:
    """By a heading for each dataset."""
    found = {}
    for dataset in results.datasets():
        title = results.config.title(dataset)
        found[f"{title}, by the strict score"] = list(_labelled(results, dataset))
        found[title] = list(_unlabelled(results, dataset))
    return {heading: lines for heading, lines in found.items() if lines}


def _labelled(results: Results, dataset: str) -> Iterator[Prose]:
    for name in results.configurations(dataset):
        if results.origin(name) is Origin.SWEEP:
            continue
        rows = results.scored(dataset, name)
        told = ", which is told the CWE," * results.told_label(name)
        told += ", which made the labels," * results.made_labels(dataset, name)
        if detection.is_by_line(rows):
            found, false = detection.found_and_false(rows)
            yield Prose(
                f"{name}{told} finds {found.hits} of {found.total} flawed lines, and flags "
                f"{false.hits} of {false.total} safe ones."
            )
            continue
        score = Score(rows, STRICT)
        flawed, safe = count(rows.vulnerable, name), count(~rows.vulnerable, name)
        finds = say(
            "finds {:flaws found} of {:samples labelled vulnerable} flaws", score.tp, flawed
        )
        flags = say(
            "flags {:false alarms} of {:samples labelled safe} safe samples", score.fp, safe
        )
        parts = [part for part, among in ((finds, flawed), (flags, safe)) if int(among)]
        yield say("{} {}.", name + told, joined(parts, ", and "))


def _unlabelled(results: Results, dataset: str) -> Iterator[Prose]:
    rows = results.outcomes
    rows = rows[(rows.dataset == dataset) & ~rows.labelled & (rows.derived_from == "")]
    for (name, language, group), own in rows.groupby(["configuration", "language", "group"]):
        flagged = own.analysed & own.detected
        share = say(" ({})", percent(groups.FLAGGED.estimate(own))) if own.analysed.any() else ""
        where = ", ".join(filter(None, (groups.named(group, own), language)))
        yield say(
            "{}: {} flags {:samples flagged} of {:samples analysed} analysed samples{}. "
            "Not analysed: {:samples not analysed}.",
            *(where, name, count(flagged, name)),
            *(count(own.analysed, name), share, count(~own.analysed, name)),
        )
