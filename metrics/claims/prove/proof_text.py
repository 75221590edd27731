"""A certificate as lines that a person can follow, each of which names its fact."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from partlat.metrics.claims.language.operators import lowered
from partlat.metrics.claims.language.printer import as_math
from partlat.metrics.claims.language.tree import Tree, combined, negated, variable
from partlat.metrics.claims.prove.assumptions import Assumption, EqualityAssumption, SignAssumption
from partlat.metrics.claims.prove.derivation import Reason
from partlat.metrics.claims.prove.domain import Reading
from partlat.metrics.claims.prove.meets import Meet
from partlat.metrics.claims.prove.polynomial import ONE, Polynomial
from partlat.metrics.claims.prove.printing import (
    SIGNS,
    Abbreviations,
    assumption_math,
    math,
    polynomial_math,
    positive_first,
    premise_math,
    product_math,
    quotient_math,
    reasons_of,
)
from partlat.metrics.claims.prove.quotient import Quotient
from partlat.metrics.claims.prove.unknowns import Of, kinds_in, with_partitions
from partlat.metrics.claims.prove.verifier import Lemma, NormalForms, Summand, leave_no_case
from partlat.metrics.results.working import EQUALS, INDENT, PLUS, Line, Math, joined, line_text

_WIDEST = 56  # characters of a term, past which its reason is not lined up
_RENAMINGS_NAMED = 2
_BY_ORDER = Reason("(by the order of the partitions)")
_X, _Y = variable("x"), variable("y")
_MEANINGS: dict[Of, Line] = {
    Of.JOINED: (math("P"), " is a share of the ordered pairs of points"),
    Of.GUESS_ERROR: (
        Math("R(x | y)", r"R(x \mid y)"),
        " is the least share of errors in guessing ",
        *(math("x"), " from ", math("y")),
    ),
    Of.MATCH_ERROR: (math("E"), " is the share of points outside the best matching"),
    Of.BLOCKS: (math("K"), " counts blocks"),
}


def proof_lines(
    claim: Tree, reading: Reading, lemmas: Sequence[Lemma], laws: Collection[str]
) -> Iterator[Line]:
    """The proof of each lemma in turn, what they come to, and what their symbols mean."""
    kinds = kinds_in(one.polynomial for lemma in lemmas for one in lemma.premises)
    # Sums of entropies alone are the same in any base.
    short = {reading.log_base: None} if kinds <= {Of.ENTROPY} else {}
    paragraphs = list(_paragraphs(lemmas, short))
    for k, lines in enumerate(paragraphs, 1):
        yield from _numbered(k, lines) if len(paragraphs) > 1 else lines
    if not lemmas:
        yield ("It holds by logic, and by the signs of its terms.",)
    elif claim.op == "implies" and leave_no_case(lemmas, negated(claim.args[0]), reading):
        yield ("So the hypothesis never holds, and the claim is true but says nothing.",)
    elif claim.op == "iff" and not all(_concludes(lemmas, side) for side in claim.args):
        yield ("The converse has the same cases, once the definitions are put in.",)
    elif len(paragraphs) > 1:
        yield ("Together these leave the claim no way to fail.",)
    if laws:
        yield (f"It cites these laws of d, each proved in the same way: {', '.join(laws)}.",)
    if not all(map(_is_by_order, lemmas)):
        yield from _definitions(claim, reading)
        if meanings := [words for of, words in _MEANINGS.items() if of in kinds]:
            yield (*(piece for words in meanings for piece in ("; ", *words)), ".")[1:]
        if reading.log_base != ONE and not short and kinds & {Of.ENTROPY, Of.LOG_CONSTANT}:
            yield ("Outside the claim's own terms, entropies and logarithms are in nats.",)
    yield (Reason("The certificate was checked in exact arithmetic."),)


def _numbered(number: int, lines: list[Line]) -> Iterator[Line]:
    label = f"{number}. "
    first, *rest = lines if isinstance(lines[0][0], str) else [("In every case,",), *lines]
    yield (label, *first)
    yield from ((Math(" " * len(label), r"\quad "), *line) for line in rest)


def _goal(lemma: Lemma) -> Assumption | None:
    """The assumption whose opposite a lemma shows."""
    condition = lemma.goal.condition if lemma.goal else None
    return next((one for one in lemma.assumptions if one == condition), None)


def _concludes(lemmas: Sequence[Lemma], statement: Tree) -> bool:
    """Whether some lemma's conclusion is worded as a part of a statement."""
    simple = {one.args for one in lowered(statement).walk() if one.op in ("compare", "order")}
    denials = (goal.wording.denial for one in lemmas if (goal := _goal(one)) and goal.wording)
    return any(one.args in simple for denial in denials for one in denial.walk())


