"""The simple conditions of order and independence, and which of some cases satisfy each."""

from __future__ import annotations

import functools
import itertools
import operator
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from partlat.metrics.claims.cases import Case
from partlat.metrics.claims.discover.query import Query, case_at
from partlat.metrics.claims.discover.relabelling import up_to_relabelling
from partlat.metrics.claims.language.printer import typed
from partlat.metrics.claims.language.tree import BOTTOM, TOP, TRUE, Tree
from partlat.metrics.parallel.runner import run

_POINTS, _CASES = 7, 10_000  # the most on which every condition is tried
_NESTED = 3  # variables, up to which terms such as a & (b | c) are tried too
_MIXED = 20  # characters


def _order(x: Tree, sign: str, y: Tree) -> Tree:
    return Tree("order", (x, y), sign)


def _length(condition: Tree) -> int:
    """Its characters, with its "and". A term that mixes & and | is hard to read, so counts more."""
    kinds = ({node.op for node in term.walk()} for term in condition.args)
    return len(f"{typed(condition)} and ") + _MIXED * sum({"meet", "join"} <= one for one in kinds)


class Conditions:
    """Every candidate, sifted on the small cases. A set of cases is the bits of an integer.

    ``holds`` has the cases of each candidate, shortest first, and ``wanted`` the statement's.
    """

    def __init__(self, query: Query, statement: Tree) -> None:
        self._query, self._statement = query, statement
        self._sizes, self._batches, self._later = [], [], list[Case]()
        for ground in query.small_grounds(_POINTS, _CASES):
            tables = query.tables(ground)
            rows = np.concatenate([rows for rows, _ in query.satisfying(TRUE, tables, ground)])
            rows = rows if query.sees_names else up_to_relabelling(rows, len(ground))
            self._sizes.append((ground, rows))
            self._batches.append(query.arrays(tables, rows))
        self.n = len(self._sizes[-1][0])
        self.everything = (1 << sum(len(rows) for _, rows in self._sizes)) - 1
        self.wanted = self._cases_of(statement)
        self._lengths = {one: _length(one) for one in self._candidates()}
        candidates = sorted(self._lengths, key=self._lengths.__getitem__)
        sifted = run(Conditions._cases_of, self, candidates, label="sifting conditions", n_jobs=1)
        self.holds = dict(zip(candidates, sifted, strict=True))

    def _cases_of(self, statement: Tree) -> int:
        truths = [batch.truth(statement) for batch in self._batches]
        packed = np.packbits(np.concatenate(truths), bitorder="little")
        return int.from_bytes(packed.tobytes(), "little")

    def _always(self, statement: Tree) -> bool:
        return bool(np.all(self._batches[-1].truth(statement)))

    def _different(self, terms: Iterable[Tree]) -> list[Tree]:
        """The first of each term's spellings."""
        first: dict[bytes, Tree] = {}
        for term in terms:
            values = np.broadcast_to(self._batches[-1].value(term), self._batches[-1].shape)
            first.setdefault(values.astype(np.int16).tobytes(), term)
        return list(first.values())

    def _candidates(self) -> Iterator[Tree]:
        variables = [Tree("variable", (), name) for name in self._query.variables]
        combined = [
            functools.reduce(lambda x, y, op=op: Tree(op, (x, y)), some)  # type: ignore[misc]
            for count in range(2, len(variables) + 1)
            for some in itertools.combinations(variables, count)
            for op in ("meet", "join")
        ]
        spoken = (node for node in self._statement.walk() if node.op in ("meet", "join"))
        plain = self._different([*variables, *combined, *spoken, TOP, BOTTOM])
        pairs = itertools.combinations(plain if len(variables) <= _NESTED else (), 2)
        terms = self._different([*plain, *(Tree(op, p) for p in pairs for op in ("meet", "join"))])
        below = {
            p for p in itertools.product(terms, terms) if self._always(_order(p[0], "<=", p[1]))
        }
        for x, y in itertools.combinations(terms, 2):
            yield _order(x, "==", y)
            if not {(x, y), (y, x)} & below:
                yield from (_order(x, "<=", y), _order(y, "<=", x))
        for (x, y), z in itertools.product(itertools.combinations(plain, 2), plain):
            if not {(x, y), (y, x), (z, x), (z, y)} & below:  # else it says no more than an order
                yield Tree("independent", (x, y, z))

    def add(self, case: Case) -> None:
        """Sift on one more case, of any size."""
        values, bit = self._query.at(case), self.everything + 1
        self._later.append(case)
        self.everything |= bit
        self.wanted |= bit if values.decide(self._statement)[0] else 0
        for one in self.holds:
            self.holds[one] |= bit if values.decide(one)[0] else 0

    def first_of(self, cases: int) -> Case | None:
        """The smallest of a set of cases."""
        if not cases:
            return None
        place = (cases & -cases).bit_length() - 1
        for ground, rows in self._sizes:
            if place < len(rows):
                return case_at(ground, rows[place])
            place -= len(rows)
        return self._later[place]

    def of_all(self, conditions: Iterable[Tree]) -> int:
        """The cases that satisfy all of some candidates."""
        return functools.reduce(
            operator.and_, map(self.holds.__getitem__, conditions), self.everything
        )

    def true_of(self, cases: int) -> list[Tree]:
        """The candidates that all of some cases satisfy."""
        return [one for one, own in self.holds.items() if own & cases == cases]

    def shortest(self, conditions: Sequence[Tree]) -> list[Tree]:
        """The shortest conjunction of some candidates that says as much as all of them."""
        from scipy.optimize import LinearConstraint, milp

        first: dict[int, Tree] = {}
        for one in conditions:
            first.setdefault(self.everything & ~self.holds[one], one)
        first.pop(0, None)
        if len(first) <= 1:
            return list(first.values())
        size = self.everything.bit_length() // 8 + 1
        packed: Any = [np.frombuffer(one.to_bytes(size, "little"), np.uint8) for one in first]
        # Each case that some candidate rules out must be ruled out by one that is chosen.
        rules_out = np.unique(np.unpackbits(packed, axis=1).T, axis=0)
        # The small extra settles a tie for the earlier candidate, whichever solver it is.
        costs = [self._lengths[one] + k / 1e4 for k, one in enumerate(first.values())]
        answer = milp(
            costs,
            constraints=LinearConstraint(rules_out[rules_out.any(axis=1)], lb=1),
            integrality=np.ones(len(costs)),
            options={"mip_rel_gap": 0},
        )
        return list(itertools.compress(first.values(), answer.x > 0.5))

    def sufficient(self) -> list[int]:
        """The cases of each conjunction that seems to imply the statement, the most cases first.

        These are what the statement implies, with one or two candidates more.
        """
        implied = self.of_all(self.true_of(self.wanted))
        parts = list(dict.fromkeys(implied & own for own in self.holds.values()))
        both = (x & y for x, y in itertools.combinations_with_replacement(parts, 2))
        found = dict.fromkeys(one for one in both if one and not one & ~self.wanted)
        return sorted(found, key=int.bit_count, reverse=True)
