"""Have clang turn one C file into LLVM IR, unoptimised and with debug information."""

import functools
import os
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from rave.c.frontend import compiler
from rave.c.frontend.compiler import Compiler, NotCompilableError, Result
from rave.core.boundary import EVERYWHERE, Boundary
from rave.core.overlay import DISK, Overlay
from rave.tools import clang

_SECONDS = 20
# The IR has no signedness, array bounds or scopes of its own. These put them back.
_CHECKS = (
    "array-bounds,bool,shift-base,vla-bound,"
    "implicit-signed-integer-truncation,implicit-unsigned-integer-truncation"
)
_FOR_USERS = (
    *("-fsanitize-minimal-runtime", "-ferror-limit", "0"),
    *("-fsanitize-address-use-after-scope", "-debug-info-kind=constructor", "-dwarf-version=5"),
    # A structure that is returned keeps a lifetime of its own.
    "-fno-elide-constructors",
    # A program may not switch the checks off.
    *("-Dno_sanitize(...)=", "-D__no_sanitize__(...)="),
    *("-Wno-everything", "-Wdivision-by-zero", "-Winteger-overflow"),
    *("-Wshift-count-overflow", "-Wshift-count-negative", "-Wliteral-conversion"),
)
_STANDARDS = ("-std=gnu17", "-std=gnu23", "-std=gnu89")
_UNDECLARED = re.compile(r"use of undeclared identifier '([A-Z][A-Z0-9_]{3,})'")
_BUILD_FILES = ("Makefile*", "configure.ac", "CMakeLists.txt", "meson.build")
_OF_AUTOCONF = ("PACKAGE", "VERSION")
_AUTOCONF_STRINGS = {*_OF_AUTOCONF, *(f"PACKAGE_{each}" for each in ("NAME", "STRING", "VERSION"))}
_OF_A_TEST = re.compile(rb"\b(?:HAVE|SIZEOF|ENABLE|WITH|USE|PACKAGE)_\w+")
_LABEL = re.compile(r"VERSION|^PACKAGE")
_AFTER_TEXT = re.compile(rb'"\s*([A-Z][A-Z0-9_]{3,})\b')
_REMARK = re.compile(
    r"\[-W(division-by-zero|integer-overflow|shift-count-\w+)\]$|undefined.*\[-W(literal-conversion)\]$"
)
_ASKS_FOR_ITS_PLACE = re.compile(
    rb"\b(?:__LINE__|__FILE(?:_NAME)?__|__builtin_(?:LINE|FILE))\b|#embed"
)


@dataclass(frozen=True)
class Supplied:
    """A header that the project does not hold under the name by which it is included."""

    content: bytes = b""
    is_missing: bool = False
    """Whether the header that is meant may hold anything that this one does not."""
    is_derived: bool = False
    """From a template."""
    undecided: frozenset[str] = frozenset()
    """The macros that the build may define in it, and that could not be derived."""


@dataclass(frozen=True)
class Build:
    """How to compile a file."""

    options: tuple[str, ...] = ()
    """Paths are absolute. Unless they name a standard, the first that fits is taken."""
    last_resort: tuple[str, ...] = ()
    """Folders that can give a header that is missing, but never replace one."""
    supplied: Mapping[str, Supplied] = field(default_factory=dict)
    boundary: Boundary = EVERYWHERE
    is_fragment: bool = False
    """Whether it is a header that leaves it to its users to declare what it needs."""
    overlay: Overlay = DISK


@dataclass(frozen=True)
class Remark:
    """A warning about undefined behaviour in a constant expression, which leaves no IR."""

    path: str
    line: int
    name: str


@dataclass(frozen=True)
class Unit:
    path: str
    ir: str
    headers: tuple[str, ...] = ()
    """The files that it includes, but for the system's."""
    remarks: tuple[Remark, ...] = ()
    cpu_seconds: float = 0.0
    options: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    """The headers that were not found, and the build's macros that were not defined."""
    lost: tuple[str, ...] = ()
    """The functions that do not compile without them, even with stand-ins."""
    incomplete: tuple[str, ...] = ()
    """Those of which a statement does not."""
    gaps: tuple[str, ...] = ()
    """How else it may differ from what its build makes of it."""
    entries: tuple[str, ...] = ()
    """For a header that is a library, the functions that stand for its exports."""
    build: Build = field(default=Build(), compare=False, repr=False)
    """Its overlay holds the files as they were compiled, whatever has become of them since."""

    def text_of(self, path: str) -> bytes:
        """Empty for a file that it does not include."""
        return self.build.overlay.contents.get(path) or b""


