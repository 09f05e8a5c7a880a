"""Arrange a function's blocks as the nested blocks and loops that WebAssembly has for `goto`."""

from dataclasses import dataclass, field

from rave.c.frontend.ir import Function


@dataclass
class Loop:
    """Its head comes first. Every jump in it goes forward, or to the head of a loop around."""

    head: str
    members: list["str | Loop"] = field(default_factory=list)


def reverse_postorder(function: Function) -> list[str]:
    """The blocks that can be reached, each before those that it leads to but for a jump back."""
    entry = next(iter(function.blocks))
    finished, visited = [], {entry}
    pending = [(entry, list(function.blocks[entry].successors))]
    while pending:
        name, successors = pending[-1]
        if not successors:
            finished.append(name)
            pending.pop()
        elif (following := successors.pop()) not in visited:
            visited.add(following)
            pending.append((following, list(function.blocks[following].successors)))
    return finished[::-1]


def nested(function: Function, order: list[str]) -> list[str | Loop] | None:
    """None if some loop can be entered at two places."""
    position = {name: index for index, name in enumerate(order)}
    around: dict[str, str] = {}
    """For each block, the head of the smallest loop that it is in and does not head."""
    loops: dict[str, Loop] = {}
    for head in reversed(order):
        sources = (each for each in function.predecessors[head] if each in position)
        pending = [each for each in sources if position[each] >= position[head]]
        if pending:
            loops[head] = Loop(head, [head])
        while pending:
            name = pending.pop()
            while name in around:
                name = around[name]
            if position[name] < position[head]:
                return None
            if name != head:
                around[name] = head
                pending += (each for each in function.predecessors[name] if each in position)
    outermost: list[str | Loop] = []
    for name in order:
        members = loops[around[name]].members if name in around else outermost
        members.append(loops.get(name, name))
    return outermost
