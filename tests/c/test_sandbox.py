"""The second back end: it reaches nothing outside, and it agrees with the exact engine."""

import struct
from collections import Counter
from random import Random

import pytest
import wasmtime
from hypothesis import given
from hypothesis import strategies as st
from oracle.back_ends import BothEngines, outcomes

from rave.api import Settings, check
from rave.c.fuzz.sandbox import on_large_stack
from rave.c.fuzz.targets import Program
from rave.c.fuzz.wasm.image import Image
from rave.c.fuzz.wasm.layout import State, Word
from rave.c.inputs.case import STREAMS, Case

TYPES = ("signed char", "unsigned char", "short", "unsigned short", "int", "unsigned", "long")
OPERATORS = ("+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "<", ">=")
ARITHMETIC = """#include <stdio.h>
static unsigned long apply(int kind, int operator, long a, long b) {{
    switch (kind * {count} + operator) {{
{cases}
    }}
    return 0;
}}
int main(void) {{
    long given[4];
    if (fread(given, sizeof given, 1, stdin) != 1) return 0;
    unsigned long result = apply(given[0], given[1], given[2], given[3]);
{bits}
    return 0;
}}
"""


def typed(data):
    return Case((data, *[b""] * (STREAMS - 1)))


def test_both_back_ends_agree_on_generated_programs():
    found = [(seed, *each) for seed in range(40) for each in outcomes(seed)]
    assert [each for each in found if each[2].startswith("DIFFER")] == []
    counts = Counter(outcome for _, _, outcome in found)
    assert counts["agree: a check fails"] > 50 and counts["agree: none fails"] > 200


@pytest.fixture(scope="module")
def arithmetic():
    """Each bit of the result decides a branch, so equal paths mean equal results."""
    pairs = ((kind, operator) for kind in TYPES for operator in OPERATORS)
    cases = (
        f"    case {at}: return ({kind})a {operator} ({kind})b;"
        for at, (kind, operator) in enumerate(pairs)
    )
    bits = (f"    if (result >> {bit} & 1) given[0] = {bit};" for bit in range(64))
    source = ARITHMETIC.format(count=len(OPERATORS), cases="\n".join(cases), bits="\n".join(bits))
    return BothEngines(source)


EDGES = st.sampled_from([sign * 2**bit for bit in (7, 15, 31, 63) for sign in (1, -1)][:-2])
NUMBERS = st.integers(-3, 70) | st.integers(-(2**63), 2**63 - 1) | EDGES


@pytest.mark.parametrize("kind", range(len(TYPES)), ids=TYPES)
@given(operator=st.integers(0, len(OPERATORS) - 1), a=NUMBERS, b=NUMBERS)
def test_both_back_ends_compute_the_same(arithmetic, kind, operator, a, b):
    data = b"".join(each.to_bytes(8, "little", signed=True) for each in (kind, operator, a, b))
    assert arithmetic.compare(typed(data)).startswith("agree")


@pytest.mark.parametrize(
    ("statement", "failing", "passing"),
    [
        ("strcpy(text, text + given);", b"\x02", b"\x03"),
        ("strcat(text + 4, text + given);", b"\x03", b"\x05"),
        ("return __builtin_clz(given);", b"\x00", b"\x01"),
        ("return __builtin_ctzl(given);", b"\x00", b"\x01"),
    ],
)
def test_both_back_ends_check_a_call_s_arguments(statement, failing, passing):
    start = 'int main(void) { char text[16] = "abcd"; int given = getchar();'
    engines = BothEngines(f"#include <stdio.h>\n#include <string.h>\n{start} {statement} }}")
    assert engines.compare(typed(failing)) == "agree: a check fails"
    assert engines.compare(typed(passing)) == "agree: none fails"


PRINTING = """#include <assert.h>
#include <stdio.h>
#include <string.h>
int main(void) {
    struct { double value; int decimals; char expected[36]; } given;
    char text[64];
    if (fread(&given, sizeof given, 1, stdin) != 1) return 0;
    snprintf(text, sizeof text, "%.*f", given.decimals, given.value);
    assert(!strcmp(text, given.expected));
    return 0;
}
"""


def test_the_sandbox_rounds_a_printed_number_as_the_c_library_does():
    engines, chance = BothEngines(PRINTING), Random(0)

    def is_printed_as(value, decimals, expected):
        case = typed(struct.pack("di36s", value, decimals, expected.encode()))
        on_large_stack(lambda: engines.executor.run(case))
        return not engines.box.fault

    assert not is_printed_as(9.625, 2, "9.63")
    for _ in range(500):
        value = chance.randrange(-(10**5), 10**5) / chance.choice((1, 8, 20, 200, 1024, 7e6))
        decimals = chance.randrange(8)
        assert is_printed_as(value, decimals, f"{value:.{decimals}f}"), (value, decimals)


def test_a_difference_is_noticed(arithmetic, monkeypatch):
    data = b"".join(each.to_bytes(8, "little") for each in (4, 0, 1, 2))
    other = arithmetic._in_sandbox
    monkeypatch.setattr(arithmetic, "_in_sandbox", lambda case: other(typed(data[:-8] + bytes(8))))
    assert arithmetic.compare(typed(data)) == "DIFFER: the blocks of main"


def test_the_sandbox_imports_nothing():
    engines = BothEngines('#include <stdio.h>\nint main(void) { return !fopen("a", "w"); }\n')
    [main] = engines.program.entries
    image = Image(engines.program, Program(engines.program, main, False).start)
    assert wasmtime.Module(wasmtime.Engine(), image.text).imports == []


def test_a_fuzzed_program_leaves_the_machine_alone(tmp_path):
    kept, made = tmp_path / "kept", tmp_path / "made"
    kept.write_text("precious")
    (tmp_path / "a.c").write_text(f"""#include <stdio.h>
#include <stdlib.h>
int main(void) {{
    long count = 0;
    remove("{kept}");
    FILE *file = fopen("{made}", "w");
    if (file) fclose(file);
    while (getchar() > 'a' && count < 1000000) count++;
    return system("touch {made}");
}}
""")
    [program] = check([tmp_path / "a.c"], Settings(jobs=1, timeout=2, cache=False)).programs
    assert "runs in the sandbox" in " ".join(program.log)
    assert (kept.read_text(), made.exists()) == ("precious", False)


@pytest.mark.parametrize(
    ("body", "state"),
    [
        ("for (volatile int i = 0;; i = !i) {}", State.TIMED_OUT),
        ("for (;;) *(char *)malloc(1 << 20) = 1;", State.GIVEN_UP),
        ("return main() + 1;", State.FAULTED),
        ("*(char *)(long)getchar() = 1;", State.FAULTED),
        ("((void (*)(void))(long)getchar())();", State.FAULTED),
    ],
)
def test_a_run_that_would_not_end_or_would_escape_is_stopped(body, state):
    engines = BothEngines(f"#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{ {body} }}\n")
    on_large_stack(lambda: engines.executor.run(typed(b"H")))
    assert engines.box[Word.STATE] == state
