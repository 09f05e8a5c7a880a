"""The weaknesses that are checked in C, and what is said about each."""

import re
from dataclasses import dataclass
from enum import Enum

_DETAIL = re.compile(r", at [\w ]+ \{value\}\.$")


@dataclass(frozen=True)
class About:
    cwe: int
    message: str
    """{code} is the flagged expression, {value} a number and {origin} a line that it refers to."""
    fix: str

    def told(self, code: str, value: object = None, origin: str = "") -> str:
        """The compiler folds a constant expression away, and then its value is not known."""
        message = self.message if value is not None else _DETAIL.sub(".", self.message)
        value = "a number out of range" if value is None else value
        message = message.format(code=code, value=value, origin=origin)
        return message[0].upper() + message[1:]


_BOUNDS = "Check the index or length against the size of the buffer first."
_RANGE = "Check the operands' range first, or compute in a wider type."
_LIMIT = "Reject values above a fixed limit first."


class Weakness(Enum):
    NULL = About(
        476, "{code} dereferences a null pointer{origin}.", "Test the pointer before using it."
    )
    READ = About(125, "{code} reads outside its buffer, at byte offset {value}.", _BOUNDS)
    WRITE = About(787, "{code} writes outside its buffer, at byte offset {value}.", _BOUNDS)
    INDEX_READ = About(125, "{code} reads outside the array, at index {value}.", _BOUNDS)
    INDEX_WRITE = About(787, "{code} writes outside the array, at index {value}.", _BOUNDS)
    UNLIMITED_INPUT = About(
        787,
        "{code} puts no limit on the length of its input, which can overflow the buffer.",
        "Use fgets, or give the conversion a width of one less than the buffer's size.",
    )
    WRONG_SIZE = About(
        131,
        "{code} is told that the buffer holds {value} bytes, which is more than it does.",
        "Pass the room that is left in the buffer.",
    )
    READ_ONLY = About(
        787, "{code} writes to a string literal or a constant.", "Copy it into an array first."
    )
    WILD = About(
        824, "{code} uses a pointer that points to no object.", "Take pointers from objects only."
    )
    TYPE_CONFUSION = About(
        843,
        "{code} uses as a pointer what was stored as a number.",
        "Read the member of a union, or the type of an object, that was last written.",
    )
    POINTER_WRAP = About(
        823,
        "{code} moves a pointer so far that its address wraps around.",
        "Compare the offset with the size before adding it.",
    )
    DISTANCE = About(
        469,
        "{code} subtracts pointers into different objects.",
        "Subtract the start of the object that the pointer is in.",
    )
    MISALIGNED = About(
        758,
        "{code} uses an address that is not a multiple of {value}, as its type requires.",
        "Copy the bytes with memcpy.",
    )
    OVERLAP = About(475, "The source and destination of {code} overlap.", "Use memmove.")
    ARGUMENT = About(
        687, "{code} is given {value}, which it does not accept.", "Check the argument first."
    )
    CHARACTER = About(
        125,
        "{code} is given {value}, which is outside its table of characters.",
        "Pass an unsigned char or EOF.",
    )
    USE_AFTER_FREE = About(
        416, "{code} uses what was released{origin}.", "Release it after its last use."
    )
    DANGLING = About(
        825,
        "{code} uses a local variable whose lifetime is over{origin}.",
        "Have the caller provide the storage, or allocate it.",
    )
    DOUBLE_FREE = About(
        415,
        "{code} releases what was already released{origin}.",
        "Release it once, and set the pointer to NULL.",
    )
    FREE_NOT_HEAP = About(
        590, "{code} frees memory that is not from the heap.", "Free only what malloc returned."
    )
    FREE_INSIDE = About(
        761,
        "{code} frees a pointer {value} bytes into its block.",
        "Keep the pointer that malloc returned, and free that.",
    )
    LEAK = About(401, "The memory from {code} is not freed.", "Free it on every path.")
    STREAM_LEAK = About(775, "The stream from {code} is not closed.", "Close it on every path.")
    DESCRIPTOR_LEAK = About(
        775, "The descriptor from {code} is not closed.", "Close it on every path."
    )
    DOUBLE_CLOSE = About(
        675,
        "{code} closes what was already closed{origin}. By then it may stand for another file.",
        "Close it once, and set the variable to -1.",
    )
    USE_AFTER_CLOSE = About(
        910, "{code} uses a descriptor that was closed{origin}.", "Close it after its last use."
    )
    UNINITIALISED = About(457, "{code} reads what has no value yet{origin}.", "Initialise it.")
    NO_RESULT = About(
        457,
        "The result of {code} is used, but the function ended without returning one.",
        "Return a value on every path.",
    )
    OVERFLOW = About(190, "{code} overflows its type.", _RANGE)
    UNDERFLOW = About(191, "{code} falls below the least value of its type.", _RANGE)
    WRAP_AROUND = About(190, "{code} wraps around past the greatest value of its type.", _RANGE)
    WRAP_BELOW = About(191, "{code} wraps around below zero.", _RANGE)
    LOST_BITS = About(190, "{code} shifts a negative number, or shifts bits out of it.", _RANGE)
    CONVERSION = About(
        190,
        "{code} converts {value} to an integer type that cannot hold it.",
        "Check the range before converting.",
    )
    TRUNCATION = About(
        197,
        "{code} is {value}, which the narrower type cannot hold.",
        "Check the range before converting, or keep the wider type.",
    )
    SHIFT = About(1335, "{code} shifts by {value}.", "Keep the count below the type's width.")
    DIVISION = About(369, "{code} divides by zero.", "Test the divisor first.")
    ARRAY_LENGTH = About(
        1284, "The length of this array is not positive.", "Check the length first."
    )
    STACK = About(
        770,
        "{code} needs more than the 8 MiB that the stack has.",
        "Limit the size, or allocate it on the heap.",
    )
    RECURSION = About(
        674,
        "Calls nest so deeply at {code} that the stack overflows.",
        "Make sure that the recursion ends, and limit its depth.",
    )
    WRONG_CALL = About(
        628,
        "{code} calls a function with arguments or a result of other types than it has.",
        "Declare the function, and call it through its own type.",
    )
    MISSING_ARGUMENT = About(
        685,
        "{code} reads a variable argument that was not passed.",
        "Pass as many arguments as the function reads, with the same types.",
    )
    UNDEFINED = About(758, "The behaviour of {code} is undefined.", "Make sure that it is valid.")
    ASSERTION = About(
        617, "The assertion {code} fails.", "Handle this case, or correct the assertion."
    )
    SHELL = About(
        78,
        "Input reaches the shell through {code}, where it can run other commands.",
        "Start the program with execv and separate arguments, or allow only known characters.",
    )
    PROGRAM = About(
        78,
        "A peer on the network chooses the program that {code} runs.",
        "Look the name up in a fixed list of programs.",
    )
    FORMAT = About(
        134, "Input is used as the format of {code}.", 'Pass it as the argument of "%s".'
    )
    FORMAT_ARGUMENTS = About(
        685,
        "The arguments of {code} do not match its format.",
        "Pass one argument of the right type for each conversion.",
    )
    SQL = About(
        89,
        "Input can change the SQL statement of {code}.",
        "Use a prepared statement, and bind the input as a parameter.",
    )
    PATH = About(
        22,
        "Input can lead the path of {code} out of its folder.",
        'Reject names that contain "/" or "..", or check the result of realpath.',
    )
    ALLOCATION = About(789, "Input sets the size of {code}, with no upper limit.", _LIMIT)
    TRIPS = About(400, "Input sets how often the loop on {code} runs, with no upper limit.", _LIMIT)
    SLEEP = About(400, "Input sets how long {code} waits, with no upper limit.", _LIMIT)
    RELOCK = About(
        764, "{code} locks a mutex that this thread holds already{origin}.", "Unlock it first."
    )
    NOT_LOCKED = About(
        832,
        "{code} unlocks a mutex that this thread does not hold.",
        "Pair each unlock with a lock.",
    )
    STILL_LOCKED = About(
        667, "The mutex taken by {code} is not unlocked.", "Unlock it on every path."
    )
    DEADLOCK = About(
        833,
        "{code} takes two mutexes in the opposite order to another thread{origin}.",
        "Take mutexes in one order everywhere.",
    )
    STUCK = About(
        833,
        "{code} waits for ever if the threads run in this order: no thread is left to wake it.",
        "Test the condition in a loop while holding its mutex, and signal after changing it.",
    )
    RACE = About(
        362,
        "{code} races with another thread's access{origin}.",
        "Guard both with one mutex, or make the variable atomic.",
    )
    GROWTH = About(
        770,
        "A peer can make {code} allocate again and again, and nothing is freed meanwhile.",
        "Limit how much one peer can make the program keep.",
    )
    CHECK_THEN_USE = About(
        367,
        "The file of {code} can be replaced after it was checked{origin}.",
        "Open the file first, and check the descriptor.",
    )
    SECRET_LOGGED = About(532, "{code} writes a password to the log.", "Leave it out.")
    SECRET_SENT = About(319, "{code} sends a password unencrypted.", "Send it over TLS.")
    ENDLESS = About(
        835,
        "The loop around {code} can go on for ever: it comes back to the very same state.",
        "Make every turn change something, and leave the loop when a read fails.",
    )
    NO_PROGRESS = About(
        835,
        "The loop around {code} never ends: it changes nothing that could end it.",
        "Advance the variable that the loop tests.",
    )

    __hash__ = object.__hash__

    @property
    def about(self) -> About:
        return self.value

    @property
    def rule(self) -> str:
        name = "WRAP_AROUND" if self is Weakness.WRAP_BELOW else self.name
        return f"c:{name.lower().replace('_', '-')}"


DEFINED = frozenset({Weakness.WRAP_AROUND, Weakness.WRAP_BELOW, Weakness.TRUNCATION})
"""C allows these, so they are flaws only where they were not meant."""
SURVIVED = DEFINED | {
    *(Weakness.OVERFLOW, Weakness.UNDERFLOW, Weakness.LOST_BITS, Weakness.SHIFT),
    *(Weakness.CONVERSION, Weakness.DIVISION, Weakness.MISALIGNED, Weakness.OVERLAP),
    *(Weakness.UNINITIALISED, Weakness.NO_RESULT, Weakness.WRONG_SIZE, Weakness.CHECK_THEN_USE),
    *(Weakness.RACE, Weakness.LEAK, Weakness.STREAM_LEAK, Weakness.DESCRIPTOR_LEAK),
    *(Weakness.DOUBLE_CLOSE, Weakness.USE_AFTER_CLOSE),
}
"""The real program goes on after these, unless it divides an integer by zero."""
