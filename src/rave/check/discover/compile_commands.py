"""The options that change each file's meaning, from compile_commands.json. No command is run."""

import json
import os
import re
import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from rave.check import project
from rave.check.discover import flags, search
from rave.core.boundary import Boundary
from rave.core.errors import RaveError

NAME = "compile_commands.json"
_OPTION = re.compile(r"(-I|-isystem|-iquote|-idirafter|-include|-imacros|-D|-U)(.*)", re.DOTALL)
_LONG_OPTION = re.compile(r"(--[a-z-]+)(?:=(.*))?", re.DOTALL)
_LONG_NAMES = {
    "--include": "-include",
    "--imacros": "-imacros",
    "--include-directory": "-I",
    "--define-macro": "-D",
    "--undefine-macro": "-U",
    "--std": "-std=",
    "--target": "--target=",
}
_WITH_UNUSED_VALUE = {
    "-o",
    "-MF",
    "-MT",
    "-MQ",
    "-MJ",
    "-include-pch",
    "-Xassembler",
    "-z",
    "--param",
}
_WITH_VALUE = {"-x": "-x ", "-Xlinker": "-Wl,"}
_STANDARD = re.compile(r"-std=((c|gnu)\d\w|iso9899:\d+)")
_PACKING = re.compile(r"-fpack-struct=\d+")
# By the driver's name for each: what it decides, and the compiler's own name. The last one wins.
_SWITCHES = {
    "-funsigned-char": ("char", "-fno-signed-char"),
    "-fno-signed-char": ("char", "-fno-signed-char"),
    "-fsigned-char": ("char", ""),
    "-fno-unsigned-char": ("char", ""),
    "-fshort-enums": ("enum", "-fshort-enums"),
    "-fno-short-enums": ("enum", ""),
    "-fpack-struct": ("packing", "-fpack-struct=1"),
    "-fno-pack-struct": ("packing", ""),
    "-fwrapv": ("overflow", "-fwrapv"),
    "-fno-strict-overflow": ("overflow", "-fwrapv"),
    "-fno-wrapv": ("overflow", ""),
    "-fcommon": ("common", "-fcommon"),
    "-fno-common": ("common", ""),
    "-fms-extensions": ("extensions", "-fms-extensions"),
    "-mms-bitfields": ("bit-fields", "-mms-bitfields"),
    "-fgnu89-inline": ("inline", "-fgnu89-inline"),
    "-trigraphs": ("trigraphs", "-ftrigraphs"),
    **{
        f"-fstrict-flex-arrays={n}": ("arrays", f"-fstrict-flex-arrays={max(n, 1)}")
        for n in range(4)
    },
    "-fstrict-flex-arrays": ("arrays", "-fstrict-flex-arrays=3"),
    "-ansi": ("standard", "-std=c89"),
    "-pthread": ("threads", "-D_REENTRANT"),
}
_WORD_SIZE = re.compile(r"-m(16|32|x32|64)")
_OTHER_LAYOUT = re.compile(
    r"-fshort-wchar|-funsigned-bitfields|-fsso-struct=big-endian|-mlong-double-(64|128)"
    r"|--target=(?!(x86_64|amd64)-(?!.*(windows|mingw|x32))).*"
)
_CROSS_COMPILER = re.compile(
    r"((arm|aarch|avr|i[3-6]86|loongarch|m68k|mips|msp|powerpc|ppc|riscv|s390|sparc|wasm|xtensa)"
    r"[\w-]*|x86_64-w64-mingw32)-(gcc|cc|clang)[-\d.]*"
)
_CPLUSPLUS_COMPILER = re.compile(r"[\w-]*(c|g|clang)\+\+[-\d.]*")
_MOST_RESPONSES = 100


@dataclass(frozen=True)
class Command:
    options: tuple[str, ...] = ()
    refusal: str = ""
    """Why the file cannot be analysed with the meaning that its command gives it."""
    disobeyed: tuple[str, ...] = ()
    """The flags that may change its meaning, and that are not passed on."""
    with_macros: tuple[str, ...] = ()
    """The flags that change its meaning only if it asks for their macros."""
    responses: tuple[str, ...] = ()
    """The files that flags were read from."""


Commands = dict[str, list[Command]]
"""By each source file's absolute path, its distinct commands."""


class _RefusedError(Exception):
    pass


def find(paths: Sequence[str], exclude: Sequence[str]) -> list[str]:
    """Those below the checked folders, and those above them in their project or its `build`."""
    found: list[str] = []
    for path in paths:
        root = project.root_of(path) or Path(path)
        above = (each for each in (Path(path), *Path(path).parents) if each.is_relative_to(root))
        found += (
            os.path.join(folder, *inner, NAME) for folder in above for inner in ((), ("build",))
        )
        # Build folders are searched though git ignores them.
        for folder, inner_folders, names in os.walk(path):
            inner_folders[:] = (
                name
                for name in sorted(inner_folders)
                if not search.kind_of_folder(os.path.join(folder, name), path)
                and not search.is_excluded(os.path.join(folder, name), path, exclude)
            )
            if NAME in names and not search.is_excluded(os.path.join(folder, NAME), path, exclude):
                found.append(os.path.join(folder, NAME))
    return [path for path in dict.fromkeys(found) if os.path.isfile(path)]


def read(paths: Iterable[str | Path], boundary: Boundary) -> Commands:
    commands: Commands = {}
    for path in paths:
        for file, command in _entries(
            Path(path, NAME) if os.path.isdir(path) else Path(path), boundary
        ):
            if command not in commands.setdefault(file, []):
                commands[file].append(command)
    return commands


