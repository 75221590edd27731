"""The table of operators: what each one means, and that a new one is one entry."""

import json
import math
import re
from fractions import Fraction

import numpy as np
import pytest
import sympy

import partlat
from partlat import Axiom, InputError, Measure, check, properties, solve
from partlat.metrics.claims.axioms import AXIOMS, FURTHER_AXIOMS, resolve
from partlat.metrics.claims.cases import letters
from partlat.metrics.claims.check.arrays import ArrayDomain
from partlat.metrics.claims.check.evaluator import CachedEvaluator, Evaluator
from partlat.metrics.claims.check.lattice_tables import LatticeTables
from partlat.metrics.claims.language import operators
from partlat.metrics.claims.language.grammar import grammar
from partlat.metrics.claims.language.interpreter import Assignment
from partlat.metrics.claims.language.operators import NUMBER, PARTITION, STATEMENT, Operator
from partlat.metrics.claims.language.parser import parse, parse_term
from partlat.metrics.claims.language.printer import as_math, typed
from partlat.metrics.claims.language.tree import TOP, Tree, number
from partlat.metrics.kinds.resolve import as_metric
from partlat.metrics.numbers.comparison import square_root
from partlat.metrics.results.verdict import evidence_of

CELLS = Measure("cells", lambda t: len(t.counts), best=None)
LOG2 = math.log(2)


def value(term, *case, **options):
    exact = Assignment(Evaluator(as_metric("vi", **options)), "ab", [*map(partlat.Partition, case)])
    return exact.number(parse_term(term))


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ("n + blocks(a & b) / blocks(a)", 6),
        ("largest_share(a)", 1 / 2),
        ("jaccard(a, a) - rand(a, b)", 1 - 1 / 3),
        ("d(a, b, metric=rand)", 2 / 3),
        ("d(a, b) * mirkin(a, b)", LOG2),
        ("log(n / 3) + log(d(a, b))", math.log(4 / 3) + math.log(2 * LOG2)),
        ("max(1, d(a, b), 2) - min(d(a, b), 2) + abs(1 - n)", 5 - 2 * LOG2),
        ("d(a, b)**3 + n**-2 - 2**3 * n**0", (2 * LOG2) ** 3 + 1 / 16 - 8),
        ("-n**2", -16),
        ("blockwise(a, b, within=a, power=2)", LOG2 / 2),
    ],
)
def test_values_on_two_crossing_halves(term, expected):
    assert float(value(term, "ab|cd", "ac|bd")) == pytest.approx(expected)
    assert parse_term(typed(parse_term(term))) == parse_term(term)


def test_logarithms_follow_the_base_and_stay_exact():
    term = "log(n) + vi(a, b) + entropy(a) + mirkin(a, b)"
    assert value(term, "ab|cd", "ac|bd", base=2) == Fraction(11, 2)
    for claim in (
        "4 * log(2) * van_dongen(a, b) <= vi(a, b)",
        "n * d(a, b) <= n * max(d(a, b), 1)",
    ):
        verdict = check("vi", claim, 4, base=2)
        assert verdict and verdict.is_exact


def test_a_name_that_is_used_as_a_partition_stays_one():
    assert parse("d(m, n) <= d(n, m)").variables == ("m", "n")
    assert parse("n <= m").op == "order" and parse("n <= 3").op == "compare"
    assert parse("d(log, vi) <= entropy(blocks & max)").variables == ("blocks", "log", "max", "vi")
    assert check("vi", "n <= 3").n == 4


@pytest.mark.parametrize("variables", ["a, b", "a, b & c"])  # one at a time, and in arrays
@pytest.mark.parametrize(
    ("claim", "words"),
    [
        ("1 / d({}) > 0", "divides by zero"),
        ("not 1 / d({}) < 0", "divides by zero"),
        ("0 * d({})**-1 == 0", "divides by zero"),
        ("1 / d({0}) > 0 or d({0}) == 0", "divides by zero"),
        ("d({0}) > 0 <=> 1 / d({0}) > 0", "divides by zero"),
        ("log(d({})) < 9", "not positive"),
        ("d({0}) == 0 or 1 / d({0}) > 0", None),
        ("d({0}) > 0 => log(d({0})) < 9", None),
        ("not (d({0}) > 0 and 1 / d({0}) < 0)", None),
    ],
)
def test_an_undefined_term_is_a_counterexample_if_it_is_reached(claim, variables, words):
    verdict = check("vi", claim.format(variables), 3)
    assert verdict.holds if words is None else not verdict and words in str(verdict)


