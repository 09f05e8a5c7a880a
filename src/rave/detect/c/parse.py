"""From libclang's cursors to our syntax tree."""

import ctypes
import functools
import os
import re
from typing import Any

from clang import cindex

from rave.detect.c.syntax import VOID, File, Node, Type, Variable
from rave.detect.c.unit import Unit
from rave.tools.cc import NotCompilableError

_KINDS = {
    "ARRAY_SUBSCRIPT_EXPR": "subscript",
    "BINARY_OPERATOR": "binary",
    "BREAK_STMT": "break",
    "CALL_EXPR": "call",
    "CASE_STMT": "case",
    "CHARACTER_LITERAL": "number",
    "COMPOUND_ASSIGNMENT_OPERATOR": "update",
    "COMPOUND_LITERAL_EXPR": "literal",
    "COMPOUND_STMT": "block",
    "CONDITIONAL_OPERATOR": "conditional",
    "CONTINUE_STMT": "continue",
    "CSTYLE_CAST_EXPR": "cast",
    "CXX_UNARY_EXPR": "sizeof",
    "DECL_REF_EXPR": "name",
    "DECL_STMT": "declarations",
    "DEFAULT_STMT": "label",
    "DO_STMT": "do",
    "FLOATING_LITERAL": "number",
    "FOR_STMT": "for",
    "FUNCTION_DECL": "definition",
    "GOTO_STMT": "goto",
    "IF_STMT": "if",
    "INIT_LIST_EXPR": "list",
    "INTEGER_LITERAL": "number",
    "LABEL_STMT": "label",
    "MEMBER_REF_EXPR": "member",
    "PAREN_EXPR": "paren",
    "PARM_DECL": "declaration",
    "RETURN_STMT": "return",
    "STRING_LITERAL": "string",
    "SWITCH_STMT": "switch",
    "StmtExpr": "statements",
    "ASM_STMT": "asm",
    "UNARY_OPERATOR": "unary",
    "UNEXPOSED_EXPR": "implicit",
    "VAR_DECL": "declaration",
    "WHILE_STMT": "while",
}
_SIGNED = {"CHAR_S", "SCHAR", "WCHAR", "SHORT", "INT", "LONG", "LONGLONG", "INT128"}
_UNSIGNED = {"CHAR_U", "UCHAR", "USHORT", "UINT", "ULONG", "ULONGLONG", "UINT128"}
_FLOATS = {"FLOAT", "DOUBLE", "LONGDOUBLE"}
_SIZED = {*_SIGNED, *_UNSIGNED, *_FLOATS, "VOID", "BOOL", "POINTER", "RECORD", "COMPLEX"}
_MAY_BE_ARRAY = {"name", "member", "subscript", "unary", "string", "literal", "list", "declaration"}
_INTEGER_RESULT, _FLOAT_RESULT = 1, 2


def parse(unit: Unit) -> File:
    options = ["-x", "cpp-output", "-Wno-everything"]
    content = [("unit.i", unit.text.encode("latin-1"))]
    try:
        tree = cindex.Index.create().parse("unit.i", options, content)
    except cindex.TranslationUnitLoadError as error:
        raise NotCompilableError("clang could not parse it") from error
    for diagnostic in tree.diagnostics:
        if diagnostic.severity >= cindex.Diagnostic.Error:
            file, line = unit.origin(diagnostic.location.offset)
            where = f"{os.path.basename(file)}:{line}" if file else "a system header"
            raise NotCompilableError(f"{where}: {diagnostic.spelling}")
    return _Converter(unit).file(tree.cursor)


@functools.cache
def _library() -> Any:
    """Parts of libclang that its Python bindings leave out."""
    library = cindex.conf.lib
    for name, argument, result in (
        ("clang_Cursor_Evaluate", cindex.Cursor, ctypes.c_void_p),
        ("clang_Cursor_getVarDeclInitializer", cindex.Cursor, cindex.Cursor),
        ("clang_EvalResult_getKind", ctypes.c_void_p, ctypes.c_int),
        ("clang_EvalResult_getAsLongLong", ctypes.c_void_p, ctypes.c_longlong),
        ("clang_EvalResult_getAsDouble", ctypes.c_void_p, ctypes.c_double),
        ("clang_EvalResult_dispose", ctypes.c_void_p, None),
    ):
        function = getattr(library, name)
        function.argtypes, function.restype = [argument], result
    return library


