"""What ``laws`` found: each law with its proof and its witnesses, and whether that is all."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, overload

from partlat.lattice.arrays import Floats
from partlat.lattice.errors import plural
from partlat.metrics.claims.discover.families import Family
from partlat.metrics.claims.discover.report import Discovery, FoundCase, case_line
from partlat.metrics.claims.language.printer import as_math
from partlat.metrics.claims.language.tree import TRUE, Tree
from partlat.metrics.claims.prove.proof import Proof
from partlat.metrics.numbers.comparison import as_number
from partlat.metrics.numbers.quantity import Quantity
from partlat.metrics.results.base import working_of
from partlat.metrics.results.working import INDENT, Line, Math, bare, joined

_RATIO, _LEFT_OUT = Math(" : ", " : "), Math("*", r"\ast")
_WIDEST = 60  # characters of a law, up to which the notes beside the laws are lined up
_MOST_UNREACHED = 6  # that are printed


def _ratio(values: Sequence[Any]) -> Line:
    shown = (_LEFT_OUT if one is None else bare(Quantity(as_number(one))) for one in values)
    return joined(shown, _RATIO)


@dataclass(frozen=True, repr=False, kw_only=True)
class Law(Discovery):
    """One linear law. It prints its proof, and what meets it.

    Attributes
    ----------
    claim : str
        The law with its hypothesis, as ``prove`` takes it.
    equality : str
        The statement that it is met with equality, as ``find`` takes it.
    coefficients : tuple
        One for each term, so that their sum is ≥ 0, or = 0 if it ``is_equation``. They are whole
        numbers, or sympy's multiples of log 2.
    proof : Proof
        Its certificate or, if its ``status`` is "open", how far it was checked.
    sharp : bool
        Whether it is shown exactly that no law is stronger, but for adding others to it. For that,
        cases or families meet it in as many independent directions as its boundary has.
    cases : tuple of dict
        Cases that meet it, the most telling first.
    families : tuple of Family
        Families that approach it, where the cases are not enough.

    Examples
    --------
    >>> import partlat
    >>> law = partlat.laws(["van_dongen", "classification_error"])[-1]
    >>> law.claim, law.coefficients, law.status, law.sharp
    ('classification_error(a, b) <= 2 * van_dongen(a, b)', (2, -1), 'proved', True)
    """

    claim: str
    equality: str
    coefficients: tuple[Any, ...]
    is_equation: bool
    proof: Proof = field(compare=False)
    sharp: bool
    cases: tuple[FoundCase, ...] = field(hash=False)
    families: tuple[Family, ...]
    _comparison: Tree

    @property
    def status(self) -> Literal["proved", "open"]:
        """Whether it is "proved" for every n, or "open": neither proved nor refuted."""
        return "proved" if self.proof else "open"

    @property
    def _note(self) -> str:
        scope = f"for n ≤ {self.proof.n}" if self._query.ground is None else "for these weights"
        notes = ["proved" if self.proof else f"open, holds {scope}"]
        if not self.is_equation:
            sharp = "sharp in the limit" if self.families else "sharp"
            sharp = sharp if self.proof else f"{sharp} if true"
            notes.append(sharp if self.sharp else "not shown to be sharp")
        return ", ".join(notes)

    @property
    def _working(self) -> Iterator[Line]:
        yield from working_of(self.proof)
        if self.is_equation:
            return
        if self.sharp:
            yield ("It is sharp." if self.proof else "If it is true, it is sharp.",)
        else:
            yield ("It was not shown to be sharp.",)
        yield from ((INDENT, "It is met by ", *case_line(case)) for case in self.cases)
        for family in self.families:
            yield (INDENT, "It is approached by a family, in which")
            yield from (
                (INDENT, INDENT, f"m = {m} gives ", *case_line(family.at(m))) for m in (2, 3)
            )
            rest = (", leaving out ", _LEFT_OUT) if None in family.limit else ()
            yield (INDENT, INDENT, "and the terms tend to the ratio ", *_ratio(family.limit), *rest)

    def _data(self) -> dict[str, Any]:
        names = ("claim", "status", "is_equation", "sharp", "cases")
        families = [
            {
                "values": [None if k is None else str(k) for k in one.values],
                "limit": [None if k is None else str(k) for k in one.limit],
                "cases": [one.at(2), one.at(3)],
            }
            for one in self.families
        ]
        return {
            **{name: getattr(self, name) for name in names},
            **super()._data(),
            "coefficients": [k if isinstance(k, int) else str(k) for k in self.coefficients],
            "families": families,
            "proof": self.proof.to_dict(),
        }


@dataclass(frozen=True, repr=False, kw_only=True)
class Laws(Discovery, Sequence[Law]):
    """The answer of ``laws``: a sequence of Law, equations first. None follows from the others.

    Attributes
    ----------
    terms : tuple of str
        In the order of each law's coefficients.
    assuming : str or None
        The hypothesis.
    complete : bool
        Whether it is shown exactly that every true linear law follows from these, all proved.
    unreached : tuple of tuple
        What is left, if not: the ratios of the terms that the proved laws allow, and that no case
        or family was shown exactly to reach. A term that an equation gives has None.
    weaker : tuple of Law
        Proved laws that are left out because they follow from the list with its open laws.

    Examples
    --------
    >>> import partlat
    >>> found = partlat.laws(["d(a, b)", "d(b, c)", "d(a, c)"])
    >>> len(found), found.complete
    (3, True)
    """

    terms: tuple[str, ...]
    assuming: str | None
    complete: bool
    unreached: tuple[tuple[Any, ...], ...]
    weaker: tuple[Law, ...]
    _laws: tuple[Law, ...]
    _terms: tuple[Tree, ...]
    _assuming: Tree
    _values: Floats = field(compare=False)
    _n: int
    _notes: tuple[str, ...]

    def __len__(self) -> int:
        return len(self._laws)

    @overload
    def __getitem__(self, index: int) -> Law: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Law, ...]: ...
    def __getitem__(self, index: int | slice) -> Any:
        return self._laws[index]

    @property
    def _working(self) -> Iterator[Line]:
        none = "No law" if self.complete else "No law found"
        number = plural(len(self), "law") if self else none
        terms = joined(map(as_math, self._terms), ", ")
        yield (f"{number}{self._query.under} among ", *terms)
        if self._assuming != TRUE:
            yield ("assuming ", as_math(self._assuming))
        yield from self._listed(self._laws)
        if self.complete:
            yield (
                "The list is complete: every true linear law among these terms follows from it.",
            )
            return
        yield ("The list is not shown to be complete.",)
        yield from ((INDENT, note) for note in self._notes)
        if self.weaker:
            yield (INDENT, "Short of the open laws, this much is proved:")
            yield from ((INDENT, *line) for line in self._listed(self.weaker))
        if self.unreached:
            yield (INDENT, "The proved laws allow these ratios, which nothing was shown to reach:")
            for ratio in self.unreached[:_MOST_UNREACHED]:
                yield (INDENT, INDENT, *_ratio(ratio))
            if len(self.unreached) > _MOST_UNREACHED:
                yield (INDENT, INDENT, f"and {len(self.unreached) - _MOST_UNREACHED} more")
            if None in self.unreached[0]:
                yield (INDENT, "A ", _LEFT_OUT, " is for a term that the others give.")

    @staticmethod
    def _listed(laws: Sequence[Law]) -> Iterator[Line]:
        formulas = [as_math(law._comparison) for law in laws]
        width = max((len(one.text) for one in formulas if len(one.text) <= _WIDEST), default=0)
        for law, formula in zip(laws, formulas, strict=True):
            gap = Math(" " * max(4, width + 4 - len(formula.text)), r"\qquad ")
            yield (INDENT, formula, gap, f"({law._note})")

    def _data(self) -> dict[str, Any]:
        ratios = [[None if k is None else float(k) for k in one] for one in self.unreached]
        return {
            **{name: getattr(self, name) for name in ("terms", "assuming", "complete")},
            **super()._data(),
            "laws": [law.to_dict() for law in self],
            "weaker": [law.to_dict() for law in self.weaker],
            "unreached": ratios,
        }


def comparison_of(law: Law) -> Tree:
    """A law without its hypothesis."""
    return law._comparison


def note_of(law: Law) -> str:
    """How far a law is proved, and whether it is sharp, in a few words."""
    return law._note


def cases_of(found: Laws) -> tuple[tuple[Tree, ...], Floats, int]:
    """The terms, their values in every case up to some size, and that size."""
    return found._terms, found._values, found._n
