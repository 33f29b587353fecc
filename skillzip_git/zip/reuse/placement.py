"""Where in a tree of cases a rule costs least: dynamic programming from the leaves up."""

from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

Name = TypeVar("Name")


@dataclass(frozen=True)
class Node(Generic[Name]):
    name: Name
    states: bool
    # It states the opposite, so it can be named as an exception.
    excepts: bool
    children: tuple["Node[Name]", ...] = ()

    @cached_property
    def needs(self) -> bool:
        """Whether every path through it needs the rule."""
        return self.states or (bool(self.children) and all(child.needs for child in self.children))


def place(node: Node[Name], rule: int, exception: int, scope: int) -> tuple[int, list[Node[Name]]]:
    """The least cost, and the nodes that then state the rule. The arguments price a copy, an exception and a lift."""
    if node.states:
        return rule, [node]
    below = [place(child, rule, exception, scope) for child in node.children]
    apart = sum(cost for cost, _ in below)
    together = rule + scope + exception * sum(child.excepts and not child.needs for child in node.children)
    # An exception must be free of copies, or naming it would hide them.
    covered = all(
        child.needs or (child.excepts and not cost) for child, (cost, _) in zip(node.children, below, strict=True)
    )
    if covered and together < apart:
        return together, [node]
    return apart, [placed for _, nodes in below for placed in nodes]
