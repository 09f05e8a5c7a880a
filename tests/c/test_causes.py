"""What a finding in C needs, where its cause is, and that its replay sets the world up."""

import subprocess

import pytest

from rave.api import Settings, check

HEADERS = ("errno", "fcntl", "netinet/in", "stdio", "stdlib", "string", "sys/stat", "unistd")
PRELUDE = "".join(f"#include <{name}.h>\n" for name in HEADERS)


@pytest.fixture
def findings(tmp_path):
    def run(code, **settings):
        """Lines count from the first of `code`."""
        (tmp_path / "prelude.h").write_text(PRELUDE)
        (tmp_path / "a.c").write_text(f'#include "prelude.h"\n{code.strip()}\n')
        return check([tmp_path / "a.c"], Settings(jobs=1, cache=False, **settings)).findings

    return run


def summary(findings):
    return [
        (each.line - 1, each.cwe, str(each.need), [use.line - 1 for use in each.uses])
        for each in findings
    ]


def test_an_unchecked_count_is_one_finding_with_its_uses(findings):
    code = """
int main(int argc, char **argv) {
    char line[64], other[64];
    long count = read(0, line, 63);
    if (argc > 1) line[count] = 0;
    else other[count] = 0;
}"""
    [finding] = findings(code)
    assert summary([finding]) == [(3, 787, "failed-call", [4, 5])]
    assert "its result is not checked" in finding.message
    assert any("fails with" in step.note for step in finding.flow)


def test_a_call_without_a_result_is_no_cause(findings):
    code = """
int main(void) {
    int cells[2] = {0}, at = 2;
    if (ftell(stdin) == 0) return 0;
    rewind(stdin);
    return cells[at];
}"""
    assert summary(findings(code)) == [(5, 125, "failed-call", [])]


def test_an_unchecked_allocation_is_one_finding_with_its_uses(findings):
    code = """
int main(int argc, char **argv) {
    int *cells = malloc(8);
    if (argc > 1) cells[0] = 1;
    else cells[1] = 2;
    free(cells);
}"""
    assert summary(findings(code)) == [(2, 476, "failed-call", [3, 4])]


def test_a_wrapper_that_passes_null_on_is_not_the_cause(findings):
    code = """
static int *make(void) { int *cell = malloc(4); if (cell) *cell = 0; return cell; }
int main(void) {
    int *cell = make();
    *cell = 1;
    free(cell);
}"""
    assert summary(findings(code)) == [(3, 476, "failed-call", [4])]


def test_the_read_that_was_to_set_a_value_is_its_cause(findings):
    code = """
int main(void) {
    int first, second = 0;
    scanf("%d", &first);
    scanf("%d", &second);
    return first == second;
}"""
    assert summary(findings(code)) == [(3, 457, "failed-call", [5])]


def test_an_error_code_that_a_function_leaves_unset_is_one_finding(findings):
    code = """
static void *start(int *error) {
    void *state = malloc(8);
    return state;
}
int main(int argc, char **argv) {
    int error;
    void *state = start(&error);
    if (!state && argc > 1) return error;
    if (!state) return error + 1;
    free(state);
}"""
    assert summary(findings(code)) == [(2, 457, "failed-call", [8, 9])]


def test_a_flaw_after_the_ordinary_end_of_input_needs_only_input(findings):
    code = """
int main(void) {
    int count = 0, unset;
    char *spare = malloc(1);
    while (getchar() != EOF) count = 1;
    free(spare);
    return count ? unset : 1 / count;
}"""
    assert sorted(summary(findings(code))) == [(6, 369, "input", []), (6, 457, "input", [])]


def test_only_what_a_peer_sends_is_remote(findings):
    code = """
int main(void) {
    char cells[4] = "", at;
    if (read(0, &at, 1) == 1) cells[at & 7] = 1;
    int peer = socket(AF_INET, SOCK_DGRAM, 0);
    if (peer >= 0 && recv(peer, &at, 1, 0) == 1) cells[at & 7] = 2;
    return cells[0];
}"""
    assert [(each.line - 1, each.remote) for each in findings(code)] == [(5, True), (3, False)]


def test_a_constant_index_is_not_said_to_be_a_number_out_of_range(findings):
    [finding] = findings("int main(void) { char cells[4]; cells[4] = 1; }")
    assert finding.message.startswith("`cells[4] = 1` writes outside the array")
    assert "a number" not in finding.message


WORLDS = {
    "folder": 'int in = open("data", O_RDONLY); if (in >= 0) text[read(in, text, 7)] = 0;',
    "folder as input": "text[read(0, text, 7)] = 0;",
    "pipe as input": "if (fseek(stdin, 0, SEEK_END) && errno == ESPIPE) text[argc + 7] = 0;",
    "fifo": 'FILE *in = fopen("data", "r"); if (in) text[ftell(in)] = 0, fclose(in);',
    "existing": 'if (mkdir("data", 0700) && errno == EEXIST) text[argc + 7] = 0;',
}


@pytest.mark.parametrize("world", WORLDS)
def test_the_replay_arranges_the_world(findings, world, tmp_path):
    code = f'int main(int argc, char **argv) {{ char text[8] = ""; {WORLDS[world]} return *text; }}'
    [finding] = findings(code, counterexamples=tmp_path / "inputs")

    replay = subprocess.run(finding.replay, shell=True, capture_output=True, text=True, timeout=60)

    assert (finding.status, finding.input.conditions) == ("proved", ())
    assert replay.returncode and "out of bounds" in replay.stderr
