"""Run clang on one file, so that it reads only what it may and every line stays where it is."""

import math
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from rave.c.frontend import lines
from rave.core.boundary import Boundary, is_under
from rave.core.overlay import Overlay
from rave.tools import clang
from rave.tools.process import Ending, Execution, Limits, execute

MAX_IR_BYTES = 64 * 2**20
MAX_HEADER_BYTES = 64 * 2**20
STOPPED = "the compiler was stopped"
_MEMORY_MIB = 1024
_MOST_RUNS = 200
_IR = (
    *("-emit-llvm", "-O0", "-disable-llvm-passes", "-disable-llvm-verifier", "-disable-free"),
    *("-ffp-contract=off", "-fstrict-flex-arrays=1", "-fdebug-compilation-dir=/"),
    *("-fno-caret-diagnostics", "-fno-spell-checking"),
    # Calls, which have models, rather than table look-ups and fortified wrappers.
    *("-D__NO_CTYPE", "-U_FORTIFY_SOURCE"),
)
_OUTPUT, _DEPENDENCIES, _OVERLAY, _SUPPLIED = "out.ll", "out.d", "overlay.yaml", "supplied/a/b/c"
# With -MG, a header that is not found is listed by its name and passed over.
_LISTING = ("-dependency-file", _DEPENDENCIES, "-MT", "out", "-sys-header-deps", "-MG")
_DEPENDENCY = re.compile(r"(?:\\[ #]|[^ \\])+")
_DIAGNOSTIC = re.compile(r"^(.+?):(\d+):(\d+): (warning|error|fatal error): (.*)$", re.MULTILINE)


class NotCompilableError(Exception):
    """A file is not valid C as it stands. The message says where and why."""


class Diagnostic(NamedTuple):
    path: str
    line: int
    column: int
    is_error: bool
    text: str


@dataclass(frozen=True)
class Result:
    ir: str | None
    """None if there were errors."""
    diagnostics: tuple[Diagnostic, ...]
    files: tuple[str, ...]
    """Those that were read, but for the system's and the supplied ones."""
    missing: tuple[str, ...]
    """The headers that were not found, or that may not be read."""
    supplied: tuple[str, ...]
    """The names of the supplied headers that were read."""
    output: str

    @property
    def errors(self) -> list[Diagnostic]:
        return [each for each in self.diagnostics if each.is_error]

    @property
    def cause(self) -> str:
        for error in self.errors:
            return f"{os.path.basename(error.path)}:{error.line}: {error.text}"
        return self.output.strip()[-200:]


def run(path: str, arguments: Sequence[str], scratch: Path, seconds: float) -> Execution:
    """It writes to `scratch`, from where `written_ir` reads."""
    _require_time(seconds)
    command = [*clang.find().command, *_IR, *arguments, "-o", _OUTPUT, "-x", "c", path]
    result = execute(command, Limits(math.ceil(seconds), _MEMORY_MIB), scratch, brief=True)
    if result.ending is not Ending.EXITED:
        raise NotCompilableError(f"{STOPPED} ({result.ending})")
    return result


def _require_time(seconds: float) -> None:
    if seconds <= 0:
        raise NotCompilableError(f"{STOPPED} ({Ending.CPU_LIMIT})")


def written_ir(scratch: Path) -> str:
    if (scratch / _OUTPUT).stat().st_size > MAX_IR_BYTES:
        raise NotCompilableError("it is over the limit of 64 MiB once compiled")
    return (scratch / _OUTPUT).read_text("latin-1")


