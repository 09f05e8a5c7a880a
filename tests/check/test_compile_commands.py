import json

import pytest

from rave.api import Settings, check
from rave.check.discover import compile_commands
from rave.core.boundary import EVERYWHERE


def database(folder, command):
    entry = {"directory": str(folder), "file": "a.c", "command": command}
    (folder / compile_commands.NAME).write_text(json.dumps([entry]))
    [command] = compile_commands.read([folder], EVERYWHERE)[str(folder / "a.c")]
    return command


@pytest.mark.parametrize(
    ("flags", "condition"),
    [
        ("-std=c11 --std c99", "__STDC_VERSION__ == 199901"),
        ("-include forced.h", "FORCED"),
        ("-Xclang -include -Xclang found.h -isystem system", "FOUND"),
        ("-Wp,-DA=1,-DB=2 -UA -DA=3", "A + B == 5"),
        ("-funsigned-char", "(char)-1 > 0"),
        ("-funsigned-char -fsigned-char -m32 -m64", "(char)-1 < 0"),
        ("-fpack-struct=2", "sizeof(struct { char a; long b; }) == 10"),
        ("@outer", "NESTED == 7"),
    ],
)
def test_flags_change_the_meaning(tmp_path, flags, condition):
    (tmp_path / "system").mkdir()
    files = {
        "forced.h": "#define FORCED 1\n",
        "system/found.h": "#define FOUND 1\n",
        "outer": "@inner",
        "inner": "'-DNESTED=(3 + 4)'",
        "a.c": f"int main(void) {{ int n = !({condition}); return 1 / n; }}\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    database(tmp_path, f"cc {flags} -c a.c")
    assert [each.cwe for each in check([tmp_path], Settings(jobs=1)).findings] == [369]


def test_commands_from_another_machine_are_moved_here(tmp_path):
    for folder in ("src", "include", "build"):
        (tmp_path / folder).mkdir()
    (tmp_path / "include/size.h").write_text("#define SIZE (4 - SPARE)\n")
    (tmp_path / "src/a.c").write_text(
        "#include <size.h>\nint main(void) { int size = SIZE; return 1 / size; }\n"
    )
    command = "cc -I/elsewhere/shop/include -DSPARE=4 -c ../src/a.c"
    entry = {"directory": "/elsewhere/shop/build", "file": "../src/a.c", "command": command}
    (tmp_path / "build" / compile_commands.NAME).write_text(json.dumps([entry]))
    findings = check([tmp_path], Settings(jobs=1)).findings
    assert [(each.cwe, each.status) for each in findings] == [(369, "proved")]


def test_nothing_that_loads_or_writes_is_passed_on(tmp_path):
    flags = "-fplugin=x.so -Xclang -load -Xclang x.so -Wp,-MD,out -MF -Da -o -Db -include-pch p"
    assert database(tmp_path, f"cc {flags} -fwrapv -D X").options == (
        "-DX",
        "-fwrapv",
    )


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("cc -m32", "built with -m32"),
        ("clang -target thumbv7m-none-eabi", "built with --target=thumbv7m"),
        ("ccache /opt/arm-none-eabi-gcc", "built with arm-none-eabi-gcc"),
        ("cc -fshort-wchar", "built with -fshort-wchar"),
        ("cc @absent", "response file absent is missing"),
    ],
)
def test_a_meaning_that_is_not_modelled_is_refused(tmp_path, command, cause):
    (tmp_path / "a.c").write_text("int main(void) { return 0; }\n")
    database(tmp_path, f"{command} -c a.c")
    report = check([tmp_path])
    assert report.exit_code == 2 and cause in report.programs[0].problem
