"""Write a counterexample's input as files, with a script by which the user can replay it."""

import os
import re
import shlex
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from rave.c.frontend.link import Linked
from rave.check.files import Files
from rave.core.errors import RaveError
from rave.core.finding import Finding, Input

_MARK = ".rave-counterexample"
_USUAL = ("cc", "address,undefined,float-cast-overflow")
_BUILDS = {
    197: ("clang", "address,undefined,implicit-integer-truncation"),
    362: ("cc", "thread"),
    457: ("clang", "memory"),
    833: ("cc", "thread"),
    908: ("clang", "memory"),
}
"""By CWE, the compiler and the sanitisers that show it."""
_ALLOCATORS = {
    "malloc": ("size_t a", "a"),
    "calloc": ("size_t a, size_t b", "a, b"),
    "realloc": ("void *a, size_t b", "a, b"),
    "strdup": ("const char *a", "a"),
    "strndup": ("const char *a, size_t b", "a, b"),
    "reallocarray": ("void *a, size_t b, size_t c", "a, b, c"),
    "wcsdup": ("const wchar_t *a", "a"),
    "memalign": ("size_t a, size_t b", "a, b"),
    "aligned_alloc": ("size_t a, size_t b", "a, b"),
}
_START = """\
set -eu
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
"""
_RUN = """\
mapfile -d '' arguments < "$here/arguments"
mapfile -d '' environment < "$here/environment"
cp -R "$here/files" run
cd run
"""
_PROGRAM = """\
env -i -- ASAN_OPTIONS=detect_stack_use_after_return=1:allocator_may_return_null=1 \\
  "${environment[@]}" ../program "${arguments[@]}" < %s
"""
_STDIN = {"file": '"$here/stdin"', "pipe": '<(cat "$here/stdin")', "folder": "."}
# Opened for both directions, so that the program need not wait whichever it chooses.
_FIFO = """\
mv %(name)s ../fifo-%(number)d && mkfifo %(name)s
{ cat ../fifo-%(number)d; sleep 2; } 1<> %(name)s 2> /dev/null &
"""
_FAILS = """\
#include <errno.h>
#include <stddef.h>
static int fails(void) {
    static long count;
    switch (__atomic_add_fetch(&count, 1, __ATOMIC_SEQ_CST)) { %s errno = ENOMEM; return 1; }
    return 0;
}
"""


class Replays:
    def __init__(self, folder: str | Path | None, files: Files) -> None:
        self._folder, self._files = folder, files
        self._programs: dict[int, Linked] = {}
        self._written: set[Path] = set()
        if folder is not None and os.path.exists(folder) and not os.path.isdir(folder):
            raise RaveError(f"Cannot write counterexamples to {folder}: it is not a folder.")

    def note(self, findings: Iterable[Finding], program: Linked) -> None:
        self._programs |= {id(each.input): program for each in findings if each.input}

    def write(self, finding: Finding) -> tuple[str, str]:
        """The folder that has its input, and the command that replays it. Either can be empty."""
        if self._folder is None or finding.input is None:
            return "", ""
        program = self._programs.get(id(finding.input))
        try:
            folder = self._new_folder(Path(self._folder), finding)
            conditions = _write_input(finding.input, folder)
            if program is None or not program.has_main:
                return str(folder), ""
            script = "".join(self._script(finding, finding.input, program, conditions, folder))
            (folder / "replay").write_bytes(os.fsencode(script))
        except OSError as error:
            raise RaveError(f"Cannot write counterexamples to {self._folder}: {error}") from error
        return str(folder), shlex.join(["bash", os.path.join(os.curdir, folder / "replay")])

    def _new_folder(self, parent: Path, finding: Finding) -> Path:
        """Private, since an input can hold a password. Only a folder of ours is replaced."""
        stem = re.sub(r"[^\w.]", "_", os.path.basename(finding.path))[:100]
        name = f"{stem}-{finding.line}-cwe{finding.cwe}"
        folder, number = parent / name, 1
        while folder in self._written or (os.path.lexists(folder) and not _is_ours(folder)):
            number += 1
            folder = parent / f"{name}-{number}"
        if folder.exists():
            shutil.rmtree(folder)
        folder.mkdir(0o700, parents=True)
        (folder / _MARK).touch()
        (folder / ".gitignore").write_text("*\n")
        self._written.add(folder)
        return folder

    def _script(
        self, finding: Finding, given: Input, program: Linked, conditions: bool, folder: Path
    ) -> Iterator[str]:
        compiler, sanitisers = _BUILDS.get(finding.cwe, _USUAL)
        build = f'"${{CC:-{compiler}}}" -g -w -fsanitize={sanitisers} -fno-sanitize-recover=all'
        yield "#!/usr/bin/env bash\n# Builds the program with a sanitiser, and RUNS it.\n"
        yield "# CC names another compiler, and LDLIBS the libraries that it needs.\n"
        yield _START
        if conditions:
            yield 'echo "It shows the flaw only if:" >&2; cat "$here/conditions" >&2\n'
        for number, unit in enumerate(module.unit for module in program.modules):
            source = shlex.quote(unit.path)
            options = shlex.join(unit.options)
            if unit.path in self._files.overlay:
                (folder / f"source{number or ''}").write_bytes(unit.text_of(unit.path))
                source = f'"$here/source{number or ""}"'
                options += f" -iquote {shlex.quote(os.path.dirname(unit.path))}"
            yield f"{build} -fno-builtin {options} -c -x c {source} -o {number}.o\n"
        wraps = ""
        if given.failed_allocations:
            wraps = " -Wl," + ",".join(f"--wrap={name}" for name in _ALLOCATORS)
            yield f"{build} -c -x c - -o failures.o <<'END'\n{_failing(given)}END\n"
        yield f"{build} ./*.o{wraps} -pthread -lm ${{LDLIBS:-}} -o program\n"
        yield _RUN
        fifos = (name for name, kind in given.kinds.items() if kind == "fifo")
        for number, name in enumerate(os.fsdecode(_bytes(each)) for each in fifos):
            if _is_inside(name) and os.path.isfile(folder / "files" / name):
                yield _FIFO % {"name": shlex.quote(f"./{name}"), "number": number}
        yield _PROGRAM % _STDIN[given.stdin_kind]


