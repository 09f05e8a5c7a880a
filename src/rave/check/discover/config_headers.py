"""Derive the header that a build would configure for x86-64 Linux, from its template.

What the C library has is looked up. What only the build can decide is left undefined, and named.
"""

import os
import re
from collections.abc import Iterator, Mapping, Sequence

from rave.c.frontend.compile import Supplied
from rave.c.frontend.stand_ins import standard
from rave.check.discover import other_systems
from rave.check.files import Files
from rave.tools import clang

_TEMPLATE = re.compile(
    r"(.+?)(?:\.h(?:\.(?:in|cmake|cmakein|meson))+|\.hin|\.in\.h|[-_.]cmake\.h\.in)"
)
_AUTOCONF = ("configure.ac", "configure.in")
BUILD_FILES = ("CMakeLists.txt", "meson.build", *_AUTOCONF)
_GENERATED = re.compile(r"A[CM]_CONFIG_HEADERS?\(\[?([\w./-]+\.h)")
_CHECK = re.compile(r"\bA[CH]_(\w+)\(\s*(?:\[([^\[\]]*)\]|([^,()]*))")
_PREFIXES = {
    **dict.fromkeys(("CHECK_HEADERS", "CHECK_FUNCS", "REPLACE_FUNCS", "CHECK_TYPES"), "HAVE_"),
    **dict.fromkeys(("DEFINE", "DEFINE_UNQUOTED"), ""),
    "CHECK_DECLS": "HAVE_DECL_",
    "CHECK_SIZEOF": "SIZEOF_",
}
"""By autoconf's macro, how the names that it defines start."""
_ALWAYS_CHECKED = "stdlib.h string.h strings.h stdint.h inttypes.h unistd.h sys/types.h sys/stat.h"
_CONFIGURED = (
    re.compile(
        r'configure_file\s*\(\s*"?(?P<input>[^\s")]+)"?\s+"?(?P<output>[^\s")]+\.h)\b', re.I
    ),
    re.compile(r"input\s*:\s*'(?P<input>[^']+)'\s*,\s*output\s*:\s*'(?P<output>[^']+\.h)'"),
    re.compile(r"_HEADERS?\(\[?(?P<output>[\w./-]+\.h):(?P<input>[\w./-]+)"),
)
# Only what starts a line counts, since what is indented stands under a condition.
_SETTINGS = (
    re.compile(r'^set ?\( ?(\w+) +("[^"$\n]*"|[\w.-]+)(?: CACHE .*)? ?\)', re.I | re.MULTILINE),
    re.compile(r'^option ?\( ?(\w+)\s+"[^"]*"\s+(\w+) ?\)', re.IGNORECASE | re.MULTILINE),
    re.compile(r'^AC_DEFINE\(\[?(\w+)\]?, *\[?("[^"$\n]*"|\w+)\]? *[,)]', re.MULTILINE),
    re.compile(r"^\w+\.set(?:10)?\('(\w+)', *'?(\"[^\"\n]*\"|[\w.]+)'?[,)]", re.MULTILINE),
)
_SLOT = re.compile(r"[ \t]*#[ \t]*(undef|cmakedefine01|cmakedefine|mesondefine)[ \t]+(\w+)(.*)")
_DEFINITION = re.compile(r"[ \t]*#[ \t]*define[ \t]+(\w+)")
_VARIABLE = re.compile(r"@(\w+)@|\$\{(\w+)\}")
_OFF = ("0", "off", "no", "false", "")
_SIZES = {
    **dict.fromkeys(("CHAR", "_BOOL", "BOOL"), 1),
    "SHORT": 2,
    **dict.fromkeys(("INT", "UNSIGNED", "FLOAT", "WCHAR_T", "PID_T"), 4),
    **dict.fromkeys(("LONG", "LONG_INT", "LONG_LONG", "DOUBLE", "VOID_P", "VOIDP", "CHAR_P"), 8),
    **dict.fromkeys(("SIZE_T", "SSIZE_T", "OFF_T", "TIME_T", "PTRDIFF_T", "UINTPTR_T"), 8),
    "LONG_DOUBLE": 16,
}
_FACTS: Mapping[str, str | None] = {
    **dict.fromkeys(("STDC_HEADERS", "TIME_WITH_SYS_TIME", "_GNU_SOURCE", "PROTOTYPES"), "1"),
    **dict.fromkeys(("HAVE_LONG_LONG", "HAVE_LONG_LONG_INT", "HAVE__BOOL", "HAVE_LIBM"), "1"),
    "RETSIGTYPE": "void",
    "CMAKE_INSTALL_PREFIX": "/usr/local",
    **dict.fromkeys(("WORDS_BIGENDIAN", "AC_APPLE_UNIVERSAL_BUILD", "WIN32")),
    **dict.fromkeys(("DEBUG", "ENABLE_DEBUG")),
}
"""None for a macro that stays undefined."""


