"""What it shows of input that it starts or ends with a given text."""

import re
from collections.abc import Sequence

from rave.flow.facts import CONFINED, NO_FACTS, Facts, Harmless, Lacks, Mark, just
from rave.flow.machine import Machine
from rave.flow.models.schema import Label
from rave.flow.sinks import ledger
from rave.flow.tracking import externals
from rave.flow.values import contexts
from rave.flow.values.contexts import HOLE
from rave.flow.values.heap import both, common, showing
from rave.flow.values.taint import Checks, Link, Taint
from rave.flow.values.values import ANYTHING, Test, Value
from rave.flow.web import guards

_ABSENT_PREFIXES = {
    "/": just(Mark.RELATIVE),
    "//": just(Mark.ONE_SLASH),
    "-": just(Mark.NOT_OPTION),
}


def starts_with(m: Machine, text: Value, prefixes: Sequence[str]) -> Value:
    """With any of these."""
    holds: Checks = {}
    fails: Checks = {}
    for taint in text.taints:
        shown = [showing([taint], _prefix_shows(m, taint, each)) for each in prefixes]
        holds = both(holds, common(shown))
        absent = NO_FACTS.union(*(_ABSENT_PREFIXES.get(each, NO_FACTS) for each in prefixes))
        if Mark.RESOLVED in taint.facts and {"..", "../", f"..{HOLE}"} & set(prefixes):
            absent |= CONFINED if Mark.RELATIVE in taint.facts else {Lacks("..")}
        fails = both(fails, showing([taint], absent))
    return _outcome(m, text, Test(holds, fails))


def ends_with(m: Machine, text: Value, suffixes: Sequence[str]) -> Value:
    holds: Checks = {}
    for taint in text.taints:
        holds = both(holds, common([showing([taint], _suffix_shows(taint, s)) for s in suffixes]))
    return _outcome(m, text, Test(holds, {}))


def _outcome(m: Machine, text: Value, test: Test) -> Value:
    externals.note_upload_checked(m, text.taints)
    externals.note_checks(m, both(test.holds, test.fails))
    return Value((ANYTHING,), guards.decisions(guards.of_condition(m, text)), test)


def _prefix_shows(m: Machine, taint: Taint, prefix: str) -> Facts:
    facts = NO_FACTS
    if Mark.RESOLVED in taint.facts and prefix != "/" and not prefix.startswith(".."):
        facts |= CONFINED
        if not prefix.endswith(("/", "\\", HOLE)):  # /srv/files also lets /srv/files-old pass
            ledger.reach(m, "prefix", [taint])
    if prefix == HOLE or (contexts.fixes_host(prefix) and not prefix.endswith("//")):
        facts |= {Mark.HOST}
    if prefix[:1] not in ("", "-", HOLE):
        facts |= {Mark.NOT_OPTION}
    if prefix == "/":
        facts |= {Mark.ROOTED}
    elif prefix.startswith(("http:", "https:")):
        facts |= {Harmless("link")}
    return facts


def _suffix_shows(taint: Taint, suffix: str) -> Facts:
    """A domain, if it is a host that is tested and the dot keeps look-alikes out."""
    if re.fullmatch(r"\.(?!x?html?|svg|xml)\w{1,4}", suffix) and taint.label is Label.REMOTE:
        if not any(stop.link is Link.HOST for stop in taint.chain()):
            return just(Mark.MEDIA_TYPE)
    stop = taint
    while stop.link is not Link.HOST and stop.parent:
        stop = stop.parent
    return just(Mark.HOST) if stop.link is Link.HOST and suffix.startswith(".") else NO_FACTS
