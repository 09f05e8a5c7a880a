"""The paper's main claims, each answered in a few sentences that are made from the run."""

from collections.abc import Iterable, Iterator, Sequence

from rave.core.verdict import Verdict
from rave.risk.score import Tier
from rave.study.analysis import budget
from rave.study.analysis.results import Results
from rave.study.analysis.scoring import Pair, Score, count
from rave.study.analysis.statistics import Estimate
from rave.study.config import BASELINE, ROUTED
from rave.study.config.claims import Claim
from rave.study.paper import audit, causes, measures, relabelling
from rave.study.present.prose import Answer, Prose, Standing, joined, percent, points, say

_JULIET, _FORMAI, _SECURITYEVAL = "juliet", "formai", "securityeval"
_ABLATIONS = ("ablation-a", "ablation-b", "ablation-c")
_STRONG = "uniform-strong"
_SKIPPED = "CWE-78"


def answers(results: Results) -> list[Answer]:
    """Only to those that this run can test."""
    if not results.config.asks_as_the_paper:
        return []
    parts = (_gain, _rates, _routing, _budget, _weights, _false_alarms, _cost, _static)
    return [answer for part in parts for answer in part(results)]


def _tests(results: Results, dataset: str, *names: str) -> bool:
    return all(
        not results.why_not_comparable(dataset, name) and name in results.configurations(dataset)
        for name in names
    )


def _datasets(results: Results, *names: str) -> list[str]:
    return [each for each in (_JULIET, _FORMAI) if _tests(results, each, BASELINE, ROUTED, *names)]


def _standing(holds: Iterable[bool]) -> Standing:
    seen = set(holds)
    return Standing.IN_PART if len(seen) > 1 else Standing.HOLDS if all(seen) else Standing.FAILS


def _published(results: Results, measure: str, **where: str) -> Claim | None:
    matching = (each for each in results.claims if (each.measure, each.where) == (measure, where))
    return next((each for each in matching if each.published is not None), None)


def _gain(results: Results) -> Iterator[Answer]:
    found, holds = [], []
    for dataset in _datasets(results):
        routed, uniform = (results.scored(dataset, name) for name in (ROUTED, BASELINE))
        holds.append(Pair(routed, uniform).dr_gain.low > 0)
        found.append(
            say(
                "On {}, {} flags {:flaws flagged by rave} of {:flaws} flaws and {} "
                "{:flaws flagged by uniform}.",
                *(results.config.title(dataset), ROUTED, Score(routed).tp),
                *(count(routed.vulnerable, ROUTED), BASELINE, Score(uniform).tp),
            )
        )
    if found:
        claim = "Flags chosen by CWE find more than the baseline."
        yield Answer(claim, _standing(holds), joined(found), ("comparison",))


def _rates(results: Results) -> Iterator[Answer]:
    rates, why, holds = [], [], []
    for dataset in _datasets(results):
        claim = _published(results, "dr", dataset=dataset, configuration=ROUTED)
        if claim is None or claim.published is None:
            continue
        rows, title = results.scored(dataset, ROUTED), results.config.title(dataset)
        score = Score(rows)
        holds.append(audit.status(claim, score.dr) is audit.Agreement.AGREES)
        rates.append(
            say("{} on {} (published: {})", percent(score.dr), title, percent(claim.published))
        )
        if score.dr.high < claim.published:
            missed = rows.loc[list(score.fn.samples)]
            stopped = missed.verdict.isin(relabelling.NO_VERDICT)
            if stopped.mean() < 0.5:
                most, how = ~stopped, "lie beyond its checks, its depth or its tiers"
                if_finished = Prose()
            else:
                most, how = stopped, "run out of time or memory"
                if_finished = causes.with_verdict(results, dataset)
            template = f"On {{}}, {{:misses that {how}}} of {{:misses}} misses {how}."
            why += [say(template, title, count(most, ROUTED), score.fn), if_finished]
    if rates:
        found = joined([say("{} finds {}.", ROUTED, joined(rates, " and ")), *why])
        evidence = ("metrics", "with_a_verdict")
        yield Answer("The detection rates are as published.", _standing(holds), found, evidence)


