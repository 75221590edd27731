"""The verdict on an axiom: a worked instance, or how far a search went."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from partlat.lattice.errors import InputError, count_text, plural
from partlat.lattice.partition import Partition, from_codes
from partlat.metrics.claims.axiom import Definition, listed
from partlat.metrics.claims.cases import Case
from partlat.metrics.claims.check.evaluator import Evaluator, NotApplicableError
from partlat.metrics.claims.check.rounding import tolerance
from partlat.metrics.claims.language.expressions import Expression, Known, Relation
from partlat.metrics.claims.language.interpreter import Assignment, SimpleTruth
from partlat.metrics.claims.language.printer import as_math
from partlat.metrics.claims.language.signs import UNORDERED
from partlat.metrics.claims.language.tree import Tree
from partlat.metrics.core.metric import Metric
from partlat.metrics.numbers.comparison import (
    Number,
    Precision,
    has_symbols,
    precision_of,
    roughest,
)
from partlat.metrics.numbers.quantity import NATS, Quantity
from partlat.metrics.numbers.symbolic import FOR_ALL_SYMBOLS
from partlat.metrics.results.verdict import Evidence, Side, Verdict
from partlat.metrics.results.working import (
    EQUALS,
    INDENT,
    Distance,
    Line,
    Math,
    Piece,
    bare,
    equals,
    joined,
)

_Shown: TypeAlias = list[tuple[Relation, int]]  # each with the outcome of comparing its sides
_MOST_TERMS = 8  # a longer sum is shown by its total
_MOST_RELATIONS = 3
_NOUNS = {1: "partition", 2: "pair", 3: "triple"}
_CAVEATS = {
    Precision.PREDICATE: (
        "The statement gave True or False by itself, so any floats in it had no tolerance.",
        "For an exact verdict, return a comparison of d(a, b), d.entropy(a) or d.log(k).",
    ),
    Precision.SAMPLED: ("This was decided from sampled values, so a small gap may be chance.",),
}
_OUTCOMES = {-1: "is less", 0: "they are equal", 1: "is greater", UNORDERED: "differs"}
_MOST_REASONS = 6
ARROWS = {True: Math("=>", r"{\Rightarrow}"), False: Math("<=", r"{\Leftarrow}")}  # by "is forward"


class DecidingPart(NamedTuple):
    """A statement that helped to decide a claim, and whether its two sides were worked out."""

    statement: Tree
    holds: bool
    has_sides: bool


@dataclass(frozen=True, repr=False, kw_only=True)
class AxiomVerdict(Verdict):
    """A Verdict from ``check``.

    ``n`` is the size of the witness or, when the axiom holds, how far the search went. ``cases``
    counts the labelled cases that a pass covers. ``applies`` is false when the axiom has no meaning
    for the metric, and then so is ``holds``. ``proved`` is true only in ``properties(prove=True)``,
    where a certificate shows that the axiom holds for every n.

    >>> import partlat
    >>> v = partlat.check("vi", "A1", n=3)
    >>> v.axiom, v.holds, v.n, v.cases
    ('A1', True, 3, 30)
    """

    axiom: str
    n: int
    cases: int | None = None
    applies: bool = True
    proved: bool = False
    _named: tuple[tuple[Tree, Partition], ...] = ()
    _parts: tuple[DecidingPart, ...] = ()
    _under: str = ""
    _assumed_from: int | None = None  # the first size at which names were taken not to matter

    def _data(self) -> dict[str, Any]:
        own = {"axiom": self.axiom, "n": self.n, "cases": self.cases, "applies": self.applies}
        return {**own, "proved": self.proved, **super()._data()}


def named_terms(verdict: AxiomVerdict) -> dict[Tree, Partition]:
    """The partitions that a claim speaks of, at the case that was worked: its variables first."""
    return dict(verdict._named)


def deciding_parts(verdict: AxiomVerdict) -> tuple[DecidingPart, ...]:
    """The parts of a claim that its working shows. The last with sides has the verdict's."""
    return verdict._parts


def under_metric(verdict: AxiomVerdict) -> str:
    """The words " under vi" for a worked case, or nothing if its claim does not use d."""
    return verdict._under


