"""How C is built: the shared cases, each command of a file, headers and their templates."""

import csv
import json
import shutil
from pathlib import Path

import pytest

from rave.api import Settings, Status, Verdict, check

CASES = Path(__file__).parent / "cases/builds"
EXPECTED = dict(list(csv.reader((CASES / "expected.csv").read_text().splitlines()))[1:])
COPIES = '#include <string.h>\nint main(void) { char b[SIZE]; strcpy(b, "hello"); return !*b; }\n'
EMPTY = "int main(void) { return 0; }\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(files, path=".", **settings):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    return check([path], Settings(**settings))


def database(*commands):
    entries = [{"directory": ".", "file": each.split()[-1], "command": each} for each in commands]
    return json.dumps(entries)


def found(report):
    return sorted((each.path, each.cwe) for each in report.findings)


@pytest.mark.parametrize(("case", "expected"), EXPECTED.items())
def test_shared_cases(case, expected):
    if (CASES / case).is_dir():
        shutil.copytree(CASES / case, ".", dirs_exist_ok=True)
    else:
        shutil.copy(CASES / case, ".")
    report = check(["."])
    if expected == "not-0":
        assert report.exit_code
    elif expected == "not-safe":
        assert [each.verdict for each in report.programs] == [Verdict.BOUNDED_SAFE]
    elif expected == "clean":
        assert (report.exit_code, report.findings) == (0, [])
    else:
        assert any(str(each.cwe) in expected.split() for each in report.findings)


def test_every_database_counts_even_where_git_ignores_it():
    files = {".gitignore": "out/\n", "a.c": COPIES, "tools/b.c": COPIES}
    files["out/debug/compile_commands.json"] = database("cc -DSIZE=9 ../../a.c")
    files["out/small/compile_commands.json"] = database("cc -DSIZE=2 ../../a.c")
    files["tools/compile_commands.json"] = database("cc -DSIZE=3 b.c")
    assert found(run(files)) == [("a.c", 787), ("tools/b.c", 787)]


def test_each_build_of_a_linked_file_is_checked_with_the_build_that_matches():
    files = {
        "main.c": "int get(int);\nint main(void) { return get(SIZE - 1); }\n",
        "cells.c": "static int cells[SIZE];\nint get(int i) { return cells[i]; }\n",
    }
    both = [
        "cc -DSIZE=2 main.c",
        "cc -DSIZE=8 main.c",
        "cc -DSIZE=8 cells.c",
        "cc -DSIZE=2 cells.c",
    ]
    report = run({**files, "compile_commands.json": database(*both)})
    assert [(each.path, each.verdict) for each in report.programs] == [("main.c", Verdict.SAFE)]
    assert found(run({"compile_commands.json": database(*both[1:])})) == [("cells.c", 125)]


def test_a_build_that_fails_is_not_hidden_by_one_that_works():
    report = run({"a.c": COPIES, "compile_commands.json": database("cc -DSIZE=9 a.c", "cc a.c")})
    assert report.exit_code == 2 and "SIZE" in report.programs[0].problem


def test_flags_that_are_not_obeyed_rule_out_safe():
    everyday = (
        "-O2 -g3 -Wall -Werror=format -pedantic -pipe -fPIC -fvisibility=hidden -march=native -MD "
        "-MF a.d -fstack-protector-strong -fno-omit-frame-pointer -fno-strict-aliasing -flto=auto "
        "-D_FORTIFY_SOURCE=2 -fsanitize=address -fdiagnostics-color=always -x c -m64 -o a.o -c"
    )
    asks = "#if defined __AVX2__ || defined __PIC__\n#endif\n"
    cases = {
        everyday: "",
        **dict.fromkeys(("-ffast-math", "-Ofast", "-fexec-charset=IBM1047", "-fnew-thing"), ""),
        **dict.fromkeys(("-mnew-thing", "-nostdinc", "--sysroot=/x", "-Wl,--wrap=free"), ""),
        **dict.fromkeys(("-march=haswell", "-mavx2", "-fpic"), asks),
    }
    files = {f"{n:02}.c": start + EMPTY for n, start in enumerate(cases.values())}
    commands = [f"cc {flags} {name}" for flags, name in zip(cases, files, strict=True)]
    usual, *others = run({**files, "compile_commands.json": database(*commands)}).programs
    assert usual.verdict is Verdict.SAFE
    for flag, program in zip(list(cases)[1:], others, strict=True):
        assert program.verdict is Verdict.BOUNDED_SAFE and flag in program.unchecked[0]


def test_optimisation_defines_its_macro():
    code = "#ifdef __OPTIMIZE__\n#define SIZE 2\n#else\n#define SIZE 9\n#endif\n" + COPIES
    commands = database("cc -O2 a.c", "cc -O2 -O0 b.c")
    report = run({"a.c": code, "b.c": code, "compile_commands.json": commands})
    assert found(report) == [("a.c", 787)] and report.programs[1].verdict is Verdict.SAFE