def templates(paths: Sequence[str], files: Files) -> dict[str, list[str]]:
    """Those among `paths`, by the name of the header that is made of them."""
    found: dict[str, list[str]] = {}
    generated: dict[str, list[str]] = {}
    for path in paths:
        folder, name = os.path.split(path)
        if template := _TEMPLATE.fullmatch(name):
            found.setdefault(f"{template[1]}.h", []).append(path)
        for listed in _GENERATED.findall(files[path].text) if name in _AUTOCONF else ():
            generated[os.path.basename(listed)] = [path]
        for rule in _CONFIGURED if name in BUILD_FILES else ():
            for step in rule.finditer(files[path].text):
                given = os.path.normpath(_VARIABLE.sub("", step["input"]).lstrip(os.sep))
                named = (each for each in paths if each.endswith(os.sep + given))
                inputs = [each for each in named if each.startswith(folder)][:1]
                found.setdefault(os.path.basename(step["output"]), []).extend(inputs)
    return generated | {name: listed for name, listed in found.items() if listed}


def derived(template: str, files: Files) -> Supplied:
    settings = dict(_settings(template, files))
    undecided: set[str] = set()
    text = files[template].text
    if is_incomplete := os.path.basename(template) in _AUTOCONF:
        text = _template_from(text)
    # In the others, `#undef` is plain C.
    is_autoconf = not re.search(r"#\s*(cmakedefine|mesondefine)", text)
    lines = (_line(line, settings, undecided, is_autoconf) for line in text.split("\n"))
    return Supplied(
        "\n".join(lines).encode(), is_incomplete, is_derived=True, undecided=frozenset(undecided)
    )


def for_exports(name: str, paths: Sequence[str], files: Files) -> Supplied | None:
    """What CMake's `generate_export_header` writes for a static library."""
    base = os.path.basename(name).removesuffix("_export.h")
    builds = (files[path].text for path in paths if path.endswith(BUILD_FILES[0]))
    if not base.isidentifier() or not any(
        "generate_export_header" in each.lower() for each in builds
    ):
        return None
    kinds = ("EXPORT", "NO_EXPORT", "DEPRECATED", "DEPRECATED_EXPORT", "DEPRECATED_NO_EXPORT")
    lines = (
        f"#ifndef {macro}\n#define {macro}\n#endif\n"
        for macro in (f"{base.upper()}_{each}" for each in kinds)
    )
    return Supplied("".join(lines).encode(), is_derived=True)


def _template_from(configure: str) -> str:
    """What autoheader would make of the usual checks. A repository seldom holds its result."""
    names = [
        "STDC_HEADERS",
        *["_GNU_SOURCE"] * bool(re.search("_EXTENSIONS|GNU_SOURCE", configure)),
    ]
    texts = {"TOP": "", "BOTTOM": ""}
    checks = _CHECK.findall(f"AC_CHECK_HEADERS({_ALWAYS_CHECKED})\n{configure}")
    for macro, quoted, plain in checks:
        if macro in texts:
            texts[macro] += f"{quoted}\n"
        elif macro in _PREFIXES:
            has_commas = macro in ("CHECK_TYPES", "CHECK_DECLS", "CHECK_SIZEOF")
            subjects = (quoted or plain).replace("\\", " ").split("," if has_commas else None)
            words = (re.sub(r"\W", "_", each.strip().replace("*", "p")) for each in subjects)
            prefix = _PREFIXES[macro]
            names += (prefix + word.upper() if prefix else word for word in words)
    slots = (f"#undef {name}\n" for name in dict.fromkeys(names))
    return "".join([texts["TOP"], *slots, texts["BOTTOM"]])


