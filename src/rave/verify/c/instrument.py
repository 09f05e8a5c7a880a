"""Rewrite a program so that each candidate is an assertion and each loop has its own bounds."""

import re
from collections.abc import Callable

from rave.detect.c.candidates import scope_of
from rave.detect.c.syntax import File, Node, Variable
from rave.detect.c.weaknesses import Weakness
from rave.verify.c import blocks, calls, formatted, sinks
from rave.verify.c.call import Call
from rave.verify.c.loops import Loops

_SPECIAL: dict[str, Callable[[Call], str]] = {
    "allocate": blocks.allocate,
    "assertion": calls.assertion,
    "block": calls.block,
    "copy": blocks.copy,
    "exec": calls.exec_,
    "exit": calls.exit_,
    "fabs": calls.fabs,
    "fill": blocks.fill,
    "first": calls.first,
    "getenv": calls.getenv,
    "leave": calls.leave,
    "maths": calls.maths,
    "print": formatted.print_,
    "read": blocks.read,
    "scan": formatted.scan,
    "spawn": calls.spawn,
}
_LARGE_BYTES = 2048
_NAME = re.compile(
    r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|(?:(?:\.|->|struct\s|union\s|enum\s)\s*)?\w+"""
)
"""A name, together with what makes it another thing than a variable, or else a literal."""


class Instrumenter(Loops):
    def file(self, file: File) -> str:
        """Line for line like the unit, so that ESBMC's line numbers lead back to the user's."""
        text, position, parts = file.unit.text, 0, []
        for function in sorted(file.functions.values(), key=lambda node: node.start):
            body = function.children[-1]
            new = "{}"
            if function in self.program.reached:
                flags = filter(
                    None,
                    (self.set_flag(n.variable) for n in body.walk() if n.kind == "declaration"),
                )
                start = "".join(f"_Bool {flag} = 0; " for flag in flags)
                end = ""
                if self.candidates.may_lack_result(function):
                    end = f"__rave_no_result = {self.candidates.add(function)};"
                new = _hiding_large_arrays(body, f"{{ {start}{self.emit(body)} {end} }}")
            parts += [text[position : body.start], _with_lines_of(body, new)]
            position = body.end
        return "".join([*parts, text[position:]])

    def _block(self, node: Node) -> str:
        text = self.splice(
            node, {child: _with_lines_of(child, self.emit(child)) for child in node.children}
        )
        if node.parent and node.parent.kind == "statements":
            return text
        return f"{text[:-1]}{self._lifetimes_end(lambda block: block is node, node.end)}}}"

    def _return(self, node: Node) -> str:
        ending = self._lifetimes_end(lambda block: block.contains(node), node.start)
        if not ending:
            return self.splice(node)
        if not node.children or node.function.type.kind == "void":
            return f"return ({{ {''.join(f'{self.emit(c)};' for c in node.children)} {ending} }})"
        result = self.temporary()
        return (
            f"return ({{ __auto_type {result} = "
            f"({self.emit(node.children[0])}); {ending} {result}; }})"
        )

    def _lifetimes_end(self, is_left: Callable[[Node], bool], position: int) -> str:
        ending = [
            (declaration, variable)
            for variable in self.candidates.short_lived
            if (declaration := variable.declaration) and declaration.end <= position
            if is_left(scope_of(declaration))
        ]
        return "".join(
            f"__rave_end({self.candidates.add(declaration)}, {_address(variable)}, RAVE_DANGLING);"
            for declaration, variable in sorted(ending, key=lambda pair: pair[0].end)
        )

    def _declarations(self, node: Node) -> str:
        text, position, parts = node.unit.text, node.start, []
        after: list[str] = []
        for declaration in node.children:
            variable = declaration.variable
            assert variable
            if variable.type.element.kind == "int" and variable.type.count:
                self.notes.buffer_sizes.add(variable.type.count)
            if variable.storage != "local":
                continue
            for child in declaration.children:
                if child.start >= position:
                    parts += [text[position : child.start], self._initialiser(declaration, child)]
                    position = child.end
            steps = self._life_begins(variable)
            later = (n.variable for n in node.walk() if n.start >= declaration.end)
            if steps and variable in later:
                # As in `char *rest, *word = strtok_r(..., &rest)`: they cannot wait for the end.
                declarator = f", *{self.temporary()} = ({', '.join(steps)}, (void *)0)"
                parts += [text[position : declaration.end], declarator]
                position = declaration.end
            else:
                after += (f"{step};" for step in steps)
        in_block = node.parent and node.parent.kind != "for"
        return "".join([*parts, text[position : node.end], *(after if in_block else ())])

    def _life_begins(self, variable: Variable) -> list[str]:
        steps = [f"{flag} = 0"] if (flag := self.set_flag(variable)) else []
        if variable.key in self.candidates.unset and self.audit:
            steps.append(f"__rave_unset({_address(variable)}, 0)")
        if variable in self.candidates.short_lived:
            steps.append(f"__rave_begin_life({_address(variable)})")
        return steps

    def _initialiser(self, declaration: Node, node: Node) -> str:
        if declaration.type.kind != "array" or declaration.type.size:
            return self.emit(node)
        site = self.candidates.add(declaration, operands=[node])
        if sources := self.candidates.input_in(self.flow.value(node)):
            self.candidates.add(declaration, Weakness.ALLOCATION)
            self.candidates.by_number[site].tainted = sources
        return f"__rave_stack_length({site}, ({self.emit(node)}), {int(bool(sources))})"

    def _case(self, node: Node) -> str:
        return self.splice(node, {label: label.text for label in node.children[:-1]})

    def _asm(self, node: Node) -> str:
        site = self.candidates.add(node)
        self.notes.unknown_calls[site] = "inline assembly"
        return f"__rave_give_up({site})"

    def _call(self, node: Node) -> str:
        function = self.program.library_function(node)
        if function is None:
            return self._direct(node, node.callee) if node.callee else self._indirect(node)
        if function.name.startswith("__builtin_") and not function.is_known:
            return node.text if "va_" in function.name else self.splice(node)
        call = Call(self, node, function)
        call.evaluate_arguments()
        try:
            return call.finish(self._checked_call(call))
        except (IndexError, ValueError):  # not the library's signature, so not its function
            call.lines = call.lines[
                : len([line for line in call.lines if line.startswith("__auto_type")])
            ]
            return call.finish(calls.unknown(call))

    def _checked_call(self, call: Call) -> str:
        function = call.function
        if function.stream is not None:
            call.checks(on=[call.nodes[function.stream]])
            call.then("valid", call.values[function.stream])
        for index in function.strings:
            call.reads_string(index)
        call.lines += [f"__rave_stored((void *){call.values[i]}, ~0ul >> 1)" for i in function.sets]
        if function.sink:
            sinks.check(call)
        if function.special:
            return _SPECIAL[function.special](call)
        if function.model:
            return calls.modelled(call)
        return calls.ranged(call) if function.result else calls.unknown(call)

    def _direct(self, node: Node, callee: Node) -> str:
        call, before, after = self.splice(node), "", ""
        function = self.program.functions[callee.key]
        if self.program.reaches(function, node.function):
            # One bound for all. With one each, functions that call each other explode.
            outer = self.temporary()
            before = f"int {outer} = __rave_nesting++;"
            before += f"RAVE_CUT({outer} >= RAVE_NESTING, 0, RECURSION);"
            after = f"__rave_nesting = {outer};"
        if self.candidates.may_lack_result(function):
            before += "__rave_no_result = 0;"
            if not node.is_discarded:
                site = self.candidates.add(node, Weakness.NO_RESULT)
                has_result = f"__rave_no_result != {self.candidates.add(function)}"
                after += f"RAVE_REQUIRE({has_result}, {site}, RAVE_NO_RESULT, 0);"
            after += "__rave_no_result = 0;"
        if not before:
            return call
        if node.type.kind == "void":
            return f"({{ {before} {call}; {after} (void)0; }})"
        result = self.temporary()
        return f"({{ {before} __auto_type {result} = {call}; {after} {result}; }})"

    def _indirect(self, node: Node) -> str:
        target = node.children[0]
        while (
            target.bare.kind == "unary"
            and target.bare.name == "*"
            and target.bare.type.kind == "function"
        ):
            target = target.bare.children[0]
        site, pointer = (
            self.candidates.add(node, Weakness.NULL, operands=[target]),
            self.temporary(),
        )
        stop = f"__rave_give_up({site});" if self.candidates.by_number[site].unknown else ""
        checked = (
            f"({{ __auto_type {pointer} = ({self.emit(target)}); "
            f"{stop} __rave_callable({site}, {pointer} != 0); {pointer}; }})"
        )
        return self.splice(node, {node.children[0]: checked})


def _hiding_large_arrays(body: Node, text: str) -> str:
    """A counterexample lists every element of a local array, for seconds, unless it is ESBMC's."""
    variables = {node.variable for node in body.walk() if node.variable}
    names = {v.name for v in variables if v.type.kind == "array" and v.type.size > _LARGE_BYTES}
    names -= {v.name for v in variables if v.storage != "local"}
    names -= {node.name for node in body.walk() if node.kind in ("member", "function", "number")}
    if not names:
        return text
    return _NAME.sub(lambda m: f"__ESBMC_large_{m[0]}" if m[0] in names else m[0], text)


def _with_lines_of(node: Node, text: str) -> str:
    """Padded or joined to span as many lines as the node does."""
    missing = node.unit.text.count("\n", node.start, node.end) - text.count("\n")
    return text + "\n" * missing if missing >= 0 else "".join(text.rsplit("\n", -missing))


def _address(variable: Variable) -> str:
    return variable.name if variable.type.kind == "array" else f"&{variable.name}"
