"""The table of operators as JSON, for a parser in another language."""

from __future__ import annotations

from typing import Any

from partlat.metrics.claims.language.notation import Infix
from partlat.metrics.claims.language.operators import (
    NUMBER,
    OPERATORS,
    OPTIONS,
    PARTITION,
    Operator,
)
from partlat.metrics.claims.language.printer import as_data
from partlat.metrics.claims.language.tree import Tree, number, variable


def grammar() -> dict[str, Any]:
    """Each operator's entry, and what each option takes."""
    return {"operators": list(map(_entry, OPERATORS.values())), "options": OPTIONS}


def _entry(entry: Operator) -> dict[str, Any]:
    fields = ("name", "kind", "takes", "variadic", "example", "options", "binding")
    return {
        **{name: getattr(entry, name) for name in (*fields, "is_logarithm")},
        "infix": entry.write.signs[0].strip() if isinstance(entry.write, Infix) else None,
        "requires": entry.requires._asdict() if entry.requires else None,
        "meaning": _template(entry),
    }


def _template(entry: Operator) -> dict[str, Any] | None:
    """The meaning over numbered arguments, unless it turns on their count or on a value."""
    kinds = [*entry.takes, *(PARTITION for one in entry.options if OPTIONS[one] == PARTITION)]
    if not entry.meaning or entry.variadic or {"metric"} & {*entry.options} or not entry.example:
        return None
    args = (
        number("symbol", value=k) if kind == NUMBER else variable(str(k))
        for k, kind in enumerate(kinds)
    )
    simpler = entry.meaning(Tree(entry.name, tuple(args)))
    return _with_arguments(as_data(simpler)) if simpler else None


def _with_arguments(data: dict[str, Any]) -> dict[str, Any]:
    if data["op"] in ("variable", "symbol"):
        return {"op": "argument", "args": [], "value": int(data["value"])}
    return {"op": data["op"], "args": [*map(_with_arguments, data["args"])], "value": data["value"]}
