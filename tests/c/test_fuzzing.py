"""Flaws that lie deep: in programs, behind a library's calls, and behind what a project offers."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from rave.api import RaveError, Settings, check

HEADERS = "".join(
    f"#include <{name}.h>\n" for name in ("stdint", "stdio", "stdlib", "string", "unistd")
)
LOCKED = """
static uint32_t mix(const unsigned char *key) {
    uint32_t hash = 5381;
    for (int i = 0; i < 48; i++) hash = (hash ^ hash >> 13) * 2654435761u ^ key[i % 16];
    return hash * 69069 ^ hash >> 9;
}
int main(void) {
    unsigned char data[17], table[4] = {0}, key[16];
    for (int i = 0; i < 16; i++) key[i] = i * i + 7;
    if (fread(data, 1, 17, stdin) != 17 || mix(data) ^ mix(key)) return 0;
    return table[data[16]]; // CWE-125
}
"""
KEY = bytes([*(i * i + 7 for i in range(16)), 0])


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Checks the files, and gives what fails as (file, line, CWE)."""
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)

    def run(files, **settings):
        for name, content in files.items():
            Path(name).parent.mkdir(exist_ok=True)
            text = HEADERS + content if name.endswith(".c") else content
            Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
        run.report = check(["."], Settings(**{"jobs": 1, "timeout": 3, "cache": False} | settings))
        failing = (each for each in run.report.findings if each.fails and each.status == "proved")
        return {(Path(each.path).name, each.line, each.cwe) for each in failing}

    return run


def marked(name="a.c"):
    lines = enumerate(Path(name).read_text().splitlines(), start=1)
    marks = ((number, re.search(r"// CWE-(\d+)", line)) for number, line in lines)
    return {(Path(name).name, number, int(mark[1])) for number, mark in marks if mark}


