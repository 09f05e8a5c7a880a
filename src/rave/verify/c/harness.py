"""The function that ESBMC starts from: it supplies an entry point's arguments."""

import math

from rave.detect.c.candidates import Candidates
from rave.detect.c.syntax import Node, Variable
from rave.verify.c.rewriter import Notes

START = "__rave_start"
MAX_ARGUMENTS = 8
CALLERS_ELEMENTS = 16


def harness(candidates: Candidates, notes: Notes) -> str:
    """A run chooses among the entry points with RAVE_ENTRY.

    Long input is always there: behind a pointer that may be null, its characters are not known.
    """
    program = candidates.program
    lines = ["__rave_begin();"]
    lines += [
        f"__rave_environment[{slot}] = !RAVE_IS_LONG({site}) && nondet_bool() ? 0 : "
        f"__rave_on_stack(__rave_given({site}));"
        for slot, site in enumerate(notes.variables.values())
    ]
    for index, entry in enumerate(program.entries):
        build = _main if program.has_main else _exported
        lines.append(f"if (RAVE_ENTRY == {index}) {{ {build(entry, candidates, notes)} }}")
    lines.append("__rave_finish();")
    return f"void {START}(void) {{ {' '.join(lines)} }}\n"


def _main(entry: Node, candidates: Candidates, notes: Notes) -> str:
    parameters = entry.parameters
    used = {node.variable for node in entry.children[-1].walk()}
    locks = any(function.mutex for _, function in candidates.program.library_calls)
    ending = "__rave_unlocked_at_end();" if locks else ""
    if not used.intersection(parameters) or len(parameters) < 2:
        return f"main({', '.join(['1', '0', '0'][: len(parameters)])}); {ending}"
    count, vector = (_site(candidates, parameter) for parameter in parameters[:2])
    notes.text_inputs[vector] = math.inf
    notes.unknown_calls[count] = "more arguments"
    most = _argument_count(entry)
    fill = "".join(
        f"argv[{i}] = {i} < argc || RAVE_IS_LONG({vector}) "
        f"? __rave_on_stack(__rave_given({vector})) : 0; "
        for i in range(1, most)
    )
    return (
        f"int argc = __rave_any({count}, 1, {most}); __rave_approximate({count}); "
        f'char name[] = "program", *argv[{most + 2}] = {{name}}; {fill}'
        f"main({', '.join(['argc', 'argv', f'argv + {most}'][: len(parameters)])}); {ending}"
    )


def _argument_count(entry: Node) -> int:
    """One more than the program visibly asks for."""
    wanted = [1]
    for node in entry.walk():
        if node.kind in ("binary", "subscript"):
            if any(child.bare.variable in entry.parameters[:2] for child in node.children):
                wanted += [int(child.constant or 0) for child in node.children]
    return min(max(wanted) + 1, MAX_ARGUMENTS)


def _exported(entry: Node, candidates: Candidates, notes: Notes) -> str:
    """Pointers are valid and lead to memory of their own, which holds anything."""
    lines, names = [], []
    for index, parameter in enumerate(entry.parameters):
        site, kind, name = _site(candidates, parameter), parameter.type, f"__rave_argument_{index}"
        names.append(name)
        spelled = kind.element.clang.spelling if kind.element.clang else ""
        if kind.kind in ("int", "bool"):
            least, most = kind.range if kind.kind == "int" else (0, 1)
            value = (
                f"__rave_any({site}, {least + 1}L - 1, {most}L)"
                if most < 2**63
                else f"__rave_note({site}, nondet_long())"
            )
            lines.append(f"long {name} = {value};")
        elif kind.kind == "float":
            lines.append(f"double {name} = __rave_any_real({site}, nondet_float());")
        elif kind.kind != "pointer":
            lines.append(f"{kind.clang.spelling} {name};")
        elif kind.element.kind == "function":
            lines.append(f"void *{name} = __rave_streams;")
        else:
            block = f"malloc({CALLERS_ELEMENTS} * sizeof({spelled}))"
            if kind.is_text:
                notes.text_inputs[site] = math.inf
                block = f"__rave_given({site})"
            elif not kind.element.size or "(" in spelled:
                block = f"malloc({CALLERS_ELEMENTS} * sizeof(long))"
            notes.unknown_calls[site] = f"the caller's {parameter.name}"
            lines.append(
                f"void *{name} = {block}; "
                f"__rave_callers[{index}] = __ESBMC_POINTER_OBJECT({name}); "
                f"__rave_approximate({site});"
            )
    # Holding a lock on return is a flaw only in a function that means to release it.
    releases = any(f.name == "pthread_mutex_unlock" for f in candidates.program.calls_in(entry))
    ending = "__rave_unlocked_at_end();" if releases else ""
    return f"{' '.join(lines)} {entry.name}({', '.join(names)}); {ending}"


def _site(candidates: Candidates, parameter: Variable) -> int:
    assert parameter.declaration
    return candidates.add(parameter.declaration)
