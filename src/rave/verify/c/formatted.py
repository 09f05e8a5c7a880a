"""The printf and scanf families, expanded a directive at a time."""

from rave.detect.c import flow, formats
from rave.detect.c.formats import Directive
from rave.detect.c.weaknesses import Weakness
from rave.verify.c.call import Call
from rave.verify.c.rewriter import c_string

_SPACES = " \t\n\v\f\r"
_INTEGERS = {"hh": "char", "h": "short", "": "int"}
_SIZES = {"char": 1, "short": 2, "int": 4, "long": 8, "float": 4, "double": 8, "long double": 16}
_REALS = {"": "float", "l": "double", "L": "long double"}


def print_(call: Call) -> str:
    function = call.function
    assert function.format is not None
    pieces = formats.format_of(call.node, function)
    first = function.format + 1
    if pieces is None:
        _any_format(call)
    elif not _fits(call, formats.consumers(pieces), first, scan=False):
        return "0"
    if function.fills is not None:
        call.writes_to(function.fills)
        if function.format == 2:
            _size_is_true(call)
        if pieces is not None and formats.prints_exactly(pieces, function):
            return _print_exactly(call, pieces, first)
    for index, directive in enumerate(formats.consumers(pieces or []), start=first):
        if directive.conversion in "sS":
            limits = {None: "~0ul", "": "0", "*": call.values[index - 1]}
            wide = directive.conversion == "S" or directive.length == "l"
            call.reads_string(
                index, wide=wide, limit=limits.get(directive.precision, directive.precision or "")
            )
    if function.fills is not None:
        _print_roughly(call, pieces or [], first)
    return "0" if call.node.is_discarded else call.model("any", 0, 4096)


def _any_format(call: Call) -> None:
    index = call.function.format or 0
    node = call.nodes[index]
    if node.uncast.kind == "string":
        call.approximate()
        return
    from_input = flow.only(call.rewriter.flow.content(node), flow.TEXT)
    call.checks(Weakness.READ, on=[node])
    if from_input:
        call.candidates.add(call.node, Weakness.FORMAT)
        call.candidates.by_node[call.node].tainted = from_input
        call.announce()
    call.then(
        "strformat" if node.type.is_text else "wcsformat", call.values[index], int(bool(from_input))
    )


def _fits(call: Call, directives: list[Directive], first: int, *, scan: bool) -> bool:
    """Too few arguments, or a number where a pointer is due, is a flaw if it is reached."""
    given = call.nodes[first:]
    if len(given) >= len(directives) and all(
        node.type.kind == "pointer"
        for node, directive in zip(given, directives, strict=False)
        if scan or directive.conversion in "sSn"
    ):
        return True
    call.candidates.add(call.node, Weakness.FORMAT_ARGUMENTS)
    call.then("fail", "RAVE_FORMAT_ARGUMENTS", 1)
    return False


def _size_is_true(call: Call) -> None:
    unit = "" if call.nodes[0].type.is_text else " * sizeof(__rave_wide)"
    call.checks(Weakness.WRONG_SIZE, on=call.nodes[:2])
    call.then("range", call.values[0], call.values[1] + unit, "RAVE_WRONG_SIZE")


def _print_exactly(call: Call, pieces: list[str | Directive], first: int) -> str:
    call.then("print_open", call.values[0], call.values[1] if first == 3 else "~0ul")
    arguments = zip(call.nodes[first:], call.values[first:], strict=True)
    for piece in pieces:
        if isinstance(piece, str):
            call.then("print_text", c_string(piece), "~0ul", 0)
            continue
        node, value = next(arguments)
        width = int(piece.width or 0) * (-1 if "-" in piece.flags else 1)
        call.checks(Weakness.READ, on=[node])
        if piece.conversion == "s":
            call.needs_values([node])
            call.then(
                "print_text",
                value,
                "~0ul" if piece.precision is None else piece.precision or 0,
                width,
            )
        elif piece.conversion == "c":
            call.lines.append(f"__rave_print_character({value}, {width})")
        else:
            kind = "long" if piece.length else "int"
            signed, radix = piece.conversion in "di", 16 if piece.conversion in "xX" else 10
            negative = f"({kind}){value} < 0" if signed else "0"
            magnitude = f"{negative} ? -(unsigned {kind}){value} : (unsigned {kind}){value}"
            digits = (10 if radix == 10 else 8) * (2 if piece.length else 1)
            ten, zeros = (
                "'A'" if piece.conversion == "X" else "'a'",
                int("0" in piece.flags and width > 0),
            )
            call.lines.append(
                f"__rave_print_number({magnitude}, {negative}, "
                f"{digits}, {radix}, {ten}, {width}, {zeros})"
            )
    return call.model("print_close")


