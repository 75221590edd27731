"""What a user's statement may hold, and how surely its verdict is then decided."""

import math
from fractions import Fraction

import pytest
import sympy

import partlat
from partlat import Axiom, check, entropy, exact
from partlat.metrics.claims import axioms
from partlat.metrics.claims.axioms import AXIOMS


def test_a_statement_that_decides_by_itself_is_not_called_exact():
    def chain_rule(d, a, b):
        return entropy(a & b) == entropy(a) + entropy(b, given=a)

    verdict = check("vi", chain_rule, n=5)
    assert not verdict.is_exact and "d.entropy" in str(verdict)
    assert not check("vi", chain_rule, on=("ab|c", "a|bc")).is_exact
    after_a_comparison = Axiom("mixed", lambda d, a: d(a, a) == 0 and entropy(a) >= 0)
    assert check("vi", after_a_comparison, 3).precision == "predicate"
    assert "by the statement itself: vi" in str(partlat.properties("vi", after_a_comparison, 3))


def test_comparisons_that_are_combined_stay_exact():
    def combined(d, a, b):
        return ((d(a, b) == 0) == (d(b, a) == 0)) & ~(d(a, b) < 0)

    verdict = check("vi", combined, 3)
    assert verdict and verdict.is_exact
    verdict = check("vi", lambda d, a, b: (d(a, b) == 0) | (d(a, b) < 1), 4)
    assert (verdict.holds, verdict.n, verdict.is_exact) == (False, 3, True)


def test_exact_entropies():
    verdict = check("vi", lambda d, a, b: d.entropy(a & b) == d.entropy(a) + d.entropy(b, a), 5)
    assert verdict and verdict.is_exact
    assert check("vi", lambda d, a, b: d(a, b) == d.entropy(a, b) + d.entropy(b, a), 4, base=2)
    one = check("vi", lambda d, a, b: d.entropy(a, given=b) == 0, on=("ab|cd", "abc|d"))
    assert one.left == 3 * sympy.log(3) / 4 - sympy.log(2) / 2
    assert check("mirkin", lambda d, a: d.entropy(a) == 1, on="ab|cd", base=2)
    height = Axiom("height", lambda d, a: d(d.top(a), a) == d.entropy(a))
    assert partlat.solve([height, "A3", "A4"], n=4).matches == ("vi",)


def test_tol_never_touches_an_exact_metric():
    # Under mirkin, ab and a|b are 1/2 apart.
    verdict = check("mirkin", lambda d, a, b: d(a, b) <= 0.4999999999, n=2)
    assert not verdict and verdict.is_exact and verdict.gap == sympy.Rational(1, 10**10)
    verdict = check("mirkin", lambda d, a, b: d(a, b) <= 0.499999999999, n=2, tol=0.3)
    assert not verdict and verdict.gap == pytest.approx(1e-12, rel=1e-3)
    verdict = check("vi", "A5.D", n=2, base=Fraction(5, 2), tol=0.3)
    assert not verdict and verdict.is_exact
    assert check("vi", "A5", n=4, base=2.5).is_exact
    assert not check("vi", lambda d, a, b: d(a, b) <= math.log(1.9), n=2, tol=0.3)
    assert check("vi", lambda d, a: d(d.top(a), a) == entropy(a), n=6, tol=0)


def test_sympy_in_a_statement():
    assert check("vi", lambda d, a, b: exact(a, b, "vi") >= 0, 3)
    assert check("vi", lambda d, a, b: exact(a, b, "vi") < 1, 4).n == 3
    for metric in ("vi", "mirkin"):
        verdict = check(metric, lambda d, a, b, m=metric: exact(a, b, m) == d(a, b), 3)
        assert verdict and verdict.is_exact
    assert not check("vi", lambda d, a, b: exact(a, b, "mirkin") == d(a, b), 3)
    left_open = sympy.Eq(sympy.log(6), sympy.log(2) + sympy.log(3), evaluate=False)
    assert check("vi", lambda d, a: left_open, 1)
    assert check("vi", "A5", 4, base=sympy.E).is_exact


def test_an_instance_from_a_generator():
    assert check("vi", "A3", on=(p for p in ("ab|cd", "ac|bd"))).left == 2 * sympy.log(2)


def test_a_new_axiom_is_found_under_any_spelling(monkeypatch):
    monkeypatch.setattr(axioms, "AXIOMS", dict(axioms.AXIOMS))
    axioms.built_in("at_most_one", "a test")(lambda d, a, b: d(a, b) <= 1)
    assert check("mirkin", "at_most_one", 3) and not check("vi", "At-most-one", 3)


def test_the_credit_for_the_chain_rests_on_ar(monkeypatch):
    monkeypatch.setitem(axioms.AXIOMS, "AR", Axiom("AR", lambda d, a, b: d(a, b) <= 1))
    assert not partlat.claims("figure-1-credit", n=4)[0].corrected


def test_a_definition_knows_whether_its_tree_has_its_premise():
    lacking = {name for name in ("A1", "AR", "A4", "monotone") if AXIOMS[name].lacks_premise}
    assert lacking == {"monotone"}