def _is_ours(folder: Path) -> bool:
    return not folder.is_symlink() and (folder / _MARK).is_file()


def _write_input(given: Input, folder: Path) -> bool:
    """Whether the flaw needs more than the script can arrange."""
    variables = (f"{name}={value}" for name, value in given.environment.items())
    (folder / "stdin").write_bytes(_bytes(given.stdin))
    (folder / "arguments").write_bytes(b"".join(_bytes(each) + b"\0" for each in given.arguments))
    (folder / "environment").write_bytes(b"".join(_bytes(each) + b"\0" for each in variables))
    (folder / "failed-allocations").write_text("".join(f"{n}\n" for n in given.failed_allocations))
    (folder / "files").mkdir()
    conditions = list(given.conditions)
    for number, (name, content) in enumerate(given.files.items(), start=1):
        kind = given.kinds.get(name, "file")
        held = None if kind == "folder" else _bytes(content)
        if not _write_inside(folder / "files", os.fsdecode(_bytes(name)), held):
            (folder / f"file-{number}").write_bytes(_bytes(content))
            what = "exists" if held is None else f"holds what file-{number} does"
            conditions.append(f"the {kind} {name[:200]!r} {what}")
    if conditions:
        lines = (re.sub(r"[\x00-\x1f\x7f-\x9f]", "?", each) + "\n" for each in conditions)
        (folder / "conditions").write_text("".join(lines), "utf-8", "replace")
    return bool(conditions)


def _is_inside(name: str) -> bool:
    """The program chose the name, so it may lead anywhere."""
    return not os.path.isabs(name) and os.pardir not in Path(name).parts


def _write_inside(folder: Path, name: str, content: bytes | None) -> bool:
    """A folder has no content. The name may also be no file's name at all."""
    if not _is_inside(name):
        return False
    try:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if content is None:
            (folder / name).mkdir(exist_ok=True)
        else:
            (folder / name).write_bytes(content)
    except (OSError, ValueError, RecursionError):
        return False
    return True


def _failing(given: Input) -> str:
    code = _FAILS % " ".join(f"case {number}:" for number in sorted(set(given.failed_allocations)))
    for name, (parameters, arguments) in _ALLOCATORS.items():
        code += f"void *__real_{name}({parameters});\n"
        code += f"void *__wrap_{name}({parameters}) "
        code += f"{{ return fails() ? NULL : __real_{name}({arguments}); }}\n"
    return code


def _bytes(text: str) -> bytes:
    return text.encode("latin-1", "replace")