def size_in_full(verdict: AxiomVerdict, n: int) -> int:
    """How far a search up to n went without taking a function to ignore the elements' names."""
    return verdict._assumed_from - 1 if verdict._assumed_from else n


def _assumption(name: str, assumed_from: int | None) -> list[Line]:
    note = f"From n = {assumed_from}, one case stood for all its relabellings"
    line = (INDENT, f"{note}, which takes {name} to ignore the elements' names.")
    return [line] if assumed_from else []


def stated(axiom: Definition) -> list[Line]:
    """What an axiom that is known by a name says, and whose it is."""
    source = (INDENT, INDENT, f"({axiom.source})") if axiom.source else ()
    return [(INDENT, f"{axiom.name}: {axiom.statement}", *source)] if axiom.statement else []


def subject(name: str, axiom: Definition) -> Piece:
    """How a sentence about an axiom starts."""
    if axiom.parsed and not axiom.statement:
        return Math(name, as_math(axiom.parsed).latex)
    return "Y" + name[1:] if name.startswith("your ") else name


def _under(metric: Metric, axiom: Definition) -> str:
    return f" under {metric.title}" if axiom.uses_metric or metric.is_weighted else ""


def passed(
    metric: Metric,
    name: str,
    n: int,
    covered: Sequence[tuple[Definition, list[int]]],
    precision: Precision,
    assumed_from: int | None,
    saw_symbols: bool,
) -> AxiomVerdict:
    """The verdict of a search that found nothing, from each axiom's count of cases at each size."""
    extent: Line = (f"all n ≤ {n}",)
    if metric.ground:
        extent = ("all partitions of ", from_codes(metric.ground, np.zeros(n, dtype=np.int64)))
    start, under = (subject(name, covered[0][0]), " holds for "), _under(metric, covered[0][0])
    lines: list[Line] = [(*start, *extent, f"{under}, decided {precision.phrase}")]
    for axiom, counts in covered:
        lines += stated(axiom)
        text = f"That covers {plural(sum(counts), _NOUNS.get(axiom.arity, 'case'))}"
        last = f", {count_text(counts[-1])} of them at n = {n}" if counts[1:] else ""
        lines.append((INDENT, text + last + "." if sum(counts) else "No case is this small."))
    if saw_symbols:
        lines.append((INDENT, f"Each holds {FOR_ALL_SYMBOLS}."))
    lines += _assumption(name, assumed_from)
    limit = "The weights belong to these elements, so no others were tried."
    lines.append(
        (INDENT, limit if metric.is_weighted else "For larger n this is evidence, and no more.")
    )
    total = sum(sum(counts) for _, counts in covered)
    found = (metric, precision, True, (), tuple(lines))
    return AxiomVerdict(*found, axiom=name, n=n, cases=total, _assumed_from=assumed_from)


def inapplicable(
    metric: Metric, name: str, error: NotApplicableError, case: Case = ()
) -> AxiomVerdict:
    """The verdict on an axiom that has no meaning for the metric."""
    why, *terms = error.args
    lines = ((f"{name} does not apply to {metric.title}: {why}",), *_values(terms, metric))
    case = (terms[0].a, terms[0].b) if terms else case
    evidence = Evidence(Side.sum_of(terms[:1]), Side.sum_of(terms[1:])) if terms else Evidence()
    found = (metric, precision_of(term.value for term in terms), False, case, lines, evidence)
    return AxiomVerdict(
        *found,
        axiom=name,
        n=case[0].n if case else 0,
        applies=False,
        _under=f" under {metric.title}",
    )


def _values(terms: Sequence[Distance], metric: Metric) -> list[Line]:
    return [(INDENT, term, *equals(metric.quantity(term.value))) for term in terms]


