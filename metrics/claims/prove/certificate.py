"""The certificate of a claim: lemmas that leave it no way to fail."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from partlat.lattice.errors import InputError
from partlat.metrics.claims.axiom import Definition
from partlat.metrics.claims.axioms import resolve
from partlat.metrics.claims.language.operators import lowered
from partlat.metrics.claims.language.parser import parse
from partlat.metrics.claims.language.tree import Tree, joined_by
from partlat.metrics.claims.prove.derivation import Derivation
from partlat.metrics.claims.prove.domain import Reading
from partlat.metrics.claims.prove.facts import ALWAYS_CITED, LAWS, Needs
from partlat.metrics.claims.prove.printing import product_math, reasons_of
from partlat.metrics.claims.prove.proof_text import proof_lines
from partlat.metrics.claims.prove.quotient import OutsideProver
from partlat.metrics.claims.prove.verifier import Lemma, Premise, is_proof
from partlat.metrics.core.metric import Metric
from partlat.metrics.results.working import INDENT, Line


@dataclass(frozen=True, repr=False)
class ProofStep:
    """One line of a certificate: a positive ``factor`` times a ``term`` that is not negative.

    ``part`` numbers the inequalities of a proof that needs several, as an equation does, from 0.

    Examples
    --------
    >>> import partlat
    >>> step = partlat.prove("d(a, c) <= d(a, b) + d(b, c)").steps[0]
    >>> step.factor, step.term, step.reason
    (Fraction(2, 1), 'H(b | a & c)', 'an entropy is never negative')
    """

    factor: Fraction
    part: int
    _premises: tuple[Premise, ...]

    @property
    def term(self) -> str:
        """The quantity, as the proof prints it. It may be a product."""
        text = product_math(Fraction(1), self._premises).text
        is_one_sum = text[0] == "[" and text.index("]") == len(text) - 1
        return text[1:-1] if is_one_sum else text

    @property
    def reason(self) -> str:
        """The facts or the hypotheses by which the term is not negative."""
        return "; ".join(reasons_of(self._premises))

    def __repr__(self) -> str:
        return f"{product_math(self.factor, self._premises).text}  ({self.reason})"


@dataclass(frozen=True)
class Certificate(Derivation):
    """Lemmas for a claim's ``tree``, which may rest on ``cited`` laws of d, by name.

    If the claim ``is_text``, or names an axiom, verifying reads it afresh.
    """

    claim: str
    tree: Tree
    lemmas: tuple[Lemma, ...]
    cuts: tuple[Tree, ...] = ()
    cited: tuple[tuple[str, Certificate], ...] = ()
    is_text: bool = False

    @property
    def steps(self) -> tuple[ProofStep, ...]:
        """The steps of each lemma."""
        return tuple(
            ProofStep(factor, part, premises)
            for part, lemma in enumerate(self.lemmas)
            for factor, premises in lemma.steps
        )

    @property
    def needs(self) -> Needs:
        """What it needs of the weights."""
        own = [premise.needs for lemma in self.lemmas for premise in lemma.premises]
        return max([Needs.NOTHING, *own, *(law.needs for _, law in self.cited)])

    def verify(self, metric: Metric) -> bool:
        """Whether it proves the claim, and so does each law that it cites."""
        laws = dict(self.cited)
        try:
            return (
                (not self.is_text or self._read_again() == self.tree)
                and (not laws or laws.keys() >= {*ALWAYS_CITED})
                and all(law.tree == parse(LAWS[name]) for name, law in laws.items())
                and all(law.verify(metric) for law in laws.values())
                and is_proof(self.tree, Reading(metric, bool(laws)), self.lemmas, self.cuts, laws)
            )
        except (InputError, OutsideProver):
            return False

    def _read_again(self) -> Tree | None:
        named = (node.value for node in lowered(self.tree).walk() if node.op in ("d", "measure"))
        return tree_of(resolve(self.claim, {one.name: one.given for one in named if one})[1])

    def lines(self, metric: Metric) -> Iterable[Line]:
        """The working."""
        reading = Reading(metric, bool(self.cited))
        lines = proof_lines(self.tree, reading, self.lemmas, dict(self.cited))
        return ((INDENT, *line) for line in lines)


def tree_of(parts: Sequence[Definition]) -> Tree | None:
    """A whole claim as one tree, if each of its parts has one."""
    trees = [tree for part in parts if (tree := part.tree)]
    return joined_by("and", trees) if len(trees) == len(parts) else None
