"""What a call of a library function can get wrong. The function's model tests it."""

import functools
import re

from rave.c.checked.weaknesses import Weakness as W
from rave.c.frontend.names import canonical

_BY_NAME = [
    (re.compile(names), weaknesses)
    for names, weaknesses in (
        (r"[mc]alloc|realloc(array)?|aligned_alloc", (W.ALLOCATION, W.LEAK, W.GROWTH)),
        (r"strn?dup|wcsdup|getline|getdelim|v?asprintf", (W.LEAK,)),
        (r"free|realloc", (W.DOUBLE_FREE, W.FREE_NOT_HEAP, W.FREE_INSIDE)),
        (r"f(re|d)?open|tmpfile|popen", (W.STREAM_LEAK,)),
        (r"[fp]close|closedir", (W.DOUBLE_FREE,)),
        (r"open|creat|mkstemp|socket|accept|dup|pipe2?", (W.DESCRIPTOR_LEAK,)),
        (r"close", (W.DOUBLE_CLOSE,)),
        (
            r"p?(read|write)|send(to)?|recv(from)?|lseek|fstat|fcntl|fdopen|dup2?",
            (W.USE_AFTER_CLOSE,),
        ),
        (r"f?open|freopen|creat|remove|unlink|rename|l?stat|opendir|(mk|rm|ch)dir", (W.PATH,)),
        (r"f?open|freopen|creat", (W.CHECK_THEN_USE,)),
        (r"system|popen|exec[lv]\w*", (W.SHELL,)),
        (r"exec[lv]\w*", (W.PROGRAM,)),
        (r"sqlite3_(exec|prepare\w*)", (W.SQL,)),
        (r"\w*(printf|scanf)|syslog", (W.FORMAT, W.FORMAT_ARGUMENTS)),
        (r"v?snprintf|v?swprintf|strftime", (W.WRONG_SIZE,)),
        (r"\w*scanf|gets", (W.UNLIMITED_INPUT,)),
        (r"\w*scanf|v?s\w*printf|f?gets|f?read|recv\w*|getline", (W.WRITE, W.READ_ONLY)),
        (
            r"(llvm\.)?(w?mem(cpy|move|set)|st[rp]n?c(py|at)|wcsn?c(py|at)|strtok|qsort).*",
            (W.WRITE, W.READ_ONLY),
        ),
        (r"(llvm\.)?memcpy.*|strn?c(py|at)", (W.OVERLAP,)),
        (r"is(al|blank|cntrl|x?digit|graph|lower|print|punct|space|upper)\w*", (W.CHARACTER,)),
        (r"l{0,2}abs", (W.OVERFLOW,)),
        (r"llvm\.ct[lt]z\..*|pthread_join|aligned_alloc", (W.ARGUMENT,)),
        (r"llvm\.assume", (W.UNDEFINED,)),
        (r"u?sleep|nanosleep", (W.SLEEP,)),
        (r"v?syslog", (W.SECRET_LOGGED,)),
        (r"write|send(to)?", (W.SECRET_SENT,)),
        (r"__assert_fail", (W.ASSERTION,)),
        (r"pthread_mutex_lock", (W.RELOCK, W.DEADLOCK, W.STILL_LOCKED)),
        (r"pthread_mutex_unlock", (W.NOT_LOCKED,)),
        (r"pthread_(mutex_lock|join|cond_wait|barrier_wait)|sem_wait", (W.STUCK,)),
    )
]


@functools.cache
def of(callee: str) -> tuple[W, ...]:
    """Apart from what can be wrong with any pointer that a function is given."""
    name = canonical(callee)
    return tuple(each for names, listed in _BY_NAME if names.fullmatch(name) for each in listed)