def _entries(path: Path, boundary: Boundary) -> Iterator[tuple[str, Command]]:
    if not boundary.allows(path):
        raise RaveError(f"{path} leads outside the project. To use it, give -p its real path.")
    try:
        if path.exists() and not path.is_file():
            raise ValueError("it is not a regular file")
        content = path.read_bytes()  # in which a file's name need not be UTF-8
        for entry in json.loads(content.decode(json.detect_encoding(content), "surrogateescape")):
            folder = os.path.join(os.path.abspath(path.parent), entry.get("directory", ""))
            if not entry.get("arguments") and not isinstance(entry["command"], str):
                raise ValueError("a command is not a string")
            words = entry.get("arguments") or shlex.split(entry["command"])
            file = os.path.normpath(os.path.join(folder, entry["file"]))
            if b"\0" in os.fsencode(file):
                raise ValueError("a file's name has a NUL character")
            if not os.path.isdir(folder) and (moved := _moved(file, path, boundary)):
                there, here = moved
                ends = re.compile(re.escape(there) + "(?=/|$)")
                file, folder, *words = (
                    ends.sub(here.replace("\\", "\\\\"), each) for each in (file, folder, *words)
                )
            yield file, _command(words, folder, boundary)
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        cause = f"an entry lacks {error}" if isinstance(error, KeyError) else error
        raise RaveError(
            f"Cannot read {path}: {cause}. It must be a JSON list of entries with a file, a "
            "directory, and a command or arguments."
        ) from error


def _moved(file: str, database: Path, boundary: Boundary) -> tuple[str, str] | None:
    """For a build in a container or on another machine: the project's folder there, and here."""
    homes = Path(os.path.abspath(database)).parents
    for top in reversed(Path(file).parents[:-1]):
        for home in homes:
            here = home / Path(file).relative_to(top)
            if boundary.allows(here) and os.path.isfile(here):
                return str(top), str(home)
    return None


def _command(given: Iterable[str], folder: str, boundary: Boundary) -> Command:
    responses: list[str] = []

    def response(name: str) -> list[str]:
        if not boundary.allows(path := os.path.normpath(os.path.join(folder, name))):
            raise _RefusedError(f"its response file {name} lies outside the project")
        if not os.path.isfile(path):
            raise _RefusedError(f"its response file {name} is missing. Run the build first")
        if len(responses) == _MOST_RESPONSES:
            raise ValueError(f"the response file {name} names itself")
        responses.append(path)
        return shlex.split(os.fsdecode(Path(path).read_bytes()))

    try:
        words = list(_short_forms(_expanded(given, response)))
        _refuse_other_machines(words)
    except _RefusedError as error:
        return Command(refusal=str(error))
    options, others = _sorted_out(iter(words), folder)
    disobeyed = [word for word in others if not flags.is_harmless(word)]
    disobeyed += filter(_CPLUSPLUS_COMPILER.fullmatch, map(os.path.basename, words[:2]))
    optimisation = [word for word in others if word.startswith("-O")]
    with_macros = (
        word for word in others if flags.macros_of(word) and word not in optimisation[:-1]
    )
    return Command(tuple(options), "", tuple(disobeyed), tuple(with_macros), tuple(responses))


def _expanded(words: Iterable[str], response: Callable[[str], list[str]]) -> Iterator[str]:
    for word in words:
        if b"\0" in os.fsencode(word):
            raise ValueError("a command has a NUL character")
        if word.startswith("-Wp,"):
            yield from _expanded(word.split(",")[1:], response)
        elif word.startswith("@"):
            yield from _expanded(response(word[1:]), response)
        elif word not in ("-Xclang", "-Xpreprocessor"):
            yield word


def _short_forms(words: Iterator[str]) -> Iterator[str]:
    for word in words:
        long = _LONG_OPTION.fullmatch("--target" if word == "-target" else word)
        if long and long[1] in _LONG_NAMES:
            yield _LONG_NAMES[long[1]] + (long[2] or next(words, ""))
        elif word in _WITH_VALUE:
            yield _WITH_VALUE[word] + next(words, "")
        elif word in _WITH_UNUSED_VALUE:
            next(words, "")
        else:
            yield word


def _refuse_other_machines(words: Sequence[str]) -> None:
    size = [word for word in words if _WORD_SIZE.fullmatch(word)][-1:]
    causes = [word for word in size if word != "-m64"]
    causes += filter(_OTHER_LAYOUT.fullmatch, words)
    causes += filter(_CROSS_COMPILER.fullmatch, map(os.path.basename, words[:2]))
    if causes:
        raise _RefusedError(
            f"it is built with {causes[0]}, and only the types of x86-64 Linux are modelled. "
            "Exclude it, or give -p the commands of an x86-64 build"
        )


def _sorted_out(words: Iterator[str], folder: str) -> tuple[list[str], list[str]]:
    """The options to pass on, and the other flags, which could make the compiler load or write."""
    options: list[str] = []
    others: list[str] = []
    decided: dict[str, str] = {}
    for word in words:
        if option := _OPTION.fullmatch(word):
            flag, value = option[1], option[2] or next(words, "")
            if flag not in ("-D", "-U"):
                options += (flag, _located(flag, value, folder))
            elif value:
                options.append(flag + value)
        elif _STANDARD.fullmatch(word):
            decided["standard"] = word
        elif _PACKING.fullmatch(word):
            decided["packing"] = word
        elif word in _SWITCHES:
            decided.update([_SWITCHES[word]])
        elif word.startswith("-"):
            others.append(word)
    return [*options, *filter(None, decided.values())], list(dict.fromkeys(others))


def _located(flag: str, name: str, folder: str) -> str:
    """A forced header that is not in the build's folder is looked for like any other."""
    path = os.path.normpath(os.path.join(folder, name))
    is_searched = flag in ("-include", "-imacros") and name[:1].isalnum()
    return name if is_searched and not os.path.exists(path) else path
