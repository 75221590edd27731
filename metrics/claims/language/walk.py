"""The one walk over a claim's tree. A domain says what the primitive operators are worth."""

from __future__ import annotations

from typing import Any

from partlat.lattice.errors import InputError
from partlat.metrics.claims.language.operators import STATEMENT, Operator, meaning, operator_of
from partlat.metrics.claims.language.tree import Tree
from partlat.metrics.core.metric import Metric
from partlat.metrics.kinds.resolve import as_measure, as_metric


class UnsupportedError(InputError):
    """A domain has no value for some operator."""


class Domain:
    """Values for the nodes of trees: exact numbers, arrays, or the prover's polynomials.

    A subclass has a method ``visit_<op>(node, *values)`` for each primitive, which gets the values
    of the node's arguments. Those of "and" and "or" come as one iterator, so that they can stop
    early. An operator with no method goes to ``apply`` if the domain ``computes`` it from its entry
    in the table, and is otherwise replaced by its meaning. A statement's meaning comes first.
    """

    def __init__(self) -> None:
        self.known: dict[Tree, Any] = {}  # partitions and quantities

    def value(self, node: Tree) -> Any:
        """What a node is worth."""
        entry = operator_of(node)
        if entry.kind == STATEMENT:
            if entry.meaning and (simpler := meaning(node)) != node:
                return self.restate(node, self.value(simpler))
            return self._visit(node, entry)
        if node.op == "sum":  # its terms are kept, and it costs more to look up than to add up
            return self._visit(node, entry)
        if (found := self.known.get(node)) is None:
            found = self.known[node] = self._visit(node, entry)
        return found

    def _visit(self, node: Tree, entry: Operator) -> Any:
        values = map(self.value, node.args)
        if visit := getattr(self, "visit_" + node.op, None):
            return visit(node, values) if node.op in ("and", "or") else visit(node, *values)
        if not self.computes(entry) and (simpler := meaning(node)) != node:
            return self.value(simpler)
        return self.apply(node, *values)

    def computes(self, entry: Operator) -> bool:
        """Whether ``apply`` takes an operator, even if it has a meaning."""
        return False

    def apply(self, node: Tree, *values: Any) -> Any:
        """The value of an operator that has no method of its own."""
        raise UnsupportedError(f"{node.op} cannot be used here")

    def restate(self, statement: Tree, value: Any) -> Any:
        """The value of a statement, from that of its meaning."""
        return value


def metric_for(node: Tree, metric: Metric) -> Metric:
    """What a "d" or a "measure" node measures with, in a claim whose d is ``metric``."""
    if node.value is None:
        return metric
    resolve = as_metric if node.op == "d" else as_measure
    return resolve(node.value.given, metric.base, metric.tol)
