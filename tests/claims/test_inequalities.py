"""`solve` with inequalities, and the axioms of the classification error."""

import dataclasses
import itertools
import json
import pickle
import random
from fractions import Fraction

import numpy as np
import plain_search
import pytest
import reference as ref
import sympy
from scipy.optimize import linprog

import partlat
from partlat import InputError, Lattice, Measure, check, solve

FIVE = ["right-completeness", "A1", "span", "concavity", "influence"]


def purities(t):
    return t.ratio(t.n - t.column_maxima, t.n), t.ratio(t.n - t.row_maxima, t.n)


# Each has all the five but this one.
RIVALS = {
    "right-completeness": lambda t: t.ratio(t.n - t.counts.max(), t.n),
    "A1": lambda t: purities(t)[1],
    "span": lambda t: sum(purities(t)) / 2,
    "concavity": lambda t: max(purities(t)),
    "influence": lambda t: sum(purities(t)),
}


@pytest.mark.parametrize("n", [4, pytest.param(6, marks=pytest.mark.slow)])
def test_five_axioms_single_out_the_classification_error(n):
    s = solve(FIVE, n)
    assert (s.status, s.matches, s.redundant) == ("unique", ("classification_error",), ())
    assert s.verify() and s.certificate and not s.conflict
    for a, b in itertools.pairwise(Lattice("abcdef"[:n]).sample(80, seed=n)):
        expected = ref.distance(ref.blocks_of(a), ref.blocks_of(b), "classification_error")
        assert s.bounds(a, b) == (expected, expected) and s.distance(a, b) == expected


@pytest.mark.slow
@pytest.mark.parametrize("missing", RIVALS)
def test_each_of_the_five_is_needed(missing):
    table = partlat.properties({"rival": Measure("rival", RIVALS[missing])}, FIVE, 5)
    assert [name for name, verdict in table["rival"].items() if not verdict] == [missing]


def plain_rows(n):
    """The five axioms on labelled pairs, as ({pair: factor}, constant) with sum ≥ constant."""
    rows = {name: [] for name in FIVE}
    for k in range(1, n + 1):
        for points in itertools.combinations("abcd"[:n], k):
            members = ref.partitions(points)
            ends = plain_search.top(members[0]), plain_search.bottom(members[0])
            rows["span"] += [([(ends, s)], s * (1 - 1 / k)) for s in (1, -1)]
            for a, b in plain_search.pairs(members):

                def part(block, a=a, b=b):
                    return plain_search.within(a, block), plain_search.within(b, block)

                rows["A1"].append(([((a, b), 1), ((b, a), -1)], 0))
                rows["right-completeness"] += [([((a, b), s)], 0) for s in (1, -1) if a == b]
                for split in (one for one in members if len(one) == 2):
                    rows["concavity"].append(
                        ([((a, b), k), *((part(x), -len(x)) for x in split)], 0)
                    )
                for x in points if k > 1 else ():
                    rows["influence"].append(([(part(set(points) - {x}), k - 1), ((a, b), -k)], -1))
    return rows


def table_of(a, b):
    rows = [[len(x & y) for y in b] for x in a]
    return min(tuple(sorted(zip(*order, strict=True))) for order in itertools.permutations(rows))


@pytest.mark.slow
@pytest.mark.parametrize("missing", FIVE)
def test_bounds_agree_with_a_plain_linear_program(missing):
    kept = [name for name in FIVE if name != missing]
    rows = [row for name, own in plain_rows(4).items() if name in kept for row in own]
    column, matrix = {}, np.zeros((len(rows), 48))
    for i, (terms, _) in enumerate(rows):
        for pair, factor in terms:
            matrix[i, column.setdefault(table_of(*pair), len(column))] += factor
    s = solve(kept, 4)
    assert s.status == "family" and s.verify() and all(check(s.measure, one, 4) for one in kept)
    for pair in [("ab|c", "ac|b"), ("abcd", "ab|cd"), ("ab|cd", "ac|bd"), ("abc|d", "abc|d")]:
        for sign, bound in zip((1, -1), s.bounds(*pair), strict=True):
            costs = sign * np.eye(48)[column[table_of(*map(ref.parse, pair))]]
            answer = linprog(
                costs, -matrix, [-constant for _, constant in rows], bounds=(None, None)
            )
            assert float(sign * bound) == pytest.approx(answer.fun if answer.success else -np.inf)


@pytest.mark.parametrize(
    ("axioms", "first"),
    [
        ([*FIVE, "A3"], 3),
        (["metric", "d(a, b) <= 0"], 2),
        (["A1", "d(a, b) < d(b, a) + d(a, a)", "d(a, a) <= 0"], 1),
        (["A5", "d(a, b) <= 1"], 3),
        (["A1", "A2", "A3", "A4", "A5.D", "triangle"], 4),
    ],
)
def test_inconsistent_axioms_have_a_certificate(axioms, first):
    s = solve(axioms, 4)
    assert (s.status, s.dimensions.index(None) + 1) == ("inconsistent", first)
    assert s.verify() and s.certificate == s.conflict and "none can be spared" in str(s)


