"""Let each model fail as its contract says, without its having to ask."""

from collections.abc import Callable
from typing import Any

from rave.c.frontend import ir
from rave.c.libc.state import contracts
from rave.c.libc.state.contracts import Contract, When
from rave.c.libc.state.process import Process
from rave.c.machine.calls import Routine
from rave.c.machine.code import Signature


def under_contract(
    running: Callable[[], Process], name: str, model: Routine, signature: Signature
) -> Routine:
    """`running` gives the process of the run that is going on."""
    contract = contracts.of(name)
    may_fail = contract.when is When.BEFORE or (contract.when is When.AFTER and signature.used)
    is_guess = signature.used and not contracts.is_realistic(name)
    if contract.when is When.NEVER and not is_guess:
        return model

    def call(depth: int, *arguments: Any) -> Any:
        process = running()
        process.path.guessed |= is_guess
        if contract.when is not When.NEVER:
            process.has_called_since_failure = True
            process.clobber_errno()  # only a call that fails says what errno is afterwards
        if may_fail and contract.when is When.BEFORE:
            process.checkpoint_after_failure()
            if process.may_fail(name):
                return _failure(process, name, contract, signature)
        result = model(depth, *arguments)
        if may_fail and contract.when is When.AFTER and process.may_fail(name):
            return _failure(process, name, contract, signature)
        return result

    return call


def _failure(process: Process, name: str, contract: Contract, signature: Signature) -> Any:
    error = process.fail(name)
    if contract.gives is None:
        return 0 if signature.result is ir.POINTER else -1
    return error if isinstance(contract.gives, str) else contract.gives
