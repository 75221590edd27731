"""An axiom: one definition, which the checker decides and the solver reads as equations."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from partlat.lattice.errors import InputError, brief
from partlat.lattice.families import bell
from partlat.lattice.partition import short
from partlat.metrics.axioms.cases import Case, Domain
from partlat.metrics.axioms.expressions import SIGNS, Decided, Distances, Expression, Relation

_MOST_LABELLED = 150_000  # cases of one size, for a bare function, which may look at names


@dataclass(frozen=True, repr=False)
class Axiom:
    """A statement about a distance ``d`` and one, two or three partitions of one set.

    ``f(d, a, b)`` returns a comparison, or several in a tuple, or None where the axiom asks
    nothing. It must not depend on the elements' names. ``d.top(a)`` and ``d.bottom(a)`` give the
    two ends of the lattice, and ``d.log(k)`` and ``d.entropy(a, given=b)`` are exact. ``check``
    takes any such statement, and ``solve`` those that are linear equations in the distances.

    >>> import partlat
    >>> upward = Axiom("upward", lambda d, a, b: d(a, b) == d(a, a | b) + d(a | b, b))
    >>> partlat.check("hops", upward).holds, partlat.check("vi", upward).holds
    (True, False)
    >>> partlat.solve([upward, "A2", "A4", "A5"], n=3).status
    'family'
    """

    name: str
    f: Callable[..., Any]
    _: KW_ONLY
    statement: str = ""
    # Of the built-in axioms only: see `catalogue.built_in`.
    _premise: Callable[..., Any] | None = field(default=None, init=False)
    _needs: str = field(default="", init=False)
    _longer: tuple[int, ...] = field(default=(), init=False)
    _built_in: bool = field(default=False, init=False)
    _vouched: bool = field(default=False, init=False)  # its own True and False are exact
    _bare: bool = field(default=False, init=False)

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not callable(self.f):
            raise InputError(
                f"an Axiom takes a name and a function, not {brief(self.name)} and {brief(self.f)}"
            )
        if not 1 <= self._arity <= 3:
            raise InputError(
                f"{self.name} must take d and then one, two or three partitions, "
                "as `lambda d, a, b: d(a, b) == d(b, a)` does"
            )

    @cached_property
    def _arity(self) -> int:
        """The number of partitions that the statement takes."""
        try:
            parameters = inspect.signature(self.f).parameters.values()
        except ValueError:
            return 0
        positional = [p for p in parameters if p.kind <= p.POSITIONAL_OR_KEYWORD]
        return sum(p.default is p.empty for p in positional) - 1

    def __repr__(self) -> str:
        return f"<Axiom {self.name}{': ' * bool(self.statement)}{self.statement}>"

    def _with(self, **private: Any) -> Axiom:
        for name, value in private.items():
            object.__setattr__(self, name, value)
        return self

    @property
    def _domain(self) -> Domain:
        return Domain(self._arity, self._premise)

    def _needs_labels(self, n: int) -> bool:
        """Whether to try every labelled case of n points, even for a measure of the table."""
        return self._bare and bell(n) ** self._arity <= _MOST_LABELLED

    def _demands(self, d: Distances, case: Case) -> Iterator[Relation | bool]:
        """What the statement asks of one case: nothing, if the case is outside its scope."""
        try:
            returned = self.f(d, *case)
            several = isinstance(returned, tuple | list | Iterator)
            for demand in returned if several else (returned,):
                if not isinstance(demand, Decided):
                    demand = _without_sympy(d, demand)
                if isinstance(demand, Relation):
                    yield demand
                elif isinstance(demand, Decided):
                    yield bool(demand)
                elif isinstance(demand, bool | np.bool_):
                    if not self._vouched:
                        d._take_on_trust()
                    yield bool(demand)
                elif demand is not None:
                    raise InputError(
                        f"{self.name} returned {brief(demand)} for {listed(case)}; it must return "
                        "a comparison, True or False, or None where it does not apply"
                    )
        except (InputError, MemoryError):
            raise
        except Exception as error:
            raise InputError(
                f"{self.name} raised {type(error).__name__} on {listed(case)}: {error}"
            ) from error


def _without_sympy(d: Distances, demand: Any) -> Any:
    """A sympy truth value as a bool, and a comparison that sympy left open as one of ours."""
    if isinstance(demand, bool) or "sympy" not in sys.modules:
        return demand
    sympy = sys.modules["sympy"]
    if demand is sympy.true or demand is sympy.false:
        return bool(demand)
    if isinstance(demand, sympy.Rel):
        left, right = map(Expression(d, ())._lifted, demand.args)
        if left is not None and right is not None:
            return Relation(left, SIGNS[demand.rel_op], right)
    return demand


AxiomLike: TypeAlias = str | Axiom | Callable[..., Any]


def listed(case: Case) -> str:
    """The partitions of a case, for a message."""
    return " and ".join(map(short, case))


def one_or_many(given: Any) -> list[Any]:
    """An argument that takes a list, where a single name or function stands for a list of one."""
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
