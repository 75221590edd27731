"""When a statement holds, said in terms of order and independence alone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from partlat.lattice import limits
from partlat.lattice.errors import InputError
from partlat.metrics.claims.discover.conditions import Conditions
from partlat.metrics.claims.discover.query import Query, read_statement
from partlat.metrics.claims.discover.report import Discovery, FoundCase, case_line, quoted
from partlat.metrics.claims.language.operators import guarded
from partlat.metrics.claims.language.printer import as_math, typed
from partlat.metrics.claims.language.scope import Measures
from partlat.metrics.claims.language.tree import BOTTOM, TOP, Tree, joined_by, negated
from partlat.metrics.claims.prove.proof import Proof
from partlat.metrics.core.metric import MeasureLike
from partlat.metrics.kinds.resolve import as_metric
from partlat.metrics.numbers.comparison import TOLERANCE
from partlat.metrics.results.working import INDENT, Line

_ROUNDS = 8  # of guessing an equivalent, and learning from its counterexample
_MOST_TRIED = 40  # necessary conditions, or sufficient ones, that are given to the prover
_MOST_SUFFICIENT = 6
_ALWAYS = Tree("order", (BOTTOM, TOP), "<=")


@dataclass(frozen=True, repr=False, kw_only=True)
class Characterization(Discovery):
    """The answer of ``characterize``. It is true only when an equivalent condition is proved.

    Attributes
    ----------
    statement : str
        What was asked about.
    condition : str or None
        The equivalent, if there is one. It is "bottom <= top" for a statement that always holds.
    proof : Proof or None
        Of the equivalence, and "open" if that was only checked. If no case satisfies the statement,
        it is the attempt to prove that none does.
    necessary, sufficient : list of str
        The statement implies each of the first, and each of the second implies it. All are proved.
    between : dict or None
        Where no equivalent is proved, a case that meets every necessary condition and no sufficient
        one.

    Examples
    --------
    >>> import partlat
    >>> c = partlat.characterize("a | b in between(a, b)")
    >>> c.condition, c.proof.status
    ('independent(a, b, given=a | b)', 'proved')
    """

    statement: str
    condition: str | None
    proof: Proof | None
    necessary: list[str] = field(hash=False)
    sufficient: list[str] = field(hash=False)
    between: FoundCase | None = field(hash=False)
    _undecided: tuple[Line, ...]

    def __bool__(self) -> bool:
        return self.condition is not None and bool(self.proof)

    @property
    def _working(self) -> Iterator[Line]:
        query = self._query
        statement = as_math(query.trees[0])
        if self.proof is None:
            yield (
                f"No equivalent in order and independence was found{query.under}: ",
                statement,
            )
        else:
            start = f"{'Proved' if self.proof else 'Open'}{query.under}: "
            if self.condition is None:
                yield (start, statement, " never holds")
            elif self.condition == typed(_ALWAYS):
                yield (start, statement, " always holds")
            else:
                yield (start, statement, " holds exactly when")
                yield (INDENT, INDENT, as_math(query.parse(self.condition)))
            yield from quoted(self.proof)
            if self.proof or self.condition is None:
                return
        for kind, texts in (("necessary", self.necessary), ("sufficient", self.sufficient)):
            yield (INDENT, f"Proved {kind}:" if texts else f"No {kind} condition was proved.")
            yield from ((INDENT, INDENT, as_math(query.parse(text))) for text in texts)
        yield from ((INDENT, *line) for line in self._undecided)

    def _data(self) -> dict[str, Any]:
        names = ("statement", "condition", "necessary", "sufficient", "between")
        proof = None if self.proof is None else self.proof.to_dict()
        return {**{name: getattr(self, name) for name in names}, **super()._data(), "proof": proof}


def characterize(
    statement: str,
    metric: MeasureLike = "vi",
    *,
    measures: Measures = None,
    base: float | None = None,
    tol: float = TOLERANCE,
) -> Characterization:
    """Find the shortest equivalent of a statement that speaks only of order and independence.

    It is a conjunction of ``x <= y``, ``x == y`` and ``independent(x, y, given=z)``. The terms are
    the variables, the ``&`` or the ``|`` of any of them, those of the statement, ``top`` and
    ``bottom``. With up to three variables, an order may also hold the ``&`` or ``|`` of two terms.
    Candidates are sifted on the small cases, and then both directions go to the prover. Where there
    is no equivalent, the result has the necessary and the sufficient conditions that were proved.

    Parameters
    ----------
    statement : str
        In the language of ``prove``, with at most four variables.
    metric : str, Measure or function, default "vi"
        The distance ``d``. A weighted metric is searched on its own elements.
    measures : list or dict, optional
        Your own measures, which the statement may call by name.
    base : float, optional
        The base of logarithms. Constants are read in the same unit.
    tol : float, default 1e-9
        How near two values must be to count as equal, where the metric returns floats.

    Returns
    -------
    Characterization

    Examples
    --------
    >>> characterize("b in between(a, c)").condition
    'a & c <= b and independent(a, c, given=b)'
    >>> characterize("a | b in between(a, b)", "mirkin").sufficient
    ['a <= b', 'b <= a']
    """
    tree = read_statement("the statement", statement, measures)
    if not tree.variables:
        raise InputError("the statement has no variable to put conditions on; give it to `prove`")
    limits.DISCOVERY_VARIABLES.check(len(tree.variables))
    query, total = Query(as_metric(metric, base, tol), measures, (tree,)), guarded(tree)
    conditions = Conditions(query, total)
    equivalent, proof = _equivalent(query, total, conditions)
    necessary: Sequence[Tree] = equivalent or ()
    sufficient = [] if equivalent is None else [equivalent]
    if not proof and conditions.wanted:
        necessary = _necessary(query, total, conditions)
        sufficient = _sufficient(query, total, conditions)
        # A longer equivalent may have the proof that the shortest lacks.
        if conditions.of_all(necessary) == conditions.wanted and (
            other := query.certify(_equivalence(total, necessary))
        ):
            equivalent, proof, sufficient = necessary, other, [necessary]
    undecided = conditions.of_all(necessary) if conditions.wanted and not proof else 0
    for one in sufficient:
        undecided &= ~conditions.of_all(one)
    between = conditions.first_of(undecided)
    return Characterization(
        query.metric,
        query.evaluator.precision,
        _query=query,
        statement=typed(tree),
        condition=None if equivalent is None else typed(_conjunction(equivalent)),
        proof=proof,
        necessary=list(map(typed, necessary)),
        sufficient=[typed(_conjunction(one)) for one in sufficient],
        between=None if between is None else FoundCase.of(query, tree, between),
        _undecided=tuple(
            (f"Between them, it {outcome} for ", *case_line(query.named(case)))
            for outcome, cases in (("holds", conditions.wanted), ("fails", ~conditions.wanted))
            if (case := conditions.first_of(undecided & cases))
        ),
    )


def _conjunction(conditions: Sequence[Tree]) -> Tree:
    return joined_by("and", conditions or [_ALWAYS])


def _equivalence(statement: Tree, conditions: Sequence[Tree]) -> Tree:
    return Tree("iff", (statement, _conjunction(conditions))) if conditions else statement


def _equivalent(
    query: Query, statement: Tree, conditions: Conditions
) -> tuple[Sequence[Tree] | None, Proof | None]:
    """The shortest conjunction that no counterexample rules out, and what the prover says of it."""
    for _ in range(_ROUNDS):
        implied = conditions.true_of(conditions.wanted)
        if not conditions.wanted:
            guess, claim = None, negated(statement)
        elif conditions.of_all(implied) == conditions.wanted:
            guess = conditions.shortest(implied)
            claim = _equivalence(statement, guess)
        else:
            break
        proof = query.prove(claim)
        if proof.status != "refuted":
            return guess, proof
        conditions.add(query.counterexample(proof))
    return None, None


def _necessary(query: Query, statement: Tree, conditions: Conditions) -> list[Tree]:
    """The shortest conjunction that says all that is proved to follow from the statement."""
    candidates, proved = conditions.true_of(conditions.wanted), list[Tree]()
    for _ in range(_MOST_TRIED):
        chosen = conditions.shortest(candidates)
        if (one := next((one for one in chosen if one not in proved), None)) is None:
            return chosen
        if query.certify(Tree("implies", (statement, one))):
            proved.append(one)
        else:
            candidates = [
                other for other in candidates if conditions.holds[other] != conditions.holds[one]
            ]
    return conditions.shortest(proved)


def _sufficient(query: Query, statement: Tree, conditions: Conditions) -> list[Sequence[Tree]]:
    """The weakest conjunctions that are proved to imply the statement. Each adds a case."""
    found: list[Sequence[Tree]] = []
    covered = tried = 0
    for cases in conditions.sufficient():
        if tried == _MOST_TRIED or len(found) == _MOST_SUFFICIENT:
            break
        if cases & ~covered:
            tried += 1
            guess = conditions.shortest(conditions.true_of(cases))
            if query.certify(Tree("implies", (_conjunction(guess), statement))):
                found.append(guess)
                covered |= cases
    return found