def test_a_function_that_divides_by_zero_fails_too():
    assert "divides by zero" in str(check("vi", lambda d, a, b: 1 / d(a, b) > 0))
    assert check("vi", lambda d, a, b: a == b or 1 / d(a, b) > 0, 3)


def test_own_measures_go_by_name():
    claim = "cells(a, b) == blocks(a & b)"
    assert check("vi", claim, 4, measures=[CELLS]) and check("vi", claim, 4, measures=CELLS)
    assert check("vi", Axiom("cells", claim, measures=[CELLS]), 4)
    assert properties("vi", [claim], 4, measures=iter([CELLS])).to_csv().endswith("yes\n")
    other = Measure("cells", lambda t: 1)
    assert check("vi", claim, measures=[other]).n == 2
    with pytest.raises(InputError, match="pass your own in `measures`"):
        check("vi", claim)


@pytest.mark.parametrize("claim", ["f(a, b) == 0", "f(a, b & c) == 0"])
def test_a_named_function_may_see_the_names_of_the_elements(claim):
    def only_one_pair(a, b):
        return int((str(a), str(b)) == ("a|bc", "ac|b"))

    verdict = check("vi", claim, measures={"f": only_one_pair})
    assert not verdict and str(verdict.witness[0]) == "a|bc"


@pytest.mark.parametrize(
    ("measures", "words"),
    [
        ([lambda a, b: 0], "cannot be written"),
        ({"log": CELLS}, "already in use"),
        ({"vi": CELLS}, "already in use"),
        ([CELLS, Measure("cells", len)], "already in use"),
        ({"w": partlat.weighted("vi", [1, 2])}, "Pass it as the metric"),
    ],
)
def test_names_that_cannot_serve(measures, words):
    with pytest.raises(InputError, match=words):
        check("vi", "a <= a", measures=measures)


def test_the_weights_of_the_metric_count_in_every_measure():
    heavy = partlat.weighted("vi", {"a": 1, "b": 1, "c": 2})
    assert check(heavy, "mirkin(a, b) == 1/2 and equal_blocks(b) and n == 3", on=("abc", "ab|c"))
    assert check(heavy, "vi(a, b & c) == d(a, b & c)")


def test_a_verdict_gives_pictures_each_measure_in_its_own_unit():
    claim = "classification_error(a, b) <= 2 * van_dongen(a, b)"
    right = evidence_of(check("vi", claim, on=("ab", "a|b"), base=2)).right
    assert str(right.shown) == "1/2 = 0.5"
    assert [tuple(map(str, one)) for one in right.others] == [("ab", "a|b", "1/4 = 0.25")]


def test_solve_takes_what_is_linear():
    assert solve("n * d(a, b) == n * mirkin(a, b)", n=3).matches == ("mirkin",)
    typed_out = "d(top, a) == (1 - largest_share(a)) / 2"
    assert solve(["A3", "A4", typed_out], n=4).matches == ("van_dongen",)
    for claim in ("d(a, b)**2 == 1", "max(d(a, b), 1) == 1", "d(a, b) * d(b, a) == 1"):
        with pytest.raises(InputError, match="linear"):
            solve(claim, n=2)


def test_a_family_of_axioms_is_one_definition():
    def tree(name):
        return resolve(name)[1][0].tree

    assert tree("A4.M") == tree("a4( 2 )") != tree("A4") == tree("A4(1)")
    assert tree("A5.D") == tree("A5(1 - 1/K)") != tree("A5") == tree("A5(log(K))")
    assert tree("A5.D") == parse("equal_blocks(c) => d(top, c) == 1 - 1 / blocks(c)")
    with pytest.raises(InputError, match="cannot depend on n"):
        resolve("A5(1 / n)")
    with pytest.raises(InputError, match="too large"):
        check("vi", "A5(K**K**K**K)", on="a|b|c|d")


@pytest.mark.parametrize("q", ["3", pytest.param("q", marks=pytest.mark.slow)])
def test_the_distance_of_tsallis_meets_its_axioms(q):
    def tsallis(t):
        def powers(sizes):
            return sum(sympy.Rational(int(x), t.n) ** sympy.sympify(q) for x in sizes)

        return powers(t.row_sizes) + powers(t.column_sizes) - 2 * powers(t.counts)

    metric = Measure("tsallis", tsallis)
    assert check(metric, f"A4({q})", 3) and check(metric, f"A5(1 - K**(1 - {q}))", 4)
    assert not check(metric, "A4.M", 4) and not check(metric, "A5.D", 4)


