"""Instrument loops: give each its own bounds, and check ahead what can be."""

from rave.detect.c.flow import GUESS, only
from rave.detect.c.syntax import Node, Variable
from rave.detect.c.weaknesses import Weakness
from rave.verify.c.arithmetic import Arithmetic
from rave.verify.c.depth import LIGHT_TURNS
from rave.verify.c.memory import fixed_length
from rave.verify.c.rewriter import code


class Loops(Arithmetic):
    def _while(self, node: Node) -> str:
        condition = node.condition
        if condition and condition.constant == 0:
            return self.splice(node)
        site = self.candidates.add(node)
        light = self.candidates.is_light(node)
        if light and (short := self._short_range(node)):
            return self._short_loop(node, *short)
        self.notes.loops[site] = light
        endless = int(condition is None or condition.constant is not None)
        replaced = {}
        if condition:
            test = self._before_a_turn(node, site) + self.emit(condition)
            replaced[condition] = f"RAVE_LOOP({site}, {endless}, {test})"
        else:  # for (;;)
            replaced[node.body] = (
                f"if (!RAVE_LOOP({site}, 1, 1)) break; else {self.emit(node.body)}"
            )
        # Counters need a scope. That of a loop which runs once leaves the statement's end as it is.
        once = f"__rave_once_{site}"
        taken = int(node.kind == "do")
        counters = f"unsigned __rave_open_{site} = {taken}, __rave_turns_{site} = 0, {once} = 1"
        return f"for ({counters}; {once}; {once} = 0) RAVE_UNROLL {self.splice(node, replaced)}"

    _for = _do = _while

    def _short_range(self, loop: Node) -> tuple[Variable, int, int] | None:
        """The counter of a loop like `for (i = 0; i < 100; i++)`, and its first and last value."""
        counted, start = self.candidates.counter(loop), loop.children[0].bare
        if not counted or not loop.condition or loop.kind != "for" or counted[0].bare.type.size < 4:
            return None
        start = start.children[-1] if start.kind == "declarations" else start
        if start.kind not in ("assign", "declaration") or not start.children:
            return None
        variable = start.variable or start.children[0].bare.variable
        first, bound = start.children[-1].constant, counted[1].constant
        if not variable or variable.storage != "local" or variable is not counted[0].bare.variable:
            return None
        if first is None or bound is None or loop.children[-2].bare.name != "++":
            return None
        last = int(bound) - (loop.condition.bare.name == "<")
        return (variable, int(first), last) if 0 <= first <= last < first + LIGHT_TURNS else None

    def _short_loop(self, loop: Node, counter: Variable, first: int, last: int) -> str:
        """It ends by itself. Where it plainly walks an array, one check covers all its turns."""
        inside = list(loop.body.walk())
        changed = {
            n.children[0].bare.variable for n in inside if n.kind in ("assign", "update", "step")
        }
        declared = {node.variable for node in inside if node.kind == "declaration"}
        checks = []
        for access in (
            ()
            if any(node.kind == "call" for node in inside)
            else _certain_accesses(loop.body, counter)
        ):
            base, size = access.children[0], access.type.size
            if not base.bare.variable or base.bare.variable in changed | declared or not size:
                continue
            if last >= (fixed_length(base) or last + 1):
                continue
            walked = f"({self.emit(base)}) + {first}, {(last - first + 1) * size}"
            weakness = Weakness.WRITE if _is_written(access) else Weakness.READ
            if not fixed_length(base):
                checks.append(
                    f"__rave_at({self.touches(access, [base], weakness)}, "
                    f"{walked}, {code(weakness)})"
                )
            self.checked_ahead.add(access)
            reads_it = any(
                n.kind == "subscript" and not _is_written(n) and n.children[0].text == base.text
                for n in inside
            )
            if access.user.kind == "assign" and weakness is Weakness.WRITE and not reads_it:
                checks += [f"__rave_stored({walked})"] * self.audit
                self.set_ahead.add(access)
        text, once = f"RAVE_UNROLL {self.splice(loop)}", self.temporary()
        return (
            f"for (int {once} = ({', '.join(checks)}, 1); {once}; {once} = 0) {text}"
            if checks
            else text
        )

    def _before_a_turn(self, loop: Node, site: int) -> str:
        """Checks that a counted loop allows at once, however long it will run."""
        if not (counted := self.candidates.counter(loop)) or not loop.condition:
            return ""
        counter, bound = counted
        if (
            only(self.flow.value(bound), GUESS)
            or loop.kind == "do"
            or any(n.kind in ("subscript", "unary") for n in bound.walk())
        ):
            return ""
        last = f"(long)({bound.text}) - {int(loop.condition.bare.name == '<')}"
        checks = []
        may_exit = any(function.stops for function in self.program.calls_in(loop.body))
        for access in () if may_exit else _certain_accesses(loop.body, counter.uncast.variable):
            if not fixed_length(access.children[0]):
                continue
            weakness = Weakness.INDEX_WRITE if _is_written(access) else Weakness.INDEX_READ
            number = self.candidates.add(access, weakness, operands=[bound])
            count = fixed_length(access.children[0])
            checks.append(
                f"__rave_will_index({number}, {counter.text}, {last}, {count}, {code(weakness)})"
            )
        sources = self.candidates.input_in(self.flow.value(bound))
        # A loop that reads input on every turn costs its user as much as it costs the machine.
        if (
            sources
            and not checks
            and not any(f.input not in ("", "chance") for f in self.program.calls_in(loop.body))
        ):
            self.candidates.add(loop, Weakness.TRIPS, operands=[bound])
            self.candidates.by_number[site].tainted = sources
            turns = (
                f"{counter.text} < {bound.text} ? (unsigned "
                f"long)({bound.text}) - {counter.text} : 0"
            )
            checks.append(f"__rave_limited({site}, {turns}, RAVE_TRIPS)")
        if not checks:
            return ""
        return (
            f"({self.emit(bound)}), ({{ if (!__rave_turns_{site}) {{ {'; '.join(checks)}; }} }}), "
        )


def _is_written(access: Node) -> bool:
    while access.user.kind == "member" and access.type.kind == "record":
        access = access.user
    user = access.user
    return (user.kind in ("assign", "update", "step") or user.name == "&") and user.children[
        0
    ].bare is access


def _certain_accesses(body: Node, counter: Variable | None) -> list[Node]:
    """The `array[counter]` that every turn of a loop reads or writes."""
    found, pending = [], [body]
    while pending:
        node = pending.pop()
        if node.kind == "subscript" and node.children[1].bare.variable is counter:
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