class Compiler:
    """clang sees only the boundary's folders, but follows a link out of them.

    So what it has read is checked, and a run that read too much is thrown away and repeated
    with that file empty.
    """

    def __init__(
        self,
        path: str,
        boundary: Boundary,
        overlay: Overlay,
        supplied: Mapping[str, bytes],
        scratch: Path,
        limit: float,
    ) -> None:
        """`supplied` has headers by name, for `supplied_folder`."""
        self._path, self._boundary, self._scratch, self._limit = path, boundary, scratch, limit
        self._overlay = overlay
        self.originals: dict[str, bytes] = {}
        """The files that it has read."""
        self._contents: dict[str, bytes] = {}
        self._replaced: dict[str, Path] = {}
        self._forbidden: set[str] = set()
        self._odd_names: dict[str, list[str]] = {}
        self._supplied: dict[str, str] = {}
        self.cpu_seconds = 0.0
        self.renumbered: set[str] = set()
        """The files whose `#line` directives are not obeyed."""
        seen = [*clang.system_folders(), *boundary.outline, str(scratch)]
        (scratch / _OVERLAY).write_bytes(clang.seeing_only(seen))
        for name, content in supplied.items():
            self._supply(name, content)
        self._admit(path)
        for header in overlay.contents:  # one that is not on disk would not even be looked at
            is_new = header.lower().endswith(".h") and not os.path.exists(header)
            if is_new and overlay.is_file(header) and boundary.allows(header):
                self._admit(header)

    @property
    def supplied_folder(self) -> str:
        return str(self._scratch / _SUPPLIED)

    def content(self, path: str) -> bytes:
        """Of one of a result's files, before any replacement."""
        return self._contents[path]

    def append(self, text: bytes) -> None:
        """To the file itself, as if it had always been there."""
        self._contents[self._path] += lines.without_line_directives(text)
        self.replace(self._path, self._contents[self._path])

    def replace(self, path: str, content: bytes) -> None:
        """For the compiler alone. The user's file is not touched."""
        self._replaced.setdefault(path, self._scratch / f"{len(self._replaced)}.c")
        self._replaced[path].write_bytes(content)

    def charge(self, seconds: float) -> None:
        """For work between its runs, which counts towards the same limit."""
        self.cpu_seconds += seconds
        _require_time(self._limit - self.cpu_seconds)

    def forced(self, content: bytes) -> list[str]:
        """The arguments that put this text before the file's own."""
        (self._scratch / "stand-ins.h").write_bytes(content)
        return ["-include", str(self._scratch / "stand-ins.h")]

    def compile(self, arguments: Sequence[str]) -> Result:
        for _ in range(_MOST_RUNS):
            confined = [*arguments, *_LISTING, "-ivfsoverlay", str(self._scratch / _OVERLAY)]
            for path, copy in self._replaced.items():
                if ";" in path:
                    raise NotCompilableError("a file's name has a semicolon. Rename it")
                confined += ["-remap-file", f"{path};{copy}"]
            (self._scratch / _DEPENDENCIES).unlink(missing_ok=True)
            done = run(self._path, confined, self._scratch, self._limit - self.cpu_seconds)
            self.cpu_seconds += done.cpu_seconds
            if result := self._vetted(done):
                return result
        raise NotCompilableError("it includes too many files that may not be read")

    def _supply(self, name: str, content: bytes) -> None:
        # The folder is deep enough for a name that starts with `../`.
        path = Path(os.path.normpath(self._scratch / _SUPPLIED / name))
        if path.is_relative_to(self._scratch / Path(_SUPPLIED).parts[0]):
            with suppress(OSError, ValueError):  # it is no file's name, so it stays missing
                (self._scratch / _SUPPLIED).mkdir(parents=True, exist_ok=True)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(lines.without_line_directives(content))
                self._supplied[str(path)] = name

    def _vetted(self, done: Execution) -> Result | None:
        """None if the run must be repeated."""
        files, missing, supplied = [self._path], [], []
        replaced = len(self._replaced)
        for name in self._listed():
            if is_under(name, (*clang.system_folders(), str(self._scratch))):
                supplied += [self._supplied[name]] if name in self._supplied else []
                continue
            paths = list(self._meant(name, os.sep)) if os.path.isabs(name) else []
            paths = [own] if (own := os.path.normpath(name)) in self._overlay else paths
            for path in paths:
                is_hidden = path in self._overlay and not self._overlay.is_file(path)
                if path not in self._forbidden and (is_hidden or not self._boundary.allows(path)):
                    self._forbidden.add(path)
                    self.replace(path, b"")
                    return None
            if not paths or self._forbidden.intersection(paths):
                missing.append(name)
            files += (path for path in paths if path not in self._forbidden)
        for path in files:
            self._admit(path)
        if len(self._replaced) > replaced:
            return None
        return Result(
            ir=None if done.status else written_ir(self._scratch),
            diagnostics=tuple(_diagnostics(done.output, files)),
            files=tuple(dict.fromkeys(files)),
            missing=tuple(dict.fromkeys(missing)),
            supplied=tuple(supplied),
            output=done.output,
        )

    def _listed(self) -> list[str]:
        try:
            listed = os.fsdecode((self._scratch / _DEPENDENCIES).read_bytes())
        except FileNotFoundError:
            # Its words could quote any file, since it has not said which it read.
            raise NotCompilableError("the compiler rejects its flags or what it includes") from None
        names = _DEPENDENCY.findall(listed.removesuffix("\n").replace(" \\\n", " "))[1:]
        return [re.sub(r"\\(.)|\$(\$)", r"\1\2", name) for name in names]

    def _meant(self, name: str, folder: str) -> Iterator[str]:
        """The files that a listed name can stand for. clang lists a backslash as a slash."""
        name = name.lstrip(os.sep)
        if not name:
            yield from [os.path.normpath(folder)] * (not os.path.isdir(folder))
            return
        if folder not in self._odd_names:
            self._odd_names[folder] = []
            with suppress(OSError):
                self._odd_names[folder] = [each for each in os.listdir(folder) if "\\" in each]
        for entry in (name.partition(os.sep)[0], *self._odd_names[folder]):
            inner = os.path.join(folder, entry)
            if is_under(name, [entry.replace("\\", os.sep).strip(os.sep)]) and os.path.exists(
                inner
            ):
                yield from self._meant(name[len(entry.strip("\\")) :], inner)

    def _admit(self, path: str) -> None:
        if path in self._contents:
            return
        overlay = self._overlay
        try:
            if overlay.is_file(path) and overlay.size(path) > MAX_HEADER_BYTES:
                raise NotCompilableError("it includes a file that is over the limit of 64 MiB")
            self.originals[path] = content = overlay.read(path) if overlay.is_file(path) else b""
        except OSError as error:
            raise NotCompilableError(f"{os.path.basename(path)}: {error.strerror}") from error
        self._contents[path] = lines.without_line_directives(content)
        if self._contents[path] != content:
            self.renumbered.add(path)
        if path in self.renumbered or (path in overlay and not _is_on_disk(path, content)):
            self.replace(path, self._contents[path])


def _is_on_disk(path: str, content: bytes) -> bool:
    with suppress(OSError):
        return os.path.isfile(path) and Path(path).read_bytes() == content
    return False


def _diagnostics(output: str, files: Sequence[str]) -> Iterator[Diagnostic]:
    """The output was decoded with loss, so a name that is not UTF-8 is looked up."""
    known = {os.fsencode(path).decode(errors="replace"): path for path in files}
    for name, line, column, severity, text in _DIAGNOSTIC.findall(output):
        path = os.path.normpath(name)
        yield Diagnostic(known.get(path, path), int(line), int(column), severity != "warning", text)