def _routing(results: Results) -> Iterator[Answer]:
    if not _tests(results, _JULIET, BASELINE, ROUTED, *_ABLATIONS):
        return
    holds, found = _routing_on_juliet(results)
    if _FORMAI in _datasets(results) and len(rivals := _rivals(results, _FORMAI)) > 1:
        holds_there, found_there = _routing_on_formai(results, rivals)
        holds.append(holds_there)
        found.append(found_there)
    claim = "Most of the gain comes from routing, not from more checks."
    evidence = ("ablation_results", "named_classes", "same_limit")
    yield Answer(claim, _standing(holds), joined(found), evidence)


def _routing_on_juliet(results: Results) -> tuple[list[bool], list[Prose]]:
    """On all classes, and on those that the paper names."""
    names = (ROUTED, measures.best_of(results, _JULIET, _ABLATIONS), BASELINE)
    holds, leads = [], []
    for rows_of in (measures.rows_of, measures.of_named_classes):
        routed, rival, baseline = (rows_of(results, _JULIET, name) for name in names)
        lead = Pair(routed, rival).dr_gain
        holds.append(_is_most_of(lead, Pair(routed, baseline).dr_gain))
        leads.append(points(lead))
    found = [
        say(
            "On Juliet, {} leads the best ablation, which gives all samples the same flags, by {}, "
            "and by {} on the classes that the paper names.",
            *(ROUTED, *leads),
        )
    ]
    if _tests(results, _JULIET, _STRONG):
        strong = Pair(results.scored(_JULIET, _STRONG), results.scored(_JULIET, ROUTED))
        template = "With more checks and depth, {} leads {} by {}."
        found.append(say(template, _STRONG, ROUTED, points(strong.dr_gain)))
    return holds, found


def _routing_on_formai(results: Results, rivals: Sequence[str]) -> tuple[bool, Prose]:
    limit = budget.shortest_limit(results, _FORMAI)
    rows = budget.at_limit(results, _FORMAI, limit)
    flagged = {name: Score(rows[name]).tp for name in (ROUTED, *rivals)}
    best = max(rivals, key=lambda name: int(flagged[name]))
    lead, gain = (Pair(rows[ROUTED], rows[name]).dr_gain for name in (best, BASELINE))
    shown = (say("{} {:flaws flagged}", *each) for each in flagged.items() if each[0] != BASELINE)
    found = say("Flagged on FormAI within {} s: {}.", limit, joined(shown, ", "))
    return _is_most_of(lead, gain), found


def _is_most_of(lead: Estimate, gain: Estimate) -> bool:
    return lead.low > 0 and lead.value > gain.value / 2


def _rivals(results: Results, dataset: str) -> list[str]:
    """Those that have run on all of it."""
    return [name for name in budget.rivals(results, dataset) if _tests(results, dataset, name)]


def _budget(results: Results) -> Iterator[Answer]:
    found, holds = [], []
    for dataset in _datasets(results):
        contests = list(budget.contests(results, dataset))
        title = results.config.title(dataset)
        if len(_rivals(results, dataset)) < 2:
            found.append(f"On {title}, {_lead(contests)}, but it has only {BASELINE} to beat.")
            continue
        is_behind = any(each.shortfall for each in contests)
        holds.append(not is_behind)
        found.append(f"On {title}, {_lead(contests)}.")
        if is_behind:
            found.append(causes.worst_budget(results, dataset))
        if dataset == _FORMAI:
            found.append("Its labels favour shallow runs.")
    if holds:
        claim = "In the same time, risk tiers find as much as any uniform policy."
        evidence = ("best_limits", "figure-budget")
        found.insert(0, "Each gets its best time limit, with hindsight, and the strict score.")
        # It speaks of any budget, so one that is lost refutes it.
        yield Answer(claim, _standing([all(holds)]), joined(found), evidence)


