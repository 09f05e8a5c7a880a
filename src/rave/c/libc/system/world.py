"""The process and its surroundings: arguments, environment, chance, time, and the way out."""

from dataclasses import dataclass, field
from typing import Any, NoReturn

from rave.c.checked.weaknesses import Weakness
from rave.c.frontend import ir
from rave.c.libc.basic import heap
from rave.c.libc.state.descriptors import STANDARD
from rave.c.libc.state.process import Process
from rave.c.libc.state.registry import primitive
from rave.c.libc.stdio import reading
from rave.c.machine import snapshot, terms, values
from rave.c.machine.code import Signature
from rave.c.machine.memory import Storage
from rave.c.machine.path import PathEndedError
from rave.c.machine.sources import Run, Text, Unknown
from rave.c.machine.strings import String
from rave.c.machine.symbols import Origin
from rave.c.machine.terms import ANY_BYTE, Term, Value

MAX_ARGUMENT_BYTES = 2**17 - 1
"""Linux's limit for one argument or variable."""
_COMMAND_LINE_BYTES = 2**21
"""Its limit for all of them and their pointers, which is a quarter of the stack."""
MAX_ARGUMENTS = _COMMAND_LINE_BYTES // 9
NAME_LENGTH = 9
PROGRAM_NAME = b"z" * NAME_LENGTH
_RAND_MAX = 2**31 - 1
_MOST_FREE_NUMBERS = 80
_MOST_CHOSEN_NUMBERS = 6
_FEW_SEEDS = 256
_READ_THE_ENVIRONMENT = """
    getenv setenv unsetenv system setlocale tzset localtime localtime_r mktime ctime ctime_r
    strftime syslog
""".split()
_HANDLER = Signature(ir.VOID, (), used=False)


def any_string(process: Process, usual: int, origin: Origin = Origin.INPUT) -> String:
    length = process.path.fresh("length", 0, MAX_ARGUMENT_BYTES, usual, origin)
    return String((Run(Text(process.path, length, ANY_BYTE & ~1, origin=origin), 0, length),))


def arguments(process: Process) -> tuple[Value, int]:
    """`argc` and `argv`. An argument is made when the program first looks at it."""
    path = process.path
    given = process.given.recipe.case.arguments if process.given else ()
    count = process.argument_count = path.fresh("argc", 1, MAX_ARGUMENTS, 1 + len(given))

    def make(offset: int, tag: int) -> Value:
        index = offset // 8
        if tag & values.SIZE != 8 or not index < count:
            return 0
        if not process.given:
            string = any_string(process, 2 if index else NAME_LENGTH)
        else:
            string = String.of(given[index - 1].partition(b"\0")[0] if index else PROGRAM_NAME)
        process.arguments[index] = string
        used = sum(each.length for each in process.arguments.values()) + 9 * count
        path.doubt(used, lambda: used <= _COMMAND_LINE_BYTES - MAX_ARGUMENT_BYTES)
        if index:
            path.note(lambda: f"argument {index} is {reading.quoted(string.render())}")
        return process.keep(string)

    block = process.memory.allocate(8 * count + 8, Storage.GLOBAL)
    block.lay(0, Run(Unknown(path, Origin.INPUT, make), 0, 8 * MAX_ARGUMENTS + 8))
    return count, block.base


@primitive("getenv", "secure_getenv")
def _getenv(process: Process, pointer: Value) -> Value:
    name, path = process.fixed_string(pointer, "the name of a variable"), process.path
    if b"=" in name:
        path.approximate("what getenv finds for a name with an equals sign")
    for entry in process.put_variables:
        if _name_in(process, entry) == name:
            return entry + len(name) + 1
    if name not in process.environment:
        process.environment[name] = 0
        if not name or b"=" in name or path.happens("unset", bool(process.given)):
            path.note(lambda: "returns NULL, as the variable is not set")
        else:
            string = process.inherited[name] = any_string(process, 2)
            path.doubt(string.length, lambda: string.length + len(name) < MAX_ARGUMENT_BYTES)
            path.note(lambda: f"returns {reading.quoted(string.render())}")
            process.environment[name] = process.keep(string)
    if not process.environment[name]:
        process.fall_short()
    return process.environment[name]


