"""The search for lemmas: which linear programs are tried in each case, and in what order.

Nothing here is trusted. What it finds counts only once ``verifier`` has checked it.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from partlat.metrics.claims.language.tree import Tree
from partlat.metrics.claims.prove.assumptions import Assumption, SignAssumption
from partlat.metrics.claims.prove.cases import Assumptions
from partlat.metrics.claims.prove.columns import Columns, together
from partlat.metrics.claims.prove.facts import Needs
from partlat.metrics.claims.prove.instances import FEW
from partlat.metrics.claims.prove.premises import Premises
from partlat.metrics.claims.prove.products import Effort, products
from partlat.metrics.claims.prove.programs import Cancellation, cancellation, exact_lemma
from partlat.metrics.claims.prove.quotient import LimitReached
from partlat.metrics.claims.prove.unknowns import POINTS, SCALARS, Of
from partlat.metrics.claims.prove.verifier import Lemma, Renaming

# The most columns of a program: the one that a claim's degree calls for; one that only shortens a
# proof; and one that a thorough search, or a quick one, tries besides.
_MOST_COLUMNS, _MOST_FOR_BREVITY, _MOST_IF_THOROUGH, _MOST_IF_QUICK = 30_000, 12_000, 8_000, 3_000
_MOST_WORK = 300_000  # columns in all the programs for one claim, with each at least 500
_MOST_RENAMED = 5  # variables
_MOST_SPOKEN = 12  # partitions, among which the laws of d are tried
_MOST_SHORTENED = 40  # partitions, among which larger steps are sought
_MOST_SCALARS = 4  # in one product
_IN_SMALL_STEPS = {Of.ENTROPY, Of.JOINED, Of.LOG, *SCALARS}


class LemmaSearch:
    """The lemmas found so far for one claim.

    A ``thorough`` search also tries what seldom helps, and is for a claim that seems to be true.
    With some facts that ``cite`` laws of d, it is over those alone. Before the first
    costly program, it asks whether the claim ``seems_true``.
    """

    def __init__(
        self,
        claim: Tree,
        needs: Needs,
        thorough: bool = False,
        cite: Sequence[str] = (),
        seems_true: Callable[[], bool] = lambda: True,
    ) -> None:
        self.needs, self.thorough, self.cite = needs, thorough, cite
        self.seems_true = seems_true
        self.lemmas: list[Lemma] = []
        self.was_limited = False  # whether the program that a case calls for was too large
        arguments = (node.args[0] for node in claim.walk() if node.op == "log")
        self.constants = [one.value[1] for one in arguments if not one.args and one.value[1] > 0]
        self._variables, self._work = claim.variables, 0
        self._possible: set[frozenset[Assumption]] = set()  # as far as the first programs tell
        self._uses: dict[tuple[int, Renaming], set[Assumption]] = {}

    def is_impossible(self, case: Assumptions, is_last: bool = True) -> bool:
        """Whether a lemma, old or new, contradicts some of a case's assumptions."""
        if self._meets_a_lemma(case):
            return True
        if not is_last and frozenset(case) in self._possible:
            return False
        premises = Premises(case, self.needs, self.cite, self.constants)
        for place, effort in enumerate(self._efforts(premises, is_last)):
            if place and not self.seems_true():
                break
            for found in self._cancellations(premises, effort):
                if lemma := exact_lemma(premises, found):
                    self.lemmas.append(lemma)
                    return True
        self._possible.add(frozenset(case))
        return False

    def _meets_a_lemma(self, case: Assumptions) -> bool:
        """Whether a lemma serves, perhaps with its variables renamed. It then records how."""
        if not self.lemmas:
            return False
        held, shapes = {*case}, {*map(_shape, case)}
        for place, lemma in enumerate(self.lemmas):
            if not shapes.issuperset(map(_shape, lemma.assumptions)):
                continue
            for renaming in self._renamings(lemma):
                if (place, renaming) not in self._uses:
                    self._uses[place, renaming] = {*lemma.renamed(renaming)}
                if self._uses[place, renaming] <= held:
                    if renaming and renaming not in lemma.renamings:
                        self.lemmas[place] = replace(lemma, renamings=(*lemma.renamings, renaming))
                    return True
        return False

    def _renamings(self, lemma: Lemma) -> Iterator[Renaming]:
        yield from ((), *lemma.renamings)
        names = lemma.variables
        if len(self._variables) <= _MOST_RENAMED or len(names) <= 2:
            for others in itertools.permutations(self._variables, len(names)):
                yield tuple(
                    (old, new) for old, new in zip(names, others, strict=True) if old != new
                )

    def _efforts(self, premises: Premises, is_last: bool) -> Iterator[Effort]:
        """The programs to try, from the cheapest."""
        own, degree = premises.kinds, premises.degree
        yield Effort(own)
        if degree > 1:
            yield Effort(own, degree)
        if self.cite or not (is_last and (len(own) > 1 or self.thorough)):
            return
        linked = linked_kinds(own)
        has_scalars = not own.isdisjoint(SCALARS)
        powers = (-power for one in premises.polynomials for power in one.powers_of(POINTS))
        yield Effort(linked, degree)
        for count in range(1, 1 + min(_MOST_SCALARS, max([2, *powers]))):
            if has_scalars:
                yield Effort(own, degree, count)
            if count == 1 or (self.thorough and has_scalars):
                yield Effort(linked, degree, count)
        if self.thorough:
            yield from (Effort(kinds, degree + 1) for kinds in (own, linked))
            if has_scalars:
                yield Effort(own, degree + 1, 1)

    def _cancellations(self, premises: Premises, effort: Effort) -> Iterator[Cancellation]:
        """Answers in floats: the shortest first."""
        own = premises.own(effort.kinds)
        if (is_absurd := own.is_positive & (own.widths == 0)).any():
            # An identity needs no program, and so no scipy.
            yield Cancellation(own, 1.0 * (np.arange(len(own)) == is_absurd.argmax()))
        if found := self._solved(self.columns(premises, effort, own)):
            if len(found.used) > 2 and not self.cite:
                shorter = self._solved(_larger_steps(premises, effort, own, found.used))
                if shorter and len(shorter.used) < len(found.used):
                    yield shorter
            yield found

    def columns(self, premises: Premises, effort: Effort, own: Columns) -> Columns | None:
        """The columns of one program, unless they are too many."""
        if self.cite:
            if len(premises.nearest) > _MOST_SPOKEN:
                return None
            pool = together([own, premises.facts_among(effort.kinds, premises.nearest)])
            return pool if effort.is_linear else products(pool, effort, _MOST_IF_QUICK)
        if effort.is_linear:
            return together([own, premises.facts(effort.kinds)])
        is_called_for = effort == Effort(premises.kinds, premises.degree)
        most = _MOST_IF_THOROUGH if self.thorough else _MOST_IF_QUICK
        most = _MOST_COLUMNS if is_called_for else most
        pool = together([own, premises.facts(effort.kinds, fewest=True)])
        if (found := products(pool, effort, most)) is None:
            self.was_limited |= is_called_for
            fewer = np.union1d(premises.nearest, premises.sets[0])
            found = products(
                together([own, premises.facts_among(effort.kinds, fewer)]), effort, most
            )
        return found

    def _solved(self, columns: Columns | None) -> Cancellation | None:
        if columns is None:
            return None
        self._work += max(500, len(columns))
        if self._work > _MOST_WORK:
            raise LimitReached
        return cancellation(columns)


