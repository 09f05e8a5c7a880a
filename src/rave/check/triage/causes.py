"""One call whose failure is not handled is one finding, however often its result is used."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from rave.core.finding import Finding

_FIX = "Test the result of this call, and do not go on to use it when the call has failed."
_UNSET_VALUE = frozenset({457, 908})


def by_cause(findings: Iterable[Finding]) -> list[list[Finding]]:
    """The uses of each cause, in the order given."""
    uses: dict[object, list[Finding]] = defaultdict(list)
    for finding in findings:
        if cause := finding.cause:
            # The note quotes the call, which tells two on one line apart. Its other words vary.
            call = tuple(cause.note.split("`")[1:2])
            uses[cause.path, cause.line, call].append(finding)
    return list(uses.values())


def at_cause(best: Finding, uses: Sequence[Finding]) -> Finding:
    """The finding at the line to mend. It has the CWE and the counterexample of the `best` use."""
    assert best.cause
    place = f"Line {best.line}"
    if best.path != best.cause.path:
        place += f" of {os.path.basename(best.path)}"
    return replace(
        best,
        path=best.cause.path,
        line=best.cause.line,
        end_line=0,
        message=f"{best.cause.note} {place}: {best.message}",
        rules=tuple(dict.fromkeys(rule for use in (best, *uses) for rule in use.rules)),
        fix=_FIX,
    )


def independent(uses: Iterable[Finding]) -> list[list[Finding]]:
    """The uses, in sets that stand or fall together for a comment or a baseline.

    A run ends where it uses a null pointer, so each such use is a way of its own to go wrong.
    A run goes on after it reads an unset value, so the later reads only repeat the first.
    """
    sets: dict[Finding | None, list[Finding]] = defaultdict(list)
    for use in uses:
        sets[None if use.cwe in _UNSET_VALUE else use].append(use)
    return list(sets.values())