def _lead(contests: Sequence[budget.Contest]) -> str:
    ahead = [f"{each.seconds:,.0f} s" for each in contests if not each.shortfall]
    if len(ahead) in (0, len(contests)):
        return f"{ROUTED} keeps up at {'all' if ahead else 'none of'} {len(contests)} budgets"
    return f"{ROUTED} keeps up at {len(ahead)} of {len(contests)} budgets ({' and '.join(ahead)})"


def _weights(results: Results) -> Iterator[Answer]:
    sweeps, found, holds = list(results.config.sweeps), [], []
    for dataset in _datasets(results, *sweeps):
        routed = results.scored(dataset, ROUTED)
        rows = [results.scored(dataset, name) for name in sweeps]
        rates = sorted((Score(each).dr for each in rows), key=lambda rate: rate.value)
        holds.append(all(Pair(each, routed).dr_gain.high >= 0 for each in rows))
        found.append(
            say(
                "{} to {} on {}, against {} for {}",
                *(percent(rates[0]), percent(rates[-1]), results.config.title(dataset)),
                *(percent(Score(routed).dr), ROUTED),
            )
        )
    if found:
        text = [say("They find {}.", joined(found, "; "))]
        if not all(holds):
            text.append(
                Prose("With our risk data, the score denies classes their flags, or skips them.")
            )
        claim = "Tiers from the risk score do as well, under each set of weights."
        evidence = ("weight_sensitivity", "scores_and_tiers")
        yield Answer(claim, _standing(holds), joined(text), evidence)


def _false_alarms(results: Results) -> Iterator[Answer]:
    if not _tests(results, _JULIET, BASELINE, ROUTED):
        return
    before, after = (Score(results.scored(_JULIET, name)).fp for name in (BASELINE, ROUTED))
    template = "On Juliet, {} raises {:false positives} and {} {:false positives}."
    found = [say(template, BASELINE, before, ROUTED, after)]
    if _tests(results, _JULIET, causes.ASSERTING) and int(after) >= int(before):
        found.append(
            say(
                "The paper's baseline may have taken cut-off loops for flaws: {} does, and raises "
                "{:false positives}.",
                *(causes.ASSERTING, Score(results.scored(_JULIET, causes.ASSERTING)).fp),
            )
        )
    claim, holds = "Flags chosen by CWE remove false alarms.", int(after) < int(before)
    yield Answer(claim, _standing([holds]), joined(found), ("metrics",))


def _cost(results: Results) -> Iterator[Answer]:
    claim = _published(results, "mean_seconds", dataset=_JULIET, cwe=_SKIPPED)
    if claim is None or not _tests(results, _JULIET, BASELINE, ROUTED):
        return
    rows = measures.timed(results, _JULIET)
    skipped, high = rows[rows.cwe == _SKIPPED], rows[rows.tier == Tier.HIGH]
    if len(skipped) and len(high):
        found = say(
            "On Juliet it would take {} seconds a sample (published: {}). Our High tier takes {}, "
            "with {:timeouts in the High tier} timeouts.",
            *(f"{skipped.cpu_seconds.mean():.1f}", claim.published),
            *(f"{high.cpu_seconds.mean():.1f}", count(high.verdict == Verdict.TIMEOUT, ROUTED)),
        )
        holds = bool(high.cpu_seconds.mean() < skipped.cpu_seconds.mean())
        text = f"{_SKIPPED}, which the Low tier skips, costs more than the High tier."
        yield Answer(text, _standing([holds]), found, ("runtime_per_tier",))


def _static(results: Results) -> Iterator[Answer]:
    if _tests(results, _SECURITYEVAL, "bandit"):
        rows = results.scored(_SECURITYEVAL, "bandit")
        score = Score(rows)
        found = say(
            "On SecurityEval, bandit flags {:samples flagged} of {:samples} samples.",
            *(score.tp, count(rows.vulnerable, "bandit")),
        )
        claim, evidence = "Bandit alone misses most flaws.", ("securityeval_results",)
        yield Answer(claim, _standing([score.dr.high < 0.5]), found, evidence)