def _settings(template: str, files: Files) -> Iterator[tuple[str, str]]:
    """The values that the build files above it give once and for all."""
    folder = os.path.dirname(template)
    folders = [
        folder,
        *(os.path.abspath(os.path.join(folder, *[os.pardir] * n)) for n in (1, 2, 3)),
    ]
    text = "\n".join(
        files[os.path.join(each, name)].text for each in folders for name in BUILD_FILES
    )
    for rule in _SETTINGS:
        for name, value in rule.findall(text):
            changes = re.findall(
                rf"(?:set|set10|DEFINE\w*) ?\( ?['\[]?{name}\b", text, re.IGNORECASE
            )
            if len(changes) <= (not rule.pattern.startswith("^option")):
                yield name, value.strip('"') if rule.pattern.startswith("^set") else value


def _line(line: str, settings: Mapping[str, str], undecided: set[str], is_autoconf: bool) -> str:
    def substituted(text: str) -> str | None:
        values = {
            found[0]: _value(found[1] or found[2], settings) for found in _VARIABLE.finditer(text)
        }
        known = {key: value for key, (is_known, value) in values.items() if is_known}
        return (
            _VARIABLE.sub(lambda found: known[found[0]] or "0", text)
            if len(known) == len(values)
            else None
        )

    slot = _SLOT.match(line)
    if slot and (is_autoconf or slot[1] != "undef"):
        kind, name, rest = slot.groups()
        is_known, value = _value(name, settings)
        is_on = value is not None and value.lower() not in _OFF
        if kind == "cmakedefine" and is_on:
            value = substituted(rest)
            is_known = value is not None
        elif kind == "cmakedefine01" or (value or "").lower() == "true":
            value = str(int(is_on))
        elif kind == "cmakedefine" or (value or "").lower() == "false":
            value = None
        undecided.update([name] * (not is_known))
        return f"#define {name} {value}" if is_known and value is not None else ""
    if (text := substituted(line)) is not None:
        return text
    if definition := _DEFINITION.match(line):
        undecided.add(definition[1])
        # The text of a version is only ever shown, so any will do.
        is_label = "VERSION" in definition[1] and line.rstrip().endswith('"')
        return _VARIABLE.sub("1.0", line) if is_label else ""
    if line.lstrip().startswith(("/*", "*", "//")):
        return line
    undecided.update(found[1] or found[2] for found in _VARIABLE.finditer(line))
    return _VARIABLE.sub(r"\1\2", line)


def _value(name: str, settings: Mapping[str, str]) -> tuple[bool, str | None]:
    """Whether it is known, and then its value or None."""
    if name in settings or name in _FACTS:
        return True, settings.get(name, _FACTS.get(name))
    if size := _SIZES.get(name.removeprefix("SIZEOF_").removeprefix("UNSIGNED_")):
        return name.startswith("SIZEOF_"), str(size)
    if not name.startswith("HAVE_"):
        # Such as `size_t` or `inline`, which are defined only where they are lacking.
        return name.islower() or name.startswith("_"), None
    subject = name.removeprefix("HAVE_").removeprefix("DECL_")
    if subject.endswith("_H"):
        stem = subject.removesuffix("_H").lower()
        is_there = any(clang.is_standard(f"{each}.h") for each in (stem, stem.replace("_", "/", 1)))
        return (True, None) if other_systems.has_header(f"{stem}.h") else (is_there, "1")
    spellings = (subject, subject.lower(), subject.lower().replace("struct_", "struct ", 1))
    return any(map(standard.header_of, spellings)), "1"
