"""What the engine promises beyond single flaws: failing closed, its limits and its entry points."""

import os
import subprocess
import sys
from dataclasses import replace

import psutil
import pytest

from rave.api import RaveError, Settings, check
from rave.c.engine import Engine
from rave.c.frontend.compile import compile_file
from rave.c.frontend.link import Linked
from rave.c.frontend.module import Module
from rave.c.search.strategy import BreadthFirst
from rave.check.run import worker

MENU = """#include <stdio.h>
#include <string.h>
int main(void) {
    char line[16], notes[3] = "";
    int count = 0;
    while (fgets(line, sizeof line, stdin))
        if (!strcmp(line, "add\\n")) notes[count++] = 1;
    return notes[0];
}
"""
PICK = "int pick(int at) {\n    static const int table[4];\n    return table[at];\n}\n"


@pytest.fixture
def checked(tmp_path):
    def run(code, **settings):
        (tmp_path / "a.c").write_text(code)
        return check([tmp_path / "a.c"], Settings(jobs=1, cache=False, **settings))

    return run


def found(report):
    return [(each.line, each.cwe, str(each.status)) for each in report.findings]


@pytest.mark.parametrize(
    ("code", "named"),
    [
        ('int main(void) { int n; __asm__("xor %0, %0" : "=r"(n)); return n; }', "inline assembly"),
        ("void poke(int *); int main(void) { int n = 1; poke(&n); return 8 / n; }", "poke"),
        ("extern int depth; int main(void) { return depth; }", "depth"),
        ("int main(void) { return __builtin_readcyclecounter() > 0; }", "readcyclecounter"),
        (
            "typedef int V __attribute__((vector_size(16)));\n"
            "int main(void) { V a = {0}; a += a; return a[0]; }",
            "vectors",
        ),
    ],
)
def test_what_is_not_known_is_named_and_never_safe(checked, code, named):
    report = checked(code)
    [program] = report.programs
    assert (program.verdict, report.findings) == ("bounded-safe", [])
    assert named in " ".join(program.unchecked)
    assert program.obligations["proved"] == 0


def test_a_flaw_after_a_function_without_a_model_is_only_suspected(checked):
    report = checked("int ready(void);\nint main(void) { int *p = 0; return ready() ? *p : 0; }")
    assert found(report) == [(2, 476, "suspected")]


def test_each_obligation_has_a_standing(checked):
    code = "int main(void) {\nint a = 4, b = 2;\nif (a < b) return a % b;\nreturn a / b; }"
    [program] = checked(code).programs
    assert program.verdict == "safe"
    assert program.obligations["unreachable"] >= 1 and program.obligations["proved"] >= 1
    assert (program.obligations["open"], program.obligations["refuted"]) == (0, 0)


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("return 2147483647 + 1;", (190, "proved")),
        ("return 1 / 0;", (369, "proved")),
        ("return 1 << 40;", (1335, "proved")),
        ("static int big = 2147483647 * 2; return big;", (190, "suspected")),
    ],
)
def test_undefined_constants_are_found(checked, statement, expected):
    assert found(checked(f"int main(void) {{\n{statement}\n}}")) == [(2, *expected)]


def test_a_program_cannot_switch_the_checks_off(checked):
    code = (
        '__attribute__((no_sanitize("undefined"))) int main(void) {\n'
        "struct { int a[2], b; } s = {0}; int at = 2;\nreturn s.a[at]; }"
    )
    assert found(checked(code)) == [(3, 125, "proved")]


def test_names_and_strings_stay_out_of_the_generated_python(tmp_path):
    (tmp_path / "a.c").write_text(
        "int canary(int) __asm__(\"canary'); import os; ('\");\n"
        "int canary(int canary_n) { canary_label: return canary_n; }\n"
        'int main(void) { const char *canary_s = "canary\\n"; return canary(*canary_s); }'
    )
    program = Linked([Module(compile_file(str(tmp_path / "a.c")))])
    assert Engine(program).search(1, 60).verdict == "safe"

    from rave.c.machine.translate import translate

    for module, name in program.functions:
        lines = translate(module.function(name), is_users=True).lines
        assert len(lines) > 3 and not any("canary" in line.text for line in lines)


def test_the_result_does_not_depend_on_load_or_on_what_came_before(checked):
    def outcome():
        report = checked(MENU)
        return report.findings, replace(report.programs[0], cpu_seconds=0)

    first = outcome()
    checked(PICK)
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as load:
        second = outcome()
        load.kill()
    assert first == second
    assert first[0][0].input.stdin.count("add\n") >= 4


def test_the_order_of_the_search_can_be_swapped(tmp_path):
    (tmp_path / "a.c").write_text(MENU)
    program = Linked([Module(compile_file(str(tmp_path / "a.c")))])
    analysis = Engine(program, strategy=BreadthFirst).search(2, 60)
    assert {each.line for each in analysis.findings} == {7}


def test_a_worker_has_one_gigabyte(checked):
    checked("int main(void) { return 0; }")
    workers = [p for p in psutil.Process().children() if "rave.check.run.worker" in p.cmdline()]
    assert {each.rlimit(psutil.RLIMIT_DATA)[0] for each in workers} == {worker.MEMORY_BYTES}


