"""A claim's tree, written as it would be typed, as mathematics, as LaTeX and as JSON."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from partlat.metrics.claims.language.notation import CALL, LATEX, PRODUCT, SUM, TEXT, TYPED
from partlat.metrics.claims.language.operators import operator_of
from partlat.metrics.claims.language.tree import Named, Tree
from partlat.metrics.results.working import Math


def typed(node: Tree) -> str:
    """The text that ``parse`` reads as this tree."""
    return _Printer(TYPED)(node)


def as_math(node: Tree, names: Mapping[str, str] | None = None) -> Math:
    """The tree as a proof shows it, with H for entropy, and any other ``names`` for variables."""
    return Math(*(_Printer(style, names or {})(node) for style in (TEXT, LATEX)))


def as_data(node: Tree) -> dict[str, Any]:
    """The tree as JSON can hold it, with each node's text. Fractions are text too."""
    if node.op == "sum":
        value: Any = {"factors": list(map(str, node.value[0])), "constant": str(node.value[1])}
    else:
        value = _plain(node.value)
    args = list(map(as_data, node.args))
    text = _Printer(TYPED, brackets_joins=False)(node)  # as the explorer's page writes it
    return {"op": node.op, "args": args, "value": value, "text": text}


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return list(map(_plain, value))
    if isinstance(value, Named):
        return value.name
    return value if value is None else str(value)


@dataclass
class _Printer:
    style: int
    names: Mapping[str, str] = field(default_factory=dict)
    brackets_joins: bool = True

    def __call__(self, node: Tree, least: int = 0) -> str:
        text = operator_of(node).write(node, self)
        return text if _binding(node) >= least else f"({text})"


def _binding(node: Tree) -> int:
    """How tightly a node binds as it is written. A sum of one term has no + in it."""
    if node.op != "sum":
        return operator_of(node).binding
    factors, constant = node.value
    first, *rest = [*factors, constant] if constant or not factors else factors
    if rest or first < 0:
        return SUM
    if not node.args:
        return CALL if first == int(first) else PRODUCT
    return _binding(node.args[0]) if first == 1 else PRODUCT
