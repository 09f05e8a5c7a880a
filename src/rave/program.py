"""The unit of analysis: source files and how to build them."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Program:
    """Every path but `root` is relative to `root`, and stays inside it."""

    root: Path
    sources: tuple[str, ...]
    """The program's own file comes first."""
    headers: tuple[str, ...] = ()
    include_dirs: tuple[str, ...] = ()
    defines: tuple[str, ...] = ()

    def read(self) -> dict[str, bytes]:
        return {name: (self.root / name).read_bytes() for name in self.sources + self.headers}

    def arguments(self) -> tuple[str, ...]:
        """The sources and build options, as a C compiler takes them."""
        return (
            *map(_not_an_option, self.sources),
            *(word for folder in self.include_dirs for word in ("-I", _not_an_option(folder))),
            *(f"-D{define}" for define in self.defines),
        )


def _not_an_option(path: str) -> str:
    return f"./{path}" if path.startswith(("-", "@")) else path
