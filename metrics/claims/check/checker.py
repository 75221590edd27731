"""Check an axiom on every case up to some size, smallest first, or work one instance of it."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import numpy as np

from partlat.lattice import limits
from partlat.lattice.errors import InputError, brief, plural, whole_number
from partlat.lattice.labels.ground_set import GroundSet
from partlat.lattice.partition import Partition, as_partitions
from partlat.metrics.claims.axiom import AxiomLike, Definition, listed
from partlat.metrics.claims.axioms import resolve
from partlat.metrics.claims.cases import Case, Chunk, case_of, letters
from partlat.metrics.claims.check.arrays import search_in_bulk
from partlat.metrics.claims.check.evaluator import CachedEvaluator, NotApplicableError
from partlat.metrics.claims.check.floats import takes_floats
from partlat.metrics.claims.check.verdicts import AxiomVerdict, inapplicable, passed, worked
from partlat.metrics.claims.language.interpreter import Assignment
from partlat.metrics.claims.language.operators import lowered
from partlat.metrics.claims.language.scope import Measures
from partlat.metrics.claims.language.tracer import looks_inside
from partlat.metrics.claims.language.tree import FALSE, TRUE, Tree
from partlat.metrics.core.metric import MeasureLike, Metric
from partlat.metrics.kinds.resolve import as_metric
from partlat.metrics.numbers.comparison import TOLERANCE, Precision, roughest
from partlat.metrics.parallel.runner import run

# Points. Such work is done before a worker could start. Size 1 is a single chunk, so it is serial
# anyway, and lets the runner refuse a bad n_jobs.
_ALWAYS_SERIAL = 4
_USUAL_SIZE = 6  # points
# Cases of one size on which a function is run itself, where its tree stands for it.
_RUN_FOR_PROOF, _RUN_FOR_CHECK = 20_000, 200
_SAMPLED_SIZES = (4, 5, 6, 7, 8, 9, 12, 24)
_SAMPLES = 24  # of each of those sizes


def check(
    metric: MeasureLike,
    axiom: AxiomLike,
    n: int | None = None,
    *,
    on: Any = None,
    measures: Measures = None,
    base: float | None = None,
    tol: float = TOLERANCE,
    n_jobs: int | None = None,
) -> AxiomVerdict:
    """Whether a metric satisfies an axiom for all partitions of up to ``n`` elements.

    A failure has a smallest witness. A pass is evidence for larger sizes, and no proof: for
    that, see ``prove``.

    Parameters
    ----------
    metric : str, Measure or function
        The distance ``d``. An index whose best value is 1 is tested as 1 − index. A Measure must
        ignore the order of its table's rows and columns, and is refused if tables of up to 4
        points show that it does not.
    axiom : str, Axiom or function
        A built-in axiom's name, a claim such as ``"d(a, a & b) <= d(a, b)"``, or a conjecture
        such as ``lambda d, a, b: d(a, a & b) <= d(a, b)``. A bare function that looks inside a
        partition may see the elements' names, so it gets every labelled case while a size has at
        most 150,000. Past that, the verdict says that one case stood for all its relabellings.
    n : int, optional
        The most elements to try: by default 6, or 5 if the metric is a function of two partitions,
        and fewer for a claim in many variables. A weighted metric is tried on its own elements.
    on : partition or tuple of partitions, optional
        Work only this instance, which may be of any size. The variables of a claim go in
        alphabetical order. A failure's ``witness`` can be passed back here. For ``locality`` and
        ``constant-baseline``, the first pair is enough.
    measures : list or dict, optional
        Your own Measures or functions of two partitions, for a claim to call by name. Built-in
        measures need no listing.
    base : float, optional
        The base of logarithms. Constants are read in the same unit.
    tol : float, default 1e-9
        How far off a measure's floats may be, as a share of their size. It is used only where
        a measure returns floats. A computed float in a function, such as ``math.log(2)``, may be
        off by 1e-14. One of up to 10 digits, or one such as ``1 / 3``, is read as it was typed.
    n_jobs : int, optional
        Worker processes, or −1 for every core. It never changes the verdict or the witness.

    Returns
    -------
    AxiomVerdict
        True if the axiom held. It prints its working. ``path`` does not apply if an edge's weight
        depends on its direction, or is not positive and finite.

    Notes
    -----
    A claim in three or more variables is decided on many cases at once, and so is a function that
    makes only comparisons. Any other statement about triples takes minutes at n = 8.

    Examples
    --------
    >>> print(check("van_dongen", "A2", n=8))
    A2 fails under van_dongen, first at n = 4, on ab|cd
      A2: d(bottom, C) + d(C, top) = d(bottom, top)    (Meilă 2005)
      left: d(a|b|c|d, ab|cd) + d(ab|cd, abcd)
         = 1/4 + 1/4 = 1/2 = 0.5
      right: d(a|b|c|d, abcd) = 3/8 = 0.375
      The left should equal the right, but is greater: gap = 1/8 = 0.125
    >>> check("vi", "A3", n=5).holds, check("vi", "A3", on=("ab|cd", "ac|bd")).left
    (True, 2*log(2))
    """
    metric = as_metric(metric, base, tol)
    name, parts = resolve(axiom, measures)
    if on is None:
        size = size_within_limits(n, [metric], parts)
        return search(CachedEvaluator(metric), name, parts, size, n_jobs)
    if n is not None:
        raise InputError("give n, to search every case, or on, to work one; not both")
    return _instance(metric, name, parts, on)


def size_within_limits(
    n: int | None, metrics: Sequence[Metric], axioms: Iterable[Definition]
) -> int:
    """The size to search up to, or a refusal. A weighted metric has only its own size."""
    axioms, plain = list(axioms), [metric for metric in metrics if not metric.is_weighted]
    named = any(not one.sees_only_table or any(a.sees_names for a in axioms) for one in plain)
    size = _USUAL_SIZE - named if n is None else whole_number("n", n, 1)
    if named:
        limits.CHECK_NAMED.check(size)
    own_sizes = [len(metric.ground) for metric in metrics if metric.ground]
    for own in own_sizes:
        limits.CHECK_WEIGHTED.check(own)
        if n is not None and size < own:
            raise InputError(
                f"the weights are for {own} elements, so n cannot be {n}; leave it out"
            )
    if any(axiom.arity >= 3 for axiom in axioms):
        limits.CHECK_TRIPLES.check(size)
    limits.CHECK_PAIRS.check(size)
    for axiom in (axiom for axiom in axioms if axiom.arity > 3):
        limit = limits.CHECK_CASES if bulk_tree(axiom) else limits.CHECK_CALLS
        while n is None and axiom.domain.count(size, named) > limit.most:
            size -= 1
        for own in own_sizes:
            limit.check(axiom.domain.count(own, True))
        if len(own_sizes) < len(metrics):
            limit.check(axiom.domain.count(size, named))
    return max(own_sizes) if len(own_sizes) == len(metrics) else size


def bulk_tree(axiom: Definition) -> Tree | None:
    """The tree by which many cases are decided at once, if there is one and that pays.

    A function of a triple that branches is run case by case, since its verdict says whether it
    asked anything of each, and whether it decided by itself.
    """
    traced = axiom.traced if axiom.arity >= 3 else None
    if not traced or not (traced.is_straight or axiom.arity > 3) or traced.tree in (TRUE, FALSE):
        return None
    return tree if takes_floats(tree := lowered(traced.tree)) else None


def agrees_with_tree(metric: Metric, axiom: Definition) -> bool:
    """Whether a user's function, whose tree is proved, itself holds on small and sampled cases.

    Tracing cannot see everything that a function may do, such as asking ``type(a)``.
    """
    return _holds_when_run(CachedEvaluator(metric), axiom, max(_SAMPLED_SIZES), _RUN_FOR_PROOF)


def _holds_when_run(d: CachedEvaluator, axiom: Definition, n: int, most: int) -> bool:
    if axiom.parsed or axiom.is_ours:
        return True
    sizes = range(1, min(n, _USUAL_SIZE) + 1)
    grounds = [d.metric.ground] if d.metric.ground else map(letters, sizes)
    small = (one for one in grounds if axiom.domain.count(len(one), d.sees_names) <= most)
    chunks = (chunk for one in small for chunk in axiom.domain.chunks(one, d.sees_names))
    if any(_case_by_case(d, axiom, chunk)[1] for chunk in chunks):
        return False
    random = np.random.default_rng(0)
    sampled = [size for size in _SAMPLED_SIZES if size <= n and not d.metric.is_weighted]
    for size, _ in itertools.product(sampled, range(_SAMPLES)):
        # From one block to so many labels that nearly every point is alone.
        blocks = random.choice([1, 2, 3, size, size**4], (axiom.arity, 1))
        if not all(axiom.demands(d, case_of(random.integers(blocks, size=(axiom.arity, size))))):
            return False
    return True


def _instance(metric: Metric, name: str, parts: Sequence[Definition], on: Any) -> AxiomVerdict:
    if len(parts) > 1:
        names = ", ".join(part.name for part in parts)
        raise InputError(f"{name} is several axioms; to work an instance, take one of {names}")
    (axiom,) = parts
    on = list(on) if isinstance(on, Iterator) else on
    rows = isinstance(on, np.ndarray) and on.ndim == 2
    several = rows or (isinstance(on, tuple | list) and not any(map(_is_label, on)))
    given = tuple(on) if several else (on,)
    if len(given) not in (axiom.arity, *axiom.longer):
        if axiom.arity > 1 or not isinstance(on, list) or any(map(_is_partition, given)):
            wanted = plural(axiom.arity, "partition")
            raise InputError(f"{name} is about {wanted}, and on={brief(on)} gives {len(given)}")
        given = (on,)  # the blocks or the labels of one partition
    return worked(metric, name, axiom, tuple(as_partitions(*given)))


def _is_label(given: Any) -> bool:
    return isinstance(given, int | float | np.number)


def _is_partition(given: Any) -> bool:
    return isinstance(given, Partition) or (isinstance(given, str) and bool({*"|/"} & {*given}))


@dataclass(frozen=True)
class _Finding:
    """What one chunk showed."""

    covered: int
    precision: Precision
    failure: Case | NotApplicableError | None
    saw_symbols: bool


def search(
    evaluator: CachedEvaluator,
    name: str,
    parts: Sequence[Definition],
    n: int,
    n_jobs: int | None = None,
) -> AxiomVerdict:
    """Try each size in turn, with every part of the axiom, and stop at the first failure."""
    verdict = _search(evaluator, name, parts, list(map(bulk_tree, parts)), n, n_jobs)
    in_bulk = (axiom for axiom in parts if verdict and bulk_tree(axiom))
    if all(_holds_when_run(evaluator.sharing(), axiom, n, _RUN_FOR_CHECK) for axiom in in_bulk):
        return verdict
    return _search(evaluator, name, parts, [None] * len(parts), n, n_jobs)


def _search(
    evaluator: CachedEvaluator,
    name: str,
    parts: Sequence[Definition],
    trees: Sequence[Tree | None],
    n: int,
    n_jobs: int | None,
) -> AxiomVerdict:
    metric, precision, assumed_from = evaluator.metric, Precision.EXACT, None
    grounds = [metric.ground] if metric.ground else list(map(letters, range(1, n + 1)))
    saw_symbols = False
    covered: list[tuple[Definition, list[int]]] = [(axiom, []) for axiom in parts]
    for ground in grounds:
        evaluator.require_order_free(size := len(ground))
        for (axiom, counts), tree in zip(covered, trees, strict=True):
            counts.append(0)
            labelled = _needs_labels(evaluator, axiom, ground)
            for measure in axiom.measures:
                evaluator.evaluator_of(measure).require_order_free(size)
            if axiom.is_bare and not (labelled or axiom.traced or axiom.needs_labels(size)):
                assumed_from = assumed_from or size
            findings = run(
                _search_chunk,
                (evaluator, axiom, tree),
                axiom.domain.chunks(ground, labelled),
                label=f"{axiom.name}, n = {size}",
                n_jobs=n_jobs if size > _ALWAYS_SERIAL or ground is grounds[0] else 1,
            )
            with closing(findings):
                for finding in findings:
                    precision = roughest(precision, finding.precision)
                    counts[-1] += finding.covered
                    saw_symbols |= finding.saw_symbols
                    if finding.failure is not None:
                        return _failed(
                            metric, name, axiom, finding.failure, precision, assumed_from
                        )
    if not parts[0].is_ours and not any(covered[0][1]):
        raise InputError(
            f"{name} returned None for every case up to n = {n}, so nothing was tested. "
            "Check that it returns its comparison, or take a larger n"
        )
    return passed(metric, name, size, covered, precision, assumed_from, saw_symbols)


def _needs_labels(d: CachedEvaluator, axiom: Definition, ground: GroundSet) -> bool:
    """Whether to try every labelled case, since one may not stand for all its relabellings."""
    if d.sees_names or axiom.sees_names:
        return True
    chunks = axiom.domain.chunks(ground, False) if axiom.needs_labels(len(ground)) else ()
    return any(
        looks_inside(axiom.demands, axiom.variables, Assignment(d.sharing(), axiom.variables, case))
        for chunk in chunks
        for case, _ in axiom.domain.cases(chunk)
    )


def _failed(
    metric: Metric,
    name: str,
    axiom: Definition,
    failure: Case | NotApplicableError,
    precision: Precision,
    assumed_from: int | None,
) -> AxiomVerdict:
    if isinstance(failure, NotApplicableError):
        return inapplicable(metric, name, failure)
    verdict = worked(metric, name, axiom, failure, precision, assumed_from)
    if verdict.holds:
        raise InputError(
            f"{name} failed on {listed(failure)} under {metric.title}, and then held there. The "
            "metric must give one value for each pair, and a Measure one for each table, whatever "
            "the order of its rows and columns"
        )
    return verdict


def _search_chunk(
    shared: tuple[CachedEvaluator, Definition, Tree | None], chunk: Chunk
) -> _Finding:
    evaluator, axiom, tree = shared[0].sharing(), *shared[1:]
    failure: Case | NotApplicableError | None
    try:
        if tree is None:
            covered, failure = _case_by_case(evaluator, axiom, chunk)
        else:
            covered, failure = search_in_bulk(evaluator, axiom, tree, chunk)
    except NotApplicableError as error:
        covered, failure = 0, error
    return _Finding(covered, evaluator.precision, failure, evaluator.saw_symbols)


def _case_by_case(d: CachedEvaluator, axiom: Definition, chunk: Chunk) -> tuple[int, Case | None]:
    covered = 0
    for case, weight in axiom.domain.cases(chunk):
        asked = False
        for demand in axiom.demands(d, case):
            asked = True
            if not demand:
                return covered, case
        covered += weight * asked
    return covered, None
