"""Look for a certificate, then through every small case, then among larger ones."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from typing import Any

from partlat.lattice.errors import InputError, count_text, read_seed, whole_number
from partlat.metrics.claims.axiom import AxiomLike, Definition
from partlat.metrics.claims.axioms import resolve
from partlat.metrics.claims.cases import lettered
from partlat.metrics.claims.check.checker import (
    agrees_with_tree,
    bulk_tree,
    search,
    size_within_limits,
)
from partlat.metrics.claims.check.evaluator import CachedEvaluator, Evaluator
from partlat.metrics.claims.check.local_search import counterexample, may_sample
from partlat.metrics.claims.check.verdicts import ARROWS, AxiomVerdict, size_in_full, stated, worked
from partlat.metrics.claims.language.interpreter import Assignment
from partlat.metrics.claims.language.operators import guarded
from partlat.metrics.claims.language.printer import as_math
from partlat.metrics.claims.language.scope import Measures
from partlat.metrics.claims.language.tree import TRUE, Tree
from partlat.metrics.claims.prove.certificate import tree_of
from partlat.metrics.claims.prove.facts import Needs
from partlat.metrics.claims.prove.proof import Proof
from partlat.metrics.claims.prove.quotient import LimitReached, OutsideProver
from partlat.metrics.claims.prove.strategy import find_certificate
from partlat.metrics.core.metric import MeasureLike, Metric
from partlat.metrics.kinds.resolve import as_metric
from partlat.metrics.numbers.comparison import TOLERANCE, Precision, has_symbols, roughest
from partlat.metrics.numbers.symbolic import FOR_ALL_SYMBOLS
from partlat.metrics.results.base import working_of
from partlat.metrics.results.working import INDENT, Line, Math

# The most cases of one size that are all tried: in arrays, or one at a time.
_BULK, _SINGLE = 2_000_000, 5_000
_SHORT = 60  # nodes of a tree, past which fewer are
_MOST_NAMED = 5  # points, for a metric that must be called on every pair


def prove(
    claim: AxiomLike,
    metric: MeasureLike = "vi",
    *,
    measures: Measures = None,
    tries: int | None = None,
    seed: Any = 0,
    base: float | None = None,
    tol: float = TOLERANCE,
) -> Proof:
    """Prove a claim for every n, or find a counterexample, or say that it is open.

    A proof writes the claim as a sum of known facts and their products, and is checked in exact
    arithmetic. Failing one, every small case is tried, and then seeded larger ones.

    The prover reads each measure's own formula, which may use arithmetic, comparisons and the
    totals of `Statistics`, but not the cells one by one. A short float in it stands for its
    decimal, and no rounded value may decide a case. Reading cannot notice ``isinstance`` or
    ``type``, so a formula is also compared with what was read on some 40 tables, and a claim's
    function is run on the small cases. A proof also shows that each measure has a value wherever
    the claim reaches it, so give one that can divide by zero its ``undefined`` value.

    Parameters
    ----------
    claim : str, Axiom or function
        A claim such as ``"a & b in between(a, b)"``, an axiom's name, or a conjecture as ``check``
        takes it.
    metric : str, Measure or function, default "vi"
        The distance ``d``.
    measures : list or dict, optional
        Your own measures, which the claim may then call by name.
    tries : int, optional
        How many cases to try past the exhaustive sizes: by default 20,000, and fewer for a very
        long claim, a function that cannot be traced, or a measure from ``adjust``.
    seed : int, default 0
        The seed of those tries. The same call always gives the same result.
    base : float, optional
        The base of logarithms. Constants are read in the same unit.
    tol : float, default 1e-9
        How near two values must be to count as equal, where the metric returns floats.

    Returns
    -------
    Proof
        Its ``status`` is "proved", "refuted" or "open". It is true only when proved.

    See Also
    --------
    check : Try every case up to a size that you choose.

    Examples
    --------
    >>> print(prove("d(a, c) <= d(a, b) + d(b, c)"))
    Proved for every n under vi: d(a, c) <= d(a, b) + d(b, c)
      d(a, b) + d(b, c) − d(a, c)
         = 2·H(b | a & c)    (an entropy is never negative)
         + 2·I(a; c | b)     (a mutual information is never negative)
         ≥ 0
      So d(a, c) ≤ d(a, b) + d(b, c).
      Here d(x, y) = 2·H(x & y) − H(x) − H(y).
      The certificate was checked in exact arithmetic.
    >>> prove("d(a, a | b) <= d(a, b)", "mirkin").witness
    {'a': Partition('ab|cd'), 'b': Partition('acd|b')}
    """
    metric = as_metric(metric, base, tol)
    attempt = _Attempt(metric, *resolve(claim, measures), isinstance(claim, str))
    tries = None if tries is None else whole_number("tries", tries)
    seed = read_seed(seed)
    return attempt.certified() or attempt.searched(tries, seed)


def certify(
    claim: AxiomLike, metric: MeasureLike = "vi", *, measures: Measures = None
) -> Proof | None:
    """A proof of a claim if the quick search finds one, with no search for a counterexample."""
    name, parts = resolve(claim, measures)
    return _Attempt(as_metric(metric), name, parts, isinstance(claim, str)).certified()


def proved_verdict(
    metric: Metric, name: str, parts: Sequence[Definition], n: int
) -> AxiomVerdict | None:
    """The proof as a verdict, in place of a search up to n, if a certificate is found."""
    proof = _Attempt(metric, name, parts).certified()
    if proof is None:
        return None
    found = (metric, Precision.EXACT, True, (), tuple(working_of(proof)))
    return AxiomVerdict(*found, axiom=name, n=n, proved=True)


class _Attempt:
    """One claim under one metric, and what has stood in the way of proving it."""

    def __init__(
        self, metric: Metric, name: str, parts: Sequence[Definition], is_text: bool = False
    ) -> None:
        self.metric, self.name, self.parts, self.is_text = metric, name, parts, is_text
        self.tree = tree_of(parts)
        self.obstacle: OutsideProver | None = None
        self.result = partial(
            Proof,
            metric,
            claim=name,
            _tree=self.tree,
            _statement=_statement(parts, self.tree),
            _uses_metric=metric.is_weighted or any(part.uses_metric for part in parts),
        )

    @cached_property
    def _evaluator(self) -> CachedEvaluator:
        is_shared = self.metric.built_in_name and not self.metric.is_weighted
        return _shared_evaluator(self.metric) if is_shared else CachedEvaluator(self.metric)

    @cached_property
    def _seems_true(self) -> bool:
        """Whether it holds on the smallest cases, on which most false claims fail."""
        n = {1: 4, 2: 4, 3: 4, 4: 3}.get(max(part.arity for part in self.parts), 2)
        return self.metric.is_weighted or bool(search(self._evaluator, self.name, self.parts, n))

    def certified(self, thorough: bool = False) -> Proof | None:
        """The proof, if a certificate is found."""
        try:
            # A function that asks nothing may have lost its `return`: the search tells.
            if self.tree is None or self.tree == TRUE:
                raise OutsideProver("the claim says something that its language cannot")
            found = find_certificate(self.tree, self.metric, thorough, lambda: self._seems_true)
            if found is None and any(part.lacks_premise for part in self.parts):
                raise OutsideProver("the hypothesis says something that the language cannot")
            if found and not all(agrees_with_tree(self.metric, part) for part in self.parts):
                raise OutsideProver(
                    "the function treats real partitions otherwise than unknown ones"
                )
        except OutsideProver as obstacle:
            self.obstacle = obstacle
            return None
        if found is None:
            return None
        found = replace(found, claim=self.name, is_text=self.is_text)
        weights = "any weights" if found.needs == Needs.NOTHING else "any whole weights"
        return self.result(
            Precision.EXACT,
            status="proved",
            steps=found.steps,
            _derivation=found,
            _scope=weights if self.metric.is_weighted else "every n",
        )

    def searched(self, tries: int | None, seed: int) -> Proof:
        """Try every small case, then harder for a proof, and then larger cases."""
        metric, name, parts = self.metric, self.name, self.parts
        n = _exhaustive_size(metric, parts)
        verdict = search(self._evaluator, name, parts, n)
        if not verdict.applies:
            raise InputError(str(verdict))
        if not verdict:
            return self._refuted(verdict, verdict, size_in_full(verdict, n))
        # One try takes in the cases near the top and the bottom, and costs less than a long proof.
        failure, tried = self._larger_failure(n, 0 if tries == 0 else 1, seed)
        may_have_proof = self.obstacle is None or isinstance(self.obstacle, LimitReached)
        if failure is None and may_have_proof and (proof := self.certified(thorough=True)):
            return proof
        may_have_smaller = failure is None or failure.n > n + 1
        if may_have_smaller and tries not in (0, 1):
            failure, tried = self._larger_failure(n, tries, seed)
        n = size_in_full(verdict, n)
        return (
            self._open(verdict, n, tried) if failure is None else self._refuted(verdict, failure, n)
        )

    def _larger_failure(
        self, n: int, tries: int | None, seed: int
    ) -> tuple[AxiomVerdict | None, int]:
        """The working on a counterexample of more than n points, if any, and the tries made."""
        tried = 0
        for part in () if self.metric.is_weighted or _is_symbolic(self.metric) else self.parts:
            case, tried = counterexample(self._evaluator, part, n, tries, seed)
            if case:
                return worked(self.metric, self.name, part, case), tried
        return None, tried

    def _open(self, verdict: AxiomVerdict, n: int, tried: int) -> Proof:
        reason: Any = "no certificate"
        why = "the known facts give no proof, which does not make the claim false"
        if isinstance(self.obstacle, LimitReached):
            reason, why = "limit reached", "a proof would need too many cases, terms or products"
        elif self.obstacle:
            reason, why = "outside the prover", str(self.obstacle)
        notes = ((f"{reason.capitalize()}: {why}.",), (_extent(verdict, n, self.metric, tried),))
        return self.result(
            verdict.precision, status="open", reason=reason, verdict=verdict, n=n, _notes=notes
        )

    def _refuted(self, verdict: AxiomVerdict, failure: AxiomVerdict, n: int) -> Proof:
        """A claim's ``failure``, once every case was tried up to n."""
        parsed = self.parts[0].parsed
        variables = max((part.variables for part in self.parts), key=len)
        variables = () if parsed and not parsed.variables else variables
        notes = _other_direction(self.metric, self.tree, variables, failure)
        if failure.n > n + 1:
            notes.append((f"Every case was tried only up to n = {n}, so a smaller one may exist.",))
        return self.result(
            roughest(verdict.precision, failure.precision),
            status="refuted",
            verdict=failure,
            n=failure.n,
            minimal=failure.n <= n + 1 and not self.metric.is_weighted,
            _variables=variables,
            _notes=tuple(notes),
        )


