"""Lower the top level of a file, with its imports and exports."""

from collections.abc import Sequence

from tree_sitter import Node

from rave.flow import il
from rave.javascript.lowering.context import has_keyword, line
from rave.javascript.lowering.definitions import Definitions
from rave.javascript.lowering.statements import FUNCTION_DECLARATIONS
from rave.source.javascript.pages import SHOW_AS_HTML
from rave.source.javascript.syntax import children, field

MODULE, EXPORTS, DEFAULT = "module", "exports", "default"


class TopLevel(Definitions):
    def __init__(self, source: str, root: Node) -> None:
        super().__init__(source)
        self.exported: dict[str, str] = {}
        """By each name that it exports, the variable that has it."""
        self.starred: list[str] = []
        """The modules of which it exports everything."""
        self.emit(root, il.Variable(EXPORTS), il.Mapping(()))
        self.emit(
            root, il.Variable(MODULE), il.Mapping([(il.Constant(EXPORTS), il.Variable(EXPORTS))])
        )
        self._lower(children(root))

    def _lower(self, nodes: Sequence[Node]) -> None:
        for node in nodes:
            self.declared_by(node.child_by_field_name("declaration") or node)
        for node in sorted(nodes, key=self._turn):
            self.statement(node)

    def _turn(self, node: Node) -> int:
        """Imports and functions come first. A component's markup is shown after its script."""
        declaration = node.child_by_field_name("declaration") or node
        if node.type == "import_statement" or node.child_by_field_name("source"):
            return 0
        if declaration.type in FUNCTION_DECLARATIONS:
            return 1
        return 3 if self.source.startswith(SHOW_AS_HTML, node.start_byte) else 2

    def statement(self, node: Node) -> None:
        if node.type == "import_statement":
            self._import(node)
        elif node.type == "export_statement":
            self._export(node)
        elif node.type in ("internal_module", "module"):
            self._namespace(node)
        else:
            super().statement(node)

    def _import(self, node: Node) -> None:
        clause = children(node)[0]
        if clause.type == "import_require_clause":
            self._take(clause, "", self.text(children(clause)[0]))
        for part in children(clause) if clause.type == "import_clause" else ():
            if part.type == "named_imports":
                for old, new in map(self._renaming, children(part)):
                    self._take(node, old, new)
            elif part.type == "namespace_import":
                self._take(node, "*", self.text(children(part)[0]))
            else:
                self._take(node, DEFAULT, self.text(part))

    def _renaming(self, specifier: Node) -> tuple[str, str]:
        old = field(specifier, "name")
        new = specifier.child_by_field_name("alias") or old
        return self.text(old).strip("'\""), self.text(new).strip("'\"")

    def _take(self, statement: Node, member: str, name: str) -> None:
        given = [il.Constant(self.string(field(statement, "source"))), il.Constant(member)]
        self.emit(statement, il.Variable(self.declare(name)), il.Intrinsic("import", given))

    def _export(self, node: Node) -> None:
        parts, source = children(node), node.child_by_field_name("source")
        if declaration := node.child_by_field_name("declaration"):
            names = self.declared_by(declaration)
            self.statement(declaration)
            is_default = has_keyword(node, DEFAULT)
            self.exported |= {DEFAULT if is_default else name.rstrip(): name for name in names}
            if declaration.type == "internal_module":
                self.exported |= dict.fromkeys(
                    [name := self.text(field(declaration, "name"))], name
                )
        elif value := node.child_by_field_name("value"):
            self.exported[DEFAULT] = " default"
            self.emit(node, il.Variable(" default"), self.named(value, ""))
        elif has_keyword(node, "="):
            self.emit(node, il.Attribute(il.Variable(MODULE), EXPORTS), self.named(parts[0], ""))
        elif source and parts[0] == source:
            self.starred.append(self.string(source))
        elif parts[0].type in ("namespace_export", "export_clause"):
            is_whole = parts[0].type == "namespace_export"
            for each in children(parts[0]) or [parts[0].children[-1]] * is_whole:
                old, new = ("*", self.text(each)) if is_whole else self._renaming(each)
                self.exported[new] = f" export {new}" if source else old
                if source:
                    self._take(node, old, self.exported[new])

    def _namespace(self, node: Node) -> None:
        """It is an object that holds what it exports."""
        outer, self.exported, body = self.exported, {}, node.child_by_field_name("body")
        with self.block() as lowered:
            self._lower(children(body) if body else [])
        members = il.Mapping([(il.Constant(k), il.Variable(v)) for k, v in self.exported.items()])
        name = il.Variable(self.declare(self.text(field(node, "name"))))
        self.emitted += [*lowered, il.Assign(line(node), [name], members)]
        self.exported = outer
