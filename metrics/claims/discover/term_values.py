"""The values that some terms are known to take together: in cases, and in families' limits."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from partlat.lattice.arrays import Floats, Ints
from partlat.lattice.errors import InputError
from partlat.lattice.labels.ground_set import GroundSet
from partlat.metrics.claims.cases import Case
from partlat.metrics.claims.discover.coefficients import Coefficients
from partlat.metrics.claims.discover.cones import directions, guessed_facets
from partlat.metrics.claims.discover.families import ZERO, Families, Family
from partlat.metrics.claims.discover.query import Query, case_at
from partlat.metrics.claims.discover.report import case_line
from partlat.metrics.claims.language.printer import typed
from partlat.metrics.claims.language.tree import Tree
from partlat.metrics.claims.language.valuation import UndefinedError
from partlat.metrics.numbers.comparison import Number, has_symbols
from partlat.metrics.numbers.intervals import Intervals, are_independent, coordinates, enclosed
from partlat.metrics.numbers.linear_program import propose
from partlat.metrics.results.working import line_text

_POINTS, _CASES = 7, 300_000  # the most that are gone through in full
_NOISE = 1e-12  # what floats leave of an exact 0
_TIGHT = 1e-9  # how nearly a case must meet a law in floats, to be worked exactly
_APART = 1e-5  # how far from others' span a direction must be, to be tried as a new one
# Where a logarithm of m leads, a family's floats are still about 1/log m from its limit.
_FAMILY_TIGHT, _FAMILY_APART = 0.05, 0.03
_MOST_FAILED = 4  # cases, or families, that look right in floats and are not so exactly


class Witness(NamedTuple):
    """A case or a family, with the direction of its terms' values, and sure bounds on that."""

    point: Floats
    bounds: Intervals
    source: Case | Family


def _member(ground: GroundSet, rows: Ints, index: int) -> Callable[[], Case]:
    return partial(case_at, ground, rows[index].tolist())


def _witness(values: Sequence[Number], source: Case | Family) -> Witness:
    floats = np.array(list(map(float, values)))
    size = float(np.abs(floats).sum()) or 1.0
    return Witness(floats / size, enclosed(values) / size, source)


def _limit_of(family: Family | None) -> Witness | None:
    return _witness([one or 0 for one in family.limit], family) if family else None


def _residuals(points: Floats, spanning: Sequence[Floats]) -> Floats:
    """How far each point is from the span of some independent ones."""
    basis = np.linalg.qr(np.reshape(spanning, (-1, points.shape[1])).T)[0]
    return np.asarray(np.linalg.norm(points - points @ basis @ basis.T, axis=1))


def _slack(points: Floats, laws: Sequence[Coefficients]) -> Floats:
    """How far each direction is from meeting all of some laws."""
    normals = np.reshape([directions(one.floats) for one in laws], (-1, points.shape[1]))
    return np.asarray(np.abs(points @ normals.T).max(axis=1, initial=0))


