"""The options that change each file's meaning, from compile_commands.json. No command is run."""

import json
import os
import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from rave.check import project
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
_WITH_UNUSED_VALUE = {"-o", "-MF", "-MT", "-MQ", "-include-pch", "-Xlinker", "-Xassembler"}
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
_MOST_NESTED_RESPONSES = 8


@dataclass(frozen=True)
class Command:
    options: tuple[str, ...] = ()
    refusal: str = ""
    """Why the file cannot be analysed with the meaning that its command gives it."""


class _RefusedError(Exception):
    pass


def find(paths: Sequence[str | Path], named: str | Path | None) -> dict[str, Command]:
    """From the file that is named, or else from one in a checked folder or in its project."""
    if named:
        return read(Path(named, NAME) if os.path.isdir(named) else Path(named))
    for folder in (*paths, *filter(None, map(project.root_of, paths[:1]))):
        for found in (Path(folder, NAME), Path(folder, "build", NAME)):
            if os.path.isfile(found):
                return read(found)
    return {}


def read(path: Path) -> dict[str, Command]:
    """By each source file's absolute path."""
    commands: dict[str, Command] = {}
    try:
        if path.exists() and not path.is_file():
            raise ValueError("it is not a regular file")
        for entry in json.loads(path.read_bytes()):
            folder = os.path.join(os.path.abspath(path.parent), entry.get("directory", ""))
            command = _command(entry.get("arguments") or shlex.split(entry["command"]), folder)
            file = os.path.normpath(os.path.join(folder, entry["file"]))
            if file not in commands or commands[file].refusal:
                commands[file] = command
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        cause = f"an entry lacks {error}" if isinstance(error, KeyError) else error
        raise RaveError(
            f"Cannot read {path}: {cause}. It must be a JSON list of entries with a file, a "
            "directory, and a command or arguments."
        ) from error
    return commands


def _command(given: Iterable[str], folder: str) -> Command:
    try:
        words = list(_short_forms(_expanded(given, folder)))
        _refuse_other_machines(words)
    except _RefusedError as error:
        return Command(refusal=str(error))
    return Command(tuple(_allowed_options(iter(words), folder)))


def _expanded(words: Iterable[str], folder: str, depth: int = 0) -> Iterator[str]:
    for word in words:
        if "\0" in word:
            raise ValueError("a command has a NUL character")
        if word.startswith("-Wp,"):
            yield from word.split(",")[1:]
        elif word.startswith("@"):
            if not (response := Path(folder, word[1:])).is_file():
                raise _RefusedError(f"its response file {word[1:]} is missing. Run the build first")
            if depth == _MOST_NESTED_RESPONSES:
                raise ValueError(f"the response file {word[1:]} names itself")
            yield from _expanded(shlex.split(os.fsdecode(response.read_bytes())), folder, depth + 1)
        elif word not in ("-Xclang", "-Xpreprocessor"):
            yield word


def _short_forms(words: Iterator[str]) -> Iterator[str]:
    for word in words:
        long = _LONG_OPTION.fullmatch("--target" if word == "-target" else word)
        if long and long[1] in _LONG_NAMES:
            yield _LONG_NAMES[long[1]] + (long[2] or next(words, ""))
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


def _allowed_options(words: Iterator[str], folder: str) -> Iterator[str]:
    """Only these are passed on: others could make the compiler load or write something."""
    decided: dict[str, str] = {}
    for word in words:
        if option := _OPTION.fullmatch(word):
            flag, value = option[1], option[2] or next(words, "")
            if flag not in ("-D", "-U"):
                yield from (flag, _located(flag, value, folder))
            elif value:
                yield flag + value
        elif _STANDARD.fullmatch(word):
            decided["standard"] = word
        elif _PACKING.fullmatch(word):
            decided["packing"] = word
        elif word in _SWITCHES:
            decided.update([_SWITCHES[word]])
    yield from filter(None, decided.values())


def _located(flag: str, name: str, folder: str) -> str:
    """A forced header that is not in the build's folder is looked for like any other."""
    path = os.path.normpath(os.path.join(folder, name))
    is_searched = flag in ("-include", "-imacros") and name[:1].isalnum()
    return name if is_searched and not os.path.exists(path) else path
