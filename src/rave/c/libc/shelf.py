"""A folder of the library's functions in C. A file is compiled when one of its names is needed."""

import functools
import re
from pathlib import Path

from rave.c.frontend.compile import compile_model
from rave.c.frontend.link import Symbol
from rave.c.frontend.module import Module

_DEFINED = re.compile(
    r"^(?:(?!static|typedef|extern)\w[\w *]*[ *](\w+)(?:\([^;{]*\) \{| =|;)|[A-Z_]+\((\w+))",
    re.MULTILINE,
)


class Shelf:
    def __init__(self, folder: Path, options: tuple[str, ...] = ()) -> None:
        self._folder, self._options = folder, options
        self._modules: dict[Path, Module] = {}

    @functools.cached_property
    def files(self) -> dict[str, Path]:
        """By the names that they define."""
        return {
            plain or by_macro: path
            for path in sorted(self._folder.glob("*.c"))
            for plain, by_macro in _DEFINED.findall(path.read_text())
        }

    def has(self, name: str) -> bool:
        return name in self.files

    def holds(self, module: Module) -> bool:
        return module in self._modules.values()

    def find(self, name: str) -> Symbol | None:
        if (path := self.files.get(name)) is None:
            return None
        if path not in self._modules:
            self._modules[path] = Module(compile_model(str(path), self._options))
        module = self._modules[path]
        return Symbol(module, module.aliases.get(name, name))


MODELS = Shelf(Path(__file__).with_name("models"))
"""Those that both engines run."""