def _is_by_order(lemma: Lemma) -> bool:
    """Whether it puts two partitions in order with no arithmetic."""
    return isinstance(_goal(lemma), EqualityAssumption) and not lemma.steps


def _is_equation(steps: Sequence[Summand]) -> bool:
    return all(any(one.sign == "==" for one in step.premises) for step in steps)


def _supposed(lemma: Lemma) -> list[Assumption]:
    """A lemma's assumptions beside its goal, after those that say which value each term has."""
    choices = (x for one in lemma.assumptions if one.wording for x in one.wording.choices)
    return [one for one in dict.fromkeys([*choices, *lemma.assumptions]) if one != _goal(lemma)]


def _abbreviations(lemma: Lemma, supposed: Sequence[Assumption]) -> Abbreviations:
    """A letter for each long denominator that products of premises would repeat."""
    if all(len(step.premises) < 2 for step in lemma.steps):
        return {}
    long = [
        one.polynomial
        for one in supposed
        if isinstance(one, SignAssumption) and one.sign == ">" and not one.wording
        if len(one.polynomial.terms) > 2
    ]
    return {one: Math(f"D{k}", f"D_{{{k}}}") for k, one in enumerate(long, 1)}


def _assumed(assumption: Assumption, short: Abbreviations) -> Math:
    if isinstance(assumption, SignAssumption) and (name := short.get(assumption.polynomial)):
        return math(
            name, EQUALS, polynomial_math(assumption.polynomial), SIGNS[assumption.sign], "0"
        )
    return assumption_math(assumption)


def _mirror(goal: Assumption | None) -> SignAssumption | None:
    """Of x > y, that x < y."""
    if isinstance(goal, SignAssumption) and goal.sign == ">" and goal.wording:
        return SignAssumption(-goal.polynomial, ">")
    return None


def _paragraphs(lemmas: Sequence[Lemma], always: Abbreviations) -> Iterator[list[Line]]:
    """Each lemma's lines. One that has only equations in it also serves its mirror."""
    told: list[Lemma] = []
    for lemma in lemmas:
        goal, supposed = _goal(lemma), _supposed(lemma)
        halves = [
            k
            for k, other in enumerate(told)
            if _mirror(goal)
            and _goal(other) == _mirror(goal)
            and {*_supposed(other)} <= {*supposed}
        ]
        if any(_is_equation(told[k].steps) for k in halves):
            continue
        told.append(lemma)
        short = {**always, **_abbreviations(lemma, supposed)}
        lines: list[Line] = []
        if supposed:
            said = (_assumed(one, short) for one in supposed)
            lines.append(("Suppose ", *joined(said, " and "), "."))
        if goal is None or lemma.goal is None:
            lines += [*_sum(math("0"), lemma.steps, short), ("That is impossible.",)]
        elif _is_by_order(lemma):
            lines.append((assumption_math(goal, opposite=True), _gap(4), _BY_ORDER))
        elif not lemma.steps and len(told) > 1 and goal.wording and goal.wording.choices:
            lines += [("Then the terms cancel.",), *_conclusion(lemma, goal, halves, ())]
        else:
            target = premise_math(lemma.goal, -1, short)[0]
            lines += _sum(target, lemma.steps, short) if lemma.steps else _identity(lemma, short)
            lines += _conclusion(lemma, goal, halves, lines[-1])
        yield [*lines, *_renamings(lemma)]


def _conclusion(lemma: Lemma, goal: Assumption, halves: list[int], last: Line) -> Iterator[Line]:
    so = assumption_math(goal, opposite=True)
    if isinstance(goal, EqualityAssumption) and lemma.goal:
        yield ("So ", premise_math(lemma.goal)[0], " is 0, which means ", so, ".")
    elif _mirror(goal) and goal.wording and (halves or _is_equation(lemma.steps)):
        equal = as_math(goal.wording.denial._replace(value="=="))
        if _is_equation(lemma.steps):
            yield ("So ", equal, ".")
        else:
            yield ("So ", so, f". With step {halves[0] + 1}, ", equal, ".")
    elif not line_text(last).startswith(f"{so.text} "):
        yield ("So ", so, ".")


def _renamings(lemma: Lemma) -> Iterator[Line]:
    """Which other cases a lemma settles."""

    def names(some: Sequence[str]) -> Math:
        return math(*(as_math(variable(name)) for name in some), between=math(", "))

    if len(lemma.renamings) > _RENAMINGS_NAMED:
        yield (f"The same holds with the variables renamed, in {len(lemma.renamings)} more ways.",)
    elif lemma.renamings:
        pairs = (tuple(zip(*renaming, strict=True)) for renaming in lemma.renamings)
        ways = [(", and with ", names(new), " in place of ", names(old)) for old, new in pairs]
        yield ("The same holds with ", *[piece for way in ways for piece in way][1:], ".")