def test_a_worker_that_runs_out_of_memory_says_so(checked):
    for each in psutil.Process().children():  # so that no other is left with the lower limit
        if "rave.check.run.worker" in each.cmdline():
            each.kill()
            each.wait()
    checked("int main(void) { return 0; }")
    for each in psutil.Process().children():
        if "rave.check.run.worker" in each.cmdline():
            each.rlimit(
                psutil.RLIMIT_AS, (each.memory_info().vms + 30 * 2**20, worker.MEMORY_BYTES)
            )
    code = "int a[9000000]; int main(void) { for (int i = 0; i < 9000000; i++) a[i] = i; }"
    report = checked(code, timeout=60)
    assert (report.programs[0].verdict, report.exit_code) == ("out-of-memory", 2)
    assert checked("int main(void) { return 0; }").programs[0].verdict == "safe"


def test_a_precondition_says_what_callers_may_pass(checked):
    [hostile] = checked(PICK).findings
    assert hostile.entry_point == "pick"
    assert checked(PICK, preconditions=["pick: at >= 0 && at < 4"]).programs[0].verdict == "safe"
    report = checked("// rave: requires at >= 0 && at <= 4\n" + PICK)
    assert (report.exit_code, found(report)) == (1, [(4, 125, "proved")])
    with pytest.raises(RaveError, match=r"precondition.*undeclared identifier 'size'"):
        checked(PICK, preconditions=["pick: at < size"])


def test_a_named_entry_point_takes_the_place_of_main(checked):
    code = PICK + "int main(void) { return pick(1); }\n"
    assert checked(code).programs[0].verdict == "safe"
    [finding] = checked(code, entry_points=["pick"]).findings
    assert (finding.line, finding.entry_point) == (3, "")


def test_a_fuzz_target_is_an_entry_point(checked):
    report = checked(
        "int LLVMFuzzerTestOneInput(const unsigned char *data, unsigned long size) {\n"
        "if (size < 2 || data[0] != 'K') return 0;\nreturn data[2]; }"
    )
    assert (report.exit_code, found(report)) == (1, [(3, 125, "proved")])
    assert report.findings[0].input.stdin[0] == "K" and len(report.findings[0].input.stdin) == 2


def test_a_missing_header_costs_only_what_needs_it(checked):
    report = checked(
        "#include <glow/glow.h>\nstatic void paint(glow_window *w) { glow_fill(w); }\n"
        "void show(void) { glow_window w; paint(&w); }\n"
        "int main(void) { int n = 0; return 4 / n; }"
    )
    assert found(report) == [(4, 369, "proved")]
    assert any("missing glow/glow.h" in line for line in report.programs[0].unchecked)


def test_no_system_compiler_is_needed(tmp_path):
    (tmp_path / "a.c").write_text(MENU)
    command = [
        sys.executable,
        "-c",
        "import sys, rave.cli; sys.exit(rave.cli.main())",
        "check",
        "a.c",
    ]
    run = subprocess.run(command, cwd=tmp_path, env=os.environ | {"PATH": ""}, capture_output=True)
    assert run.returncode == 1 and b"a.c:7: CWE-787" in run.stdout


@pytest.mark.parametrize(
    ("stored", "expected"),
    [(".count = 7", [843]), (".real = 2.5", [843]), (".count = 0", [476]), ('.text = "a"', [])],
)
def test_a_number_that_is_read_as_a_pointer_is_type_confusion(checked, stored, expected):
    code = f"""union value {{ long count; double real; char *text; }};
int main(void) {{
    union value it;
    it{stored};
    return it.text[1];
}}"""
    assert [each.cwe for each in checked(code).findings] == expected


def test_an_unset_variable_is_blamed_on_its_own_read(checked):
    code = """#include <stdio.h>
int main(void) {
    int width, height;
    scanf("%d", &width);
    scanf("%d", &height);
    return width > 3;
}
"""
    [finding] = checked(code).findings
    assert "`width`" in finding.message
    assert "the call on line 4 failed" in finding.message


def test_a_parser_gets_the_work_that_a_large_library_leaves_over(checked):
    parser = """#include <stddef.h>
int fields(const char *text, size_t size) {
    size_t at = 0;
    int count = 0;
    for (const char *tag = "<record version='1' kind='list'>"; *tag; tag++)
        if (at == size || text[at++] != *tag) return -1;
    while (at < size && text[at] == ',') at++, count++;
    return count == 3 ? text[at] : count;
}
"""
    others = "".join(f"int other{n}(void) {{ return {n}; }}\n" for n in range(150))
    report = checked(parser + others, timeout=4)
    assert [(each.line, each.cwe, each.fails) for each in report.findings] == [(8, 125, True)]


def test_a_long_time_limit_does_not_fill_the_memory_with_one_endless_run(checked):
    code = """#include <stdio.h>
#include <time.h>
int main(void) { for (;;) printf("%ld", clock()); }
"""
    [program] = checked(code, timeout=6).programs
    assert program.verdict == "bounded-safe"
    assert any("a long computation" in each for each in program.unchecked)


def test_a_search_ends_before_the_memory_does(tmp_path, monkeypatch):
    (tmp_path / "a.c").write_text(MENU.replace("notes[count++] = 1", "count += count < 999"))

    def runs():
        engine = Engine(Linked([Module(compile_file(str(tmp_path / "a.c")))]))
        return int(engine.search(0.5, 60).log[0].split()[1])

    monkeypatch.setattr("rave.c.search.search._RUNS_BETWEEN_COUNTS", 1)
    unlimited = runs()
    monkeypatch.setattr("rave.c.search.search._MOST_OBJECTS", 0)
    assert runs() < unlimited
