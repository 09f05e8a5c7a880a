"""The words that the page defines. A configuration's definition comes from its settings."""

from rave.bmc.flags import Flags
from rave.report import page
from rave.study.analysis.results import Results
from rave.study.config import Analyser, Configuration
from rave.study.present.prose import MADE_LABELS

_TERMS = {
    "configuration": "One analyser with one set of flags.",
    "TP": "True positives: vulnerable samples that were flagged.",
    "FP": "False positives: safe samples that were flagged.",
    "FN": "False negatives: vulnerable samples that were not flagged, timeouts included.",
    "TN": "True negatives: safe samples that were not flagged, timeouts included.",
    "DR": "Detection rate: the share of vulnerable samples that were flagged.",
    "FNR": "The share of vulnerable samples that were not flagged.",
    "precision": "The share of flagged samples that are vulnerable.",
    "F1": "The harmonic mean of the detection rate and the precision, from 0 to 1.",
    "gain": "The difference between two rates on the same samples, in percentage points.",
    "gained": "Vulnerable samples that this configuration flags and the other does not.",
    "lost": "Vulnerable samples that the other flags and this configuration does not.",
    "only a": "Samples that a gets right and b gets wrong.",
    "only b": "Samples that b gets right and a gets wrong.",
    "p": "How likely a difference at least this large would be if there were none in truth.",
    "p Holm": "The p value, raised by Holm's method to allow for the number of tests.",
    "paper's score": "Any violation or finding counts as a detection, whatever its CWE.",
    "strict score": "A finding counts only if its CWE is in the family of the sample's CWE.",
    "off target": "Samples that were flagged, but only for CWEs outside their family.",
    "exact CWE": "True positives where a finding has the sample's own CWE, not just a related one.",
    "told label": "Whether the configuration is given each sample's CWE, which no user would know.",
    "origin": "Whether a configuration is the paper's, ours, a replay under other risk weights "
    "(sweep), or another tool (beyond).",
    "ablation": "A configuration that gives every sample the flags that rave gives only to some.",
    "unwind": "How many turns of a loop the model checker follows.",
    "unwinding assertions": "With them, ESBMC reports a loop that it cut off as a failure.",
    "policy": "A configuration, and the order in which it takes the samples.",
    "risk order": "The samples whose CWE has the highest risk score come first.",
    "cost-aware order": "Risk, times the flaws per second in other samples of the same CWE.",
    "random order": "The samples come in random order.",
    "best possible": "Knows every result beforehand, and pays only for the cheapest successes.",
    "excluded": "ESBMC cannot parse the sample, so it counts for no configuration.",
    "alpha": "The weight of severity in the risk score.",
    "beta": "The weight of prevalence in the risk score.",
    "gamma": "The weight of exploitability in the risk score.",
    "agrees": "The published number lies in our 95% interval, or equals our count.",
    "differs": "The difference is more than chance explains, or two exact counts are unequal.",
    "not testable": "This run cannot test the claim.",
}
_TOOLS = {
    Analyser.ESBMC_PYTHON: "ESBMC's front end for Python.",
    Analyser.BANDIT: "Bandit, which looks for patterns in Python.",
    Analyser.RAVE: "This project's rave check, on copies without comments or telling names.",
    Analyser.GCC: "GCC's static analyser, on copies without comments or telling names.",
    Analyser.CPPCHECK: "Cppcheck, on copies without comments or telling names.",
}


def of(results: Results) -> dict[str, str]:
    config, used = results.config, set(results.outcomes.configuration)
    own = {name: _described(each) for name, each in config.configurations.items()}
    for name in own:
        if results.limit(name) != config.limits.cpu_seconds:
            own[name] += f" It has {results.limit(name)} CPU seconds for a sample."
        if name in results.labellers:
            own[name] += f" It {MADE_LABELS}"
    for name, weights in config.sweeps.items():
        own[name] = (
            "Like rave, but with tiers from the risk score: severity weighs "
            f"{weights.alpha:g}, prevalence {weights.beta:g} and exploitability {weights.gamma:g}."
        )
    return page.TERMS | _TERMS | {name: meaning for name, meaning in own.items() if name in used}


def checks_off(flags: Flags) -> list[str]:
    off = {
        "array bounds": not flags.bounds_check,
        "arithmetic overflow": not flags.overflow_check,
        "failed allocations": flags.force_malloc_success,
        "memory leaks": not flags.memory_leak_check,
    }
    return [check for check, is_off in off.items() if is_off]


def _described(configuration: Configuration) -> str:
    if configuration.tool is not Analyser.ESBMC:
        return _TOOLS.get(
            configuration.tool, "An analyser that this study's configuration defines."
        )
    if configuration.routed:
        return "The paper's method: ESBMC with flags chosen by each sample's CWE, which it is told."
    flags = configuration.flags
    turns = f"{flags.unwind} turn" + "s" * (flags.unwind > 1)
    off = f" It does not check for: {', '.join(checks_off(flags))}." * bool(checks_off(flags))
    return (
        f"The model checker ESBMC with the same flags for every sample, following loops for "
        f"{turns}.{off}" + " A longer loop is a failure." * flags.unwinding_assertions
    )
