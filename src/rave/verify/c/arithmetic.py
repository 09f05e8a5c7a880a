"""Instrument operators and conversions."""

from rave.detect.c import intent
from rave.detect.c.flow import BYTE, only
from rave.detect.c.syntax import ARITHMETIC, Node, Type
from rave.detect.c.weaknesses import Weakness
from rave.verify.c.memory import Memory, Use

_VERBS = {"+": "add", "-": "subtract", "*": "multiply"}
_INT = Type("int", 4, signed=True)


class Arithmetic(Memory):
    def _binary(self, node: Node) -> str:
        left, right = node.children
        if node.constant is not None and _is_exact(node):
            return node.text
        first = self.emit(left)
        checked = self._operation(node, node.name, node.type, first, right)
        return checked or f"{first} {node.name} {self.emit(right)}"

    def _unary(self, node: Node) -> str:
        operand = node.children[0]
        if node.name == "*":
            return self._name(node)
        if node.name == "&":
            address = f"&{self.place(operand, Use.ADDRESS)}"
            # Whatever gets the address may set the variable.
            flag = self.set_flag(operand.bare.variable)
            return f"({flag} = 1, {address})" if flag else address
        if node.name == "-" and node.type.signed and node.constant is None:
            return self._operation(node, "-", node.type, "0", operand) or self.splice(node)
        return self.splice(node)

    def _assign(self, node: Node) -> str:
        target, source = node.children
        if flag := self.set_flag(target.bare.variable):
            return f"({target.text} = {self.emit(source)}, {flag} = 1, {target.text})"
        value = self.emit(source)
        if source.type.kind == "record":  # ESBMC is far slower to copy from memory to memory
            held = self.temporary()
            value = f"({{ __auto_type {held} = ({value}); {held}; }})"
        return f"{self.place(target, Use.WRITE)} = {value}"

    def _update(self, node: Node) -> str:
        """`x += y`, `x++` and their like."""
        target = node.children[0]
        operand = node.children[1] if node.kind == "update" else None
        operator = node.name[:-1]
        if target.bare.bit_field or self._counts_a_loop(node):
            return self.splice(node, {target: self.place(target, Use.UPDATE)})
        if target.bare.variable and target.bare.variable.key not in self.candidates.unset:
            before = f"{self.is_set(target.bare)};" if self.set_flag(target.bare.variable) else ""
            held = target.text
        elif target.is_pure:
            before, held = f"(void){self.place(target, Use.UPDATE)};", target.text
        else:
            pointer = self.temporary()
            before, held = (
                f"__auto_type {pointer} = &{self.place(target, Use.UPDATE)};",
                f"(*{pointer})",
            )
        if operand and operator in ("<<", ">>"):
            wide = _promoted(target.type)
        else:
            wide = _common(target.type, operand.type if operand else _INT)
        result = self._operation(node, operator, wide, held, operand)
        if result and target.type.kind == wide.kind == "int" and operator in ARITHMETIC:
            result = self._narrowed(node, result, wide, target.type, is_arithmetic=True)
        if not operand:
            check = f"(void){result};" if result else ""
            done = self.splice(node, {target: f"({held})"})
            return f"({{ {before} {check} {done}; }})"
        if not result and (target.type.kind == "float") != (operand.bare.type.kind == "float"):
            result = f"{held} {operator} ({self.emit(operand)})"  # ESBMC fails on `int += double`
        done = f"{held} = {result}" if result else f"{held} {node.name} {self.emit(operand)}"
        return f"({{ {before} {done}; }})"

    _step = _update

    def _counts_a_loop(self, node: Node) -> bool:
        """`i++` under `i < n` cannot overflow, and checking it would slow every loop."""
        loop = node.parent
        if (
            not loop
            or loop.kind != "for"
            or not loop.condition
            or not (counted := self.candidates.counter(loop))
        ):
            return False
        counter = node.children[0].bare
        same_type = (counter.type.size, counter.type.signed) == (
            counted[1].type.size,
            counted[1].type.signed,
        )
        is_counter = counter.variable is counted[0].bare.variable and not self.set_flag(
            counter.variable
        )
        return is_counter and same_type and loop.condition.bare.name == "<"

    def _implicit(self, node: Node) -> str:
        operand = node.children[0]
        if node.kind == "cast" and node.type.kind == "void" and operand.bare.variable:
            return node.text
        inner = self.emit(operand)
        if node.type.kind == operand.type.kind == "int" and self._may_truncate(node):
            is_arithmetic = operand.bare.kind == "binary" and operand.bare.name in ARITHMETIC
            inner = self._narrowed(operand.bare, inner, operand.type, node.type, is_arithmetic)
        return self.splice(node, {operand: inner})

    _cast = _implicit

    def _may_truncate(self, conversion: Node) -> bool:
        operand = conversion.children[0]
        if conversion.type.size >= operand.type.size or operand.constant is not None:
            return False
        if conversion.kind == "cast" and not conversion.type.signed:
            return False  # the usual way to take the low bits
        if self.program.library_function(conversion.user):
            return False
        return not intent.is_modular(conversion)

    def _narrowed(
        self, node: Node, text: str, wide: Type, narrow: Type, is_arithmetic: bool
    ) -> str:
        if narrow.size >= wide.size or narrow.size >= 8:
            return text
        if node.kind in ("update", "step") and not narrow.signed and intent.wraps_on_purpose(node):
            return text
        least, most = narrow.range
        bits = 8 * narrow.size
        holds_bits = narrow.size == 1 and (
            only(self.flow.value(node), BYTE) or node.uncast.type.size == 1
        )
        holds_bits = holds_bits or (node.name == "%" and node.children[1].constant == 2**bits)
        if not is_arithmetic and (holds_bits or not narrow.signed):
            least, most = -(2 ** (bits - 1)), 2**bits - 1  # no bit is lost
        weaknesses = (
            (Weakness.OVERFLOW, Weakness.UNDERFLOW) if is_arithmetic else (Weakness.TRUNCATION,)
        )
        site = self.candidates.add(node, *weaknesses, operands=[node])
        return f"__rave_narrow({site}, ({text}), {least}L, {most}L, {int(is_arithmetic)})"

    def _operation(
        self, node: Node, operator: str, kind: Type, left: str, right: Node | None
    ) -> str:
        """The checked operation, or "" if it needs no check."""
        if operator in ("/", "%") and right and kind.kind in ("int", "float"):
            return self._division(node, operator, kind, left, right)
        if (
            kind.kind != "int"
            or kind.size not in (4, 8)
            or any(c.type.kind == "pointer" for c in node.children)
        ):
            return ""
        if operator in ("<<", ">>") and right:
            if right.constant is not None and 0 <= right.constant < 8 * kind.size:
                return ""
            site = self.candidates.add(node, Weakness.SHIFT, operands=[right])
            return (
                f"(({left}) {operator} __rave_shift({site}, ({self.emit(right)}), {8 * kind.size}))"
            )
        if operator not in ARITHMETIC or (not kind.signed and intent.wraps_on_purpose(node)):
            return ""
        weaknesses = [Weakness.OVERFLOW, Weakness.UNDERFLOW]
        site = self.candidates.add(node, *weaknesses, operands=node.children)
        name = f"__rave_{_VERBS[operator]}_{'i' if kind.signed else 'u'}{kind.size}"
        return f"{name}({site}, ({left}), ({self.emit(right) if right else 1}))"

    def _division(self, node: Node, operator: str, kind: Type, left: str, right: Node) -> str:
        if right.constant not in (None, 0, -1) or (
            kind.kind == "float" and node.constant is not None
        ):
            return ""  # 1.0 / 0.0 is a way to write infinity
        site = self.candidates.add(node, Weakness.DIVISION, operands=[right])
        dividend, divisor = self.temporary(), self.temporary()
        overflows = "0"
        if kind.signed and kind.size <= 8:
            self.candidates.add(node, Weakness.OVERFLOW)
            overflows = f"{divisor} == -1 && {dividend} == {kind.range[0] + 1}L - 1"
        return (
            f"({{ __auto_type {dividend} = +({left}); "
            f"__auto_type {divisor} = +({self.emit(right)}); "
            f"__rave_divisor({site}, {divisor} == 0, "
            f"{overflows}); {dividend} {operator} {divisor}; }})"
        )


def _is_exact(node: Node) -> bool:
    """Whether a constant expression has its mathematical value, or wraps as unsigned ones may."""
    for part in node.walk():
        if part.kind == "binary" and part.name in ARITHMETIC and part.type.signed:
            a, b = (child.constant or 0 for child in part.children)
            if {"+": a + b, "-": a - b, "*": a * b}[part.name] != part.constant:
                return False
    return True


def _promoted(kind: Type) -> Type:
    return _INT if kind.kind == "bool" or (kind.kind == "int" and kind.size < 4) else kind


def _common(a: Type, b: Type) -> Type:
    """C's usual arithmetic conversions."""
    ranks = {"pointer": 2, "float": 1}
    return max(map(_promoted, (a, b)), key=lambda t: (ranks.get(t.kind, 0), t.size, not t.signed))