@primitive("__rave_set_variable")
def _set_variable(process: Process, name: Value, value: Value) -> None:
    """Without a value, it is removed."""
    key = process.fixed_string(name, "the name of a variable")
    if value and key in process.set_variables:
        process.path.leave_out("whether setenv uses the text of an earlier value again")
    process.set_variables.add(key)
    _replace(process, key, process.keep(process.string(value)) if value else 0)


@primitive("__rave_put_variable")
def _put_variable(process: Process, entry: Value) -> None:
    """The text itself becomes a part of the environment, so a change to it changes that."""
    if not process.imports.isdisjoint(_READ_THE_ENVIRONMENT):
        process.path.leave_out("what later changes to its text do to a variable of putenv")
    _replace(process, _name_in(process, entry), 0)
    process.put_variables.append(entry)


def _name_in(process: Process, entry: Value) -> bytes:
    name, _, _ = process.string(entry).render().partition(b"=")
    if process.string(entry, len(name) + 1).fixed is None:
        process.path.leave_out("other input as the name of a variable")
    return name


def _replace(process: Process, name: bytes, value: int) -> None:
    kept = (each for each in process.put_variables if _name_in(process, each) != name)
    process.put_variables, process.environment[name] = list(kept), value
    if name == b"TZ":
        process.path.approximate("time zones other than UTC")


@dataclass
class _Generator:
    """glibc's, which adds the numbers from 3 and 31 places before."""

    seed: Value = 1
    drawn: int = 0
    history: list[int] = field(default_factory=list)
    numbers: list[tuple[Value, int]] = field(default_factory=list)
    """Each with what the seed of this run really gives."""

    def next(self) -> int:
        if not self.history:
            self.history = [terms.wrap(terms.concrete(self.seed), 32) or 1]
            for _ in range(30):
                self.history.append(16807 * self.history[-1] % _RAND_MAX)
            self.history += self.history[:3]
            for _ in range(310):
                self._step()
        return self._step() >> 1

    def _step(self) -> int:
        self.history = [*self.history[-33:], (self.history[-31] + self.history[-3]) % 2**32]
        return self.history[-1]

    def state(self) -> Any:
        return "any" if isinstance(self.seed, Term) else (self.seed, self.drawn)


@primitive("srand", "srandom")
def _srand(process: Process, seed: Value) -> None:
    lo, hi = terms.bounds(seed)
    seed = process.path.each(seed) if hi - lo < _FEW_SEEDS else seed
    if isinstance(seed, Term):
        if seed.name in process.seeds:
            process.path.leave_out("the numbers that a seed gives when it is used again")
        process.seeds.add(seed.name)
    process.parts["rand"] = _Generator(seed)


def _can_be_seeded(process: Process, generator: _Generator) -> bool:
    """Whether some seed is likely to give these numbers: there are only a few billion seeds."""
    seed = generator.seed
    lo, hi = terms.bounds(seed)
    pinned = sum(isinstance(terms.settled(number), int) for number, _ in generator.numbers)
    chosen = sum(terms.concrete(number) != usual for number, usual in generator.numbers)
    has_gaps = isinstance(seed, Term) and all(abs(factor) > 1 for factor, _ in seed.parts)
    are_many = len(process.seeds) == 1 and hi - lo > 2**24 and not has_gaps
    return are_many and pinned < 2 and chosen <= _MOST_CHOSEN_NUMBERS


@primitive("rand", "random")
def _rand(process: Process) -> Value:
    """With a seed that varies, any number, but the same ones again for the same seed."""
    path, generator = process.path, process.parts.setdefault("rand", _Generator())
    assert isinstance(generator, _Generator)
    if isinstance(generator.seed, Term) and path.count("draws") < _MOST_FREE_NUMBERS:
        process.checkpoint()
    path.fuel -= 40 if generator.drawn else 4000
    usual = generator.next()
    generator.drawn += 1
    if not isinstance(generator.seed, Term):
        return usual
    if path.count("numbers") >= _MOST_FREE_NUMBERS:
        path.leave_out(f"other random numbers after the first {_MOST_FREE_NUMBERS}")
        return usual
    number: Value = path.variable(
        ("rand", generator.seed.name, generator.drawn), 0, _RAND_MAX, usual
    )
    generator.numbers.append((number, usual))
    path.doubt(number, lambda: (number == usual) | _can_be_seeded(process, generator))
    path.note(lambda: f"returns {terms.concrete(number)}", replayable=False, about=number)
    return number