def worked(
    metric: Metric,
    name: str,
    axiom: Definition,
    case: Case,
    searched: Precision | None = None,
    assumed_from: int | None = None,
) -> AxiomVerdict:
    """Work out one case. ``searched`` is the precision of the search that found it, if any."""
    evaluator, n = Evaluator(metric), case[0].n
    values = Assignment(evaluator, axiom.variables, case[: axiom.arity])
    named = values.named(axiom.parsed) if axiom.parsed else {}
    parts: tuple[DecidingPart, ...] = ()
    try:
        if axiom.parsed:
            holds, reasons = values.decide(axiom.parsed)
            shown, working = _work_claim(evaluator, axiom.parsed, values, holds, reasons)
            working = [*listing(named), *working]
            parts = tuple(
                DecidingPart(*one[:2], one[2] is not None) for one in reasons[-_MOST_REASONS:]
            )
        else:
            holds, shown = _work_function(evaluator, axiom, case)
            working = [line for one in shown for line in _equation(*one, evaluator)]
    except NotApplicableError as error:
        return inapplicable(metric, name, error, case)
    if evaluator.undefined and not holds:
        shown, working = [], [*listing(named), (INDENT, *evaluator.undefined.line, ".")]
    witness = (shown[-1][0].witness if shown else ()) or case
    precision = roughest(evaluator.precision, searched or Precision.EXACT)
    assumed_from = assumed_from if assumed_from and assumed_from < n else None
    first = "" if assumed_from else "first "
    where = f", {first}at n = {n}," if searched and not metric.is_weighted else ""
    heading = f" {'holds' if holds else 'fails'}{_under(metric, axiom)}{where} on "
    lines = [(subject(name, axiom), heading, *joined(witness, ", ")), *stated(axiom), *working]
    left = right = None
    if shown:
        relation, outcome = shown[-1]
        # The gap must follow the verdict.
        tol = 0.0 if outcome else tolerance(relation.left - relation.right, metric)
        metric = replace(metric, tol=tol)
        left, right = (_side(one, relation, evaluator) for one in (relation.left, relation.right))
    else:
        lines += _values(list(dict.fromkeys(evaluator.measured))[:_MOST_TERMS], metric)
    lines += [(INDENT, line) for line in _CAVEATS.get(evaluator.precision, ())]
    lines += _assumption(name, assumed_from)
    statement = f"{axiom.name}: {axiom.statement}" if axiom.statement else ""
    evidence = Evidence(left, right, statement=statement)
    found = (metric, precision, holds, witness, tuple(lines), evidence)
    cases = 1 if holds else None
    return AxiomVerdict(
        *found,
        axiom=name,
        n=n,
        cases=cases,
        _named=tuple(named.items()),
        _parts=parts,
        _under=_under(metric, axiom),
        _assumed_from=assumed_from,
    )


def listing(named: dict[Tree, Partition]) -> list[Line]:
    """The variables' values, and then those of the terms that are made of them."""
    lines: list[Line] = []
    for group in ([n for n in named if n.op == "variable"], [n for n in named if n.args]):
        pieces = [piece for one in group for piece in (", ", as_math(one), EQUALS, named[one])]
        lines += [(INDENT, *pieces[at + 1 : at + 16]) for at in range(0, len(pieces), 16)]
    return lines


def _work_function(d: Evaluator, axiom: Definition, case: Case) -> tuple[bool, _Shown]:
    holds, asked = True, False
    shown: _Shown = []
    for demand in axiom.demands(d, case) if not axiom.premise or axiom.premise(*case) else ():
        asked, holds = True, bool(demand)
        # A comparison that was returned is the point. Any before it only led there.
        decided = d.decided[-1:] if isinstance(demand, Relation) else d.decided[:]
        shown = [*shown, *decided] if holds else decided
        d.decided.clear()
        if not holds:
            break
    if not asked:
        needs = f"it needs {axiom.needs}" if axiom.needs else "it returned None"
        raise InputError(f"{axiom.name} asks nothing of {listed(case)}: {needs}")
    return holds, shown[-_MOST_RELATIONS:]


