"""Find the model of a library function, in C or in Python."""

from collections.abc import Callable
from typing import Any

from rave.c.checked.weaknesses import Weakness
from rave.c.frontend.link import Symbol
from rave.c.frontend.names import canonical
from rave.c.libc import failing
from rave.c.libc.basic import (  # noqa: F401  (each registers its primitives)
    heap,
    intrinsics,
    mathematics,
    messages,
    numbers,
    sinks,
    text,
)
from rave.c.libc.shelf import MODELS
from rave.c.libc.state import contracts
from rave.c.libc.state.process import Process
from rave.c.libc.state.registry import PRIMITIVES, UNUSED, parameters
from rave.c.libc.stdio import (  # noqa: F401
    descriptors,
    filesystem,
    printing,
    reading,
    scanning,
    seeking,
    status,
    streams,
    writing,
)
from rave.c.libc.system import addresses, caller, clocks, concurrency, stand_ins, support, world  # noqa: F401
from rave.c.machine import calls, values
from rave.c.machine.calls import Routine
from rave.c.machine.code import Signature
from rave.c.machine.memory import Block

_CALL_COST = 120


def modelled() -> set[str]:
    names = {*MODELS.files, *PRIMITIVES}
    return {name for name in names if not name.startswith("__rave") and UNUSED not in name}


class Library:
    process: Process
    """That of the run which is going on."""

    def __init__(self) -> None:
        self.outlines: set[str] = set()
        """The functions that the program has called and whose models are only outlines."""

    def definition(self, name: str) -> Symbol | None:
        return MODELS.find(canonical(name))

    def primitive(self, name: str, signature: Signature) -> Callable[..., Any] | None:
        name = canonical(name)
        model = None if signature.used else PRIMITIVES.get(name + UNUSED)
        model = model or PRIMITIVES.get(name) or intrinsics.find(name, signature)
        if model is None:
            return None
        fixed, variadic = parameters(model)
        pack = calls.packer(signature, fixed)

        def call(_depth: int, *arguments: Any) -> Any:
            process = self.process
            process.path.fuel -= _CALL_COST
            if len(arguments) < fixed:
                process.path.fail(Weakness.WRONG_CALL)
            if values.Unset in map(type, arguments[:fixed]):
                process.path.fail(Weakness.UNINITIALISED)
            rest = [pack(arguments[fixed:])] if variadic else []
            result = model(process, *arguments[:fixed], *rest)
            if result is None:
                return values.NO_RESULT
            return calls.convert(result, signature.result) if signature.used else None

        return call

    def under_contract(self, name: str, model: Routine, signature: Signature) -> Routine:
        name = canonical(name)
        if not contracts.is_complete(name):
            self.outlines.add(name)
        return failing.under_contract(lambda: self.process, name, model, signature)

    def variable(self, name: str, block: Block) -> bool:
        standard = ("stdin", "stdout", "stderr")
        if name in standard:
            block.set(
                0, values.POINTER, streams.standard_handle(self.process, standard.index(name))
            )
        return name in standard or name in PRIMITIVES
