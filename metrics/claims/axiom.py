"""An axiom: one definition, which the checker decides and the solver reads as equations."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property, partial
from typing import Any, TypeAlias

import numpy as np

from partlat.lattice import limits
from partlat.lattice.enumeration.families import bell
from partlat.lattice.errors import InputError, brief
from partlat.lattice.partition import short
from partlat.metrics.claims.cases import Case, Tuples
from partlat.metrics.claims.language.expressions import Decided, Relation
from partlat.metrics.claims.language.interpreter import interpreted, uses_d
from partlat.metrics.claims.language.operators import lowered
from partlat.metrics.claims.language.parser import parse
from partlat.metrics.claims.language.scope import Measures, own_measures
from partlat.metrics.claims.language.signs import SIGNS
from partlat.metrics.claims.language.tracer import Trace, trace
from partlat.metrics.claims.language.tree import Tree
from partlat.metrics.claims.language.valuation import UndefinedError, Valuation
from partlat.metrics.kinds.resolve import as_measure

_MOST_LABELLED = 150_000  # cases of one size, for a bare function, which may look at names


@dataclass(frozen=True, repr=False)
class Axiom:
    """A named statement about a distance ``d`` and some partitions of one set.

    ``check`` takes any such statement, and ``solve`` those that are linear in the distances.

    Parameters
    ----------
    name : str
        What verdicts and tables call it.
    f : str or function
        A claim as text, such as ``"d(a, b) == d(b, a)"``. A function ``f(d, a, b)`` returns
        a comparison, or several in a tuple, or None where the axiom asks
        nothing. It must not depend on the elements' names. ``d.top(a)`` and ``d.bottom(a)`` give
        the two ends of the lattice, and ``d.log(k)`` and ``d.entropy(a, given=b)`` are exact.
    statement : str, optional
        The axiom in words, which verdicts repeat. For a claim as text, it is that by default.
    measures : list or dict, optional
        Your own measures that the text names, as for ``check``.

    Examples
    --------
    >>> import partlat
    >>> upward = Axiom("upward", lambda d, a, b: d(a, b) == d(a, a | b) + d(a | b, b))
    >>> partlat.check("hops", upward).holds, partlat.check("vi", upward).holds
    (True, False)
    >>> partlat.solve([upward, "A2", "A4", "A5"], n=3).status
    'family'
    """

    name: str
    f: str | Callable[..., Any]
    _: KW_ONLY
    statement: str = ""
    measures: Measures = field(default=None, hash=False)

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not (isinstance(self.f, str) or callable(self.f)):
            raise InputError(
                f"an Axiom takes a name, and a claim or a function, not {brief(self.name)} and "
                f"{brief(self.f)}"
            )
        own = {name: one.given for name, one in own_measures(self.measures).items()}
        object.__setattr__(self, "measures", own)
        object.__setattr__(
            self, "statement", define(self.name, self.f, self.statement, own).statement
        )

    def __repr__(self) -> str:
        return (
            f"<Axiom {self.name}: {self.statement}>" if self.statement else f"<Axiom {self.name}>"
        )


@dataclass(frozen=True)
class Definition:
    """What the checker and the solver know of an axiom, however it was given."""

    name: str
    f: Callable[..., Any]
    variables: tuple[str, ...]
    statement: str = ""
    premise: Callable[..., Any] | None = None  # written with `cases.together`, to sift in bulk
    needs: str = ""  # tells a user whose case was outside the scope what would be inside
    longer: tuple[int, ...] = ()  # other numbers of partitions that it takes, as in its witnesses
    is_ours: bool = False  # so its own True and False are exact, and it may have no case yet
    parsed: Tree | None = None  # the tree of a claim that came as text
    is_bare: bool = False  # a function that made no promise to ignore the elements' names
    source: str = ""  # whose it is
    has_free_scale: bool = False  # it says just that d(top, K equal blocks) never falls with K

    @property
    def arity(self) -> int:
        """The number of partitions that the statement takes."""
        return len(self.variables)

    @property
    def domain(self) -> Tuples:
        """The cases that it ranges over."""
        return Tuples(self.arity, self.premise)

    @cached_property
    def traced(self) -> Trace | None:
        """The statement as a tree, without its premise, unless it is a function that has none."""
        return Trace(self.parsed, True) if self.parsed else trace(self.demands, self.variables)

    @property
    def tree(self) -> Tree | None:
        """The statement with its premise or, if that has no tree, the stronger one without it."""
        premise: Any = self.premise
        condition = premise and trace(lambda _, case: [premise(*case)], self.variables)
        if self.traced and condition:
            return Tree("implies", (condition.tree, self.traced.tree))
        return self.traced.tree if self.traced else None

    @property
    def lacks_premise(self) -> bool:
        """Whether its ``tree`` leaves out its premise, and so says more than it does."""
        return bool(self.premise and self.traced and self.tree == self.traced.tree)

    @cached_property
    def measures(self) -> tuple[Tree, ...]:
        """Each "d" or "measure" under a name of its own, without its arguments."""
        nodes = lowered(self.traced.tree).walk() if self.traced else ()
        named = (one for one in nodes if one.op in ("d", "measure") and one.value)
        return tuple(dict.fromkeys(one._replace(args=()) for one in named))

    @cached_property
    def uses_metric(self) -> bool:
        """Whether it may matter which metric d is."""
        return not self.parsed or any(map(uses_d, lowered(self.parsed).walk()))

    @cached_property
    def sees_names(self) -> bool:
        """Whether it names a measure that may tell the elements apart."""
        return not all(as_measure(one.value.given).sees_only_table for one in self.measures)

    def needs_labels(self, n: int) -> bool:
        """Whether to try every labelled case of n points, even for a measure of the table.

        A function that can be traced does not look at the elements.
        """
        may_look = self.is_bare and not self.traced and bell(n) ** self.arity <= _MOST_LABELLED
        return may_look or self.sees_names

    def demands(self, d: Valuation, case: Case) -> Iterator[Relation | bool]:
        """What the statement asks of one case: nothing, if the case is outside its scope."""
        try:
            returned = self.f(d, *case)
            several = isinstance(returned, tuple | list | Iterator)
            for demand in returned if several else (returned,):
                if not isinstance(demand, Decided):
                    demand = _without_sympy(d, demand)
                if isinstance(demand, Decided):
                    yield demand if isinstance(demand, Relation) else bool(demand)
                elif isinstance(demand, bool | np.bool_):
                    if not self.is_ours:
                        d.note_plain_truth()
                    yield bool(demand)
                elif demand is not None:
                    raise InputError(
                        f"{self.name} returned {brief(demand)} for {listed(case)}; it must return "
                        "a comparison, True or False, or None where it does not apply"
                    )
        except UndefinedError as error:
            d.undefined = error
            yield False
        except (InputError, MemoryError):
            raise
        except Exception as error:
            raise InputError(
                f"{self.name} raised {type(error).__name__} on {listed(case)}: {error}"
            ) from error


def define(
    name: str,
    f: str | Callable[..., Any],
    statement: str = "",
    measures: Measures = None,
    **facts: Any,
) -> Definition:
    """The Definition of a claim or of a function. The facts are its other fields."""
    if isinstance(f, str):
        tree, text = parse(f, measures), " ".join(f.split())
        variables = tree.variables or ("top",)  # a case needs a partition, if only for its size
        statement = statement or ("" if name == text else text)
        function = partial(interpreted, tree, variables)
        return Definition(name, function, variables, statement, parsed=tree, **facts)
    try:
        parameters = list(inspect.signature(f).parameters.values())
    except ValueError:
        parameters = []
    names = [
        p.name for p in parameters if p.kind <= p.POSITIONAL_OR_KEYWORD and p.default is p.empty
    ]
    if len(names) < 2:
        raise InputError(
            f"{name} must take d and then one, two or three partitions, or more, "
            "as `lambda d, a, b: d(a, b) == d(b, a)` does"
        )
    limits.CLAIM_VARIABLES.check(len(names) - 1)
    return Definition(name, f, tuple(names[1:]), statement, **facts)


def _without_sympy(d: Valuation, demand: Any) -> Any:
    """A sympy truth value as a bool, and a comparison that sympy left open as one of ours."""
    if isinstance(demand, bool) or "sympy" not in sys.modules:
        return demand
    sympy = sys.modules["sympy"]
    if demand is sympy.true or demand is sympy.false:
        return bool(demand)
    if isinstance(demand, sympy.Rel):
        left, right = map(d.lifted, demand.args)
        if left is not None and right is not None:
            return Relation(left, SIGNS[demand.rel_op], right)
    return demand


AxiomLike: TypeAlias = str | Axiom | Definition | Callable[..., Any]


def listed(case: Case) -> str:
    """The partitions of a case, for a message."""
    return " and ".join(map(short, case))


def one_or_many(given: Any) -> list[Any]:
    """An argument that takes a list, where a single name or function stands for a list of one."""
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