def _print_roughly(call: Call, pieces: list[str | Directive], first: int) -> None:
    """No more than the real output: its text and strings, and a digit for any other directive."""
    call.approximate()
    if not call.nodes[0].type.is_text:
        call.lines.append(
            f"if ({call.values[1]}) *{call.values[0]} = 0, "
            f"__rave_stored({call.values[0]}, ~0ul >> 1)"
        )
        return
    call.then("print_open", call.values[0], call.values[1] if first == 3 else "~0ul")
    index = first
    for piece in pieces:
        text = c_string(piece if isinstance(piece, str) else "0")
        if isinstance(piece, Directive):
            index += len(formats.consumers([piece]))
            if (piece.conversion, piece.precision, piece.length) == ("s", None, ""):
                text = call.values[index - 1]
        call.then("print_text", text, "~0ul", 0)
    call.then("print_close")


def scan(call: Call) -> str:
    function = call.function
    assert function.format is not None
    pieces, first = formats.format_of(call.node, function), function.format + 1
    directives = [
        piece for piece in pieces or () if isinstance(piece, Directive) and not piece.flags
    ]
    if not _fits(call, directives, first, scan=True):
        return "0"
    if pieces is None or not formats.scans_exactly(pieces, function):
        call.approximate()
        call.lines += [f"__rave_stored({value}, ~0ul >> 1)" for value in call.values[first:]]
        return call.model("any", -1, len(call.values) - first)
    if not function.input:
        return _scan_string(call, pieces, first)
    converted = call.rewriter.temporary()
    # Input is taken to be there when the program does not ask whether it was.
    count = len(directives) if call.node.is_discarded else f"__rave_any(0, -1, {len(directives)})"
    call.lines.append(f"int {converted} = {count}")
    opening = next((p for p in pieces if not (isinstance(p, str) and p.isspace())), None)
    if isinstance(opening, Directive) and opening.conversion in "sc" and not opening.flags:
        call.lines.append(f"__ESBMC_assume({converted})")  # any input matches
    for done, directive in enumerate(directives):
        outer, call.lines = call.lines, []
        _scan_input(call, directive, first + done)
        call.lines = [*outer, f"if ({converted} > {done}) {{ {'; '.join(call.lines)}; }}"]
    return converted


def _scan_input(call: Call, directive: Directive, index: int) -> None:
    target = call.values[index]
    call.writes_to(index)
    if directive.conversion[0] in "s[":
        call.reads_text(int(directive.width or 0))
        if not directive.width:
            call.candidates.add(call.node, Weakness.UNLIMITED_INPUT)
        call.then("word", target, directive.width or 0, c_string(_excluded(directive)))
        return
    if directive.is_float:
        kind = _REALS.get(directive.length, "double")
        value = call.model("any_real", f"nondet_{'float' if kind == 'float' else 'double'}()")
    else:
        kind = "char" if directive.conversion == "c" else _INTEGERS.get(directive.length, "long")
        kind = f"unsigned {kind}" if directive.conversion in "ouxX" else kind
        number = "nondet_long()" if directive.conversion == "c" else "__rave_number()"
        value = call.model("note", f"({kind}){number}")
    call.then("range", target, f"sizeof({kind})", "RAVE_WRITE")
    # ESBMC is quicker to store in a place that is named than through a pointer to it.
    named = call.nodes[index].bare
    direct = (
        named.name == "&"
        and named.is_pure
        and named.type.element.size == _SIZES[kind.removeprefix("unsigned ")]
    )
    direct = direct and (named.type.element.kind == "float") == directive.is_float
    call.lines.append(f"{named.children[0].text if direct else f'*({kind} *){target}'} = {value}")
    if directive.width and directive.conversion in "diu" and (digits := int(directive.width)) < 18:
        call.lines.append(
            f"__ESBMC_assume(*({kind} *){target} < {10**digits}L "
            f"&& *({kind} *){target} > -{10 ** (digits - 1)}L)"
        )


def _scan_string(call: Call, pieces: list[str | Directive], first: int) -> str:
    call.checks(Weakness.READ, on=call.nodes[:1])
    call.needs_values(call.nodes[:1])
    call.then("scan_open", call.values[0])
    indices = iter(range(first, len(call.values)))
    for piece in pieces:
        if isinstance(piece, str):
            call.lines += [
                call.model("scan_spaces") if c in _SPACES else f"__rave_scan_literal({ord(c)})"
                for c in piece
            ]
            continue
        target = "0"
        if not piece.flags:
            call.writes_to(index := next(indices))
            target = call.values[index]
        if piece.conversion[0] in "s[":
            if piece.conversion == "s":
                call.then("scan_spaces")
            call.then("scan_word", target, piece.width or 0, c_string(_excluded(piece)))
            continue
        number, kind = call.rewriter.temporary(), _INTEGERS.get(piece.length, "long")
        store = (
            f"{call.model('range', target, f'sizeof({kind})', 'RAVE_WRITE')}, "
            f"*({kind} *){target} = {number}"
        )
        parsed = call.model("scan_number", f"&{number}", int(not piece.flags))
        call.lines += [f"long {number}", parsed if piece.flags else f"if ({parsed}) {store}"]
    return "__rave_scan_close()"


def _excluded(directive: Directive) -> str:
    return _SPACES if directive.conversion == "s" else directive.conversion[2:-1]
