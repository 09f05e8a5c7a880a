"""State as assertions what input must not do at a sink."""

import re

from rave.detect.c import formats
from rave.detect.c.flow import TEXT, only
from rave.detect.c.weaknesses import Weakness
from rave.verify.c.call import Call
from rave.verify.c.rewriter import c_string, code

_SHELLS = re.compile(r"(.*/)?(ba|da|z|k)?sh")
_SHELL_MARKS = ";|&`"
_MAX_SINK_TEXT = 250
_SQL_MARKS = ("--", "/*")


def check(call: Call) -> None:
    kind, index = call.function.sink
    if kind == "shell":
        index = _shell_command(call)
    if index is None or index >= len(call.nodes):
        return
    if kind in ("allocation", "sleep"):
        _resource(call, Weakness.SLEEP if kind == "sleep" else Weakness.ALLOCATION, index)
        return
    node, value, candidates = call.nodes[index], call.values[index], call.candidates
    if not (text := only(candidates.flow.content(node), TEXT)):
        return
    literals = "\n".join(candidates.literals_in(node))
    if kind == "shell":
        weakness = Weakness.SHELL
        mark = "".join(mark for mark in _SHELL_MARKS if mark not in literals)
        argument = c_string(mark)
    elif kind == "sql":
        weakness = Weakness.SQL
        mark = next((mark for mark in _SQL_MARKS if mark not in literals), "")
        argument = c_string(mark)
    else:
        # Users may open any file of their own. It is a flaw if the program means to confine
        # them to a folder, or if the name comes from someone else.
        whole = not any(
            "/" in literal and len(literal) > 1 for literal in candidates.literals_in(node)
        )
        if whole and not candidates.is_remote(text):
            return
        weakness, mark, argument = (
            Weakness.PATH,
            "" if "/../" in literals else "..",
            str(int(whole)),
        )
    candidates.add(call.node, weakness, operands=[node])
    candidates.by_node[call.node].tainted = text
    # Otherwise no assertion says it, and the candidate stays a suspicion.
    if mark and node.uncast.type.is_text:
        call.notes.sink_text = max(call.notes.sink_text, min(len(literals), _MAX_SINK_TEXT))
        call.announce()
        call.then(kind, value, argument)


def _resource(call: Call, weakness: Weakness, index: int) -> None:
    candidates = call.candidates
    positions = range(index, len(call.nodes)) if weakness is Weakness.ALLOCATION else [index]
    for position in positions:
        node = call.nodes[position]
        if sources := candidates.input_in(candidates.flow.value(node)):
            candidates.add(call.node, weakness, operands=[node])
            candidates.by_node[call.node].tainted = sources
            cast = "(unsigned)" if weakness is Weakness.SLEEP else ""
            call.then("limited", cast + call.values[position], code(weakness))


def _shell_command(call: Call) -> int | None:
    """The argument that a shell interprets. For the exec family, what follows `sh -c`."""
    position = int(call.function.sink[1])
    if position >= 0:
        return position
    texts = [formats.literal(node) for node in call.nodes]
    if texts and _SHELLS.fullmatch(texts[0] or "") and "-c" in texts[:-1]:
        return texts.index("-c") + 1
    return None
