"""What the results of the three searches share."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from partlat.lattice.io.saving import PathLike
from partlat.lattice.partition import Partition
from partlat.metrics.claims.cases import Case
from partlat.metrics.claims.discover.query import Query
from partlat.metrics.claims.language.printer import as_math, typed
from partlat.metrics.claims.language.scope import Measures
from partlat.metrics.claims.language.tree import Tree
from partlat.metrics.claims.prove.document import save_working
from partlat.metrics.results.base import MetricResult, Result, working_of
from partlat.metrics.results.working import EQUALS, INDENT, Line


@dataclass(frozen=True, repr=False, kw_only=True)
class Discovery(MetricResult):
    """A result of ``laws``, ``find`` or ``characterize``."""

    _query: Query = field(compare=False)

    @property
    def variables(self) -> tuple[str, ...]:
        """The variables' names, in alphabetical order."""
        return self._query.variables

    @property
    def measures(self) -> Measures:
        """The ``measures`` that were given, which ``prove`` needs for this result's text."""
        return self._query.measures

    def save(self, path: PathLike) -> Path:
        """Write the result as a LaTeX document (.tex), as text (.txt), or as .json."""
        return save_working(self, path)


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class FoundCase(dict[str, Partition], Discovery):
    """A dict from each variable to a Partition. ``draw`` shows it with its ``statement``.

    Examples
    --------
    >>> import partlat
    >>> case = partlat.find("a | b in between(a, b) and not a <= b and not b <= a", n=4)[0]
    >>> case
    {'a': Partition('ab|cd'), 'b': Partition('ac|bd')}
    >>> print(case)
    a = ab|cd, b = ac|bd
    """

    statement: str

    @classmethod
    def of(cls, query: Query, statement: Tree, case: Case) -> FoundCase:
        """A case, as found for a statement."""
        precision = query.evaluator.precision
        found = cls(query.metric, precision, _query=query, statement=typed(statement))
        found.update(query.named(case))
        return found

    @property
    def _working(self) -> Iterator[Line]:
        yield case_line(self)

    def _data(self) -> dict[str, Any]:
        return {"statement": self.statement, **super()._data(), "case": dict(self)}


def query_of(result: Discovery) -> Query:
    """What a result answers."""
    return result._query


def case_line(case: Mapping[str, Partition]) -> Line:
    """``a = ab|c, b = ac|b``."""
    named = ((as_math(Tree("variable", (), name)), one) for name, one in case.items())
    return tuple(piece for name, one in named for piece in (", ", name, EQUALS, one))[1:]


def quoted(result: Result) -> Iterator[Line]:
    """Another result's working, indented."""
    return ((INDENT, *line) for line in working_of(result))