def linked_kinds(own: frozenset[Of]) -> frozenset[Of]:
    """Some kinds of unknown, with those through which facts link them."""
    linked = own | {Of.GUESS_ERROR, Of.BLOCKS, Of.POINTS}
    if own & {Of.LOG, Of.LOG_BLOCKS} or own >= {Of.ENTROPY, Of.BLOCKS}:
        linked |= {Of.LOG, Of.LOG_BLOCKS}
    return linked | {Of.LOG_CONSTANT} if linked & {Of.ENTROPY, Of.LOG} else linked


def _shape(assumption: Assumption) -> Any:
    """Something of an assumption that renaming does not change."""
    if isinstance(assumption, SignAssumption):
        return assumption.sign, *sorted(
            abs(factor.numerator) for _, factor in assumption.core.terms
        )
    return assumption.holds


def _larger_steps(
    premises: Premises, effort: Effort, own: Columns, used: Columns
) -> Columns | None:
    """The fewest facts are small steps. Larger ones, among the same sets, make a shorter proof."""
    if len(premises.sets) <= FEW:
        pool = together([own, premises.facts(effort.kinds)])
        return None if effort.is_linear else products(pool, effort, _MOST_FOR_BREVITY)
    if not (effort.is_linear and effort.kinds <= _IN_SMALL_STEPS):
        return None
    rows = [label[0][2:] for label in used.labels if label and isinstance(label[0], tuple)]
    masks = {0, *map(premises.order.mask, premises.spoken)}
    masks.update(x | y | row[-1] for row in rows for x in (0, *row) for y in (0, *row))
    if len(terms := np.unique(premises.order.closure[list(masks)])) > _MOST_SHORTENED:
        return None
    larger = premises.facts_among(effort.kinds, terms)
    strangers = np.bincount(larger.owners, ~np.isin(larger.keys, used.keys), len(larger))
    return together([used, larger.only(strangers == 0)])
