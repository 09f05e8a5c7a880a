"""A report for the log of a GitHub job, with the commands that annotate a pull request."""

import secrets

from rave.check.outcome import Report
from rave.core.cwe import cwe_id
from rave.report import text

_IN_A_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_A_PROPERTY = _IN_A_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def render(report: Report) -> str:
    """GitHub shows the first ten annotations of each level, which are the most urgent here."""
    lines = []
    for each in report.findings:
        steps = (f"{step.path}:{step.line}: {step.note}" for step in each.flow[:-1])
        words = [
            each.message,
            f"{text.evidence(each)}.",
            *steps,
            *[f"Fix: {each.fix}"] * bool(each.fix),
        ]
        level, title = "error" if each.fails else "notice", f"{cwe_id(each.cwe)} {each.name}"
        lines.append(_command(level, "\n".join(words), file=each.path, line=each.line, title=title))
    for program in (each for each in report.programs if each.problem or each.fails):
        level = "warning" if program.excused and not program.fails else "error"
        lines.append(_command(level, text.verdict(program), file=program.path, title="RAVE-Code"))
    # The report quotes the code, in which a line could look like a command.
    token = secrets.token_hex(16)
    return "\n".join(
        [f"::stop-commands::{token}", text.render(report) + f"::{token}::", *lines, ""]
    )


def _command(level: str, message: str, **properties: object) -> str:
    listed = ",".join(
        f"{name}={text.printable(str(value)).translate(_IN_A_PROPERTY)}"
        for name, value in properties.items()
    )
    return f"::{level} {listed}::{text.printable(message).translate(_IN_A_MESSAGE)}"
