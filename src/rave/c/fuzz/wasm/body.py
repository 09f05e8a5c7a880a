"""The text of one function as it is written: its locals, its frame, and its checks."""

from collections.abc import Callable
from enum import Enum, auto

from rave.c.checked.weaknesses import Weakness
from rave.c.frontend import ir
from rave.c.frontend.ir import Function, Instruction, Operand, Type
from rave.c.fuzz.wasm import arithmetic, layout
from rave.c.fuzz.wasm.layout import Fault, Word
from rave.c.fuzz.wasm.probes import Probes

_ADDRESS = "local.get $address"
_FEW_BYTES = 32


class Trust(Enum):
    USER = auto()
    """It gets all checks and probes."""
    MODEL = auto()
    """Only its accesses are checked, and a fault counts for the user's call."""
    RUNTIME = auto()
    """It uses the sandbox's memory directly."""


def get(word: Word) -> str:
    return f"i32.const 0 i64.load offset={word.value}"


def put(word: Word, value: str) -> str:
    return f"i32.const 0 {value} i64.store offset={word.value}"


class Body:
    def __init__(
        self,
        function: Function,
        trust: Trust,
        probes: Probes,
        constant: Callable[[Operand, Type], int],
    ) -> None:
        self.function, self.trust, self.probes, self._constant = function, trust, probes, constant
        self.lines: list[str] = []
        self.emit = self.lines.append
        self.instruction = function.instructions[0]
        """The one that is being translated."""
        self.locals: dict[str, None] = {}
        self._values = {each.name: f"local.get {at}" for at, each in enumerate(function.parameters)}
        self._temporaries = 0
        self._shared: dict[str, str] = {}
        self.frame_bytes, self.objects = 16, 0
        self._objects: dict[str, tuple[int, int, int]] = {}
        """By name, the index, the offset and the size of each object in the frame."""
        self.room: dict[Operand, int] = {}
        """For the pointers that need no check, how many bytes are known to lie there."""

    def start_block(self) -> None:
        self._temporaries = 0

    def value(self, operand: Operand, kind: Type) -> str:
        if type(operand) is str:
            return self._values.get(operand) or f"local.get {self.shared(operand)}"
        return f"i64.const {operand if type(operand) is int else self._constant(operand, kind)}"

    def argument(self, index: int) -> str:
        return self.value(self.instruction.args[index], self.instruction.types[index])

    def shared(self, name: str) -> str:
        """The local of a value that outlasts its block."""
        if name not in self._shared:
            self._shared[name] = f"$v{len(self._shared)}"
            self.locals[self._shared[name]] = None
        return self._shared[name]

    def define(self, text: str) -> str:
        """Blocks use the same few locals again, since compiling takes locals times blocks."""
        name, block = self.instruction.name, self.instruction.block
        if all(user.block is block for user in self.function.users[name]):
            local = f"$t{self._temporaries}"
            self._temporaries += 1
            self.locals[local] = None
        else:
            local = self.shared(name)
        self.emit(f"{text} local.set {local}")
        self._values[name] = f"local.get {local}"
        return self._values[name]

    def alias(self, name: str, text: str) -> None:
        self._values[name] = text

    # Checks

    def site(self, weakness: Weakness | None) -> int:
        if self.trust is Trust.USER:
            return self.probes.add_site(self.instruction, weakness)
        if weakness is None:
            return Fault.OF_SITE.value
        return Fault.__members__.get(weakness.name, Fault.UNDEFINED).value

    def fail_if(self, condition: str, weakness: Weakness) -> None:
        self.emit(f"i32.const {self.site(weakness)} {condition} br_if $fault drop")

    def notice_if(self, condition: str, weakness: Weakness) -> None:
        """A flaw after which the real program would go on, and so the run does."""
        if self.trust is Trust.USER:
            site = self.site(weakness)
            known = f"i32.const 0 i32.load8_u offset={layout.KNOWN_SITES + site}"
            store = f"{known} i32.const {site} i32.store offset={Word.NOTICED.value}"
            if weakness is Weakness.UNINITIALISED:
                store += f" i32.const 0 i32.const 0 i32.store8 offset={layout.COVERAGE}"
            self.emit(f"{condition} if {store} end")
        elif self.trust is Trust.MODEL and weakness is Weakness.UNINITIALISED:
            self.emit(f"{condition} if call $__rave_notice drop end")

    def give_up(self) -> None:
        self.emit(f"i32.const {Fault.UNSUPPORTED.value} call $fault drop")
        self.emit(f"i32.const {self.site(None)} br $unwind")

    def unwind_if_stopped(self, site: int) -> None:
        self.emit(f"i32.const {site} i32.const 0 i32.load offset={Word.STATE.value}")
        self.emit("br_if $unwind drop")

    def address(self, index: int, size: int, weakness: Weakness) -> str:
        """Of an access through one of the instruction's arguments, once that is checked."""
        pointer = self.argument(index)
        self.emit(f"{pointer} i32.wrap_i64 local.set $address")
        if self.trust is Trust.RUNTIME or self.room.get(self.instruction.args[index], 0) >= size:
            return _ADDRESS
        limit = layout.TABLE + (12 if weakness is Weakness.WRITE else 8)
        entry = arithmetic.entry_of(f"{pointer} local.tee $pointer")
        self.emit(
            f"i32.const {self.site(weakness)} {_ADDRESS} {entry} local.tee $entry "
            f"i32.load offset={layout.TABLE} i32.sub i64.extend_i32_u i64.const {size} i64.add "
            f"local.get $entry i64.load32_u offset={limit} i64.gt_u br_if $access drop"
        )
        return _ADDRESS

    def store(self, address: str, kind: Type, value: str, offset: int = 0) -> None:
        self.emit(arithmetic.store(address, kind, value, offset))
        if self.trust is not Trust.RUNTIME:
            size = arithmetic.width(kind)
            self.emit(arithmetic.store_bytes(address, size, "i64.const 0", layout.SHADOW + offset))

    # The frame

    def add_object(self, name: str, size: int, align: int) -> str:
        self.frame_bytes += -self.frame_bytes % min(align, 16)
        self._objects[name] = (self.objects, self.frame_bytes, size)
        pointer = f"local.get $frame i64.const {(self.objects << 32) + self.frame_bytes} i64.add"
        self.objects += 1
        self.frame_bytes += size
        self.room[name] = size
        return pointer

    def begin_object(self, name: str, is_unset: bool = True) -> None:
        index, offset, size = self._objects[name]
        start = f"local.get $frame i32.wrap_i64 i32.const {offset} i32.add"
        entry = layout.TABLE + 16 * index
        self.emit(f"local.get $entries {start} i64.extend_i32_u i64.store offset={entry}")
        self.emit(f"local.get $entries i64.const {size << 32 | size} i64.store offset={entry + 8}")
        mark = -1 if is_unset and self.trust is not Trust.RUNTIME else 0
        if size > _FEW_BYTES:
            shadow = f"{start} i32.const {layout.SHADOW} i32.add"
            self.emit(f"{shadow} i32.const {mark} i32.const {size} memory.fill")
            self.spend(size // 32)
            return
        for at in range(0, size, 8):
            part = min(8, size - at)
            self.emit(arithmetic.store_bytes(start, part, f"i64.const {mark}", layout.SHADOW + at))

    def is_over(self, name: str) -> str:
        """Whether the lifetime of an object is not going on."""
        entry = layout.TABLE + 16 * self._objects[name][0]
        return f"local.get $entries i32.load offset={entry + 8} i32.eqz"

    def end_object(self, name: str) -> None:
        entry = layout.TABLE + 16 * self._objects[name][0]
        self.emit(f"local.get $entries i64.const 0 i64.store offset={entry + 8}")

    def spend(self, fuel: int) -> None:
        self.emit(f"local.get $spent i64.const {fuel} i64.add local.set $spent")

    def pay(self) -> None:
        self.emit(put(Word.FUEL, f"{get(Word.FUEL)} local.get $spent i64.sub"))

    def stop_without_fuel(self) -> None:
        is_empty = f"{get(Word.FUEL)} i64.const 0 i64.lt_s"
        self.emit(f"i32.const {Fault.NO_FUEL.value} {is_empty} br_if $fault drop")


def parts_of(kind: Type) -> list[tuple[int, Type]]:
    """A value is one `i64`, or two for a structure that is passed in registers."""
    parts = kind.parts() if kind.kind is ir.Kind.STRUCT else [(0, kind)]
    if len(parts) > 2 or any(not part.is_scalar and part.size > 8 for _, part in parts):
        raise ir.UnsupportedError("a large value")
    return [(at, part if part.is_scalar else ir.integer(8 * part.size)) for at, part in parts]


def second(instruction: Instruction | str) -> str:
    """The name of the second half of such a structure."""
    return f"{instruction if isinstance(instruction, str) else instruction.name} second"