@pytest.mark.parametrize("axioms", [FIVE, [*FIVE, "A3"]])
def test_a_certificate_with_one_factor_changed_fails(axioms):
    s = solve(axioms, 3)
    assert pickle.loads(pickle.dumps(s)).verify() and json.loads(s.to_json())["certificate"]
    for k, one in enumerate(s.certificate):
        changed = list(s.certificate)
        changed[k] = dataclasses.replace(one, factor=one.factor + Fraction(1, 10**20))
        assert not dataclasses.replace(s, certificate=tuple(changed)).verify()


def test_inequalities_are_taken_unless_declined():
    axioms = ["A1", "A2", "A3", "A4", "A5.H"]
    assert solve(axioms, 4, inequalities=False).bounds("abc", "a|b|c") == (-sympy.oo, sympy.oo)
    assert solve(axioms, 4).bounds("abc", "a|b|c") == (0, sympy.oo)
    with pytest.raises(partlat.TooLargeError, match=r"A5.H has an inequality.*inequalities=False"):
        solve(axioms, 7)
    two = partlat.Axiom(
        "two", lambda d, c: d(d.top(c), c) == d.log(2) if len(c) == c.n == 2 else None
    )
    s = solve([*axioms, two], 4, base=2)
    assert s.bounds("abc", "a|b|c") == partlat.scale_bounds(4) == (1, 2)
    assert solve([*axioms[:4], "A5", "triangle"], 4).redundant == ("A1", "triangle")
    with pytest.raises(InputError, match="triangle is an inequality"):
        solve(["A1", "triangle"], 3, inequalities=False)


def test_the_example_of_a_family_keeps_strict_inequalities():
    axioms = ["metric", "monotone", "d(a, b) != 1"]
    s = solve(axioms, 4)
    assert s.verify() and all(check(s.measure, axiom, 4) for axiom in axioms)


def test_the_groups_of_the_proof_exist():
    """Egerváry's numbers deal any table into as many groups as its best matching has points."""
    rng = random.Random(0)
    for _ in range(40):
        a, b = rng.choices(ref.partitions("abcdefg"), k=2)
        cells = [(i, j, len(x & y)) for i, x in enumerate(a) for j, y in enumerate(b)]
        needs = np.array(
            [np.eye(len(a) + len(b))[[i, len(a) + j]].sum(axis=0) for i, j, _ in cells]
        )
        cover = linprog(np.ones(needs.shape[1]), -needs, [-k for *_, k in cells], integrality=1)
        assert round(cover.fun) == 7 * (1 - ref.distance(a, b, "classification_error"))


def test_a_typed_claim_keeps_the_inequalities_beside_its_equations():
    axioms = ["a != b => d(a, b) == 1", "d(a, a) == 0 and d(a, b) <= 1/2"]
    assert solve(axioms, 3).status == "inconsistent"
    assert solve(axioms, 3, inequalities=False).status == "unique"
    with pytest.raises(partlat.TooLargeError, match="has an inequality"):
        solve(axioms, 7)


def test_a_premise_with_no_distance_is_decided():
    s = solve("independent(a, b) => d(a, b) == 1", 4)
    assert s.distance("ab|cd", "ac|bd") == 1
    assert s.distance("ab|cd", "abc|d").free_symbols
    with pytest.raises(InputError, match="`or` and `=>`"):
        solve("d(a, b) == 0 or d(a, b) == 1", 2)


def test_a_plain_number_beside_logarithms_is_in_the_base():
    axioms = ["d(a, top) == entropy(a)", "d(a, top) <= 3/2"]
    assert solve(axioms, 4).status == "family"  # log 4 is 1.39 nats, and 2 bits
    assert solve(axioms, 4, base=2).dimensions[2] is None  # log 3 is 1.58 bits
    in_bits = [axioms[0], lambda d, a: d(a, d.top(a)) <= Fraction(3, 2) * d.log(2)]
    assert solve(in_bits, 4, base=2).dimensions[2] is None
    premise = "entropy(a) <= 1 => d(a, top) == 1"
    assert solve(premise, 3).distance("ab|c", "abc") == 1
    assert solve(premise, 4, base=4).distance("a|b|c|d", "abcd") == 1
    assert solve(premise, 4).distance("a|b|c|d", "abcd").free_symbols


@pytest.mark.parametrize(("scale", "expected"), [("A5", 2), ("A5.D", Fraction(3, 4))])
def test_a_base_does_not_have_the_equations_written_twice(scale, expected):
    sizes = []

    def symmetry(d, a, b):
        sizes.append(sum(a.sizes))
        return d(a, b) == d(b, a)

    axioms = [partlat.Axiom("symmetry", symmetry), scale]
    solve(axioms, 4)
    once = sizes.count(4)
    assert solve(axioms, 4, base=2).distance("abcd", "a|b|c|d") == expected
    assert once and sizes.count(4) == 2 * once


def test_an_axiom_may_name_a_measure():
    twice = partlat.Measure("twice", lambda t: t.ratio(4 * t.disagreements, t.n**2))
    assert solve("2 * d(a, b) == twice(a, b)", 4, measures=[twice]).matches == ("mirkin",)
    assert solve("d(a, b) == vi(a, b)", 3, base=2).distance("ab", "a|b") == 1