@pytest.mark.parametrize(
    "files",
    [
        {
            "config.h.in": "#undef HAVE_UNISTD_H\n#undef HAVE_STRDUP\n"
            "#undef HAVE_IO_H\n#undef SIZEOF_INT"
        },
        {
            "cmake/config.h.cmake": "#cmakedefine HAVE_UNISTD_H\n#cmakedefine01 HAVE_STRDUP\n"
            "#cmakedefine HAVE_IO_H 1\n#define SIZEOF_INT @SIZEOF_INT@\n"
        },
        {
            "settings.in": "#mesondefine HAVE_UNISTD_H\n#mesondefine HAVE_STRDUP\n"
            "#mesondefine SIZEOF_INT",
            "meson.build": "configure_file(input: 'settings.in', output: 'config.h')\n",
        },
    ],
)
def test_a_config_header_is_derived_from_its_template(files):
    code = (
        '#ifdef HAVE_CONFIG_H\n#include "config.h"\n#endif\n'
        "#if defined HAVE_UNISTD_H && HAVE_STRDUP && !defined HAVE_IO_H\n#define SIZE SIZEOF_INT\n"
        "#else\n#define SIZE 9\n#endif\n"
    )
    report = run({**files, "src/a.c": code + COPIES, "port/config.h": "#define HAVE_IO_H 1\n"})
    assert [(each.cwe, each.status) for each in report.findings] == [(787, Status.PROVED)]


def test_what_only_the_build_decides_is_not_made_up():
    files = {"config.h.in": "#define SIZE @SIZE@\n", "a.c": f'#include "config.h"\n{COPIES}'}
    report = run(files)
    assert (report.findings, report.programs[0].verdict) == ([], Verdict.BOUNDED_SAFE)
    assert found(run({"CMakeLists.txt": "set(SIZE 3)\n"})) == [("a.c", 787)]
    assert run({"CMakeLists.txt": "set(SIZE 9)\n"}).programs[0].verdict is Verdict.SAFE


@pytest.mark.parametrize(
    "files",
    [
        {"a/config.h": "#include <windows.h>\n#define SIZE 2\n"},
        {"a/config.h": "#ifndef C_H\n#define C_H\n#define SIZEOF_LONG 4\n#define SIZE 2\n#endif\n"},
        {"a/config.h": "#define SIZE 2\n", "a/app.vcxproj": ""},
        {"ports/vms/config.h": "#define SIZE 2\n"},
    ],
)
def test_another_systems_header_is_never_taken(files):
    report = run({**files, "main.c": f'#include "config.h"\n{COPIES}'})
    assert (report.findings, report.programs[0].verdict) == ([], Verdict.BOUNDED_SAFE)
    assert run({"z/config.h": "#define SIZE 9\n"}).programs[0].verdict is Verdict.SAFE


ONE_HEADER = """#ifndef RING_H
#define RING_H
int ring_first(void);
int ring_last(void);
#endif
#ifdef RING_BODY
static int cells[4];
int ring_first(void) { return cells[0]; }
int ring_last(void) { int n = 4; return cells[n]; }
#ifdef RING_DEMO
int main(void) { return 1 / ring_first(); }
#endif
#endif
"""


def test_a_library_of_one_header_is_checked_with_its_implementation_macro():
    assert found(run({"ring.h": ONE_HEADER})) == [("ring.h", 125)]
    assert found(run({}, "ring.h")) == [("ring.h", 125)]
    example = '#define RING_BODY\n#include "ring.h"\nint main(void) { return ring_first(); }\n'
    assert found(run({"example.c": example})) == [("ring.h", 125)]


def test_headers_that_are_no_libraries_or_need_another():
    report = run(
        {
            "main.c": '#include "used.h"\nint main(void) { return one(); }\n',
            "used.h": "static inline int one(void) { return 1; }\n",
            "plus.h": "namespace a { inline int f() { return 1; } }\n",
            "all.h": 'typedef int cell;\n#include "part.h"\n',
            "part.h": "static inline cell f(void) { cell n = 0; return 1 / n; }\n",
        }
    )
    assert [each.path for each in report.programs] == ["all.h", "main.c"]
    assert (found(report), report.skipped) == ([("part.h", 369)], {"C++": 1})
    needy = "static size_t f(void) { uint8_t n = 0; return 1 / n; }\n"
    assert ("needy.h", 369) in found(run({"needy.h": needy}))
    assert run({"broken.h": "static int f(int a, int a) { return a; }\n"}).exit_code == 2


def test_a_config_header_is_derived_from_configure_ac_alone():
    configure = "AC_CONFIG_HEADERS([config.h])\nAC_CHECK_SIZEOF([unsigned short])\n"
    code = f'#include "config.h"\n#define SIZE SIZEOF_UNSIGNED_SHORT\n{COPIES}'
    assert found(run({"configure.ac": configure, "a.c": code})) == [("a.c", 787)]


def test_a_file_that_is_part_of_another_is_checked_there():
    report = run({"part.c": COPIES, "whole.c": '#define SIZE 2\n#include "part.c"\n'})
    assert (report.exit_code, found(report)) == (1, [("part.c", 787)])