def _work_claim(
    d: Evaluator, tree: Tree, values: Assignment, holds: bool, reasons: Sequence[SimpleTruth]
) -> tuple[_Shown, list[Line]]:
    """The truth and the sides of each part that shows whether a claim holds."""
    outcomes = {id(relation): outcome for relation, outcome in d.decided}
    lines: list[Line] = []
    if tree.op == "iff" and not holds and not d.undefined:
        is_forward = values.decide(tree.args[0])[0]
        sides = "left side holds, and the right" if is_forward else "right side holds, and the left"
        lines.append(
            (INDENT, "The direction ", ARROWS[is_forward], f" fails: the {sides} does not.")
        )
    shown: _Shown = []
    for statement, truth, relation in reasons[-_MOST_REASONS:]:
        indent: Line = () if statement == tree else (INDENT,)
        if indent:
            lines.append((INDENT, as_math(statement), " holds" if truth else " fails"))
        if relation is not None:
            shown.append((relation, outcomes[id(relation)]))
            lines += [(*indent, *line) for line in _equation(*shown[-1], d)]
    if len(reasons) > _MOST_REASONS:
        lines.append((INDENT, f"… and {plural(len(reasons) - _MOST_REASONS, 'more part')}"))
    return shown, lines


def _side(side: Expression, relation: Relation, d: Evaluator) -> Side:
    shown = _quantities(side, relation, d)(side.value)
    others = (term.measured for term in side.terms() if isinstance(term, Known) and term.measured)
    return Side(side.value, tuple(side.distances()), shown, tuple(others))


def _quantities(side: Expression, relation: Relation, d: Evaluator) -> Callable[[Number], Quantity]:
    """What shows a side's values: in the unit of d, if all its terms are in that."""
    if all(term is d.one for _, term in side.parts):  # a plain number is in the other side's unit
        side = relation.left - relation.right
    if all(_has_unit(term, d.metric) for _, term in side.parts):
        return d.metric.quantity
    return lambda value: Quantity(value if d.one.value == 1 else value / d.one.value)


def _has_unit(term: Distance | Known, metric: Metric) -> bool:
    """Whether a term is in the unit of d, as counts and products of distances are not."""
    if isinstance(term, Distance):
        return True
    if term.operator and term.operator.keeps_unit:
        return all(_has_unit(one, metric) for inner in term.inside for _, one in inner.parts)
    if term.is_logarithm:
        return metric.unit.natural == NATS
    return not (term.operator or term.measured)


def _equation(relation: Relation, outcome: int, d: Evaluator) -> Iterator[Line]:
    for which, side in (("left: ", relation.left), ("right: ", relation.right)):
        yield from _side_lines(which, side, _quantities(side, relation, d))
    quantity = _quantities(relation.left - relation.right, relation, d)
    left, right = relation.left.value, relation.right.value
    phrase = precision_of([left, right]).phrase
    gap = (": gap", *equals(quantity(left - right if outcome else 0)))
    if not relation.sign.admits(outcome):
        text = f"The left should {relation.sign.words} the right, but {_OUTCOMES[outcome]}"
        yield (INDENT, text, *(gap if outcome else (f" {phrase}.",)))
    elif outcome:
        yield (INDENT, f"The left {_OUTCOMES[outcome]}", *gap)
    else:
        always = f" It is so {FOR_ALL_SYMBOLS}." if has_symbols(left) else ""
        how = ", exactly" if phrase == "exactly" else f" {phrase}"
        yield (INDENT, f"The two are equal{how}.{always}")


def _side_lines(
    which: str, side: Expression, quantity: Callable[[Number], Quantity]
) -> Iterator[Line]:
    def show(value: Number, bracketed: bool) -> Math:
        return bare(quantity(value), bracketed)

    total, parts = quantity(side.value), side.parts
    if len(parts) <= 1 and not any(
        isinstance(term, Distance) or term.measured or term.operator for _, term in parts
    ):
        yield (INDENT, which, total)
    elif len(parts) > _MOST_TERMS:
        yield (INDENT, which, *(side.label or (f"a sum of {len(parts)} terms",)), *equals(total))
    else:
        start: Line = (INDENT, which)
        if side.label:
            yield (*start, *side.label)
            start = (INDENT, INDENT, EQUALS)
        if len(parts) == 1 and parts[0][0] == 1:
            yield (*start, *side.written(), *equals(total))
        else:
            yield (*start, *side.written())
            yield (INDENT, INDENT, EQUALS, *side.written(show), *equals(total))
