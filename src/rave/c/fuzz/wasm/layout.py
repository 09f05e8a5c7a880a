"""Where everything lies in the sandbox's memory. The runtime in C gets these names as macros.

A pointer has an address in its lower 32 bits and the number of its object above them. The table
has 16 bytes for each number: the object's address, what turns the number of a field into that of
its object, and how many bytes may be read and written.
"""

from enum import IntEnum

from rave.c.inputs import case

_KIB, _MIB = 2**10, 2**20


class Word(IntEnum):
    """The addresses of the runtime's own variables, of 64 bits each."""

    STATE = 64
    FUEL = 72
    TOP = 80
    """The next free number and address of the stack, as one pointer."""
    DEEPEST = 88
    """The greatest value of `TOP` in this run."""
    FAULT = 96
    SITE = 104
    """The user's instruction at which a fault arose."""
    CALLER = 112
    LIBRARY_CALL = 120
    """The site of the user's latest call of the library."""
    NOTICED = 128
    """The site of a flaw that let the run go on. The four bytes after it take the known ones."""
    SECOND_RESULT = 136
    JUMP_FRAME = 144
    JUMP_LABEL = 152
    JUMP_VALUE = 160
    JUMP_TOP = 168
    STREAMS_USED = 176
    """One bit for each stream of the input that the run has asked for."""
    SPENT = 184
    """The fuel that all runs have used."""
    FUEL_OF_RUN = 192
    COUNTERS = 200
    VARIABLE_BYTES = 208
    FIRST_DYNAMIC = 216
    TEXT_COMPARISONS = 224
    DEPTH_RECORD = 232
    CALLS_MADE = 240
    PART_COUNT = 248
    COST = 256
    """The fuel that the latest run has used."""
    RUNS = 264
    LOGS_TEXTS = 272
    ITEM_LENGTHS = 280
    """This and the next four are the arguments of a batch, which are slow to pass from Python."""
    ITEM = 288
    ITEMS_LEFT = 296
    REPLACED_PART = 304
    MOST_SPENT = 312
    OUTCOME = 320
    """In a survey, where the next run's outcome goes. Otherwise zero."""
    WAY_OUT = 328
    """By which of its ways the user's latest function has come to its end."""


class State(IntEnum):
    """In all but the first, every function returns at once."""

    RUNNING = 0
    ENDED = 1
    JUMPING = 2
    FAULTED = 3
    TIMED_OUT = 4
    GIVEN_UP = 5
    """The run has met something that no proof could follow, or a limit of the sandbox."""


class Fault(IntEnum):
    """What the runtime can tell better than the site. All but the first three are weaknesses."""

    OF_SITE = 0
    NO_FUEL = 1
    UNSUPPORTED = 2
    READ = 3
    WRITE = 4
    NULL = 5
    WILD = 6
    USE_AFTER_FREE = 7
    DANGLING = 8
    READ_ONLY = 9
    DOUBLE_FREE = 10
    FREE_NOT_HEAP = 11
    FREE_INSIDE = 12
    ASSERTION = 13
    DIVISION = 14
    RECURSION = 15
    STACK = 16
    WRONG_CALL = 17
    CHARACTER = 18
    ARGUMENT = 19
    UNDEFINED = 20
    MISSING_ARGUMENT = 21
    OVERLAP = 22


FIRST_SITE = 32
"""Lower numbers stand for a `Fault` in the library's own code."""
STREAMS, SCRIPT_PART, FIRST_TEXT = case.STREAMS, case.STREAMS, case.STREAMS + 1
"""The parts of an input are its streams, the script of its calls, and then its other texts."""
MORE_ITEMS = case.MORE_ITEMS
MAX_SITES = _MIB
MAX_COUNTERS = 256 * _KIB
MAX_COMPARISONS = 128 * _KIB
MOST_IN_SURVEY = 512
TEXT_SLOTS, TEXT_BYTES = 256, 32
FAULT_SLOTS, FAULT_HASH = 64 * _KIB, 40503
FUNCTIONS = 1
"""The number of the object that all pointers to functions belong to."""
FIRST_GLOBAL, FIRST_ON_STACK, MAX_OBJECTS = 16, 2**19, 2**20
STACK_BYTES = 8 * _MIB
HEAP_BYTES = 32 * _MIB
DATA_BYTES = 23 * _MIB
INPUT_BYTES = 6 * _MIB
SCRATCH_BYTES = 2 * _MIB

COVERAGE = 4 * _KIB
"""How often each block was entered in this run.

The first counter is no block's. It is one for as long as the run is sound, which it is until it
uses a value that is not set. No replay can follow it after that.
"""
SEEN = COVERAGE + MAX_COUNTERS
"""For each block, one bit for each range of counts that an input of the corpus has had."""
SEEN_SOUNDLY = SEEN + MAX_COUNTERS
WANTED = SEEN_SOUNDLY + MAX_COUNTERS
"""The coverage that the runs of a survey are compared with."""
OUTCOMES = WANTED + MAX_COUNTERS
KNOWN_SITES = OUTCOMES + 24 * MOST_IN_SURVEY
KNOWN_FAULTS = KNOWN_SITES + MAX_SITES
OPERANDS = KNOWN_FAULTS + FAULT_SLOTS
"""Those of each comparison's latest turn."""
TEXTS = OPERANDS + 16 * MAX_COMPARISONS
"""What the latest calls of `memcmp` and its kin have compared: twice a length and a text."""
FIELD_CACHE = TEXTS + TEXT_SLOTS * 2 * TEXT_BYTES
PARTS = FIELD_CACHE + 16 * _KIB
"""The address and the length of each part of the input."""
TABLE = 5 * _MIB
DETAILS = TABLE + 16 * MAX_OBJECTS
INPUT = DETAILS + 8 * FIRST_ON_STACK
SCRATCH = INPUT + INPUT_BYTES
STACK = SCRATCH + SCRATCH_BYTES
HEAP = STACK + STACK_BYTES + _MIB
DATA = HEAP + HEAP_BYTES
SHADOW = DATA + DATA_BYTES - STACK
"""So far after each byte of an object lies one that is zero once that byte is set."""
PRISTINE = DATA + DATA_BYTES + SHADOW
"""The global variables as they are when a run starts."""


def macros() -> dict[str, int]:
    plain = {name: value for name, value in globals().items() if name.isupper() and name[0] != "_"}
    faults = {f"FAULT_{each.name}": each.value for each in Fault}
    words = {f"AT_{each.name}": each.value for each in Word}
    return plain | faults | words | {each.name: each.value for each in State}