def test_each_axiom_cites_its_source():
    assert all(axiom.source for axiom in (AXIOMS | FURTHER_AXIOMS).values())
    assert "(Meilă 2005)" in str(check("vi", "A4", 2))


def test_a_function_is_traced_into_the_tree_of_its_text():
    def conjecture(d, a, b):
        return abs(d.measure("rand", a, b) - d(a, b)) * d.blocks(a) <= d.log(a.n) ** 2 / a.n

    text = "abs(rand(a, b) - d(a, b)) * blocks(a) <= log(n)**2 / n"
    assert resolve(conjecture)[1][0].tree == parse(text)


def test_a_new_operator_is_one_entry(monkeypatch):
    def comparable(node):
        return Tree("or", tuple(Tree("order", node.args, sign) for sign in ("<=", ">=")))

    one, two = (PARTITION,), (PARTITION, PARTITION)
    for entry in (
        Operator("root", NUMBER, (NUMBER,), example="root(n)", exact=square_root, floats=np.sqrt),
        Operator("least", NUMBER, one, example="least(a)", exact=min),
        Operator("nested", STATEMENT, two, example="nested(a, b)", meaning=comparable),
    ):
        monkeypatch.setitem(operators.OPERATORS, entry.name, entry)
    assert check("vi", "root(blocks(a)**2) * least(a) <= n", 4)
    assert check("vi", "nested(a, b) => least(a & b & c) <= root(n)").n == 2
    assert "root(n) = √2" in str(check("vi", "least(a) <= root(n)"))
    assert partlat.prove("least(a) <= root(n) + 20").n == 26
    assert partlat.prove("nested(a & b, a)").status == "proved"
    assert as_math(parse("nested(a, b)")).latex == r"\mathrm{nested}(a, b)"
    assert {"root", "least", "nested"} <= {one["name"] for one in grammar()["operators"]}


def test_the_largest_share_is_read_through_its_meaning():
    assert partlat.prove("largest_share(a) * blocks(a) >= 1").verify()
    heavy = partlat.weighted("van_dongen", [1, 2, 5])
    assert check(heavy, "A2.D") and partlat.prove("A2.D", heavy).verify()
    law = partlat.laws(["largest_share(a)", "1"])[0]
    assert law.coefficients == (1, 0) and law.families[0].limit == (0, 1)


def test_an_unknown_operator_is_an_error():
    d = CachedEvaluator(as_metric("vi"))
    unknown = number("entropy", Tree("complement", (TOP, TOP)), TOP)
    arrays = ArrayDomain(LatticeTables(d, letters(2)), {})
    for read in (typed, Assignment(d, (), [partlat.Partition("ab")]).number, arrays.floats):
        with pytest.raises(InputError, match="no operator 'complement'"):
            read(unknown)


def test_the_grammar_is_json_and_its_examples_are_read():
    for entry in json.loads(json.dumps(grammar()))["operators"]:
        if entry["example"]:
            tree = (parse_term if entry["kind"] == NUMBER else parse)(entry["example"])
            assert entry["name"] in {node.op for node in tree.walk()}


@pytest.mark.slow
def test_the_commands_take_own_measures(command, tmp_path):
    (tmp_path / "own_gap.py").write_text("gap = lambda a, b: abs(len(a) - len(b))\n")
    own = ("--measure", "own_gap:gap")
    assert command("check", "vi", "gap(a, b) < n", "-n", "3", *own).returncode == 0
    assert "first at n = 3" in command("prove", "gap(a, b) <= 1", *own).stdout


@pytest.mark.parametrize(("base", "unit"), [(None, "nats"), (2, "bits")])
@pytest.mark.parametrize(
    ("term", "has_unit"),
    [
        ("d(a, b) * d(a, b)", False),
        ("entropy(b) * entropy(b)", False),
        ("entropy(b) * d(a, b)", False),
        ("d(a, b)**2", False),
        ("d(a, b) / entropy(b)", False),
        ("max(d(a, b)**2, log(2))", False),
        ("d(a, b) + blocks(b)", False),
        ("mirkin(a, b)", False),
        ("max(d(a, b), entropy(a), 1)", True),
        ("2 * d(a, b) + log(n) + 1", True),
    ],
)
def test_a_side_is_in_nats_only_if_all_its_terms_are(term, has_unit, base, unit):
    verdict = partlat.check("vi", f"{term} <= d(a, b) / 100", on=("abc", "a|b|c"), base=base)
    left, right, gap = re.split("right:|gap", str(verdict))
    assert (unit in left, unit in right, unit in gap) == (has_unit, True, has_unit)
