"""What ``prove`` found: a certificate, a counterexample, or neither."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal

from partlat.lattice.io.saving import PathLike
from partlat.lattice.partition import Partition
from partlat.metrics.claims.check.evaluator import Evaluator
from partlat.metrics.claims.check.verdicts import AxiomVerdict, listing
from partlat.metrics.claims.language.interpreter import Assignment
from partlat.metrics.claims.language.printer import as_math, typed
from partlat.metrics.claims.language.tree import Tree
from partlat.metrics.claims.prove.certificate import ProofStep
from partlat.metrics.claims.prove.derivation import Derivation
from partlat.metrics.claims.prove.document import as_paragraphs, save_working
from partlat.metrics.results.base import MetricResult, metric_of, working_of
from partlat.metrics.results.working import INDENT, Line, Math, line_text


@dataclass(frozen=True, repr=False, kw_only=True)
class Proof(MetricResult):
    """The answer of ``prove``. It is true only when the claim is proved, and prints its working.

    Attributes
    ----------
    claim : str
        The claim as it was typed, or the name of the axiom or the function.
    status : {"proved", "refuted", "open"}
        Whether it holds for every n, fails on a counterexample, or neither was found.
    steps : tuple of ProofStep
        If proved, the certificate. An identity needs none.
    verdict : AxiomVerdict or None
        If refuted, the working on the counterexample. If open, that of the exhaustive search.
    n : int or None
        If refuted, the counterexample's size. If open, the size up to which every case was tried.
    minimal : bool or None
        If refuted, whether every smaller size was searched in full.
    reason : {"no certificate", "outside the prover", "limit reached"} or None
        If open, why: the known facts gave no proof; the prover cannot follow the claim or a
        measure's formula; or the search for a proof would be too long.

    Examples
    --------
    >>> import partlat
    >>> p = partlat.prove("a | b in between(a, b)")
    >>> p.status, p.n, p.minimal, p.witness
    ('refuted', 3, True, {'a': Partition('ab|c'), 'b': Partition('ac|b')})
    """

    claim: str
    status: Literal["proved", "refuted", "open"]
    steps: tuple[ProofStep, ...] = ()
    verdict: AxiomVerdict | None = None
    n: int | None = None
    minimal: bool | None = None
    reason: Literal["no certificate", "outside the prover", "limit reached"] | None = None
    _tree: Tree | None = None
    _heading: Line = ()  # in place of the usual first line
    _derivation: Derivation | None = None
    _variables: tuple[str, ...] = ()
    _statement: tuple[Line, ...] = ()
    _scope: str = "every n"
    _uses_metric: bool = True
    _notes: tuple[Line, ...] = ()

    def __bool__(self) -> bool:
        return self.status == "proved"

    @property
    def witness(self) -> dict[str, Partition] | None:
        """If refuted, the counterexample, with a partition for each variable."""
        if self.status != "refuted" or self.verdict is None:
            return None
        if self._tree and not self._variables:
            return {}
        extra = (f"{name}'" for name in self._variables * 3)  # as in a second pair
        return dict(zip((*self._variables, *extra), self.verdict.witness, strict=False))

    def verify(self) -> bool:
        """Check every step again, against the claim itself, in exact arithmetic.

        It is false unless the claim is proved, and the proof is as it was found.
        """
        body = self._derivation
        return (
            self.status == "proved"
            and body is not None
            and (self.claim, self.steps) == (body.claim, body.steps)
            and all(isinstance(step.factor, Fraction) for step in self.steps)
            and body.verify(self._metric)
        )

    @property
    def _under(self) -> str:
        return f" under {self._metric.title}" if self._uses_metric else ""

    @property
    def _working(self) -> Iterator[Line]:
        claim: Line = (self.claim,)
        statement = self._statement
        if self._tree and not statement:
            claim = (Math(self.claim, as_math(self._tree).latex),)
        elif self._tree and len(statement) == 1:
            # An axiom that is stated just as it is read goes in the heading, before its source.
            said, mark, source = line_text(statement[0]).partition("    (")
            if said == f"  {self.claim}: {as_math(self._tree).text}":
                label = f" ({self.claim}: {source}" if mark else f" ({self.claim})"
                claim, statement = (as_math(self._tree), label), ()
        if self._heading or self:
            yield self._heading or (f"Proved for {self._scope}{self._under}: ", *claim)
            yield from statement
            yield from self._derivation.lines(self._metric) if self._derivation else ()
        elif self.status == "open":
            yield (f"Open{self._under}: ", *claim)
            yield from statement
        elif self.verdict is not None:
            named = {Tree("variable", (), name): one for name, one in (self.witness or {}).items()}
            rows = listing(named)
            yield (refutation_of(self), *(rows[0][1:] if rows else claim))
            yield from rows[1:]
            is_stated = any(line_text(one).startswith(f"  {self.claim}: ") for one in statement)
            if rows and not is_stated:
                yield (INDENT, "The claim: ", *claim)
            told = (*rows, *(one for one in self._statement if one not in statement))
            yield from (line for line in working_of(self.verdict)[1:] if line not in told)
        yield from ((INDENT, *note) for note in self._notes)

    def _data(self) -> dict[str, Any]:
        steps = [
            {"part": one.part, "factor": str(one.factor), "term": one.term, "reason": one.reason}
            for one in self.steps
        ]
        verdict = None if self.verdict is None else self.verdict.to_dict()
        fields = ("claim", "status", "reason", "n", "minimal", "witness")
        own = {name: getattr(self, name) for name in fields}
        return {**own, **super()._data(), "steps": steps, "verdict": verdict}

    def to_latex(self, names: Mapping[str, str | Math] | None = None, short: bool = False) -> str:
        r"""The working as LaTeX text, to paste among the paragraphs of a paper with ``amsmath``.

        Parameters
        ----------
        names : dict, optional
            Your own names for the variables, or for ``d``, as in ``{"a": "C", "b": "C'"}``. For a
            name in LaTeX, pass ``tex(r"$\mathcal{C}$")``.
        short : bool, default False
            Leave out the reasons for the steps.

        Examples
        --------
        >>> import partlat
        >>> print(partlat.prove("d(a, b) >= 0").to_latex({"a": "C", "b": "C'"}, short=True))
        \begin{sloppypar}
        \noindent Proved for every n under vi: $d({C}, {C'}) \ge 0$\par
        ...
        """
        return as_paragraphs(self, names, short)

    def save(self, path: PathLike) -> Path:
        """Write the working as an A4 LaTeX document (.tex), as text (.txt), or as .json."""
        return save_working(self, path)


def claim_of(proof: Proof) -> str:
    """A claim in the short form in which proofs print it, or its name."""
    return as_math(proof._tree).text if proof._tree and not proof._statement else proof.claim


def typed_claim(proof: Proof) -> str:
    """The claim as it was given or, if one with a name is proved, the statement that is."""
    return typed(proof._tree) if proof and proof._tree and proof._statement else proof.claim


def refutation_of(proof: Proof) -> str:
    """How a refuted claim's heading starts. Weights belong to one set, so they have no size."""
    size = f", first at n = {proof.n}" if proof.minimal else f", at n = {proof.n}"
    return f"False{proof._under}{'' if metric_of(proof).is_weighted else size}: "


def terms_at_witness(proof: Proof) -> dict[Tree, Partition]:
    """The partitions that a refuted claim speaks of, with its variables first."""
    witness = proof.witness or {}
    if proof._tree is None or proof.verdict is None:
        return {Tree("variable", (), name): one for name, one in witness.items()}
    values = Assignment(Evaluator(metric_of(proof)), list(witness), proof.verdict.witness)
    return values.named(proof._tree)
