"""The search for laws from both sides: the cases lie inside the truth, and the proofs outside."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from partlat.lattice.arrays import Floats
from partlat.metrics.claims.discover.coefficients import Coefficients, log_2_in
from partlat.metrics.claims.discover.cones import Cone, Vector, directions, guessed_facets
from partlat.metrics.claims.discover.projection import Projection
from partlat.metrics.claims.discover.query import Query
from partlat.metrics.claims.discover.term_values import TermValues
from partlat.metrics.claims.language.tree import TRUE, Tree
from partlat.metrics.claims.prove.cone import provable_cone
from partlat.metrics.claims.prove.proof import Proof
from partlat.metrics.numbers.linear_program import propose
from partlat.metrics.parallel.runner import run

_DEPENDENT = 1e-8  # how near a term must be to a combination of others, to be tried as one
_BROKEN = 1e-9
_DENOMINATOR = 1_000  # the largest in the ratio of two coefficients, for the prover's laws
# The same for a guess. Large numbers in a facet of small cases mostly reflect those cases' size.
_SIMPLE, _SIMPLE_WITH_WEIGHTS = 12, 100
_MOST_PROJECTED = 200  # laws
_MOST_GUESSES, _MOST_OPEN, _MOST_REFUTED = 40, 12, 16


class LawSearch:
    """What is known of some terms. ``run`` finds it.

    ``kept`` numbers the terms that are left once the ``equations`` are taken out. The ``proved``
    and the ``open`` laws are inequalities among those, and ``unreached`` has the directions that
    the proved ones allow and no witness attains.
    """

    def __init__(self, query: Query, terms: Sequence[Tree], assuming: Tree) -> None:
        self.query, self.terms, self.assuming = query, terms, assuming
        self.evidence = TermValues(query, terms, assuming)
        self.equations: dict[Coefficients, Proof] = {}
        self.kept: list[int] = []
        self.proved: dict[Coefficients, Proof] = {}
        self.open: dict[Coefficients, Proof] = {}
        self.unreached: list[Vector] = []
        self.gave_up = False
        self._refuted: set[Coefficients] = set()
        self._log_2 = log_2_in(query.metric.base)

    def run(self) -> None:
        """Take out the equations, project the prover's facts, and guess at what they leave."""
        while not self._take_out_equations():
            pass
        self._project()
        self.unreached = self._unreached()
        if self.unreached:
            self._guess()
            self.unreached = self._unreached()

    def claim(self, law: Coefficients, sign: str) -> Tree:
        """A law, with the hypothesis."""
        comparison = law.compared(self.terms, sign)
        return comparison if self.assuming == TRUE else Tree("implies", (self.assuming, comparison))

    def cone(self, laws: Iterable[Coefficients]) -> Cone:
        """What some laws allow of the kept terms."""
        bounds = [tuple(one.vector[j] for j in self.kept) for one in laws]
        return Cone.within(bounds, len(self.kept))

    def _read(self, floats: Floats, denominator: int, error: float) -> Coefficients | None:
        """The law that has about these coefficients for the kept terms."""
        every = np.zeros(len(self.terms))
        every[self.kept] = floats
        return Coefficients.near(every, self._log_2, denominator, error)

    def _judged(self, law: Coefficients, sign: str) -> Proof | None:
        """A law's proof, which may be open. If it is refuted, the counterexample is kept."""
        query, claim = self.query, self.claim(law, sign)
        if proof := query.certify(claim):
            return proof
        # Most guesses that get this far are false, and they hold on all the small cases.
        if (case := query.quick_counterexample(claim, self.evidence.n)) is None:
            if (proof := query.prove(claim)).status != "refuted":
                return proof
            case = query.counterexample(proof)
        self._refuted.add(law)
        self.evidence.add(case)
        return None

    def _take_out_equations(self) -> bool:
        """Keep each term that the earlier ones do not give. False if a new case undid that."""
        points, self.kept = self.evidence.points, []
        known, self.equations = self.equations, {}
        for j in sorted(range(len(self.terms)), key=lambda j: bool(self.terms[j].args)):
            column, earlier = points[:, j], points[:, self.kept]
            factors = np.linalg.lstsq(earlier, column)[0]
            if np.linalg.norm(earlier @ factors - column) > _DEPENDENT * np.linalg.norm(column):
                self.kept.append(j)
                continue
            floats = np.zeros(len(self.terms))
            floats[self.kept], floats[j] = factors, -1
            law = Coefficients.near(floats, self._log_2, _DENOMINATOR, _BROKEN)
            if law is None or law in self._refuted:
                continue
            if (proof := known[law] if law in known else self._judged(law, "==")) is None:
                return False
            self.equations[law] = proof
        return True

    def _project(self) -> None:
        """Cut off each ray of the proved laws that some provable law does, until none is left."""
        if not self.kept:
            return
        terms = [self.terms[j] for j in self.kept]
        for j, term in zip(self.kept, terms, strict=True):
            if not term.args:  # the sign of a constant bounds the cone, whatever the measure
                sign = np.sign(self.evidence.values[0, j])
                self._certify(self._read(sign * np.equal(self.kept, j), 1, _BROKEN))
        assuming = None if self.assuming == TRUE else self.assuming
        if not (cases := provable_cone(self.query.metric, terms, assuming)):
            return
        projection = Projection(cases, self.evidence.points[:, self.kept].mean(axis=0))

        def cut_off(_: None, direction: Vector) -> None:
            against = projection.most_against(directions(np.array(direction, dtype=float)))
            if against is not None:
                self._certify(self._read(against, _DENOMINATOR, _BROKEN))

        seen: set[Vector] = set()
        while len(self.proved) < _MOST_PROJECTED and (
            fresh := [one for one in self.cone(self.proved).generators if one not in seen]
        ):
            seen.update(fresh)
            list(run(cut_off, None, fresh, label="proving laws", n_jobs=1))

    def _certify(self, law: Coefficients | None) -> None:
        is_new = law is not None and law not in self.proved
        if law and is_new and (proof := self.query.certify(self.claim(law, "<="))):
            self.proved[law] = proof

    def _unreached(self) -> list[Vector]:
        laws, cone = list(self.proved), self.cone(self.proved)

        def is_reached(_: None, ray: Vector) -> bool:
            return self.evidence.reaches([laws[i] for i in cone.rays[ray]], laws)

        reached = run(is_reached, None, list(cone.rays), label="meeting laws", n_jobs=1)
        missed = [ray for ray, found in zip(cone.rays, reached, strict=True) if not found]
        if cone.lines and not self.evidence.fills(laws, len(cone.lines)):
            along = cone.generators[len(cone.rays) :]
            seen = self.evidence.far_points[:, self.kept].T
            free = np.zeros(seen.shape[1])
            outside = [one for one in along if propose(seen, np.array(one, float), free) is None]
            missed += outside or along
        return missed

    def _guess(self) -> None:
        """Give the prover the simplest facet of the hull that is news, and go round again."""
        guesses = self._guesses()
        self.gave_up = True
        for _ in run(lambda *_: None, None, range(_MOST_GUESSES), label="trying laws", n_jobs=1):
            if (law := next(guesses, None)) is None:
                self.gave_up = False
                return
            if len(self.open) == _MOST_OPEN or len(self._refuted) >= _MOST_REFUTED:
                return
            if (proof := self._judged(law, "<=")) is not None:
                (self.proved if proof else self.open)[law] = proof
                continue
            # What refutes one guess may refute another that had survived its own search.
            points = self.evidence.points
            self.open = {one: own for one, own in self.open.items() if _holds(one, points)}
            guesses = self._guesses()

    def _guesses(self) -> Iterator[Coefficients]:
        points = self.evidence.far_points
        facets = directions(np.array(list(_normals(points[:, self.kept]))))
        facets = facets[np.unique(facets.round(6) + 0.0, axis=0, return_index=True)[1]]
        simple = _SIMPLE if self.query.ground is None else _SIMPLE_WITH_WEIGHTS
        laws = {self._read(one, simple, 1e-6) for one in facets}
        cone = self.cone([*self.proved, *self.open])
        for law in sorted(filter(None, laws - self._refuted), key=lambda one: one.complexity):
            is_plausible = max(map(abs, law.whole)) <= 2 * simple and _holds(law, points)
            if is_plausible and not cone.implies(tuple(law.vector[j] for j in self.kept)):
                yield law
                cone = self.cone([*self.proved, *self.open])


def _normals(points: Floats) -> Iterator[Floats]:
    """The facets of the hull, and those for one term or two, which larger terms hide from it."""
    axes = np.eye(points.shape[1])
    yield from (*axes, *-axes)
    for chosen in {*itertools.combinations(range(len(axes)), 2), tuple(range(len(axes)))}:
        own = points[:, chosen]
        for normal, _ in guessed_facets(own[own.any(axis=1)]):
            yield normal @ axes[list(chosen)]


def _holds(law: Coefficients, points: Floats) -> bool:
    return bool((points @ law.floats >= -_BROKEN * (np.abs(points) @ np.abs(law.floats))).all())