def _sum(target: Math, steps: Sequence[Summand], short: Abbreviations) -> Iterator[Line]:
    """A target as a sum of terms, with the reason for each. Products share theirs."""
    sign = "==" if _is_equation(steps) else ">" if any(x.is_positive for x in steps) else ">="
    terms = [product_math(*step, short) for step in steps]
    reasons = [Reason(f"({'; '.join(reasons_of(step.premises))})") for step in steps]
    if terms in ([target], [math("[", target, "]")]):
        yield (target, SIGNS[sign], math("0"), _gap(4), reasons[0])
        return
    has_products = any(len(step.premises) > 1 for step in steps)
    yield (target,)
    for k, (term, gap) in enumerate(zip(terms, _gaps(terms), strict=True)):
        yield (INDENT, PLUS if k else EQUALS, term, *(() if has_products else (gap, reasons[k])))
    yield (INDENT, SIGNS[sign], math("0"))
    if has_products:
        why = "; ".join(reasons_of(one for step in steps for one in step.premises))
        yield (Reason(f"No factor is negative ({why})."),)


def _identity(lemma: Lemma, short: Abbreviations) -> Iterator[Line]:
    """A sum whose terms cancel, with each term expanded."""
    goal = _goal(lemma)
    if not (goal and goal.wording and goal.wording.gap):
        yield (premise_math(lemma.premises[0], -1)[0], EQUALS, math("0"), _gap(4), _BY_ORDER)
        return
    values = goal.wording.values
    parts = [one for _, own in values for one in own]
    forms = NormalForms(lemma.assumptions, parts)

    def shortest(partition: Meet) -> Meet:
        whole = kept = forms.partition(partition)
        for one in sorted(whole, key=lambda one: (one in partition, -whole.index(one))):
            rest = tuple(other for other in kept if other != one)
            kept = rest if forms.partition(rest) == whole else kept
        return kept

    def simplified(value: Polynomial) -> Polynomial:
        return with_partitions(forms.of(value), shortest)

    rows = []
    for node, (numerator, *denominators) in values:
        below = tuple(simplified(one) for one in denominators if one not in short)
        own = Quotient(simplified(numerator), below)
        reason = Reason("(by definition)") if own.numerator else _BY_ORDER
        if as_math(node).text != quotient_math(own).text:
            rows.append((as_math(node), quotient_math(own), reason))
    target = as_math(positive_first(combined((-1, goal.wording.gap))))
    if [row[0] for row in rows] != [target]:
        rows.append((target, math("0"), Reason("(the terms cancel)")))
    equations = [math(left, EQUALS, right) for left, right, _ in rows]
    yield from zip(equations, _gaps(equations), (reason for *_, reason in rows), strict=True)


def _definitions(claim: Tree, reading: Reading) -> Iterator[Line]:
    """The formula of each measure that the proof opens."""
    nodes = (one._replace(args=()) for one in lowered(claim).walk() if one.op in ("d", "measure"))
    opened = [node for node in dict.fromkeys(nodes) if node.value or not reading.cites]
    lines = [line for node in opened for line in _branches(node, reading)]
    for k, line in enumerate(lines):
        yield ("and " if k else "Here ", *line, "." if k == len(lines) - 1 else ",")


def _branches(measure: Tree, reading: Reading) -> Iterator[Line]:
    """Each value that a measure can have. A quotient is written once, whatever its signs."""
    seen = set()
    for conditions, value in reading.formula(measure).branches:
        if value is None:
            continue
        positive = {SignAssumption(one, ">") for one in value.denominators}
        own = tuple(one for one in conditions if one not in positive)
        key = (
            own,
            frozenset(x for one in (value.numerator, *value.denominators) for x in (one, -one)),
        )
        if key not in seen:
            seen.add(key)
            where = (" if ", *joined(map(assumption_math, own), " and ")) if own else ()
            yield (as_math(measure._replace(args=(_X, _Y))), EQUALS, quotient_math(value), *where)


def _gaps(terms: Sequence[Math]) -> Iterator[Math]:
    """The space after each term that lines up their reasons."""
    width = max((len(term.text) for term in terms if len(term.text) <= _WIDEST), default=0)
    return (_gap(4 + max(0, width - len(term.text))) for term in terms)


def _gap(spaces: int) -> Math:
    return Math(" " * spaces, r"\qquad ")