PROGRAMS = {
    "options and a file": """
int main(int argc, char **argv) {
    int option, unpacks = 0;
    while ((option = getopt(argc, argv, "qx")) != -1) unpacks |= option == 'x';
    FILE *file = optind < argc ? fopen(argv[optind], "rb") : NULL;
    if (!file) return 1;
    unsigned char head[12], name[40];
    int count = 0;
    while (fread(head, 1, sizeof head, file) == sizeof head && !memcmp(head, "PAK\\1", 4)) {
        if (++count == 3 && unpacks && head[4] == 0x5A)
            count -= fread(name, 1, head[11], file) > 0; // CWE-787
        if (count > 8) break;
    }
    return fclose(file);
}
""",
    "a sequence of records": """
int main(void) {
    unsigned char data[600], *block = NULL;
    size_t size = fread(data, 1, sizeof data, stdin), at = 4;
    int is_open = 0, sum = 0;
    if (size < 4 || memcmp(data, "RECS", 4)) return 1;
    for (; size - at >= 3 && size - at - 3 >= data[at + 2]; at += 3 + data[at + 2]) {
        if (data[at] != 0xC5 || data[at + 2] != 2 + data[at + 1] % 4) break;
        if (data[at + 1] == 17 && !block) is_open = !!(block = calloc(1, 8));
        else if (data[at + 1] == 42 && is_open) free(block), is_open = 0;
        else if (data[at + 1] == 99 && block) sum |= block[0]; // CWE-416
    }
    if (is_open) free(block);
    return sum;
}
""",
    "a flaw behind one that is easier to pass": """
int main(void) {
    unsigned char data[40], table[4] = {0};
    int window, count = 0;
    size_t size = fread(data, 1, sizeof data, stdin);
    if (size < 8) return 1;
    if (data[0] * 3 + data[1] == 700) window = 0;
    if (window) return 1; // CWE-457
    for (size_t at = 2; at + 4 <= size && !memcmp(data + at, "ITEM", 4); at += 4) count++;
    return count == 9 ? table[count] : 0; // CWE-125
}
""",
    "helpers that only note a failure": """
static char text[64], *at = text;
static int has_failed;
static void expect(const char *token) {
    size_t length = strlen(token);
    if (strlen(at) < length || memcmp(at, token, length)) has_failed = 1;
    else at += length;
}
int main(void) {
    int *none = NULL;
    text[fread(text, 1, sizeof text - 1, stdin)] = 0;
    expect("<%"), expect("::"), expect("=>"), expect("{{"), expect("}}"), expect("%>");
    expect("=>"), expect("<%"), expect("}}"), expect("::"), expect("%>"), expect("{{");
    return has_failed ? 0 : *none; // CWE-476
}
""",
    "a format from deep in the input": """
int main(void) {
    char line[64];
    for (int seen = 0; fgets(line, sizeof line, stdin) && seen < 50;)
        if (!strncmp(line, "note: ", 6) && ++seen == 20) printf(line); // CWE-134
    return 0;
}
""",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_deep_flaw_in_a_program_is_proved(name, project):
    project({"a.c": PROGRAMS[name]})
    assert {("a.c", each.line, each.cwe) for each in project.report.findings} == marked()
    assert project.report.exit_code == 1


@pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc and its sanitisers")
def test_what_the_fuzzer_finds_is_shrunk_and_fails_for_real(project):
    project({"a.c": LOCKED, "tests/sample.bin": KEY + b"x" * 5000}, counterexamples=Path("out"))
    [folder] = Path("out").glob("*-cwe125")
    assert len((folder / "stdin").read_bytes()) == 17
    replay = subprocess.run(["bash", folder / "replay"], capture_output=True, text=True)
    assert replay.returncode and re.search("out of bounds|buffer-overflow", replay.stderr)


STACK = """
struct stack { int *items; size_t count, room; };
struct stack *stack_new(void) { return calloc(1, sizeof(struct stack)); }
int stack_push(struct stack *stack, int item) {
    if (stack->count == stack->room) {
        int *more = realloc(stack->items, (stack->room + 8) * sizeof *more);
        if (!more) return -1;
        stack->items = more, stack->room += 8;
    }
    stack->items[stack->count++] = item;
    return 0;
}
void stack_free(struct stack *stack) { free(stack->items), free(stack); }
"""
STACK_HEADER = """struct stack *stack_new(void);
int stack_push(struct stack *, int);
void stack_free(struct stack *);
int stack_repeat(struct stack *);
int stack_at(struct stack *, unsigned long);
"""
REPEAT = """#include "stack.h"
struct stack { int *items; size_t count, room; };
int stack_repeat(struct stack *stack) {
    if (stack->count != 16) return -1;
    stack->items[stack->count] = stack->items[0]; // CWE-787
    return 0;
}
int stack_at(struct stack *stack, unsigned long index) { return stack->items[index]; }
"""
LIBRARY = {"stack.c": '#include "stack.h"' + STACK, "stack.h": STACK_HEADER, "more.c": REPEAT}


def test_a_library_is_driven_across_its_files_by_a_caller_that_can_exist(project):
    """It passes no freed object, and an index without a test is the caller's duty."""
    assert project(LIBRARY) == marked("more.c")
    [finding] = [each for each in project.report.findings if each.fails]
    assert sum("stack_push" in each for each in finding.input.conditions) == 16


def test_only_what_is_named_is_reported(project):
    assert project(LIBRARY, entry_points=["stack_free"]) == set()
    assert project({}, entry_points=["stack_repeat"]) == marked("more.c")


def test_a_library_is_fuzzed_once_and_its_tests_rank_last(project):
    test = '#include "../stack.h"\nint main(void) {{ int a[2] = {{0}}; stack_new(); return {}; }}\n'
    tests = {f"tests/t{n}.c": test.format("a[2] = 1" if n else 0) for n in range(3)}
    project(LIBRARY | tests)
    logs = [line for program in project.report.programs for line in program.log]
    assert sum(line.startswith("calls of the library") for line in logs) == 1
    in_tests = ["tests" in Path(each.path).parts for each in project.report.findings]
    assert in_tests == sorted(in_tests) and len(set(in_tests)) == 2


def test_a_handle_comes_from_the_function_that_makes_it(project):
    code = """#include "a.h"
struct state { char name[8]; int is_ready; };
session session_new(const struct options *options) {
    struct state *state = calloc(1, sizeof *state);
    if (state) state->is_ready = 1;
    return state;
}
int session_is_ready(session it) { return ((struct state *)it)->is_ready; }
void session_free(session it) { free(it); }
void session_feed(session it, const char *text) {
    struct state *state = it;
    if (state->is_ready && !strncmp(text, "name ", 5)) strcpy(state->name, text + 5); // CWE-787
}
"""
    header = """typedef void *session;
struct options { int level; };
session session_new(const struct options *);
int session_is_ready(session);
void session_free(session);
void session_feed(session, const char *);
"""
    assert project({"a.c": code, "a.h": header}) == marked()


TRANSPORT = """#include "a.h"
int bus_init(struct bus *bus, const struct port *port) {
    if (!port) return -1;
    memset(bus, 0, sizeof *bus);
    bus->port = *port;
    return port->receive && port->blockout ? 0 : -1;
}
int bus_poll(struct bus *bus) {
    unsigned char head[3], body[20];
    if (bus->port.receive(head, 3) != 3 || head[0] != 0x7E || head[1] != 0x31) return -1;
    return bus->port.receive(body, head[2]); // CWE-787
}
int bus_greet(struct bus *bus) {
    int greeting = 1;
    bus->port.blockout((unsigned char *)&greeting, sizeof greeting);
    return 6 / greeting;
}
"""
TRANSPORT_HEADER = """typedef int (*transfer)(unsigned char *, int);
struct port { transfer receive, blockout; };
struct bus { struct port port; int errors; };
int bus_init(struct bus *bus, const struct port *port);
int bus_poll(struct bus *bus);
int bus_greet(struct bus *bus);
"""


def test_callbacks_are_given_to_a_library_that_needs_them(project):
    """Neither is `bus` an array, nor does the callback for output change what it is given."""
    assert project({"a.c": TRANSPORT, "a.h": TRANSPORT_HEADER}) == marked()


def test_a_number_that_is_compared_but_not_refused_is_the_caller_s_duty(project):
    code = """
static const char weights[40] = {1};
int weight(unsigned rank, unsigned mode) {
    if (mode != 0) return -1;
    if (rank >= 20) rank--;
    return rank % 2 ? weights[rank] : 0;
}
int checked_weight(unsigned rank, unsigned mode) {
    if (mode != 0 || rank > 40) return -1;
    return weights[rank]; // CWE-125
}
"""
    assert project({"a.c": code}) == marked()


GRID = """#include "a.h"
struct grid { size_t rows, columns; int *cells; };
struct grid *grid_new(size_t rows, size_t columns) {
    if (!rows || !columns || rows > 100 || columns > 100) return NULL;
    struct grid *grid = malloc(sizeof *grid);
    if (!grid) return NULL;
    *grid = (struct grid){rows, columns, calloc(rows * columns, sizeof(int))};
    return grid->cells ? grid : (free(grid), NULL);
}
void grid_free(struct grid *grid) { free(grid->cells), free(grid); }
"""
GRID_HEADER = """#include <stddef.h>
struct grid *grid_new(size_t rows, size_t columns);
void grid_free(struct grid *);
int grid_at(const struct grid *, size_t, size_t);
void grid_copy(struct grid *, const struct grid *);
"""


def test_indices_and_matching_shapes_are_the_caller_s_duty(project):
    code = """
int grid_at(const struct grid *grid, size_t row, size_t column) {
    return grid->cells[row * grid->columns + column];
}
void grid_copy(struct grid *to, const struct grid *from) {
    memcpy(to->cells, from->cells, from->rows * from->columns * sizeof(int));
}
"""
    assert project({"a.c": GRID + code, "a.h": GRID_HEADER}) == set()
    assert any(each.need == "hostile-caller" for each in project.report.findings)


@pytest.mark.parametrize("rows, fails", [(3, False), (4, True)])
def test_the_fuzzer_meets_a_precondition_on_a_prototype(rows, fails, project):
    code = """
int grid_rank(const struct grid *grid) {
    static const char ranks[4] = {1};
    return ranks[grid->rows]; // CWE-125
}
"""
    header = f"""#include <stddef.h>
// rave: requires rows <= {rows} && columns == 2
struct grid *grid_new(size_t rows, size_t columns);
int grid_rank(const struct grid *);
"""
    files = {"a.c": GRID + code, "a.h": header}
    assert project(files, cache=True) == (marked() if fails else set())
    other = header.replace(f"<= {rows}", f"<= {7 - rows}")
    assert project({"a.h": other}, cache=True) == (set() if fails else marked())


def test_a_count_of_elements_is_not_a_length_in_bytes(project):
    code = """#include "a.h"
struct shelf { size_t width; char last[8]; };
struct shelf *shelf_new(void) {
    struct shelf *shelf = calloc(1, sizeof *shelf);
    if (shelf) shelf->width = 8;
    return shelf;
}
void shelf_free(struct shelf *shelf) { free(shelf); }
void shelf_put(struct shelf *shelf, const void *items, size_t n) {
    for (size_t at = 0; at < n; at++)
        memcpy(shelf->last, (const char *)items + at * shelf->width, shelf->width);
}
"""
    header = """struct shelf *shelf_new(void);
void shelf_free(struct shelf *);
void shelf_put(struct shelf *, const void *, unsigned long);
"""
    assert project({"a.c": code, "a.h": header}) == set()


def test_the_least_count_is_no_hostile_number_if_the_data_does_the_harm(project):
    code = """
int sum_of(const unsigned char *data, size_t size, size_t start, size_t span) {
    size_t end = start + span;
    int sum = 0;
    if (end > size) end = size;
    for (size_t at = start; at < end; at += 1 + data[at])
        for (size_t k = 1; k <= data[at]; k++) sum ^= data[at + k]; // CWE-125
    return sum;
}
"""
    assert project({"a.c": code}) == marked()


def test_without_a_sample_the_lock_holds_and_the_program_is_not_safe(project):
    assert project({"a.c": LOCKED}) == set()
    assert [each.verdict for each in project.report.programs] == ["bounded-safe"]


@pytest.mark.parametrize("place", ["tests/data/key.bin", "examples/key", "fuzz/corpus/0a1b"])
def test_a_project_s_own_samples_are_seeds(place, project):
    Path(place).parent.mkdir(parents=True)
    assert project({"a.c": LOCKED, place: KEY}) == marked()


@pytest.mark.parametrize("named", ["elsewhere", "elsewhere/key"])
def test_seeds_can_be_named(named, project):
    assert project({"a.c": LOCKED, "elsewhere/key": KEY}, seeds=[named]) == marked()


def test_a_sample_that_git_ignores_is_not_read(project):
    assert project({"a.c": LOCKED, "tests/key.bin": KEY, ".gitignore": "*.bin\n"}) == set()


def test_bad_seeds_are_refused_by_name(project, tmp_path_factory):
    with pytest.raises(RaveError, match="The seeds `nowhere` do not exist"):
        project({"a.c": LOCKED}, seeds=["nowhere"])
    with pytest.raises(RaveError, match="The seeds `` do not exist"):
        project({}, seeds=[""])
    outside = tmp_path_factory.mktemp("outside") / "key"
    outside.write_bytes(KEY)
    Path("seeds").mkdir()
    with pytest.raises(RaveError, match="`seeds` has no seeds"):
        project({}, seeds=["seeds"])
    Path("seeds/link").symlink_to(outside)
    with pytest.raises(RaveError, match="seeds/link is outside the project"):
        project({}, seeds=["seeds"])


def test_the_corpus_outlasts_an_edit(project):
    correct = LOCKED.replace("table[data[16]]", "table[data[16] & 3]")
    assert project({"a.c": correct, "elsewhere/key": KEY}, seeds=["elsewhere"], cache=True) == set()
    assert project({"a.c": LOCKED}, cache=True) == marked()


def test_fuzzing_repeats(project):
    def run():
        project({"a.c": PROGRAMS["a sequence of records"]})
        return [each.log for each in project.report.programs], project.report.findings

    assert run() == run()