class TermValues:
    """``values`` has a row for each case, and no two alike. Smaller cases come first.

    ``small_values`` has those of every case up to ``n`` points, without later counterexamples.
    """

    def __init__(self, query: Query, terms: Sequence[Tree], assuming: Tree) -> None:
        self._query, self._terms, self._assuming = query, terms, assuming
        self.values: Floats = np.zeros((0, len(terms)))
        self._cases: list[Callable[[], Case]] = []  # few are ever looked at
        self._families: Families | None = None
        self._limits: dict[int, Witness | None] = {}
        self._reduced: dict[int, TermValues] = {}
        self._scale = min([1.0, *(one.scale for one in query.metrics if one.scale)])
        for ground in query.small_grounds(_POINTS, _CASES):
            tables = query.tables(ground)
            for rows, _ in query.satisfying(assuming, tables, ground):
                if len(rows):
                    values = list(map(query.arrays(tables, rows).floats, terms))
                    self._extend(np.column_stack(values), partial(_member, ground, rows))
        self.n, self.small_values = len(ground), self.values

    def _extend(self, values: Floats, source: Callable[[int], Callable[[], Case]]) -> None:
        if (undefined := np.argwhere(~np.isfinite(values))).size:
            row, column = undefined[0].tolist()
            if self._has_symbols(self._terms[column], source(row)()):
                raise InputError(
                    f"{typed(self._terms[column])} is a formula in symbols, and `laws` needs its "
                    "values. Put numbers in place of the symbols"
                )
            case = case_line(self._query.named(source(row)()))
            raise InputError(
                f"{typed(self._terms[column])} has no finite value for {line_text(case)}. Rule out "
                'such cases with `assuming`, as in assuming="a != b"'
            )
        known = len(self.values)
        values = np.vstack([self.values, values])
        values[np.abs(values) < _NOISE * self._scale] = 0
        keys = ((values / self._scale).round(10) + 0.0).view(f"V{8 * values.shape[1]}")
        firsts = np.unique(keys.ravel(), return_index=True)[1]
        new = np.sort(firsts[firsts >= known])
        self.values = np.vstack([self.values, values[new]])
        self._cases += map(source, (new - known).tolist())

    def _has_symbols(self, term: Tree, case: Case) -> bool:
        try:
            return has_symbols(self._query.at(case).number(term))
        except UndefinedError:
            return False

    def case(self, index: int) -> Case:
        """The first case that had one row of ``values``."""
        return self._cases[index]()

    def add(self, case: Case) -> None:
        """Take in a counterexample, which may be of any size."""
        values, row = self._query.at(case), []
        if not values.decide(self._assuming)[0]:
            raise InputError(
                f"`assuming` has no value for {line_text(case_line(self._query.named(case)))}. "
                'Put a condition first that rules out such cases, as in "a != b and …"'
            )
        for term in self._terms:
            try:
                row.append(float(values.number(term)))
            except UndefinedError:
                row.append(np.nan)
        self._extend(np.array([row]), lambda _: partial(tuple, case))

    @property
    def points(self) -> Floats:
        """The directions of the cases, without one in which every term is 0."""
        return directions(self.values[self.values.any(axis=1)])

    @property
    def families(self) -> Families:
        """They are gone through only when the cases are not enough."""
        self._families = self._families or Families(self._query, self._terms, self._assuming)
        return self._families

    def spanning(self, laws: Sequence[Coefficients], most: int) -> list[Witness]:
        """Up to so many witnesses, in independent directions, that meet some laws exactly."""
        found: list[Witness] = []
        while len(found) < most:
            points = [one.point for one in found]
            witness = next(self._meeting(laws, partial(_residuals, spanning=points)), None)
            if not witness or not are_independent([one.bounds for one in (*found, witness)]):
                break
            found.append(witness)
        return found

    def showing_sharp(self, law: Coefficients, dimension: int) -> list[Witness]:
        """Witnesses that meet a law. It is sharp if there are as many as its boundary's dimension.

        Then any true laws that add up to it are met by them all, and so are multiples of it.
        """
        found = self.spanning([law], dimension)
        for j in range(len(self._terms)) if len(found) < dimension else ():
            # Where one term outgrows all the rest, those laws must do without it, as this one does.
            # Witnesses among the rest then count, though that term would hide them.
            others = [law.alone(k) for k in range(len(self._terms)) if k != j]
            if not law.whole[j] and (outgrowing := self.spanning(others, 1)):
                rest = self._without(j).showing_sharp(law, dimension - 1)
                return max(found, outgrowing + rest, key=len)
        return found

    def _without(self, j: int) -> TermValues:
        """The same cases, with 0 in place of one term."""
        if j not in self._reduced:
            other = self._reduced[j] = copy.copy(self)
            other._terms = [ZERO if k == j else one for k, one in enumerate(self._terms)]
            other.values = self.values * (np.arange(len(self._terms)) != j)
            other._families, other._limits, other._reduced = None, {}, {}
        return self._reduced[j]

    def reaches(self, met: Sequence[Coefficients], laws: Sequence[Coefficients]) -> bool:
        """Whether a witness meets some of the laws exactly, and not all of them."""
        witness = next(self._meeting(met, partial(_slack, laws=laws)), None)
        return witness is not None and any(0 not in one.bounds @ witness.bounds for one in laws)

    def fills(self, laws: Sequence[Coefficients], dimension: int) -> bool:
        """Whether the witnesses that meet all the laws add up to every direction that does."""
        found = self.spanning(laws, dimension)
        if len(found) < dimension:
            return False
        points = [one.point for one in found]
        basis = np.linalg.qr(np.transpose(points))[0]
        while facets := guessed_facets(np.array(points) @ basis):
            outward = -directions(basis @ facets[0][0])
            witness = next(self._meeting(laws, partial(np.inner, outward)), None)
            if not witness:
                return False
            points.append(witness.point)
            found.append(witness)
        # They do if they add up to 0 with positive factors. Floats propose those past the basis.
        columns = basis.T @ np.transpose(points)
        if (extra := propose(columns, -columns.sum(axis=1), np.ones(len(points)))) is None:
            return False
        scaled = [one.bounds * (1 + abs(k)) for one, k in zip(found, extra.tolist(), strict=True)]
        target = -sum(scaled[dimension:], 0 * scaled[0])
        factors = coordinates([one.bounds for one in found[:dimension]], target)
        return factors is not None and all(one.a > 0 for one in factors)

    def _meeting(
        self, laws: Sequence[Coefficients], novelty: Callable[[Floats], Floats]
    ) -> Iterator[Witness]:
        """The cases, and then the families, that meet some laws exactly and have some novelty.

        Cases in which fewer terms are 0 come first, since they tell more.
        """
        rows = np.flatnonzero(self.values.any(axis=1))
        points = self.points
        near = np.flatnonzero((_slack(points, laws) < _TIGHT) & (novelty(points) > _APART))
        near = near[np.argsort((points[near] == 0).sum(axis=1), kind="stable")]
        equalities = (one.compared(self._terms, "==") for one in laws)
        statement, failed = Tree("and", (self._assuming, *equalities)), 0
        for i in near.tolist():
            if self._query.holds_exactly(statement, case := self.case(rows[i])):
                yield _witness(list(map(self._query.at(case).number, self._terms)), case)
            elif (failed := failed + 1) == _MOST_FAILED:
                break
        yield from self._approaching(laws, novelty)

    def _approaching(
        self, laws: Sequence[Coefficients], novelty: Callable[[Floats], Floats]
    ) -> Iterator[Witness]:
        import sympy

        points = self.families.points
        slack = _slack(points, laws).round(9)
        near = np.flatnonzero((slack < _FAMILY_TIGHT) & (novelty(points) > _FAMILY_APART))
        near = near[np.sort(np.unique(points[near].round(9) + 0.0, axis=0, return_index=True)[1])]
        fresh = [i for i in near[np.argsort(slack[near], kind="stable")] if i not in self._limits]
        for i in [*self._limits, *fresh[:_MOST_FAILED]]:
            if i not in self._limits:
                self._limits[i] = _limit_of(self.families.exactly(i))
            witness = self._limits[i]
            if witness is None or not isinstance(witness.source, Family):
                continue
            limit = sympy.Matrix([one or 0 for one in witness.source.limit])
            is_met = all(sympy.expand(limit.dot(one.exact)) == 0 for one in laws)
            if is_met and novelty(witness.point[None])[0] > _APART:
                yield witness

    @property
    def far_points(self) -> Floats:
        """The directions of the cases, of the families far out, and of the limits found so far."""
        limits = [one.point for one in self._limits.values() if one]
        return np.vstack([self.points, self.families.points, *limits])