def _statement(parts: Sequence[Definition], tree: Tree | None) -> tuple[Line, ...]:
    """What a claim that is known by a name says."""
    lines = [line for part in parts for line in stated(part)]
    if tree and not parts[0].parsed and as_math(tree).text != parts[0].statement:
        is_whole = not any(part.lacks_premise for part in parts)
        given = () if is_whole else ("its hypothesis", Math(" => ", r" \implies "))
        lines.append((INDENT, "Read as: ", *given, as_math(tree)))
    return tuple(lines)


@lru_cache(maxsize=8)
def _shared_evaluator(metric: Metric) -> CachedEvaluator:
    """The values of a built-in metric, which no one can change between calls."""
    return CachedEvaluator(metric)


def _exhaustive_size(metric: Metric, parts: Sequence[Definition]) -> int:
    """How far every case is tried: as far as takes about a second."""
    if metric.is_weighted:
        return size_within_limits(None, [metric], parts)
    named = not metric.sees_only_table or any(part.sees_names for part in parts)
    n = _MOST_NAMED if named else 7 + all(part.arity < 3 for part in parts)
    for part in parts:
        tree = bulk_tree(part)
        size = sum(1 for _ in whole.walk()) if (whole := tree or part.parsed) else 0
        most = (_BULK if tree else _SINGLE) * _SHORT // max(_SHORT, size)
        while n > 2 and part.domain.count(n, named or (not tree and part.needs_labels(n))) > most:
            n -= 1
    is_slow = may_sample(metric) or (parts[0].is_ours and not parts[0].tree)
    return min(n, 6) if is_slow or _is_symbolic(metric) else n