def _kind(cursor: Any) -> str:
    try:
        return _KINDS.get(cursor.kind.name, "other")
    except ValueError:  # the bindings do not know every kind that the library has
        return "other"


class _Converter:
    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self._types: dict[int, Type] = {}
        self._variables: dict[str, Variable] = {}

    def file(self, root: Any) -> File:
        file = File(self._unit, {}, [], {})
        for cursor in root.get_children():
            kind = _kind(cursor)
            if kind not in ("definition", "declaration"):
                continue
            if not self._unit.origin(cursor.location.offset)[0]:
                continue
            if kind == "definition" and cursor.is_definition():
                node = self._node(cursor)
                file.functions[node.key] = node
                if node.key == node.name:
                    file.exported[node.name] = node
            elif kind == "declaration":
                if cursor.storage_class.name != "EXTERN" or cursor.is_definition():
                    file.globals.append(self._node(cursor))
        return file

    def _node(self, cursor: Any) -> Node:
        extent, kind = cursor.extent, _kind(cursor)
        node = Node(
            kind, self._unit, extent.start.offset, extent.end.offset, self._type(cursor.type)
        )
        node.children = [self._node(child) for child in self._children(cursor, node)]
        for child in node.children:
            child.parent = node
        if describe := getattr(self, f"_describe_{kind}", None):
            describe(node, cursor)
        # libclang gives a parameter, and what is computed from it, the type as it was written.
        parameter = node.variable and node.variable.storage == "parameter"
        if node.kind == "paren":
            node.type = node.children[0].type
        elif node.type.kind == "array" and (parameter or node.kind not in _MAY_BE_ARRAY):
            node.type = Type("pointer", 8, target=node.type.target)
        if node.kind in ("number", "sizeof") or (
            node.kind in ("paren", "implicit", "cast", "unary", "binary", "conditional")
            and all(child.constant is not None for child in node.children)
        ):
            self._evaluate(node, cursor)
        return node

    def _children(self, cursor: Any, node: Node) -> list[Any]:
        if node.kind in ("sizeof", "other", "asm"):
            return []
        children = list(cursor.get_children())
        if node.kind == "declaration":
            if cursor.kind.name == "PARM_DECL":
                return []
            if node.type.kind == "array" and not node.type.size:  # its variable lengths
                lengths = (child for child in children if child.kind.is_expression())
                return sorted(lengths, key=lambda child: child.extent.start.offset)
            initialiser = _library().clang_Cursor_getVarDeclInitializer(cursor)
            return [child for child in children[-1:] if child == initialiser]
        if node.kind in ("cast", "literal"):
            return children[-1:]
        if node.kind == "declarations":
            return [child for child in children if _kind(child) == "declaration"]
        if node.kind == "definition":
            return [*cursor.get_arguments(), children[-1]]
        return children

    def _describe_implicit(self, node: Node, _cursor: Any) -> None:
        only = node.children[0] if len(node.children) == 1 else None
        if only is None or (only.start, only.end) != (node.start, node.end):
            node.kind = "designated" if node.text.startswith((".", "[")) else "other"
            node.children = node.children[-1:] if node.kind == "designated" else []

    def _describe_binary(self, node: Node, _cursor: Any) -> None:
        left, right = node.children
        node.name = self._unit.text[left.end : right.start].strip()
        if node.name == "=":
            node.kind = "assign"

    _describe_update = _describe_binary

    def _describe_unary(self, node: Node, _cursor: Any) -> None:
        text, operand = self._unit.text, node.children[0]
        node.name = (text[node.start : operand.start] + text[operand.end : node.end]).strip()
        if node.name in ("++", "--"):
            node.kind = "step"

    def _describe_member(self, node: Node, cursor: Any) -> None:
        member = cursor.referenced
        node.name, node.bit_field = cursor.spelling, bool(member and member.is_bitfield())
        if not node.children:
            node.kind = "other"
            return
        base = node.children[0].type
        record = (base.element if base.kind == "pointer" else base).clang
        # The members of a union are one place to data flow.
        is_union = member and member.semantic_parent.kind.name == "UNION_DECL"
        node.key = "" if is_union else node.name
        node.value = max(0, record.get_offset(node.name) // 8) if record and node.name else 0

    def _describe_for(self, node: Node, _cursor: Any) -> None:
        for child in node.children[:-1]:
            before = self._unit.text[node.start : child.start].rstrip()
            if before.endswith(";") and re.match(
                r"\s*;", self._unit.text[child.end : child.end + 99]
            ):
                # A wrapper, so that marking the condition does not disturb what it is.
                wrapper = Node(
                    "implicit", node.unit, child.start, child.end, child.type, [child], node
                )
                wrapper.key, wrapper.value, child.parent = "condition", child.constant, wrapper
                node.children[node.children.index(child)] = wrapper

    def _describe_definition(self, node: Node, cursor: Any) -> None:
        node.name, node.key = cursor.spelling, self._key(cursor)
        node.type = self._type(cursor.result_type)

    def _describe_declaration(self, node: Node, cursor: Any) -> None:
        node.variable = self._variable(cursor)
        node.variable.declaration = node

    def _describe_name(self, node: Node, cursor: Any) -> None:
        named = cursor.referenced
        kind = _kind(named)
        node.name = named.spelling
        if kind == "declaration":
            node.variable = self._variable(named)
            if node.type.const and node.variable.storage != "parameter":
                self._evaluate(node, cursor)
        elif kind == "definition":
            node.kind, node.key = "function", self._key(named)
        else:
            node.kind = "number"

    def _key(self, cursor: Any) -> str:
        if cursor.linkage.name == "EXTERNAL":
            return str(cursor.spelling)
        return f"{cursor.spelling}@{cursor.canonical.location.offset}@{self._unit.path}"

    def _variable(self, cursor: Any) -> Variable:
        key = self._key(cursor)
        if key not in self._variables:
            type_, storage = self._type(cursor.type), "local"
            if cursor.kind.name == "PARM_DECL":
                storage = "parameter"
                if type_.kind in ("array", "function"):
                    type_ = Type("pointer", 8, target=type_.target or type_)
            elif cursor.linkage.name != "NO_LINKAGE" or cursor.storage_class.name == "STATIC":
                storage = "static"
            self._variables[key] = Variable(key, cursor.spelling, type_, storage)
        return self._variables[key]

    def _evaluate(self, node: Node, cursor: Any) -> None:
        library = _library()
        if node.type.kind in ("int", "bool", "float") and (
            result := library.clang_Cursor_Evaluate(cursor)
        ):
            kind = library.clang_EvalResult_getKind(result)
            if kind == _INTEGER_RESULT:
                value = library.clang_EvalResult_getAsLongLong(result)
                node.value = value if node.type.signed else value % 2**64
            elif kind == _FLOAT_RESULT:
                node.value = library.clang_EvalResult_getAsDouble(result)
            library.clang_EvalResult_dispose(result)

    def _type(self, clang: Any) -> Type:
        if not (identity := clang.data[0]):
            return VOID
        if identity not in self._types:
            self._types[identity] = self._new_type(clang.get_canonical())
        return self._types[identity]

    def _new_type(self, clang: Any) -> Type:
        try:
            kind = clang.kind.name
        except ValueError:
            return VOID
        if kind == "ENUM":  # never narrowed on purpose or by mistake, so as good as an int
            return Type("int", max(0, clang.get_size()), True, const=clang.is_const_qualified())
        if kind.startswith("FUNCTION"):
            return Type("function")
        if kind not in _SIZED and not kind.endswith("ARRAY"):
            return VOID  # asking for the size of a builtin's placeholder type crashes libclang
        made = Type("void", max(0, clang.get_size()), const=clang.is_const_qualified(), clang=clang)
        if kind in _SIGNED | _UNSIGNED:
            made.kind, made.signed = "int", kind in _SIGNED
        elif kind in _FLOATS:
            made.kind = "float"
        elif kind == "POINTER":
            made.kind, made.target = "pointer", self._type(clang.get_pointee())
        elif kind.endswith("ARRAY"):
            made.kind, made.target = "array", self._type(clang.get_array_element_type())
            made.count = max(0, clang.get_array_size())
        elif kind != "VOID":
            made.kind = "bool" if kind == "BOOL" else "record"  # a complex number is a pair
        return made