def compile_file(
    path: str, build: Build | None = None, appended: bytes = b"", seconds: float = _SECONDS
) -> Unit:
    with tempfile.TemporaryDirectory(prefix="rave-") as scratch:
        return _Compilation(path, build or Build(), appended, Path(scratch), seconds).unit()


def compile_model(path: str, options: Sequence[str] = ()) -> Unit:
    """One of the library's models. They need no lines, and their arithmetic may wrap."""
    with tempfile.TemporaryDirectory(prefix="rave-") as scratch:
        arguments = ["-std=gnu17", "-fwrapv", "-fno-builtin", "-D_GNU_SOURCE", "-w", *options]
        result = compiler.run(path, arguments, Path(scratch), _SECONDS)
        if result.status:
            raise NotCompilableError(result.output.strip())
        return Unit(path, compiler.written_ir(Path(scratch)))


class _Compilation:
    def __init__(
        self, path: str, build: Build, appended: bytes, scratch: Path, limit: float
    ) -> None:
        self._path, self._build = path, build
        supplied = {name: each.content for name, each in build.supplied.items()}
        self._compiler = Compiler(path, build.boundary, build.overlay, supplied, scratch, limit)
        self._labels: list[str] = []
        """The macros for which any text is taken."""
        if appended:
            self._compiler.append(appended)

    def unit(self) -> Unit:
        named = any(option.startswith("-std=") for option in self._build.options)
        failures = []
        for standard in _STANDARDS[:1] if named else _STANDARDS:
            result = self._attempt(standard)
            if labels := self._new_labels(result):
                self._labels += labels
                result = self._attempt(standard)
            hidden = (name for name in result.supplied if self._build.supplied[name].is_missing)
            headers = [*map(self._shown, result.missing), *hidden]
            macros = self._undecided(result) or self._build_macros(result)
            if self._build.is_fragment and not headers:
                headers = ["declarations that its users make"]
            if headers or macros:
                return self._with_stand_ins(standard, result, headers, macros)
            if result.ir is not None:
                return self._compiled(result)
            failures.append(result)
        raise NotCompilableError(min(failures, key=lambda each: len(each.errors)).cause)

    def _attempt(self, standard: str, more: Sequence[str] = ()) -> Result:
        options = self._options
        checks = _CHECKS if "-fwrapv" in options else f"{_CHECKS},signed-integer-overflow"
        arguments = [*_FOR_USERS, f"-fsanitize={checks}", f"-fsanitize-recover={checks}", standard]
        arguments += [*more, *options, "-idirafter", self._compiler.supplied_folder]
        return self._compiler.compile([*arguments, *self._last_resort, *clang.installed_headers()])

    @property
    def _options(self) -> tuple[str, ...]:
        return (*self._build.options, *(f'-D{name}="1.0"' for name in self._labels))

    @property
    def _last_resort(self) -> list[str]:
        return [word for folder in self._build.last_resort for word in ("-idirafter", folder)]

    def _shown(self, header: str) -> str:
        """Without the project's own place, which differs from one checkout to the next."""
        is_own = any(header.startswith(each + os.sep) for each in self._build.boundary.places)
        return os.path.basename(header) if is_own else header

    def _undecided(self, result: Result) -> list[str]:
        """The macros that it asks a derived header for, and that only the build can give."""
        supplied = [self._build.supplied[name] for name in result.supplied]
        if not (undecided := set().union(*(each.undecided for each in supplied))):
            return []
        texts = [*map(self._compiler.content, result.files), *(each.content for each in supplied)]
        words = (word.decode() for text in texts for word in re.findall(rb"\w+", text))
        return sorted(undecided.intersection(words))

    def _build_macros(self, result: Result) -> list[str]:
        """The macros that it lacks, and that a build file nearby names."""
        names = _undeclared(result)
        text = self._build_text if names else ""
        of_autoconf = _OF_AUTOCONF if "AC_INIT" in text else ()
        return sorted(name for name in names if name in text or name.startswith(of_autoconf))

    def _new_labels(self, result: Result) -> list[str]:
        """The version and the like, which the build passes as a string that is only ever shown."""
        errors = (each for each in result.errors if each.path in result.files)
        lines = (
            self._compiler.content(each.path).split(b"\n")[each.line - 1 : each.line]
            for each in errors
        )
        beside_text = {
            name.decode() for line in lines for name in _AFTER_TEXT.findall(b"".join(line))
        }
        beside_text &= (
            set(self._build_text.replace("-D", " ").replace("=", " ").split())
            if beside_text
            else set()
        )
        names = sorted(filter(_LABEL.search, beside_text.union(self._build_macros(result))))
        return [
            name
            for name in names
            if name in beside_text
            or (name in _AUTOCONF_STRINGS and "AC_INIT" in self._build_text)
            or re.search(rf'{name}\]?(=|, *\[?)\\*"', self._build_text)
        ]

    @functools.cached_property
    def _build_text(self) -> str:
        folders = Path(self._path).parents[:2]
        files = (file for folder in folders for glob in _BUILD_FILES for file in folder.glob(glob))
        readable = (file for file in files if self._build.boundary.allows(file) and file.is_file())
        return "".join(file.read_text("latin-1") for file in readable if os.access(file, os.R_OK))

    def _may_be_defined(
        self, result: Result, headers: Sequence[str], macros: Sequence[str]
    ) -> frozenset[str] | None:
        """The macros that may be defined unseen, or None for any.

        What is lacking in a header that was derived from the build are the results of its tests.
        """
        supplied = [self._build.supplied.get(name, Supplied()) for name in headers]
        if not all(each.is_derived for each in supplied):
            return None
        texts = map(self._compiler.content, result.files if headers else ())
        tested = {name.decode() for text in texts for name in _OF_A_TEST.findall(text)}
        known = {name.decode() for each in supplied for name in _OF_A_TEST.findall(each.content)}
        return frozenset((tested - known).union(macros))

    def _with_stand_ins(
        self, standard: str, first: Result, headers: Sequence[str], macros: Sequence[str]
    ) -> Unit:
        from rave.c.frontend.stand_ins.repair import Repair  # most files need none

        repair = Repair(self._compiler, functools.partial(self._attempt, standard))
        try:
            result = repair.compiled(self._may_be_defined(first, headers, macros))
        except NotCompilableError as error:
            lacking = f"it needs the missing {', '.join(headers or macros)} ({error})"
            advice = ". Install the header, or name its folder with -I" if headers else ""
            raise NotCompilableError(lacking + advice) from error
        unit = self._compiled(result)
        skipped = (
            f"the statements at {os.path.basename(path)}:{', '.join(map(str, lines))}, "
            "which do not compile"
            for path, lines in repair.skipped.items()
        )
        return replace(
            unit,
            missing=(*headers, *macros),
            lost=tuple(repair.lost),
            incomplete=tuple(repair.incomplete),
            gaps=(*unit.gaps, *skipped),
        )

    def _compiled(self, result: Result) -> Unit:
        assert result.ir is not None
        read = Overlay({path: self._compiler.originals[path] for path in result.files})
        return Unit(
            path=self._path,
            ir=result.ir,
            headers=result.files[1:],
            remarks=tuple(_remarks(result)),
            cpu_seconds=self._compiler.cpu_seconds,
            options=(*self._options, *self._last_resort),
            gaps=tuple(self._gaps(result)),
            build=replace(self._build, overlay=read),
        )

    def _gaps(self, result: Result) -> Iterator[str]:
        if self._labels:
            yield f"the text that the build gives {', '.join(self._labels)}"
        contents = map(self._compiler.content, result.files)
        if self._compiler.renumbered and any(map(_ASKS_FOR_ITS_PLACE.search, contents)):
            yield f"what #line makes of __LINE__ and __FILE__ in {os.path.basename(self._path)}"


def _undeclared(result: Result) -> set[str]:
    return {found[1] for error in result.errors if (found := _UNDECLARED.match(error.text))}


def _remarks(result: Result) -> Iterator[Remark]:
    """A pragma can print what looks like a warning about any file."""
    for each in result.diagnostics:
        if each.path in result.files and (name := _REMARK.search(each.text)):
            yield Remark(each.path, each.line, name[1] or name[2])
