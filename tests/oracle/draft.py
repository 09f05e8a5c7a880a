"""A program while fragments are added to it."""

from random import Random
from string import Template
from textwrap import dedent

from oracle.headers import includes
from oracle.program import Input

INTEGERS = ("char", "signed char", "unsigned char", "short", "unsigned short", "int", "unsigned")
INTEGERS += ("long", "unsigned long", "long long", "int16_t", "uint32_t", "__int128")
ELEMENTS = (*INTEGERS, "int", "float", "double", "long double")


class Draft:
    """Each fragment is the body of a function that returns int, and may `return 0` early."""

    def __init__(self, random: Random):
        self.random = random
        self.declarations: list[str] = []
        self.bodies: list[list[str]] = []
        # Whatever is fed has two values: the one that triggers the fault, and another.
        self.stdin: tuple[str, str] | None = None
        self.arguments: list[tuple[str, str]] = []
        self.environment: dict[str, tuple[str, str]] = {}
        self.failed_allocations: tuple[int, ...] = ()
        self.files: dict[str, str | None] = {}
        """What those that it names hold in the friendly world, if they are there."""
        self.trigger: tuple[str, str] | None = None
        """The hostile setting that shows the fault, and the file that it is about."""
        self.hazards: list[tuple[str, str]] = []
        """Likewise, those that would show a fault in the fragments that have none."""
        self._names = 0

    def begin_fragment(self) -> None:
        self.bodies.append([])

    def fresh(self, stem: str) -> str:
        self._names += 1
        return f"{stem}{self._names}"

    def add(self, code: str, **values: object) -> None:
        """Add statements to the current fragment.

        What precedes a line `---` goes to file scope. `$name` is replaced by its value, and `@` by
        a number that makes names unique.
        """
        code = Template(dedent(code).replace("@", self.fresh(""))).substitute(values)
        declarations, _, statements = code.rpartition("---\n")
        self.declarations += [line for line in declarations.splitlines() if line.strip()]
        self.bodies[-1] += [line for line in statements.splitlines() if line.strip()]

    def source(self) -> str:
        """The last fragment is in main, which first calls the others."""
        lines = list(self.declarations)
        calls = []
        for number, body in enumerate(self.bodies[:-1], 1):
            lines += _function(f"static int part{number}", body)
            calls.append(f"part{number}({'argc, argv' if _uses_arguments(body) else ''});")
        lines += _function("int main", calls + self.bodies[-1])
        return "\n".join(includes("\n".join(lines)) + lines) + "\n"

    def sample(self, which: int, failed_allocations: tuple[int, ...] = ()) -> Input:
        return Input(
            stdin=self.stdin[which] if self.stdin else "",
            arguments=tuple(values[which] for values in self.arguments),
            environment={name: values[which] for name, values in self.environment.items()},
            files={name: text for name, text in self.files.items() if text is not None},
            failed_allocations=failed_allocations,
        )


def _uses_arguments(body: list[str]) -> bool:
    return any("argv" in line for line in body)


def _function(head: str, body: list[str]) -> list[str]:
    parameters = "int argc, char **argv" if _uses_arguments(body) else "void"
    return [f"{head}({parameters}) {{", *(f"    {line}" for line in body), "    return 0;", "}"]