@primitive("__rave_handles_signals")
def _handles_signals(process: Process) -> None:
    process.has_handlers = True
    process.path.leave_out("signals that come from outside")


@primitive("__rave_forked")
def _forked(process: Process) -> None:
    process.has_forked = process.names.are_shared = True
    if len(process.machine.threads.all) > 1:
        process.path.approximate("the threads that the child of a fork leaves behind")


@primitive("__errno_location")
def _errno(process: Process) -> int:
    return process.errno().base


@primitive("__assert_fail")
def _assert_fail(process: Process, text: Value) -> None:
    if process.has_just_failed:
        if process.has_called_since_failure and not process.failed_allocations:
            process.path.leave_out("an assertion that fails some calls after a failed one")
        raise PathEndedError  # `assert(file)` is this program's way of giving up
    process.path.fail(Weakness.ASSERTION, process.string(text).render().decode(errors="replace"))


@primitive("abort", "_exit", "_Exit", "quick_exit", "llvm.trap")
def _abort(process: Process) -> None:
    raise PathEndedError


@primitive("longjmp", "_longjmp", "siglongjmp")
def _longjmp(process: Process, buffer: Value, value: Value) -> None:
    process.machine.stack.longjmp(buffer, value)


@primitive("atexit")
def _atexit(process: Process, handler: Value) -> int:
    process.exit_handlers.append(handler)
    return 0


def _run_exit_handlers(process: Process) -> None:
    while process.exit_handlers:
        process.machine.callee(process.exit_handlers.pop(), _HANDLER)(0)


@primitive("exit")
def finish(process: Process, status: Any) -> NoReturn:
    """The end of the program, after its handlers."""
    machine, path = process.machine, process.path
    machine.threads.pause()
    _run_exit_handlers(process)
    if not path.count("destructors"):
        for destructor in reversed(machine.program.listed("llvm.global_dtors")):
            machine.function(destructor)(0)
    _run_exit_handlers(process)  # a destructor can register more
    roots = [list(frame.f_locals.values()) for _, frame in snapshot.frames()]
    if not roots:
        check_locks(process, 0)
        _check_descriptors(process)
    is_failure = bool(process.failed_allocations) and not isinstance(status, values.Unset)
    leave(process, roots, gives_up=is_failure and bool(status))


def leave(process: Process, roots: list[Any], gives_up: bool) -> NoReturn:
    """`roots` are the values that are still at hand, beside the global variables."""
    machine, path = process.machine, process.path
    unfinished = any(not thread.ended for thread in machine.threads.all[1:])
    if not (path.flaws or path.guessed or path.excuse or gives_up or unfinished):
        results = [thread.result for thread in machine.threads.all]
        heap.check_leaks(process, [roots, results, process.put_variables])
    raise PathEndedError


def _check_descriptors(process: Process) -> None:
    """When `main` returns. What it opened once, or keeps in a variable, it may leave open."""
    path = process.path
    if path.flaws or path.guessed or process.has_forked or len(process.machine.threads.all) > 1:
        return
    descriptors = process.descriptors
    standard = [stream.offset for slot in range(STANDARD) if (stream := descriptors.get(slot))]
    bare = {
        number: stream.opened_by
        for slot, stream in descriptors.streams.items()
        if stream.opened_by and stream.descriptor < 0 and stream.offset not in standard
        if (number := terms.concrete(descriptors.number(slot))) >= STANDARD
    }
    if not bare:
        return
    blocks = (block for block in process.memory.blocks.values() if block.alive)
    kept = {terms.concrete(value) for block in blocks for _, value in block.cells.values()}
    lost = [calls for number, calls in bare.items() if number not in kept]
    for calls in lost:
        if len(calls) > 1 or lost.count(calls) > 1:
            path.flag(Weakness.DESCRIPTOR_LEAK, at=calls[0])


def check_locks(process: Process, thread: int) -> None:
    for holder, _, site in list(process.locks.values()):
        if holder == thread and not process.path.flaws:
            process.path.flag(Weakness.STILL_LOCKED, at=site)
