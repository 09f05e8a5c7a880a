"""The languages that are not checked, so that their files can be counted as skipped."""

import os

_SUFFIXES = {
    "Assembly": "s asm",
    "C#": "cs",
    "C++": "cc cpp cxx c++ hh hpp hxx ino",
    "CUDA": "cu cuh",
    "Cython": "pyx pxd",
    "Dart": "dart",
    "Elixir": "ex exs",
    "Erlang": "erl",
    "Fortran": "f f90 f95",
    "Go": "go",
    "Haskell": "hs",
    "Java": "java",
    "JavaScript": "js jsx mjs cjs vue svelte",
    "Julia": "jl",
    "Kotlin": "kt kts",
    "Lex or Yacc": "l y",
    "Lua": "lua",
    "Objective-C": "m mm",
    "OCaml": "ml",
    "Perl": "pl pm",
    "PHP": "php",
    "PowerShell": "ps1",
    "R": "r",
    "Ruby": "rb",
    "Rust": "rs",
    "Scala": "scala",
    "Shell": "sh bash zsh",
    "Solidity": "sol",
    "Swift": "swift",
    "TypeScript": "ts tsx",
    "Zig": "zig",
}
_BY_SUFFIX = {f".{each}": name for name, listed in _SUFFIXES.items() for each in listed.split()}


def other_language_of(path: str) -> str:
    return _BY_SUFFIX.get(os.path.splitext(path)[1].lower(), "")
