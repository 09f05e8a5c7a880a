"""Enter the flaw of a run in the ledger, unless that has as good a one already."""

from dataclasses import replace

from rave.c.checked.ledger import Evidence, Ledger, Obligation
from rave.c.checked.weaknesses import Weakness
from rave.c.explain import causes
from rave.c.explain.findings import Explainer
from rave.c.libc.state.process import Process
from rave.c.machine.flaws import Flaw


def refute(ledger: Ledger, explainer: Explainer, process: Process, flaw: Flaw, caller: str) -> bool:
    """Whether its evidence is the first of its strength.

    `caller` names the function whose caller would have to bring the flaw about, if it takes one.
    """
    if flaw.weakness is Weakness.RECURSION:
        flaw = _at_its_cycle(flaw, ledger)
    site = flaw.stack[0]
    flaw = replace(flaw, weakness=ledger.named(site, flaw.weakness))
    obligation = Obligation(ledger.place(site), flaw.weakness)
    diagnosis = causes.diagnose(flaw, ledger)
    evidence = Evidence(not caller, flaw.certain, bool(caller) or not diagnosis.needs_failure)
    way = (flaw.caller, diagnosis.cause)
    if not ledger.is_news(obligation, evidence, way):
        return False
    return ledger.refute(obligation, explainer.finding(flaw, diagnosis, process, caller), way)


def _at_its_cycle(flaw: Flaw, ledger: Ledger) -> Flaw:
    """Which call finds the stack full is chance, so the cycle's first in the source is named."""
    repeated = [each for each in flaw.stack if flaw.stack.count(each) > 1]
    first = min(repeated, key=ledger.place, default=flaw.stack[0])
    return replace(flaw, stack=flaw.stack[flaw.stack.index(first) :])
