"""One compiled file. Its functions and variables are read when they are first needed."""

import functools
import re

from rave.c.frontend import ir, passes
from rave.c.frontend.compile import Unit
from rave.c.frontend.debug import Debug, notes_start
from rave.c.frontend.flexible import allocated_with_more
from rave.c.frontend.ir import Address, Block, Function, Type, UnsupportedError, Variable
from rave.c.frontend.reader import Line, read_instruction, symbol

_NAME = r'@(?:"[^"]*"|[-\w.$]+)'
_FUNCTION = re.compile(rf"\ndefine ([^@\n]*)({_NAME})\(")
_DECLARED = re.compile(rf"\ndeclare [^@\n]*({_NAME})\(")
_VARIABLE = re.compile(rf"\n({_NAME}) = ([\w ()]*?)\b(global|constant|alias) (.*)")
NAMED_TYPE = re.compile(r"\n(%\S+) = type (.*)")
_REFERENCE = re.compile(rf'c"[^"]*"|({_NAME})')
_SYMBOL = re.compile(_NAME)
_DECLARATION = re.compile(r"\s*#dbg_declare\(ptr (%\S+), .*!(\d+)\)$")
_NOTE = re.compile(r"!dbg !(\d+)")
_CASES = re.compile(r"\n(?:    (?=i\d)|  (?=\]))")
_LOCAL = re.compile(r"\b(?:internal|private)\b")
_WEAK = re.compile(r"\b(?:weak|common|linkonce|available_externally)")


class Module:
    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        text = "\n" + unit.ir[: notes_start(unit.ir) + 1]
        self.type_texts: dict[str, str] = dict(NAMED_TYPE.findall(text))
        self._types: dict[str, Type] = {}
        self._functions: dict[str, Function] = {}
        self._references: dict[str, list[str]] = {}
        self._variables: dict[str, Variable] = {}
        self.function_texts: dict[str, str] = {}
        self.variable_texts: dict[str, tuple[str, bool, str]] = {}
        self.aliases: dict[str, str] = {}
        self.needs = {symbol(name) for name in _DECLARED.findall(text)}
        self.exports: set[str] = set()
        self.weak: set[str] = set()
        for match in _FUNCTION.finditer(text):
            name = symbol(match[2])
            self.function_texts[name] = text[match.start() + 1 : text.index("\n}\n", match.end())]
            self._note_linkage(name, match[1])
        for token, linkage, kind, rest in _VARIABLE.findall(text):
            name = symbol(token)
            if re.search(r"\bextern", linkage):
                self.needs.add(name)
                continue
            self._note_linkage(name, linkage)
            if kind == "alias":
                self.aliases[name] = symbol(re.findall(_NAME, rest)[0])
            else:
                self.variable_texts[name] = (linkage, kind == "constant", rest)

    def _note_linkage(self, name: str, linkage: str) -> None:
        if not _LOCAL.search(linkage) and not name.startswith("llvm."):
            self.exports.add(name)
            if _WEAK.search(linkage):
                self.weak.add(name)

    @functools.cached_property
    def debug(self) -> Debug:
        return Debug(self.unit.ir, self.unit.build.boundary.allows)

    @functools.cached_property
    def spans(self) -> dict[str, dict[str, tuple[int, int]]]:
        """The lines of each function's code, by file: this one, or one that it includes."""
        spans: dict[str, dict[str, tuple[int, int]]] = {}
        for name, text in self.function_texts.items():
            notes = set(_NOTE.findall(text))
            places = list(filter(None, (self.debug.place(n) or self.debug.head(n) for n in notes)))
            for path in {each.path for each in places}:
                lines = [each.line for each in places if each.path == path]
                spans.setdefault(path, {})[name] = (min(lines), max(lines))
        return spans

    @functools.cached_property
    def flexible(self) -> frozenset[Type]:
        """The structures that it allocates with room for more than their last array holds."""
        names = (name for name, text in self.function_texts.items() if "alloc(" in text)
        return frozenset(
            kind for name in names for kind in allocated_with_more(self.function(name))
        )

    def defines(self, name: str) -> bool:
        return name in self.function_texts or name in self.variable_texts

    def references(self, name: str) -> list[str]:
        """The symbols that a function or a variable names."""
        if name not in self._references:
            text = self.function_texts.get(name) or self.variable_texts[name][2]
            tokens = dict.fromkeys((_REFERENCE if 'c"' in text else _SYMBOL).findall(text))
            self._references[name] = [symbol(token) for token in tokens if token]
        return self._references[name]

    def listed(self, table: str) -> list[str]:
        """The functions of `llvm.global_ctors` or `llvm.global_dtors`, by their priority."""
        rows = self.variable(table).value if table in self.variable_texts else ()
        entries = []
        for row in rows if isinstance(rows, tuple) else ():
            if isinstance(row, tuple) and isinstance(row[0], int) and isinstance(row[1], Address):
                entries.append((row[0], row[1].symbol))
        return [name for _, name in sorted(entries, key=lambda entry: entry[0])]

    def variable(self, name: str) -> Variable:
        if name not in self._variables:
            linkage, constant, text = self.variable_texts[name]
            kind, value = Line(text, self._named_type).typed()
            self._variables[name] = Variable(name, kind, value, constant, "thread_local" in linkage)
        return self._variables[name]

    def function(self, name: str) -> Function:
        if name not in self._functions:
            self._functions[name] = self._read_function(name)
        return self._functions[name]

    def _read_function(self, name: str) -> Function:
        head, *lines = _CASES.sub(" ", self.function_texts[name]).split("\n")
        try:
            header = Line(head.removeprefix("define "), self._named_type)
            header.flags()
            result = header.type()
            header.take()
            function = Function(name, result, *header.parameters(), {})
        except UnsupportedError as error:
            body = Block("%entry", [ir.Instruction("unknown", detail=str(error))])
            function = Function(name, ir.VOID, [], True, {body.name: body})
            lines = []
        function.wraps = "-fwrapv" in self.unit.options
        block = Block("")
        for line in lines:
            if line.startswith("    #"):
                if declared := _DECLARATION.match(line):
                    function.declarations[declared[1]] = declared[2]
            elif line.startswith("  "):
                block.instructions.append(read_instruction(line, self._named_type))
            elif line:
                block = Block("%" + line.partition(":")[0])
                function.blocks[block.name] = block
        passes.prepare(function, self.debug)
        return function

    def _named_type(self, name: str) -> Type:
        if name not in self._types:
            self._types[name] = Line(self.type_texts[name], self._named_type).type()
        return self._types[name]
