"""Rewrite a program so that each candidate is an assertion and each loop has its own bounds."""

from collections.abc import Callable

from rave.detect.c.candidates import scope_of
from rave.detect.c.flow import GUESS, only
from rave.detect.c.syntax import File, Node, Variable
from rave.detect.c.weaknesses import Weakness
from rave.verify.c import calls, formatted, sinks
from rave.verify.c.arithmetic import Arithmetic
from rave.verify.c.calls import Call
from rave.verify.c.depth import LIGHT_TURNS
from rave.verify.c.memory import fixed_length
from rave.verify.c.rewriter import code

_SPECIAL: dict[str, Callable[[Call], str]] = {
    "allocate": calls.allocate,
    "assertion": calls.assertion,
    "block": calls.block,
    "copy": calls.copy,
    "exec": calls.exec_,
    "exit": calls.exit_,
    "fabs": calls.fabs,
    "fill": calls.fill,
    "first": calls.first,
    "getenv": calls.getenv,
    "leave": calls.leave,
    "maths": calls.maths,
    "print": formatted.print_,
    "read": calls.read,
    "scan": formatted.scan,
    "spawn": calls.spawn,
}


class Instrumenter(Arithmetic):
    def file(self, file: File) -> str:
        """Line for line like the unit, so that ESBMC's line numbers lead back to the user's."""
        text, position, parts = file.unit.text, 0, []
        for function in sorted(file.functions.values(), key=lambda node: node.start):
            body = function.children[-1]
            new = "{}"
            if function in self.program.reached:
                flags = filter(None, (self.set_flag(n.variable) for n in body.walk() if n.kind == "declaration"))
                new = f"{{ {''.join(f'_Bool {flag} = 0; ' for flag in flags)}{self.emit(body)} }}"
            parts += [text[position : body.start], _with_lines_of(body, new)]
            position = body.end
        return "".join([*parts, text[position:]])

    def _block(self, node: Node) -> str:
        text = self.splice(node, {child: _with_lines_of(child, self.emit(child)) for child in node.children})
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
        return f"return ({{ __auto_type {result} = ({self.emit(node.children[0])}); {ending} {result}; }})"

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
        text, position, parts, after = node.unit.text, node.start, [], []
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
            if flag := self.set_flag(variable):
                after.append(f"{flag} = 0;")
            if variable.key in self.candidates.unset and self.audit:
                after.append(f"__rave_unset({_address(variable)});")
            if variable in self.candidates.short_lived:
                after.append(f"__rave_begin_life({_address(variable)});")
        in_block = node.parent and node.parent.kind != "for"
        return "".join([*parts, text[position : node.end], *(after if in_block else ())])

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

    def _while(self, node: Node) -> str:
        condition = node.condition
        if condition and condition.constant == 0:
            return self.splice(node)
        site = self.candidates.add(node)
        light = self.candidates.is_light(node)
        if light and self._is_short(node):
            return f"RAVE_UNROLL {self.splice(node)}"
        self.notes.loops[site] = light
        endless = int(condition is None or condition.constant is not None)
        replaced = {}
        if condition:
            test = self._before_a_turn(node, site) + self.emit(condition)
            replaced[condition] = f"RAVE_LOOP({site}, {endless}, {test})"
        else:  # for (;;)
            replaced[node.body] = f"if (!RAVE_LOOP({site}, 1, 1)) break; else {self.emit(node.body)}"
        # Counters need a scope. That of a loop which runs once leaves the statement's end as it is.
        once = f"__rave_once_{site}"
        counters = f"unsigned __rave_open_{site} = 0, __rave_turns_{site} = 0, {once} = 1"
        return f"for ({counters}; {once}; {once} = 0) RAVE_UNROLL {self.splice(node, replaced)}"

    _for = _do = _while

    def _is_short(self, loop: Node) -> bool:
        """`for (i = 0; i < 100; i++)` ends by itself, and needs no bounds."""
        counted, start = self.candidates.counter(loop), loop.children[0].bare
        if not counted or loop.kind != "for" or counted[0].bare.type.size < 4:
            return False
        start = start.children[-1] if start.kind == "declarations" else start
        if start.kind not in ("assign", "declaration") or not start.children:
            return False
        variable = start.variable or start.children[0].bare.variable
        first, last = start.children[-1].constant, counted[1].constant
        stepped = loop.children[-2].bare.name == "++" and variable and variable.storage == "local"
        known = first is not None and last is not None and last - first <= LIGHT_TURNS
        return bool(known and stepped and variable is counted[0].bare.variable)

    def _before_a_turn(self, loop: Node, site: int) -> str:
        """Checks that a counted loop allows at once, however long it will run."""
        if not (counted := self.candidates.counter(loop)) or not loop.condition:
            return ""
        counter, bound = counted
        if only(self.flow.value(bound), GUESS) or loop.kind == "do" or any(n.kind in ("subscript", "unary") for n in bound.walk()):
            return ""
        last = f"(long)({bound.text}) - {int(loop.condition.bare.name == '<')}"
        checks = []
        may_exit = any(function.stops for function in self.program.calls_in(loop.body))
        for access in () if may_exit else _certain_accesses(loop.body, counter.uncast.variable):
            written = access.user.kind in ("assign", "update", "step", "unary") and access.user.children[0].bare is access
            weakness = Weakness.INDEX_WRITE if written else Weakness.INDEX_READ
            number = self.candidates.add(access, weakness, operands=[bound])
            count = fixed_length(access.children[0])
            checks.append(f"__rave_will_index({number}, {counter.text}, {last}, {count}, {code(weakness)})")
        sources = self.candidates.input_in(self.flow.value(bound))
        # A loop that reads input on every turn costs its user as much as it costs the machine.
        if sources and not checks and not any(f.input not in ("", "chance") for f in self.program.calls_in(loop.body)):
            self.candidates.add(loop, Weakness.TRIPS, operands=[bound])
            self.candidates.by_number[site].tainted = sources
            turns = f"{counter.text} < {bound.text} ? (unsigned long)({bound.text}) - {counter.text} : 0"
            checks.append(f"__rave_limited({site}, {turns}, RAVE_TRIPS)")
        if not checks:
            return ""
        return f"({self.emit(bound)}), ({{ if (!__rave_turns_{site}) {{ {'; '.join(checks)}; }} }}), "

    def _call(self, node: Node) -> str:
        function = self.program.library_function(node)
        if function is None:
            return self.splice(node) if node.callee else self._indirect(node)
        if function.name.startswith("__builtin_") and not function.is_known:
            return node.text if "va_" in function.name else self.splice(node)
        call = Call(self, node, function)
        call.evaluate_arguments()
        try:
            return call.finish(self._checked_call(call))
        except (IndexError, ValueError):  # not the library's signature, so not its function
            call.lines = call.lines[: len([line for line in call.lines if line.startswith("__auto_type")])]
            return call.finish(calls.unknown(call))

    def _checked_call(self, call: Call) -> str:
        function = call.function
        if function.stream is not None:
            call.checks(on=[call.nodes[function.stream]])
            call.then("valid", call.values[function.stream])
        for index in function.strings:
            call.reads_string(index)
        if function.sink:
            sinks.check(call)
        if function.special:
            return _SPECIAL[function.special](call)
        if function.model:
            return calls.modelled(call)
        return calls.ranged(call) if function.result else calls.unknown(call)

    def _indirect(self, node: Node) -> str:
        target = node.children[0]
        while target.bare.kind == "unary" and target.bare.name == "*" and target.bare.type.kind == "function":
            target = target.bare.children[0]
        site, pointer = self.candidates.add(node, Weakness.NULL, operands=[target]), self.temporary()
        stop = f"__rave_give_up({site});" if self.candidates.by_number[site].unknown else ""
        checked = f"({{ __auto_type {pointer} = ({self.emit(target)}); {stop} __rave_callable({site}, {pointer} != 0); {pointer}; }})"
        return self.splice(node, {node.children[0]: checked})


def _with_lines_of(node: Node, text: str) -> str:
    """Padded or joined to span as many lines as the node does."""
    missing = node.unit.text.count("\n", node.start, node.end) - text.count("\n")
    return text + "\n" * missing if missing >= 0 else "".join(text.rsplit("\n", -missing))


def _address(variable: Variable) -> str:
    return variable.name if variable.type.kind == "array" else f"&{variable.name}"


def _certain_accesses(body: Node, counter: Variable | None) -> list[Node]:
    """The `array[counter]` that every turn of a loop reads or writes."""
    found, pending = [], [body]
    while pending:
        node = pending.pop()
        if node.kind == "subscript" and node.children[1].bare.variable is counter and fixed_length(node.children[0]):
            user = node.user
            if user.name != "&" or user.user.kind == "call":
                found.append(node)
        if node.condition and node.kind != "for":
            pending.append(node.condition)
        elif node.name in ("&&", "||"):
            pending.append(node.children[0])
        elif node.kind != "for":
            pending += node.children
    return found