def _is_symbolic(metric: Metric) -> bool:
    return has_symbols(metric(lettered([0, 0, 1]), lettered([0, 1, 1])))


def _extent(verdict: AxiomVerdict, n: int, metric: Metric, tried: int) -> str:
    decided = "" if verdict.is_exact else f", decided {verdict.precision.phrase}"
    if metric.is_weighted:
        return f"It holds for all partitions of the {n} elements that have weights{decided}."
    more = f", and {count_text(tried)} tries at larger n found no counterexample" if tried else ""
    symbols = f" and {FOR_ALL_SYMBOLS}" if _is_symbolic(metric) else ""
    return f"It holds for all n ≤ {n}{symbols}{decided}{more}."


def _other_direction(
    metric: Metric, tree: Tree | None, variables: Sequence[str], failure: AxiomVerdict
) -> list[Line]:
    """For a failed <=>, whether the direction that the witness leaves alone can be proved."""
    if not (tree and tree.op == "iff" and guarded(tree) == tree):
        return []
    values = Assignment(Evaluator(metric), variables, failure.witness)
    is_forward = values.decide(tree.args[1])[0]
    try:
        found = find_certificate(Tree("implies", tree.args[:: 1 if is_forward else -1]), metric)
    except OutsideProver:
        return []
    return [("The direction ", ARROWS[is_forward], " is proved for every n.")] if found else []
